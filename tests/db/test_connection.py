import resource
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from core.errors import InputError
from core.workflows import audit, registry, remembered
from core.workflows.cohorts import list_cohorts, store_cohort
from db import patients, schema
from db.remembered import next_version
from tests import samples
from tests.people import OWNER


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_give_the_tables_that_the_code_uses():
    with registry.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, schema.all_tables()) == []
    config = Config()
    config.set_main_option("script_location", "db:migrations")
    assert ScriptDirectory.from_config(config).get_heads() == [str(schema.FORMAT)]


def test_whatever_refers_to_a_patient_goes_with_them():
    references = schema.references_to(patients.Patient)
    assert len(references) >= 3
    assert {key.ondelete for key in references} == {"CASCADE"}


def test_the_folder_and_its_files_are_private(home):
    home.mkdir(mode=0o755)
    remembered.put(OWNER, "key", "value")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()}
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert modes["registry.sqlite-wal"] == 0o600
    assert set(modes.values()) == {0o600}


def test_processes_that_start_together_migrate_once(home):
    code = (
        "import sys; from pathlib import Path; from db.connection import Database;"
        "print(flush=True); input(); Database(Path(sys.argv[1])); print('alembic' in sys.modules)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    starters = [subprocess.Popen([sys.executable, "-c", code, home], **pipes) for _ in range(3)]
    for starter in starters:
        starter.stdout.readline()
    for starter in starters:
        starter.stdin.write("\n")
    migrated = sorted(starter.communicate()[0].strip() for starter in starters)
    assert migrated == ["False", "False", "True"]


def test_a_migration_backs_up_first(home, monkeypatch):
    remembered.put(OWNER, "key", "before")
    registry.close()
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)
    monkeypatch.setattr(schema, "upgrade", lambda path: sql(path, "DELETE FROM remembered"))
    assert remembered.get(OWNER, "key") is None
    (backup,) = (home / "backups").iterdir()
    assert sql(backup, "SELECT value FROM remembered") == [("before",)]


def test_a_newer_registry_is_refused_and_left_alone():
    path = registry.database().path
    sql(path, f"UPDATE alembic_version SET version_num = '{schema.FORMAT + 1}'")
    registry.close()
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"newer RadRisk.*Upgrade RadRisk"):
        list_cohorts(OWNER)
    assert path.read_bytes() == before


def test_a_damaged_registry_points_to_restore(home):
    home.mkdir()
    (home / "registry.sqlite").write_bytes(b"not a database" * 500)
    with pytest.raises(InputError, match=r"damaged.*radrisk restore"):
        list_cohorts(OWNER)


def test_a_home_that_cannot_be_a_folder_is_explained(home):
    home.write_text("a file")
    with pytest.raises(InputError, match="Set RADRISK_HOME"):
        list_cohorts(OWNER)


def test_a_full_disk_leaves_the_registry_whole():
    store_cohort(OWNER, "small", samples.lung_cohort())
    large = samples.build(samples.lung_table(12_000))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, limits[1]))
    try:
        with pytest.raises(InputError, match="disk is full"):
            store_cohort(OWNER, "large", large)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    path = registry.database().path
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    assert sql(path, "SELECT count(*) FROM patients") == [(150,)]
    assert [entry.subject for entry in audit.read_log(OWNER).entries] == ["small@1"]
    assert store_cohort(OWNER, "large", large).label == "large@1"


def test_writers_wait_for_each_other():
    def number(_):
        with registry.writing() as session:
            return next_version(session, "cohort", "lung")

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(number, range(40))) == list(range(1, 41))


def test_workflows_inside_one_transaction_fail_together():
    with pytest.raises(InputError), registry.writing():
        remembered.put(OWNER, "key", "value")
        store_cohort(OWNER, "bad@name", samples.lung_cohort())
    assert remembered.get(OWNER, "key") is None


@pytest.mark.parametrize("change", ["UPDATE audit SET person = 'x'", "DELETE FROM audit"])
def test_the_audit_log_is_append_only(change):
    audit.record_alone(OWNER, "exported model", "lung@1")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(registry.database().path, change)


def test_identifiers_stay_text_and_keep_their_keys():
    identifiers = ["007", "7", "7.0", "Zoë 😀", 'a"b', "a\0b", "a\0c", "007"]
    with registry.writing() as session:
        keys = patients.keys_for(session, identifiers)
        assert len(set(keys)) == 7
        assert keys[0] == keys[-1]
        assert patients.keys_for(session, identifiers[::-1]) == keys[::-1]
        assert [patients.key_of(session, text) for text in identifiers[:5]] == keys[:5]
