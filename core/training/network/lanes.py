"""A Numba type for 32 float32 numbers that the processor works on at once.

Writing the vectors out, rather than leaving them to the compiler, keeps a sum in registers and
fixes its order, so the answer does not depend on how wide the processor's own vectors are.

Numba's cache does not watch this file. After changing it, touch `kernel.py`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core.cgutils import ir
from numba.extending import intrinsic, models, overload, register_model

from core.arrays import Floats32

WIDTH = 32

_CACHE_LINE_BYTES = 64
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


def zero_rows(rows: int, columns: int) -> Floats32:
    """Rows that `load` and `store` can use: aligned, and padded to a multiple of the width."""
    padded = math.ceil(columns / WIDTH) * WIDTH
    buffer = np.zeros(rows * padded + _CACHE_LINE_BYTES, np.float32)
    start = -buffer.ctypes.data % _CACHE_LINE_BYTES // buffer.itemsize
    return buffer[start : start + rows * padded].reshape(rows, padded)


def _load(_: Any, array: Any, row: Any, column: Any) -> Any:
    """`array[row, column : column + WIDTH]`, with no check of the bounds."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=4, typ=_VECTOR)

    return _LANES(array, types.intp, types.intp), emit


def _store(_: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, array, *arguments[:3]), align=4)

    return types.void(array, types.intp, types.intp, _LANES), emit


def _spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_vector(context, builder, arguments[0], number)

    return _LANES(number), emit


def _total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, by repeated halving."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        while half := vector.type.count // 2:
            low, high = (_pick(builder, vector, range(i, i + half)) for i in (0, half))
            vector = builder.fadd(low, high)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return types.float32(_LANES), emit


def _clip(_: Any, lanes: Any, limit: Any) -> Any:
    """Each lane held between -limit and limit."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, high = arguments[0], _as_vector(context, builder, arguments[1], limit)
        for comparison, bound in [("<", high), (">", builder.fneg(high))]:
            vector = builder.select(builder.fcmp_ordered(comparison, vector, bound), vector, bound)
        return vector

    return _LANES(_LANES, limit), emit


load, store, spread, total, clip = map(intrinsic, (_load, _store, _spread, _total, _clip))


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define_arithmetic(operations: list[Callable[..., Any]], instruction: str) -> None:
    """Let an operator join lanes with lanes, or with a number."""

    def typed(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            sides = zip(arguments, signature.args, strict=True)
            vectors = [_as_vector(context, builder, value, kind) for value, kind in sides]
            return getattr(builder, instruction)(*vectors, flags=["contract"])

        return _LANES(left, right), emit

    apply = intrinsic(typed)

    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares the signatures
        return (lambda left, right: apply(left, right)) if _LANES in (left, right) else None

    for operation in operations:
        overload(operation)(choose)


_define_arithmetic([operator.add, operator.iadd], "fadd")
_define_arithmetic([operator.sub], "fsub")
_define_arithmetic([operator.mul], "fmul")
_define_arithmetic([operator.truediv], "fdiv")


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any, column: Any) -> Any:
    if kind != types.float32[:, ::1]:
        raise TypeError(f"lanes need a contiguous float32 matrix, not {kind}")
    matrix = context.make_array(kind)(context, builder, array)
    index = builder.add(builder.mul(row, builder.extract_value(matrix.shape, 1)), column)
    return builder.bitcast(builder.gep(matrix.data, [index]), _VECTOR.as_pointer())


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return _pick(builder, first, [0] * WIDTH)


def _pick(builder: Any, vector: Any, lanes: range | list[int]) -> Any:
    return builder.shuffle_vector(
        vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(list(lanes))
    )
