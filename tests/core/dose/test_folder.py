import pytest

from core.dose.folder import read_folder
from core.dose.reading import read_exports
from core.errors import InputError
from core.files import File
from tests.dvh_files import eclipse, rtdose, rtstruct, write_all, zipped


def test_folders_and_zips_are_read_and_a_bad_file_does_not_stop_the_rest(tmp_path):
    inner = zipped(eclipse("P2"), File("__MACOSX/._P2.txt", b"x"), rtdose(), rtstruct())
    bad = [File("broken.zip", b"PK"), File("empty.txt", b""), File("cut.dcm", rtdose().data[:200])]
    write_all(tmp_path, eclipse("P1", name="2024/P1.txt"), inner, File(".DS_Store", b"x"), *bad)
    exports = read_exports(read_folder(tmp_path))
    assert [p.file for p in exports.plans] == [
        "2024/P1.txt",
        "plans.zip/P2.txt",
        "plans.zip/RD.dcm",
    ]
    assert {unread.file for unread in exports.unread} == {file.name for file in bad}


def test_a_zip_that_unpacks_to_too_much_is_refused():
    (unread,) = read_exports([zipped(File("zeros.txt", bytes(60 * 2**20)))]).unread
    assert "unpacks to too much" in unread.reason


def test_a_missing_or_empty_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="no folder or file"):
        read_folder(tmp_path / "absent")
    with pytest.raises(InputError, match="no files in"):
        read_folder(tmp_path)
