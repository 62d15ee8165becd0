"""Array types. A dataclass whose arrays are annotated with these can go through `core.archive`."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class _Stored:
    """Tells pydantic to keep an array in the byte buffer that it is given as context."""

    dtype: str

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        writer = core_schema.plain_serializer_function_ser_schema(self._write, info_arg=True)
        return core_schema.with_info_plain_validator_function(self._read, serialization=writer)

    def _write(self, array: Any, info: Any) -> dict[str, Any]:
        buffer = info.context
        buffer.extend(bytes(-len(buffer) % 8))
        place = {"dtype": self.dtype, "shape": list(np.shape(array)), "offset": len(buffer)}
        buffer.extend(np.ascontiguousarray(array, self.dtype).ravel().view(np.uint8).data)
        return place

    def _read(self, place: Any, info: Any) -> NDArray[Any]:
        try:
            shape, offset = place["shape"], place["offset"]
            if place["dtype"] != self.dtype or min(shape, default=0) < 0:
                raise ValueError(f"expected an array of {self.dtype}")
            count = math.prod(int(side) for side in shape)
            return np.frombuffer(info.context, self.dtype, count, offset).reshape(shape)
        except (KeyError, IndexError, TypeError, OverflowError) as error:
            raise ValueError("expected an array") from error


Floats = Annotated[NDArray[np.float64], _Stored("<f8")]
Floats32 = Annotated[NDArray[np.float32], _Stored("<f4")]
Ints = Annotated[NDArray[np.int64], _Stored("<i8")]
Ints32 = Annotated[NDArray[np.int32], _Stored("<i4")]
Bools = Annotated[NDArray[np.bool_], _Stored("|b1")]
