"""The built wheel, installed in a clean environment, runs the main job from another folder.

    python -m benchmarks.wheel

It is built from only the paths that the Dockerfile copies, and served and checked with the
Dockerfile's own commands, on a loopback port.
"""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
PATIENTS = 240
SPEC = 'id = "id"\nsite = "set"\n[outcomes.event]\nevent = "event"\n'


def main() -> None:
    dockerfile = (ROOT / "Dockerfile").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        source, venv, elsewhere = (Path(scratch, name) for name in ("source", "venv", "elsewhere"))
        copy_sources(dockerfile, source)
        install(source, venv)
        shutil.rmtree(source)
        elsewhere.mkdir()
        os.chdir(elsewhere)
        os.environ["RADRISK_HOME"] = str(elsewhere / "registry")
        os.environ["PATH"] = f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"
        os.environ.pop("PYTHONPATH", None)
        for package in ("core", "db", "dashboard"):  # a user's own files must not shadow ours
            Path(f"{package}.py").write_text("raise SystemExit('shadowed')")
        main_job()
        serve(dockerfile)
        os.chdir(ROOT)
    print("The wheel imports, trains, scores, reports and serves from another folder.")


def copy_sources(dockerfile: str, target: Path) -> None:
    target.mkdir()
    for line in re.findall(r"^COPY (.+)$", dockerfile, re.MULTILINE):
        *paths, destination = shlex.split(line)
        for path in paths:
            copy = shutil.copytree if (ROOT / path).is_dir() else shutil.copy
            copy(ROOT / path, target / destination)


def install(source: Path, venv: Path) -> None:
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", "--wheel-dir", source / "dist", source)
    (wheel,) = (source / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    pinned = ["--no-compile", "--constraint", source / "constraints.txt"]
    run(*pip, "--python", venv / "bin" / "python", "install", *pinned, wheel)


def main_job() -> None:
    random = np.random.default_rng(0)
    volume, age = random.lognormal(4, 0.8, PATIENTS), random.normal(68, 8, PATIENTS)
    event = np.log(volume) + random.normal(0, 0.6, PATIENTS) > 4.2
    site = np.where(np.arange(PATIENTS) % 4, "development", "test")
    rows = [f"P{i},{site[i]},{volume[i]:.1f},{age[i]:.0f},{int(event[i])}" for i in range(PATIENTS)]
    Path("cohort.csv").write_text("\n".join(["id,set,volume,age,event", *rows]))
    Path("spec.toml").write_text(SPEC)

    run("radrisk", "import", "cohort.csv", "--name", "trial", "--spec", "spec.toml")
    trained = json.loads(run("radrisk", "train", "trial", "--test-site", "test", "--json"))
    check(trained["external"]["auc"] > 0.75, "the model missed the planted signal")
    scores = list(
        csv.DictReader(run("radrisk", "score", trained["model"], "cohort.csv").splitlines())
    )
    check(len(scores) == PATIENTS, "not every patient was scored")
    check({row["group"] for row in scores} == {"high", "low"}, "the scores lack a group")
    run("radrisk", "report", trained["model"], "--out", "report.html")
    check("Table 1" in Path("report.html").read_text("utf-8"), "the report lacks Table 1")


def serve(dockerfile: str) -> None:
    health, start = map(json.loads, re.findall(r"CMD (\[.+\])", dockerfile))
    command = [*start, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(line.strip() for line in server.stdout if "http://" in line)
            port = re.search(r":(\d+)/", link)[1]
            run(*(part.replace("8501", port) for part in health))
            handlers = urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
            browser = urllib.request.build_opener(*handlers)
            check(b'id="root"' in browser.open(link).read(), "the link did not open the dashboard")
        finally:
            server.terminate()


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(f"Failed: {otherwise}.")


if __name__ == "__main__":
    main()
