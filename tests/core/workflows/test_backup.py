import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from benchmarks.kills import check_integrity
from core.errors import InputError
from core.workflows import audit, cohorts, registry, remembered, users
from core.workflows.access import Role
from core.workflows.backup import back_up, restore
from core.workflows.erasure import erase_patient
from core.workflows.scoring import score_cohort
from db.connection import Database
from db.tables.cohorts import CohortVersion
from db.versions import newest_first
from tests import samples
from tests.people import OWNER
from tests.servers import wait_for


def labels():
    return [record.label for record in cohorts.list_cohorts(OWNER, all_versions=True)]


def test_a_backup_restores_on_a_new_machine(run, tmp_path, monkeypatch):
    scores = score_cohort(OWNER, run.model, "lung")
    token = users.add_user(OWNER, "colleague", Role.VIEWER)
    backup = back_up(OWNER, tmp_path)
    assert list(tmp_path.iterdir()) == [backup]
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    registry.close()
    monkeypatch.setenv("RADRISK_HOME", str(tmp_path / "new"))
    assert restore(OWNER, backup).previous is None
    assert score_cohort(OWNER, run.model, "lung").equals(scores)
    assert users.sign_in(token)
    assert stat.S_IMODE(registry.database().path.stat().st_mode) == 0o600


def test_both_work_while_the_registry_is_in_use(run, home, tmp_path):
    with closing(Database(home)) as server, ThreadPoolExecutor(1) as other:
        with registry.writing():
            remembered.put(OWNER, "key", "not yet committed")
            made = other.submit(back_up, OWNER, tmp_path / "backup")
            wait_for((tmp_path / "backup").exists)
        backup = made.result()
        cohorts.store_cohort(OWNER, "later", samples.lung_cohort())
        with server.transaction(write=False) as session:
            assert len(newest_first(session, CohortVersion)) == 2
        previous = restore(OWNER, backup).previous
        with server.transaction(write=True) as session:
            assert [row.label for row in newest_first(session, CohortVersion)] == ["lung@1"]
    assert remembered.get(OWNER, "key") is None
    check_integrity()
    restore(OWNER, previous)
    assert labels() == ["later@1", "lung@1"]


def test_a_restore_takes_back_no_erasure_revocation_or_log_entry(run):
    token = users.add_user(OWNER, "leaver", Role.CLINICIAN)
    backup = back_up(OWNER)
    users.revoke_user(OWNER, "leaver")
    erase_patient(OWNER, "PT-00041")
    cohorts.store_cohort(OWNER, "lung", samples.build(samples.lung_table(30)))
    logged = audit.read_log(OWNER).entries

    assert restore(OWNER, backup).erased_again == 1

    assert labels() == ["lung@1"]
    assert "PT-00041" not in cohorts.cohort_ids(OWNER, "lung")
    assert users.sign_in(token) is None
    assert audit.read_log(OWNER).entries[1:] == logged
    assert cohorts.store_cohort(OWNER, "lung", samples.lung_cohort()).label == "lung@3"


def test_another_registrys_erasures_are_not_applied(run, tmp_path, monkeypatch):
    backup = back_up(OWNER)
    registry.close()
    monkeypatch.setenv("RADRISK_HOME", str(tmp_path / "other"))
    cohorts.store_cohort(OWNER, "theirs", samples.build(samples.lung_table()[::-1]))
    erase_patient(OWNER, "PT-00041")
    assert restore(OWNER, backup).erased_again == 0
    assert len(cohorts.cohort_ids(OWNER, "lung")) == 150


def test_a_damaged_registry_is_set_aside_and_replaced(run):
    backup, path = back_up(OWNER), registry.database().path
    registry.close()
    path.write_bytes(b"damage" * 1000)
    restored = restore(OWNER, backup)
    assert restored.was_damaged
    assert restored.previous.read_bytes() == b"damage" * 1000
    assert labels() == ["lung@1"]


def test_a_file_that_is_no_sound_backup_changes_nothing(run, home, tmp_path):
    whole = back_up(OWNER, tmp_path / "whole").read_bytes()
    middle = 4096 * 3
    for name, data in {
        "empty": b"",
        "table": b"id,age\n1,70\n" * 500,
        "cut": whole[: len(whole) // 2],
        "overwritten": whole[:middle] + b"\xff" * 8192 + whole[middle + 8192 :],
    }.items():
        (tmp_path / name).write_bytes(data)
        with pytest.raises(InputError, match="not a RadRisk backup"):
            restore(OWNER, tmp_path / name)
        assert (tmp_path / name).read_bytes() == data
    for name, change, message in [
        ("foreign", "CREATE TABLE other (x)", "foreign is not a RadRisk registry"),
        ("whole", "UPDATE alembic_version SET version_num = '999'", "whole was written by a newer"),
    ]:
        with closing(sqlite3.connect(tmp_path / name, isolation_level=None)) as connection:
            connection.execute(change)
        with pytest.raises(InputError, match=message):
            restore(OWNER, tmp_path / name)
    assert labels() == ["lung@1"]
    assert not list((home / "backups").iterdir())


def test_a_backup_overwrites_nothing(tmp_path):
    with pytest.raises(InputError, match="already exists"):
        back_up(OWNER, registry.database().path)
    with pytest.raises(InputError, match="Check the folder"):
        back_up(OWNER, tmp_path / "absent" / "backup")
