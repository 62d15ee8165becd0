import ast
import subprocess
import sys
from pathlib import Path


def test_damaged_files_give_a_clear_refusal_or_a_true_curve():
    command = [sys.executable, "-m", "benchmarks.fuzz_dvh", "390"]
    finished = subprocess.run(
        command, capture_output=True, text=True, cwd=Path(__file__).parents[3]
    )
    assert finished.returncode == 0, finished.stderr
    outcomes = ast.literal_eval(finished.stdout)
    assert outcomes["refused"] > 50 and outcomes["read"] > 50
