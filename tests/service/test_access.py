"""Every route, as each kind of caller; and what must not leak between users."""

import json
import shutil

import pytest

from ibex_dse.catalog.published import load_papers
from ibex_dse.db.studies import SuggestionRecord
from tests.support.cache import put_entry
from tests.support.servers import PASSWORD
from tests.support.service import (
    BUILT,
    CYCLES,
    FIRMWARE_SEARCH,
    add_library,
    add_program,
    error,
    get,
    sizes,
    submit,
)

OK = "ok"
STUDY = {"sweep": CYCLES}

# What anonymous, a viewer, another member and an admin get: while mo's things are private, and once shared.
OPEN = ([OK, OK, OK, OK],) * 2
LOGGED_IN = ([401, OK, OK, OK],) * 2
MEMBER = ([401, 403, OK, OK],) * 2
ADMIN = ([401, 403, 403, OK],) * 2
READ = ([401, 404, 404, OK], [401, OK, OK, OK])
COPY = ([401, 404, 404, OK], [401, 403, OK, OK])
CHANGE = ([401, 404, 404, OK], [401, 403, 403, OK])

# In an order in which the admin's turn leaves the later ones possible.
ROUTES = {
    "get_health": (OPEN, None),
    "get_session": (OPEN, None),
    "log_in": (OPEN, {"name": "vi", "password": PASSWORD}),
    "log_out": (LOGGED_IN, None),
    "change_password": (LOGGED_IN, {"current_password": PASSWORD, "new_password": PASSWORD}),
    "create_token": (LOGGED_IN, {"name": "walk"}),
    **dict.fromkeys(("list_tokens", "list_studies", "search_points", "list_technologies"), (LOGGED_IN, None)),
    **dict.fromkeys(("get_catalog", "list_examples", "get_queue", "get_metrics"), (LOGGED_IN, None)),
    **dict.fromkeys(("preview_study", "format_study"), (LOGGED_IN, STUDY)),
    "parse_study": (LOGGED_IN, {"text": json.dumps(STUDY)}),
    "create_study": (MEMBER, STUDY),
    "add_technology": (MEMBER, None),
    "import_archive": (MEMBER, None),
    # 422 is past the check: an added technology is no download.
    "install_technology": (([401, 403, 404, 422], [401, 403, 422, 422]), None),
    **dict.fromkeys(("list_uploads", "download_template"), (LOGGED_IN, None)),
    "add_upload": (MEMBER, None),
    "preview_upload": (([401, 403, 422, 422],) * 2, None),  # past the check: it has no files
    "download_upload": (READ, None),
    "update_upload": (CHANGE, {"shared": True}),
    "delete_upload": (([401, 403, 403, OK],) * 2, None),
    "list_users": (ADMIN, None),
    "create_user": (ADMIN, {"name": "new", "password": PASSWORD}),
    "update_user": (ADMIN, {"max_queued_points": 100}),
    **dict.fromkeys(("get_study", "get_progress", "list_steps", "list_points", "get_table"), (READ, None)),
    **dict.fromkeys(("export_csv", "export_json", "export_methods", "export_study_file"), (READ, None)),
    **dict.fromkeys(("get_point", "get_log", "get_artifact"), (READ, None)),
    **dict.fromkeys(("get_comparison", "export_archive", "get_differences"), (READ, None)),
    **dict.fromkeys(("export_breakdowns", "export_latex", "get_best", "get_front"), (READ, None)),
    **dict.fromkeys(("get_question", "read_text"), (LOGGED_IN, None)),
    "measure_baselines": (CHANGE, None),
    **dict.fromkeys(("get_search", "get_rates"), (READ, None)),
    "stop_search": (CHANGE, None),
    # 409 and 404 are past the check: the point has not run, and nothing has been found.
    "suggest_instructions": (([401, 403, 404, 409], [401, 403, 409, 409]), None),
    "get_suggestions": (READ, None),
    "keep_proposal": (([401, 403, 404, 404],) * 2, None),
    "set_budget": (CHANGE, {"points": 9}),
    "export_points": (READ, {"point_ids": [2]}),
    **dict.fromkeys(("duplicate_study", "measure_study_again"), (COPY, None)),
    "build_best": (CHANGE, {"point_ids": [2]}),
    "map_for_speed": (CHANGE, {"point_ids": [2]}),
    "update_study": (CHANGE, {"notes": "seen"}),
    **dict.fromkeys(("preview_sweeps", "add_sweeps"), (CHANGE, STUDY)),
    **dict.fromkeys(("preview_removal", "remove_sweep"), (CHANGE, None)),
    "get_layout_support": (LOGGED_IN, None),
    # 422 is past the check here too: osu018 has no layout.
    "route_points": (([401, 404, 404, 422], [401, 403, 403, 422]), {"point_ids": [2]}),
    **dict.fromkeys(("request_trace", "rebuild_files", "cancel_study", "retry_study"), (CHANGE, None)),
    "update_worker": (ADMIN, {"draining": True}),
    "delete_study": (CHANGE, None),
    "revoke_token": (([401, 404, 404, OK],) * 2, None),
    "update_technology": (CHANGE, {"shared": True}),
    "delete_technology": (([401, 403, 403, OK],) * 2, None),  # by now it is shared in both runs
}

