"""What a release stored opens whole in every later one.

`saved/` holds, for each released schema, an embedded server's database (gzipped) and what its API answered.
"""

import gzip
import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from ibex_dse.catalog.technologies.add import Addition, add
from ibex_dse.catalog.uploads import local
from ibex_dse.db import schema
from ibex_dse.service import backup, housekeeping
from ibex_dse.service.service import Service
from ibex_dse.service.settings import ServiceSettings
from tests.released.release import changes, lasting
from tests.support.servers import PASSWORD
from tests.support.service import LIBERTY, HandWorker, get

SAVED = Path(__file__).with_name("saved")
REVISIONS = sorted(path.name.partition(".")[0] for path in SAVED.glob("*.sqlite.gz"))


def test_the_current_schema_is_saved():
    assert schema.head_revision() in REVISIONS


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_saved_database_opens_whole(revision, database_url, tmp_path, app_for):
    settings = ServiceSettings(home=tmp_path, cache_dir=None, database_url=None, broker_url=None)
    (tmp_path / "ibex-dse.sqlite").write_bytes(
        gzip.decompress((SAVED / f"{revision}.sqlite.gz").read_bytes())
    )
    if revision == "0003":  # the only one with an upload and a library, whose files go with their rows
        files = {"main.c": b"int main(void) { return 0; }\n"}
        local.add(settings, local.describe_files(files, "own-loop"), files)
        (record,) = settings.store.glob("uploads/*/*/upload.json")
        record.write_text(json.dumps({"kind": "firmware", "claims": None, "added": 0}))
        add(settings, "own-cells", Addition(liberty=[LIBERTY]))
    database = settings.open_database()
    if database_url:  # loaded at its own revision, and so migrated by PostgreSQL
        backup.create(settings, database, tmp_path / "saved.tar.gz", with_cache=False)
        database.close()
        settings = settings.model_copy(update={"database_url": database_url})
        database = settings.open_database()
        backup.restore(settings, database, tmp_path / "saved.tar.gz")
    schema.migrate(database, settings.store)

    service = Service(settings, database)
    api = TestClient(app_for(service, True), base_url="http://lab.example/api/v1")
    assert api.post("/session", json={"name": "ada", "password": PASSWORD}).is_success
    answers = json.loads(gzip.decompress((SAVED / f"{revision}.answers.json.gz").read_bytes()))
    for path, saved in answers.items():
        assert list(changes(lasting(saved), lasting(get(api, path)))) == [], path
    for study in answers["/studies"]["items"]:
        assert (
            api.get(f"/studies/{study['id']}/export.csv").text.count("\r\n") == study["counts"]["total"] + 1
        )

    # Its unfinished points are planned anew for whatever tools there are now.
    worker = HandWorker(service)
    housekeeping.rescue_stranded(service)
    assert worker.claim()
    database.close()
