"""Whatever makes or opens a home, no other account can read what it holds."""

import os
import stat

import pytest

from ibex_dse.service.home import make_private
from ibex_dse.service.settings import ServiceSettings
from tests.support.libraries import OSU_LIBERTY


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def open_to_others(folder):
    """The files that another account can reach from `folder`, and read."""
    if not mode(folder) & 0o011:
        return []
    below = [name for path in folder.iterdir() if path.is_dir() for name in open_to_others(path)]
    return below + [path.name for path in folder.iterdir() if path.is_file() and mode(path) & 0o044]


def left_by_the_release(home):
    for name in ("store/uploads/main.c", "cache/logs/step.log", "ibex-dse.sqlite", "ibex-dse.sqlite-wal"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()


def settings_of(home, **more):
    return ServiceSettings(**{"home": home, "cache_dir": None, "database_url": None} | more)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [("tech", "add", "nda", "--liberty", OSU_LIBERTY), ("upload", "add", "main.c"), ("migrate",)],
    ids=lambda command: command[0],
)
def test_the_first_command_makes_the_home_and_the_cache_private(ibex_dse, home, tmp_path, command):
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    cache = tmp_path / "elsewhere" / "cache"
    done = ibex_dse(*command, cwd=tmp_path, IBEX_DSE_HOME=str(home), IBEX_DSE_CACHE_DIR=str(cache))
    assert done.returncode == 0, done.stderr
    assert any(home.iterdir())
    assert (mode(home), mode(cache)) == (0o700, 0o700)


@pytest.mark.slow
def test_any_command_mends_an_open_home(ibex_dse, home):
    left_by_the_release(home)
    assert len(open_to_others(home)) == 4
    assert ibex_dse("tech", "list", IBEX_DSE_HOME=str(home), IBEX_DSE_CACHE_DIR="").returncode == 0
    assert mode(home) == 0o700


@pytest.mark.slow
def test_a_backup_and_the_home_restored_from_it_are_private(ibex_dse, home, tmp_path):
    backup, restored = tmp_path / "lab.tar.gz", tmp_path / "restored"
    restored.mkdir()
    for where, command in ((home, ["migrate"]), (home, ["backup", backup]), (restored, ["restore", backup])):
        assert ibex_dse(*command, IBEX_DSE_HOME=str(where), IBEX_DSE_CACHE_DIR="").returncode == 0
    assert (mode(backup), mode(restored), mode(restored / "ibex-dse.sqlite")) == (0o600, 0o700, 0o600)


@pytest.mark.parametrize("written_first", [True, False])
def test_a_folder_with_other_files_keeps_its_mode_and_ours_are_closed(home, written_first):
    home.mkdir()
    (home / "thesis.pdf").touch()
    if written_first:
        left_by_the_release(home)
    database = settings_of(home).open_database()
    with database.write() as session:
        session.connection()
        if not written_first:
            for name in ("store/main.c", "cache/step.log"):
                (home / name).touch()
        assert open_to_others(home) == ["thesis.pdf"]
    database.close()
    assert mode(home) == 0o755


def test_a_folder_that_is_set_up_for_a_group_stays_open_to_that_group_alone(home, tmp_path):
    cache = tmp_path / "cache"
    for folder in (home, cache):
        folder.mkdir()
        folder.chmod(0o2775)
    settings_of(home, cache_dir=cache).open_database().close()
    assert (mode(home), mode(cache), mode(home / "ibex-dse.sqlite")) == (0o2770, 0o2770, 0o640)


def test_a_folder_for_everyone_is_left_so(home):
    home.mkdir()
    home.chmod(0o1777)
    make_private(settings_of(home))
    assert [mode(each) for each in (home, home / "store", home / "cache")] == [0o1777, 0o700, 0o700]


def test_a_folder_of_another_account_is_left_alone(home, monkeypatch):
    left_by_the_release(home)
    monkeypatch.setattr(os, "geteuid", lambda: home.stat().st_uid + 1)
    make_private(settings_of(home))
    assert mode(home) == 0o755


def test_an_sqlite_file_outside_the_home_is_private(home, tmp_path):
    settings_of(home, database_url=f"sqlite:///{tmp_path}/lab.sqlite").open_database().close()
    assert mode(tmp_path / "lab.sqlite") == 0o600
