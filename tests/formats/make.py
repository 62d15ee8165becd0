"""Write the sample files of the present registry format: `python -m tests.formats.make`.

Run it once when a format is introduced. The folders of released formats are never written again:
they prove that a later release still reads what an earlier one stored.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.kills import start_worklist
from core.spreadsheets import to_csv
from core.training.settings import Settings
from core.workflows import registry
from core.workflows.backup import back_up
from core.workflows.scoring import score_file
from core.workflows.sharing import export_model
from db.schema import FORMAT
from tests import samples
from tests.people import OWNER

# With the recommended committee, these put every shape of stored model in the registry.
_LEARNERS = ("knn", "radial_svm", "mda", "neural_network", "xgboost")


def main():
    folder = Path(__file__).parent / str(FORMAT)
    folder.mkdir()
    patients = samples.lung_table(12, seed=7).iloc[:, :7].drop(columns="site")
    file = samples.as_file(patients)
    (folder / file.name).write_bytes(file.data)
    with tempfile.TemporaryDirectory() as home:
        os.environ["RADRISK_HOME"] = home
        family = samples.store_run(_with_one_refit(samples.trained(family=True))).model
        others = [samples.add_run(_with_one_refit(_alone(k)), "lung").model for k in _LEARNERS]
        start_worklist(family)
        scores = [score_file(OWNER, model, file) for model in (family, *others)]
        (folder / "scores.csv").write_text(to_csv(pd.concat(scores)))
        (folder / "model.radrisk").write_bytes(export_model(OWNER, family))
        registry.database().scrub()
        back_up(OWNER, folder / "registry.sqlite").chmod(0o644)


def _alone(learner):
    return samples.train_with(
        [learner], samples.lung_cohort().cohort, Settings("hindocha", "death")
    )


def _with_one_refit(trained):
    """That keeps the files small."""
    heads = tuple(replace(head, refits=head.refits[:1]) for head in trained.model.heads)
    return replace(trained, model=replace(trained.model, heads=heads))


if __name__ == "__main__":
    main()
