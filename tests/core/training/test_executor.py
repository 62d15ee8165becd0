import numpy as np
import pytest

from core.arrays import Floats
from core.training.executor import Executor
from tests.core.training.planted import Notebook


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
