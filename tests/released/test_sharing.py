"""A released home of several users migrates with its owners and its sharing."""

import json
import re
import tarfile
from contextlib import closing

import httpx
import pytest

from ibex_dse.db import schema
from ibex_dse.db.engine import DatabaseSetupError
from ibex_dse.service import backup
from ibex_dse.service.settings import ServiceSettings
from tests.released.release import LAST, log_in, seen_by, send
from tests.support.postgres import Postgres
from tests.support.servers import Deployment
from tests.support.service import LIBERTY

pytestmark = pytest.mark.slow

RECORDED = json.loads(LAST.sharing_recording.read_text())
STUDIES = RECORDED["studies"]


def unpacked(folder):
    with tarfile.open(LAST.sharing_home) as packed:
        packed.extractall(folder)
    return ServiceSettings(home=folder, cache_dir=None, database_url=None, broker_url=None)


@pytest.fixture(scope="module", params=["SQLite", "PostgreSQL"])
def server(request, tmp_path_factory):
    folder, chosen = tmp_path_factory.mktemp("sharing"), {"accounts": True}
    if request.param == "PostgreSQL":
        cluster = Postgres()
        request.addfinalizer(cluster.close)
        chosen["database_url"] = cluster.new_database()
    with closing(Deployment(folder, **chosen)) as server:
        if request.param == "SQLite":
            unpacked(folder / "home")
        else:  # loaded at its own revision, and so migrated by PostgreSQL
            old = unpacked(folder / "old")
            with closing(old.open_database()) as database:
                backup.create(old, database, folder / "backup.tar.gz", with_cache=False)
            server.command("restore", str(folder / "backup.tar.gz"))
        server.serve("--slots", "0")
        yield server


def compile_log(server, study):
    (step,) = server.get(f"{STUDIES[study]}/steps", kind="compile")["items"]
    return server.api.get(f"/steps/{step['key']}/log").status_code


def test_each_user_sees_and_owns_what_they_did(server):
    assert {name: seen_by(server, name) for name in RECORDED["seen"]} == RECORDED["seen"]


def test_what_had_been_withdrawn_is_closed_to_readers_of_a_shared_study(server):
    log_in(server, "vi")
    assert [compile_log(server, name) for name in ("someone else's", "withdrawn")] == [200, 403]


def test_a_disabled_accounts_token_does_not_come_back(server):
    server.command("user", "enable", "left")
    headers = {"Authorization": f"Bearer {RECORDED['disabled_token']}"}
    assert httpx.get(f"{server.url}/api/v1/studies", headers=headers, trust_env=False).status_code == 401


def test_a_study_is_not_tied_to_the_library_that_took_the_name_of_its_own(server):
    log_in(server, "mo")
    study = STUDIES["on a deleted library"]
    server.api.patch(study, json={"shared": True}).raise_for_status()
    log_in(server, "lin")
    server.api.patch("/technologies/reused", json={"shared": False}).raise_for_status()
    assert server.get(study)["shared"]


def test_old_studies_keep_their_meaning_and_follow_a_withdrawal(server):
    log_in(server, "lin")
    study, latest = STUDIES["someone else's"], RECORDED["seen"]["mo"]["uploads"]["main"]["versions"][0]
    send(server, "/uploads", files={"files": ("main.c", "int main(void) { return 0; }\n")})
    copy = f"/studies/{send(server, f'{study}/duplicate')['id']}"
    (point,) = server.get(f"{copy}/points")["items"]
    assert (point["uploads"], point["technology"]) == ([latest], "mo-lib")
    log_in(server, "mo")
    server.api.patch("/technologies/mo-lib", json={"shared": False}).raise_for_status()
    assert server.api.get(study).status_code == 404


@pytest.mark.parametrize("home", ["new", "released"])
def test_what_is_added_before_the_first_start_is_private(tmp_path, ibex_dse, home):
    if home == "released":
        unpacked(tmp_path / "home")
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    ibex_dse("upload", "add", str(tmp_path / "main.c"))
    ibex_dse("tech", "add", "fresh", "--liberty", str(LIBERTY))
    ibex_dse("migrate")
    (upload,) = (line for line in ibex_dse("upload", "list").stdout.splitlines() if line.startswith("main@"))
    assert "(shared)" not in upload
    libraries = ibex_dse("tech", "list").stdout
    assert re.search(r"^fresh .* ready *$", libraries, re.M), libraries


def test_an_upgrade_that_failed_after_it_moved_files_can_be_repeated(tmp_path):
    settings = unpacked(tmp_path / "home")
    with closing(settings.open_database()) as database:
        with pytest.raises(DatabaseSetupError, match="needs the users' files"):
            schema.migrate(database, tmp_path / "elsewhere")
        found = []
        for _ in range(2):
            with pytest.raises(InterruptedError), database.write() as session:
                schema.upgrade(session.connection(), settings.store)
                found.append(sorted(map(str, session.connection().exec_driver_sql("SELECT * FROM holdings"))))
                raise InterruptedError
    assert found[0] == found[1] != []
