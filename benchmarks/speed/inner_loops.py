"""Single calls: Chen's kernel against NumPy, the DVH readers, and one patient's risk."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.real_dvhs import plan_of
from benchmarks.speed.bench import POLICY, Bench
from benchmarks.speed.timing import Row, call, within
from core.surveillance.outlook import outlook
from core.training.network.ensemble import Architecture, Trainer
from core.workflows.access import COMMAND_LINE
from core.workflows.patient import look_up
from core.workflows.policies import policy_record
from tests.core.training.network import oracle
from tests.core.training.network.samples import planted


def kernel(_: Bench) -> Iterator[Row]:
    """192 construction and 24 validation patients, 6 inputs and 4 hidden nodes, on one core."""
    sample = planted([0.8, 0.5, 0.4, -0.4, 0.3, 0.3], patients=216, groups=9)
    trainer, architecture = Trainer(sample), Architecture(tuple(range(6)), 4)
    iterations = trainer.train(architecture).iterations.sum()
    compiled = call(partial(trainer.train, architecture), repeats=200) / iterations
    yield Row("Chen's kernel, one iteration of one network", f"{compiled * 1e6:.2f} µs")

    starts = np.tile(trainer.starts(architecture), (1, 10, 1)).reshape(450, -1)
    validates = np.repeat(np.arange(9), 50)[:, None] == sample.group
    signs = np.array(([0] * 7 + [1]) * 4 + [0])
    for precision in ("float64", "float32"):
        arrays = (starts, signs, sample.features, sample.event, ~validates, validates)
        cast = [array.astype(precision) for array in arrays]
        batched = call(partial(oracle.train, *cast, iterations=49)) / (450 * 50)
        work, ratio = f"NumPy on 450 networks at once, {precision}", batched / compiled
        yield Row(work, f"{batched * 1e6:.2f} µs", f"{ratio:.1f} × as long", "10 ×", ratio >= 10)


def dvh_readers(bench: Bench) -> Iterator[Row]:
    folder = bench.data / "dvh"
    export = folder / "eclipse/lung_sbrt_2018-02-14.dvh"
    yield within("A 2 MB Eclipse export", call(partial(plan_of, export)), 0.1)
    names = ("rtdose_monaco_imrt", "rtstruct_tomotherapy")
    files = [folder / f"dicom/lung_competition/{name}.dcm" for name in names]
    seconds = call(lambda: plan_of(*files).structure("LUNGS-ITV's"))
    yield within("A lung DVH from DICOM", seconds, 0.5)


def one_patient(bench: Bench) -> Iterator[Row]:
    bench.worklist(3000)
    policy = policy_record(COMMAND_LINE, POLICY).policy

    def risk() -> object:
        case = look_up(COMMAND_LINE, "DEMO-0010").cases[0]
        return outlook(case.model, case.inputs, policy=policy, clear_days=400)

    yield within("One patient's risk, range and drivers", call(risk), 0.1)