QUERIES = {
    "get_best": "?question=fastest",
    "get_front": "?metrics=cycles,memory_bytes",
    "get_question": "?text=fastest",
}


@pytest.mark.parametrize("shared", [False, True], ids=["private", "shared"])
def test_every_route_as_anonymous_viewer_another_member_and_admin(client_of, worker, service, shared):
    mo = client_of("mo")
    assert add_library(mo, "secret").status_code == 201
    mo.patch("/technologies/secret", json={"shared": shared})
    assert add_program(mo, "mine").status_code == 201
    mo.patch("/uploads/mine", json={"shared": shared})
    # Its compile differs from that of the studies which the others submit on the way.
    own = {"paper": next(iter(load_papers())), "sweep": CYCLES | {"optimisation": "O1"}}
    first = mo.post("/studies", json=own).json()["id"]
    archive = {"file": mo.get(f"/studies/{first}/archive.zip").content}
    mo.delete(f"/studies/{first}")
    study = "/studies/" + mo.post("/studies/import", files=archive).json()["id"]
    mo.patch(study, json={"shared": shared})
    archive = {"file": mo.get(f"{submit(mo)}/archive.zip").content}  # another, for the others to import
    claim = worker.claim("compile")  # of the older study
    worker.end(claim, BUILT)
    put_entry(service.settings, claim.key, {"firmware.elf": b""})
    values = {"study_id": study.split("/")[-1], "point_id": 2, "key": claim.key, "worker_id": worker.id}
    search = mo.post("/studies", json=FIRMWARE_SEARCH).json()["id"]
    mo.patch(f"/studies/{search}", json={"shared": shared})
    with service.database.write() as session:
        session.add(SuggestionRecord(study_id=values["study_id"], instructions=1, state="cancelled"))
    values["token_id"] = mo.post("/tokens", json={"name": "mine"}).json()["id"]
    names = {"users": "mo", "technologies": "mo/secret", "steps": "firmware.elf", "uploads": "mo/mine"}

    operations = {
        operation["operationId"]: (method, path.removeprefix("/api/v1"))
        for path, methods in get(mo, "/openapi.json")["paths"].items()
        for method, operation in methods.items()
    }
    assert operations.keys() == ROUTES.keys()
    got, adders = {}, {"add_technology": add_library, "add_upload": add_program}
    for operation, (_, body) in ROUTES.items():
        method, path = operations[operation]
        path = path.replace("{study_id}/search", f"{search}/search")
        path = path.format(**values, kind="firmware", index=1, number=1, name=names.get(path.split("/")[1]))
        path += QUERIES.get(operation, "")
        worker.beat()
        responses = [
            adders[operation](client_of(who), f"of-{who}")
            if operation in adders
            else client_of(who).request(method, path, json=body, files=archive if "import" in path else None)
            for who in (None, "vi", "other", "ada")
        ]
        got[operation] = [OK if response.is_success else response.status_code for response in responses]
    assert got == {operation: expected[shared] for operation, (expected, _) in ROUTES.items()}


