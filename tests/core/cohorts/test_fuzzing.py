import subprocess
import sys


def test_damaged_tables_and_specs_are_refused_or_imported_within_the_caps(pytestconfig):
    command = [sys.executable, "-m", "benchmarks.fuzz_tables", "120"]
    finished = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert finished.returncode == 0, finished.stderr
    results = [line.partition(":")[0] for line in finished.stdout.splitlines()]
    assert results == ["spec imported", "spec refused", "table imported", "table refused"]
