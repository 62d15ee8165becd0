"""Damage a model file at random: each must be refused clearly, or load and score.

usage: python -m benchmarks.fuzz_model_file MODEL_FILE [ROUNDS]
"""

import io
import json
import random
import resource
import signal
import sys
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np

from core.cohorts.inputs import Inputs
from core.errors import InputError
from core.models.explain import contributions
from core.models.file import import_model
from core.models.scoring import score
from core.models.stability import firmness
from core.models.timeline import risk_from

ODD_VALUES = [None, -1, 0, 1, 2**40, 1e308, float("nan"), "", "text", [], [0], [[1]], {}, True]


def damaged(data: bytes, rng: random.Random) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        content = json.loads(source.read("content.json"))
        arrays = bytearray(source.read("arrays.bin"))
    way = rng.random()
    if way < 0.1:
        cut = rng.randrange(len(data))
        return data[:cut] + rng.randbytes(4) + data[cut + 4 :] * rng.randrange(2)
    if way < 0.3:
        for _ in range(rng.choice([1, 30])):
            arrays[rng.randrange(len(arrays))] = rng.choice([0x7F, 0xFF, 0x40])
    else:
        holder, key = content, "model"
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice(ODD_VALUES)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as target:
        target.writestr("content.json", json.dumps(content))
        target.writestr("arrays.bin", arrays)
    return packed.getvalue()


def try_file(data: bytes) -> str:
    try:
        model = import_model(data).model
    except InputError:
        return "refused"
    row, name = np.array([spread.typical for spread in model.spreads]), model.lead.endpoint.name
    with np.errstate(all="ignore"):
        risks = {n: risk[0] for n, risk in score(model, Inputs(["a"], row[None])).risks.items()}
        assert all(0 < risk < 1 for risk in risks.values())
        contributions(model, name, row)
        firmness(model, name, row)
        risk_from(model, name, risks, 100)
    return "scored"


def fuzz(data: bytes, rounds: int) -> Counter[str]:
    return Counter(try_file(damaged(data, random.Random(seed))) for seed in range(rounds))


if __name__ == "__main__":
    count = int(sys.argv[2]) if sys.argv[2:] else 2000
    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
    signal.alarm(60 + count // 2)
    print(dict(fuzz(Path(sys.argv[1]).read_bytes(), count)))
