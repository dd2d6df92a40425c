"""Whose upload or library a name means, and what stays private."""

import io
import zipfile

import pytest

from ibex_dse.catalog.technologies import add as adding
from ibex_dse.catalog.uploads import local
from ibex_dse.catalog.uploads.templates import from_built_in, from_template
from ibex_dse.service.accounts import users
from ibex_dse.service.accounts.access import LOCAL
from ibex_dse.service.holdings import changes
from ibex_dse.service.queue import claims
from ibex_dse.service.service import Service
from ibex_dse.service.visibility import catalog_for
from tests.support.cache import put_entry
from tests.support.service import (
    BUILT,
    CYCLES,
    LIBERTY,
    NAMED_TOOLS,
    HandWorker,
    add_library,
    add_program,
    error,
    get,
    submit,
)


def program(client, number, name="main", share=False):
    """Returns the id of a version whose content the number sets apart."""
    reply = add_program(client, name, f"int main(void) {{ return 0; }} /* {number} */\n")
    assert reply.is_success, reply.text
    if share:
        client.patch(f"/uploads/{name}", json={"shared": True}).raise_for_status()
    return reply.json()["versions"][0]["id"]


def post(client, names, path="/studies"):
    return client.post(path, json={"sweep": {"algorithm": names, "measure": "cycles"}})


def run(client, names="main"):
    reply = post(client, names)
    assert reply.is_success, reply.text
    return f"/studies/{reply.json()['id']}"


def used(client, study):
    return [" ".join(point["uploads"]) for point in get(client, f"{study}/points")["items"]]


def made(reply):
    assert reply.is_success, reply.text
    return f"/studies/{reply.json()['id']}"


@pytest.fixture
def people(client_of):
    return [client_of(name) for name in ("ada", "mo", "other", "vi")]


@pytest.mark.parametrize("kind", ["upload", "library"])
def test_withdrawn_stays_withdrawn_after_it_is_deleted(people, service, kind):
    _, mo, other, vi = people
    worker = HandWorker(service, NAMED_TOOLS | {kind: {kind: "1"} for kind in ("synthesise", "timing")})
    if kind == "upload":
        route, step, _ = "/uploads/main", "compile", program(mo, 1, share=True)
        study = run(other)
    else:
        route, step, _ = "/technologies/nda", "synthesise", add_library(mo, "nda")
        mo.patch(route, json={"shared": True})
        study = submit(other, technology="nda", measure="area")
    claim = worker.claim(step)
    worker.end(claim, claim_result(step))
    put_entry(service.settings, claim.key, {"built": b"secret"})
    assert other.patch(study, json={"shared": True}).is_success
    assert vi.get(f"/steps/{claim.key}/artifacts/built").content == b"secret"

    waiting = made(other.post(f"{study}/duplicate"))
    other.post(f"{study}/cancel")
    mo.patch(route, json={"shared": False})
    assert mo.delete(route).is_success
    assert "does not share" in error(other.patch(study, json={"shared": True}), 409)["message"]
    for path in (study, f"/steps/{claim.key}/artifacts/built", f"/steps/{claim.key}/log"):
        error(vi.get(path), 404)
    error(other.get(f"/steps/{claim.key}/artifacts/built"), 403)
    worker.catch_up()
    (point,) = get(other, f"{waiting}/points")["items"]
    assert "no longer shared" in point["error"]
    assert get(other, f"/points/{point['id']}")["withheld"]


def claim_result(step):
    return BUILT if step == "compile" else claims.Failure("it read a secret", transient=False)


def test_a_mixed_study_keeps_the_files_of_its_other_points(people, worker):
    _, mo, other, _ = people
    program(mo, 1, share=True)
    program(other, 2, "mine")
    study = run(other, ["main", "mine"])
    other.post(f"{study}/cancel")
    mo.patch("/uploads/main", json={"shared": False})
    steps = get(other, f"{study}/steps", kind="compile")["items"]
    assert [other.get(f"/steps/{step['key']}/log").status_code for step in steps] == [403, 200]


def test_everyone_can_have_the_same_name_and_an_admins_is_no_version_of_a_members(people):
    ada, mo, other, _ = people
    ids = [program(client, number) for number, client in enumerate((mo, other, ada))]
    assert [used(client, run(client)) for client in (mo, other, ada)] == [[each] for each in ids]
    assert [[v["id"] for v in each["versions"]] for each in get(mo, "/uploads")["items"]] == [ids[:1]]
    assert used(ada, run(ada, ["mo/main", "other/main", "main"])) == ids
    assert "not shared with mo" in error(post(ada, "main", f"{run(mo)}/sweeps"), 409)["message"]