def test_lists_and_the_queue_give_away_nothing_private(client_of, worker):
    mo, other = client_of("mo"), client_of("other")
    add_library(mo, "foundry-28")
    study = submit(mo, "Unpublished idea", technology="foundry-28", workload=sizes(1234))
    claim = worker.claim()
    for path in ("/studies", "/points", "/queue", "/catalog", "/technologies", "/metrics", "/studies?q=idea"):
        seen = other.get(path).text
        assert not any(
            secret in seen for secret in ("Unpublished", "foundry", study[-12:], claim.key, claim.title)
        )
    assert [(step["kind"], step["owner"]) for step in get(other, "/queue")["running"]] == [(claim.kind, "mo")]
    assert get(mo, "/queue")["running"][0]["study_name"] == "Unpublished idea"
    refused = error(other.post("/studies", json={"sweep": CYCLES | {"technology": "foundry-82"}}), 422)
    assert "foundry-28" not in refused["message"]


def test_a_preview_does_not_tell_what_others_have_run(client_of, worker):
    study = submit(client_of("mo"))
    worker.end(worker.claim("verilate"), BUILT)

    def cached(who):
        return sum(
            kind["cached"] for kind in client_of(who).post("/studies/preview", json=STUDY).json()["steps"]
        )

    assert (cached("mo"), cached("other")) == (1, 0)
    client_of("mo").patch(study, json={"shared": True})
    assert cached("other") == 1


def test_a_study_is_never_more_public_than_its_technology(client_of):
    mo, other = client_of("mo"), client_of("other")
    add_library(mo, "nda")
    study, plain = submit(mo, technology="nda"), submit(mo)
    assert "nda" in error(mo.patch(study, json={"shared": True}), 409)["message"]
    mo.patch(plain, json={"shared": True})
    error(mo.post(f"{plain}/sweeps", json={"sweep": CYCLES | {"technology": "nda"}}), 409)

    mo.patch("/technologies/nda", json={"shared": True})
    mo.patch(study, json={"shared": True})
    assert other.get(study).is_success
    mo.patch("/technologies/nda", json={"shared": False})
    error(other.get(study), 404)
    assert other.get(plain).is_success


def test_an_old_study_cannot_reach_a_library_that_took_its_name(client_of, worker):
    mo, other = client_of("mo"), client_of("other")
    add_library(mo, "cells")
    study = submit(mo, technology="cells", measure="area")
    error(mo.delete("/technologies/cells"), 409)
    mo.post(f"{study}/cancel")
    assert mo.delete("/technologies/cells").is_success
    assert add_library(other, "cells").is_success
    other.patch("/technologies/cells", json={"shared": True})
    assert error(add_library(other, "CELLS"), 409)["field"] == "name"
    worker.beat()
    mo.post(f"{study}/retry")
    assert "cells has been removed" in get(mo, f"{study}/points")["items"][0]["error"]


def test_a_bad_library_leaves_nothing_behind(client_of):
    mo = client_of("mo")
    files = {"liberty": ("../notes.lib", b"These are my notes.\n")}
    assert "notes.lib" in error(mo.post("/technologies", data={"name": "cells"}, files=files), 422)["message"]
    assert error(add_library(mo, "cells", node_nm="small"), 422)["field"] == "node_nm"
    assert error(add_library(mo, "../cells"), 422)["field"] == "name"
    assert get(mo, "/session")["user"]["disk_bytes"] == 0
    added = add_library(client_of("other"), "cells", node_nm="180", title="").json()
    assert (added["technology"]["node_nm"], added["technology"]["shared"]) == (180, False)


def test_an_open_library_is_installed_for_everyone(client_of, service, shared):
    mo = client_of("mo")
    assert "Nothing was installed" in error(mo.post("/technologies/nangate45/install"), 422)["message"]
    shutil.copytree(shared / "pdk/nangate45", f"{service.settings.technology_mirror}/nangate45")
    assert mo.post("/technologies/Nangate45/install").json()["installed"]
    assert get(client_of("vi"), "/catalog")["technologies"]["nangate45"]["installed"]
    error(mo.delete("/technologies/nangate45"), 403)


def test_a_private_point_is_nobody_elses_baseline(client_of, worker):
    mo, other = client_of("mo"), client_of("other")
    (private,) = get(mo, submit(mo) + "/points")["items"]
    study = submit(other, extensions="zbkb", implementation="zbkb")
    (own,) = get(other, f"{study}/points")["items"]
    assert own["baseline"] is None
    error(other.post("/exports", json={"point_ids": [own["id"]], "among": [private["id"]]}), 404)
    assert (
        error(other.get(f"{study}/export.csv", params={"baseline": private["id"]}), 422)["field"]
        == "baseline"
    )
    error(other.post(f"{study}/baselines", json={"point_ids": [private["id"]]}), 422)
