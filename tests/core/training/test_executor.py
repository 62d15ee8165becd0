import numpy as np
import pytest

from benchmarks.simulation import simulate_task
from benchmarks.tasks import simulated_cohort
from core.arrays import Floats
from core.training import executor as executor_module
from core.training.executor import Executor
from core.training.settings import Settings
from core.training.train import train
from tests.core.training.planted import Notebook, keep_learners


def test_the_longest_tasks_start_first_and_count_for_more():
    journal = Notebook(stop_after=1)
    executor = Executor(journal=journal).part("Death", 0.5)
    tasks = {"short": (np.array([4.0]),), "long": (np.array([9.0]),)}

    def run():
        costs = {"short": 1, "long": 3}
        return executor.map("Roots", np.sqrt, tasks, returns=Floats, share=0.8, costs=costs)

    with pytest.raises(InterruptedError):
        run()
    assert list(journal.kept) == ["Death/Roots/long"]
    assert journal.done == pytest.approx(0.3)

    journal.stop_after, journal.done = None, 0
    assert [(name, root[0]) for name, root in run().items()] == [("short", 2), ("long", 3)]
    assert journal.done == pytest.approx(0.4)


def test_a_task_cannot_change_its_callers_arrays():
    numbers = np.array([4.0])
    Executor().map("Roots", np.sqrt, {"in place": (numbers, numbers)}, returns=Floats, share=1)
    assert numbers[0] == 4


@pytest.mark.parametrize("protocol", ["chen", "hindocha", "recommended"])
def test_no_task_carries_an_identifier_or_a_test_patient(protocol, monkeypatch):
    keep_learners(monkeypatch, ["logistic"])
    table = simulate_task(development=120, test=30, event_rate=0.4, seed=0)
    table["id"] = "PATIENT" + table["id"]
    table["hospital_number"] = [f"HOSPITAL{k}" for k in range(len(table))]
    marked = {"development": 111.125, "test": 222.125}
    for site, gtv in marked.items():
        table.loc[table.index[table["set"] == site][:20], "gtv"] = gtv
    sent, call = bytearray(), executor_module._call

    def overheard(name, payload):
        sent.extend(name.encode() + payload)
        return call(name, payload)

    monkeypatch.setattr(executor_module, "_call", overheard)
    train(simulated_cohort(table), Settings(protocol, test_site="test"), Executor())

    assert b"PATIENT" not in sent and b"HOSPITAL" not in sent
    assert np.float64(marked["test"]).tobytes() not in sent
    if protocol == "recommended":  # the others' tasks get standardised features
        assert np.float64(marked["development"]).tobytes() in sent