def test_a_class_follows_the_tutorial_and_shares_one_set_of_steps(people, service):
    tools = NAMED_TOOLS | {kind: {kind: "1"} for kind in ("lint", "operands")}
    HandWorker(service, tools)
    files = [("files", item) for item in from_template("extension", "xchacha-qr").items()]
    keys = []
    for client in people[1:3]:
        assert client.post("/uploads", files=files).is_success
        keys.append(
            {step["key"] for step in get(client, f"{submit(client, extensions='xchacha-qr')}/steps")["items"]}
        )
    assert keys[0] == keys[1] != set()
    people[1].post(f"/studies/{get(people[1], '/studies')['items'][0]['id']}/cancel")
    assert people[1].delete("/uploads/xchacha-qr").is_success
    assert people[2].get("/uploads/xchacha-qr/files.zip").is_success


def test_a_new_version_is_private_and_the_preview_says_what_it_becomes(people):
    ada, mo, other, _ = people

    def preview(client, number):
        source = f"int main(void) {{ return 0; }} /* {number} */\n".encode()
        found = client.post("/uploads/preview", files={"files": ("main.c", source)}).json()
        return found["becomes"], found["shared"], found["replaces"]

    assert preview(mo, 1) == ("new", False, None)
    first = program(mo, 1, share=True)
    assert preview(mo, 1) == ("latest-again", True, None)
    assert preview(mo, 2) == ("version", False, f"mo/{first}")
    assert preview(other, 2) == ("new", False, f"mo/{first}")
    second = program(mo, 2)
    assert [used(client, run(client)) for client in (mo, other, ada)] == [[second], [first], [first]]
    error(other.get(f"/uploads/{second}/files.zip"), 404)
    mo.patch("/uploads/main", json={"shared": True})
    assert used(other, run(other)) == [second]


def test_a_name_that_was_used_never_passes_to_someone_elses_upload(people):
    ada, mo, other, _ = people
    of_mo = program(mo, 1, share=True)
    study = run(other)
    of_ada = program(ada, 2, share=True)
    assert used(other, run(other)) == [of_mo]
    other.post(f"{study}/cancel")
    mo.patch("/uploads/main", json={"shared": False})
    refusal = error(post(other, "main"), 422)["message"]
    assert "main has meant mo/main" in refusal and "You can write ada/main" in refusal
    assert used(other, run(other, "ada/main")) == [of_ada]


def test_two_shared_uploads_of_one_name_must_be_told_apart(people):
    ada, mo, other, _ = people
    program(mo, 1, share=True)
    program(ada, 2, share=True)
    assert "mo/main or ada/main" in error(post(other, "main"), 422)["message"]
    assert {"mo/main", "ada/main"} == {
        name for name in get(other, "/catalog")["algorithms"] if "main" in name
    }


def test_a_copy_of_a_study_measures_the_same_persons_upload_even_after_a_rename(people):
    _, mo, other, _ = people
    of_mo = program(mo, 1, share=True)
    study = run(mo)
    mo.patch(study, json={"shared": True})
    program(other, 2)
    assert get(mo, study)["definition"]["sweep"][0]["algorithm"] == ["main"]
    assert 'algorithm = "mo/main"' in other.get(f"{study}/study.toml").text
    for action in ("duplicate", "measure-again"):
        assert used(other, made(other.post(f"{study}/{action}"))) == [of_mo]

    assert mo.patch("/uploads/main", json={"name": "adler"}).json()["address"] == "adler"
    program(mo, 3)
    assert used(mo, study) == [of_mo]
    assert used(mo, made(mo.post(f"{study}/duplicate"))) == [of_mo.replace("main", "adler")]
    assert (
        f"uploads/{of_mo}/firmware/-/main.c"
        in zipfile.ZipFile(io.BytesIO(mo.get(f"{study}/archive.zip").content)).namelist()
    )


def test_all_and_the_default_take_no_strangers_implementation(people):
    _, mo, other, _ = people
    files = [("files", item) for item in from_built_in("ascon-128/rv32i", "theirs").items()]
    assert mo.post("/uploads", files=files).is_success
    mo.patch("/uploads/theirs", json={"shared": True})
    assert any(used(mo, submit(mo, implementation="all")))
    assert not any(used(other, submit(other, implementation="all")))
    assert any(used(other, submit(other, implementation=["all", "theirs"])))


