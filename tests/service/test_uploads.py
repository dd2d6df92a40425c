"""Uploads on a server: versions, privacy, archives, and a worker without a sandbox."""

import io
import zipfile

import pytest

from tests.support.service import HandWorker, add_program, error, get, submit

OTHER_SOURCE = "int main(void) { volatile int spin = 9; while (spin--) {} return 0; }\n"


def use(client, name):
    return client.post("/studies", json={"sweep": {"algorithm": name, "measure": "cycles"}})


def test_content_makes_versions_which_are_downloaded_and_removed_one_by_one(api):
    (first,) = add_program(api, "My Loop").json()["versions"]
    assert add_program(api, "my-loop").json()["versions"][0]["id"] == first["id"]
    second, _ = add_program(api, "my-loop", OTHER_SOURCE).json()["versions"]
    assert (
        zipfile.ZipFile(io.BytesIO(api.get("/uploads/my-loop/files.zip").content)).read("my-loop/main.c")
        == OTHER_SOURCE.encode()
    )

    # What was downloaded goes back in as the same version, and gets its name from the file.
    again = api.post(
        "/uploads", files={"files": ("my-loop.zip", api.get(f"/uploads/{first['id']}/files.zip").content)}
    )
    assert [version["id"] for version in again.json()["versions"]] == [first["id"], second["id"]]
    study = use(api, second["id"]).json()["id"]
    error(api.delete("/uploads/my-loop"), 409)
    assert api.delete(f"/uploads/{first['id']}").is_success
    api.delete(f"/studies/{study}")
    assert api.delete("/uploads/my-loop").is_success
    assert get(api, "/uploads") == {"items": [], "proposed": [], "off": None}


@pytest.mark.parametrize("kind", ["firmware", "extension"])
def test_a_template_can_be_uploaded_as_it_is(api, kind):
    added = api.post(
        "/uploads", files={"files": ("start.zip", api.get(f"/templates/{kind}.zip").content)}
    ).json()
    assert (added["name"], added["kind"]) == (f"my-{kind}", kind)


@pytest.mark.parametrize(("interface", "title"), [("cfu", "CFU-Playground"), ("pcpi", "PicoRV32")])
def test_an_extension_template_has_a_choice_of_interface(api, interface, title):
    start = api.get("/templates/extension.zip", params={"interface": interface}).content
    assert title in api.post("/uploads", files={"files": ("start.zip", start)}).text
    assert (
        error(api.get("/templates/firmware.zip", params={"interface": interface}), 422)["field"]
        == "interface"
    )


def test_a_path_that_leads_outside_is_refused(api):
    assert (
        "outside" in error(api.post("/uploads", files={"files": ("../main.c", b"int main;")}), 422)["message"]
    )
    assert error(api.post("/uploads", data={"name": "empty"}), 422)["field"] == "files"


def test_an_upload_is_private_until_it_is_shared(client_of):
    mo, other = client_of("mo"), client_of("other")
    version = add_program(mo, "unpublished").json()["versions"][0]
    assert get(mo, "/session")["user"]["disk_bytes"] == version["disk_bytes"]
    assert not any("unpublished" in other.get(path).text for path in ("/uploads", "/catalog"))
    for name in ("unpublishde", f"unpublishde@{version['id'][-12:]}"):
        assert "unpublished" not in error(use(other, name), 422)["message"]
    error(use(other, version["id"]), 422)

    study = f"/studies/{use(mo, 'unpublished').json()['id']}"
    error(mo.patch(study, json={"shared": True}), 409)
    mo.patch("/uploads/unpublished", json={"shared": True})
    mo.patch(study, json={"shared": True})
    theirs = f"/studies/{use(other, 'unpublished').json()['id']}"
    mo.patch("/uploads/unpublished", json={"shared": False})
    error(other.get(study), 404)
    error(other.get(f"{theirs}/archive.zip"), 409)


def test_an_archive_carries_its_uploads(client_of):
    mo, other = client_of("mo"), client_of("other")
    version = add_program(mo, "loop").json()["versions"][0]["id"]
    study = f"/studies/{use(mo, 'loop').json()['id']}"
    archive = mo.get(f"{study}/archive.zip").content
    mo.delete(study)
    mo.delete("/uploads/loop")
    imported = other.post("/studies/import", files={"file": archive}).json()
    assert get(other, f"/studies/{imported['id']}/points")["items"][0]["uploads"] == [version]
    assert [(each["owner"], each["shared"]) for each in get(other, "/uploads")["items"]] == [("other", False)]


def test_a_worker_without_a_sandbox_turns_uploads_off_and_says_why(client_of, service):
    mo = client_of("mo")
    add_program(mo, "earlier")
    HandWorker(service, sandbox_problem="bubblewrap is not installed")
    assert "bubblewrap is not installed" in get(mo, "/uploads")["off"]
    for refused in (add_program(mo, "later"), use(mo, "earlier")):
        assert "bubblewrap is not installed" in error(refused, 409)["message"]
    submit(mo)
    assert get(mo, "/studies")["total"] == 1


@pytest.mark.slow
def test_an_uploaded_program_is_measured_and_marked_unverified(api, real_worker):
    add_program(api, "loop", OTHER_SOURCE)
    study = f"/studies/{use(api, 'loop').json()['id']}"
    real_worker.run_all()
    (point,) = get(api, f"{study}/points")["items"]
    assert (point["status"], point["verification"]) == ("done", "unverified")
    assert "unverified" in api.get(f"{study}/export.csv").text
    assert api.post(f"/points/{point['id']}/trace").status_code == 202
