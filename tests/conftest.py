import os
from dataclasses import dataclass

import pytest

for _threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(_threads, "1")


@dataclass(frozen=True)
class Finished:
    code: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_registry(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RADRISK_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("RADRISK_DEBUG", "1")
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test's own registry folder, which does not exist until it is used."""
    from core.workflows import registry

    folder = tmp_path_factory.mktemp("registry") / "home"
    monkeypatch.setenv("RADRISK_HOME", str(folder))
    yield folder
    registry.close()


@pytest.fixture
def radrisk(capsys):
    """Runs a command in this process: `radrisk("model", "list").out`."""
    from dashboard.cli.main import main

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def run():
    """A finished run in this test's registry: the model lung-recurrence@1, from lung@1."""
    from tests import samples

    return samples.store_run(samples.trained())