def test_an_import_changes_no_name_and_works_for_anyone(people):
    _, mo, other, _ = people
    old = program(mo, 1)
    study = run(mo)
    new = program(mo, 2)
    post(mo, "main", f"{study}/sweeps")
    archive = {"file": mo.get(f"{study}/archive.zip").content}
    assert b"mo/" not in zipfile.ZipFile(io.BytesIO(archive["file"])).read("study.toml")
    latest, of_other = program(mo, 3), program(other, 4)
    for client, meant in ((mo, latest), (other, of_other)):
        imported = made(client.post("/studies/import", files=archive))
        assert sorted(used(client, imported)) == sorted([old, new])
        assert used(client, run(client)) == [meant]
        assert sorted(used(client, made(client.post(f"{imported}/duplicate")))) == sorted([old, new])


def test_a_deleted_name_gives_its_next_user_no_hold_on_old_studies(people):
    _, mo, other, vi = people
    program(mo, 1, share=True)
    study = run(mo)
    mo.patch(study, json={"shared": True})
    mo.post(f"{study}/cancel")
    mo.delete("/uploads/main")
    program(other, 1, share=True)
    other.patch("/uploads/main", json={"shared": False})
    assert get(vi, study)["shared"]
    assert mo.patch(study, json={"shared": True}).is_success


def test_two_libraries_of_one_name_are_never_taken_for_one(people):
    _, mo, other, _ = people
    add_library(mo, "nda", node_nm=65)
    add_library(other, "nda", node_nm=28)
    mo.patch("/technologies/nda", json={"shared": True})
    listed = {each["name"]: each for each in get(other, "/technologies") if each["version"]}
    assert {name: each["node_nm"] for name, each in listed.items()} == {"mo/nda": 65, "nda": 28}
    study = submit(other, technology=["nda", "mo/nda"], measure="area")
    points = get(other, f"{study}/points")["items"]
    versions = [listed[name]["version"] for name in ("nda", "mo/nda")]
    assert [(each["technology"], each["library_version"]) for each in points] == [
        ("nda", v) for v in versions
    ]
    assert f"--tech nda@{versions[1]}" in get(other, f"/points/{points[1]['id']}")["command"]
    assert all(version in other.get(f"{study}/export.csv").text for version in versions)


def test_what_the_command_line_adds_is_private_until_shared(people, service, tmp_path):
    ada, mo, _, _ = people
    of_mo = program(mo, 1)
    (tmp_path / "main.c").write_text("int main(void) { return 0; }\n")
    of_machine = local.add_paths(service.settings, [tmp_path / "main.c"]).id
    adding.add(service.settings, "nda", adding.Addition(liberty=[LIBERTY], lef=[LIBERTY.with_suffix(".lef")]))
    assert [used(client, run(client)) for client in (mo, ada)] == [[of_mo], [of_machine]]
    assert not any(
        'nda"' in mo.get(path).text or of_machine in mo.get(path).text
        for path in ("/catalog", "/technologies", "/uploads")
    )
    error(mo.post("/studies", json={"sweep": CYCLES | {"technology": "nda"}}), 422)
    as_default = Service(service.settings.model_copy(update={"default_technology": "nda"}), service.database)
    defaults = [
        catalog_for(as_default, users.caller_named(service.database, n)).default_technology
        for n in ("ada", "mo")
    ]
    assert defaults == ["nda", "osu018"]

    changes.share(service, LOCAL, "technology", "nda", True)
    submit(mo, technology="nda")


def test_a_member_who_is_made_a_viewer_can_still_withdraw(people):
    ada, mo, other, _ = people
    program(mo, 1, share=True)
    add_library(mo, "nda")
    study = submit(mo)
    paths = ("/uploads/main", "/technologies/nda", study)
    for path in paths:
        mo.patch(path, json={"shared": True})
    ada.patch("/users/mo", json={"role": "viewer"})
    error(mo.patch(study, json={"shared": False, "name": "Another"}), 403)
    for path in paths:
        assert mo.patch(path, json={"shared": False}).json()["shared"] is False
        error(mo.patch(path, json={"shared": True}), 403)
    assert get(other, "/uploads")["items"] == get(other, "/studies")["items"] == []
