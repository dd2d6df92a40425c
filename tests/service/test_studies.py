"""Submitting and managing studies, and what is refused."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from ibex_dse.assets import asset
from tests.support.service import CYCLES, error, get, sizes, submit

SAVED_BY_NOTEPAD = '\ufeffName = "Größe"\r\n[[Sweep]]\r\nALGORITHM = "ASCON_128"\r\nworkload = "Zigbee"\r\n'


def test_study_files_work_as_people_save_them(api):
    for body in (SAVED_BY_NOTEPAD.encode(), SAVED_BY_NOTEPAD.encode("utf-16-le")):
        response = api.post("/studies", content=body, headers={"Content-Type": "application/toml"})
        assert (response.status_code, response.json()["name"]) == (201, "Größe")
    (point,) = get(api, response.headers["Location"].removeprefix("/api/v1") + "/points")["items"]
    assert (point["algorithm"], point["message_bytes"]) == ("ascon-128", 86)
    assert api.post("/studies", content=b"\xef\xbb\xbf" + json.dumps({"sweep": CYCLES}).encode()).is_success


def test_toml_goes_out_and_comes_back(api):
    study = submit(api, 'a "quoted" name', extensions=[[], ["zbkb"]], workload=["ipv6", sizes(1, 2)])
    definition, text = get(api, study)["definition"], api.get(f"{study}/study.toml").text
    assert api.post("/studies/parse", json={"text": text}).json() == definition
    assert api.post("/studies/format", json=definition).json() == {"text": text}


def test_every_example_can_be_previewed_with_nothing_installed(api):
    examples = get(api, "/examples")
    assert len(examples) == len(list(asset("studies").glob("*.toml")))
    for example in examples:
        response = api.post("/studies/preview", json=example["definition"])
        assert response.is_success, response.text
        assert response.json()["points"] or response.json()["space"]["combinations"], example["definition"][
            "name"
        ]


def test_bad_studies_are_refused_with_the_field_and_nothing_is_stored(api):
    for change, field, words in (
        ({"algorithm": "ascon-182"}, "sweep.0.algorithm", "ascon-128"),
        ({"worklaod": "ipv6"}, "sweep.0", "workload"),
        ({"implementation": "zbkb"}, "sweep.0", "zbkb"),
        ({"workload": sizes(10**9)}, "sweep.0", "262"),
        ({"workload": sizes({"start": 0, "stop": 200_000}), "alignment": [0, 1, 2, 3]}, "sweep", "100,000"),
    ):
        refused = error(api.post("/studies", json={"sweep": CYCLES | change}), 422)
        assert refused["field"].startswith(field), refused
        assert words in refused["message"]
    assert "TOML" in error(api.post("/studies", content="name = "), 422)["message"]
    assert get(api, "/studies")["total"] == 0


def test_a_large_body_is_refused_with_or_without_its_length(api):
    chunk = b" " * 2**20
    for body in (chunk * 5, iter([chunk] * 5)):
        assert "4 MiB" in error(api.post("/studies", content=body), 413)["message"]


@pytest.mark.parametrize(
    ("method", "path", "status", "field"),
    [
        ("GET", "/studies/none", 404, "study_id"),
        ("GET", "/studies/a%00b", 404, "study_id"),
        ("GET", "/studies?limit=0", 422, "limit"),
        ("GET", "/studies?limt=5", 422, "limt"),
        ("GET", "/points/99999999999999999999999", 422, "point_id"),
        ("GET", "/nowhere", 404, None),
        ("PUT", "/studies", 405, None),
    ],
)
def test_errors_have_one_shape(api, method, path, status, field):
    refused = error(api.request(method, path), status)
    assert refused["field"] == field
    assert refused["problems"][0] == {"field": field, "message": refused["message"]}


def test_an_idempotency_key_makes_one_study_however_often_it_is_sent(api):
    def send(sweep):
        return api.post("/studies", json={"sweep": sweep}, headers={"Idempotency-Key": "nightly-7"})

    with ThreadPoolExecutor(6) as pool:
        assert len({response.json()["id"] for response in pool.map(send, [CYCLES] * 6)}) == 1
    assert error(send(CYCLES | {"workload": "ipv6"}), 409)["field"] == "Idempotency-Key"
    assert get(api, "/studies")["total"] == 1


def test_studies_are_renamed_annotated_searched_and_deleted(api):
    first, second = submit(api, "=1+1 <b>É_&%"), submit(api, "Plain")
    assert api.patch(second, json={"notes": "for Chapter 5"}).json()["name"] == "Plain"
    assert api.patch(second, json={"name": "Thesis"}).json()["definition"]["notes"] == "for Chapter 5"

    def found(**query):
        return [study["name"] for study in get(api, "/studies", **query)["items"]]

    assert found() == ["Thesis", "=1+1 <b>É_&%"]
    assert found(q="%") == found(q="é_") == found(limit=1, offset=1) == ["=1+1 <b>É_&%"]
    assert found(q="chapter THESIS") == ["Thesis"]
    assert found(q="' OR 1=1 --") == found(status="done") == []
    assert error(api.patch(first, json={"name": " "}), 422)["field"] == "name"
    api.delete(first)
    assert found(status="queued") == ["Thesis"]
    assert get(api, "/points")["total"] == 1


def test_added_sweeps_bring_only_new_points_and_a_duplicate_has_them_all(api):
    study = submit(api, workload=sizes(1, 2))
    more = {"sweep": CYCLES | {"workload": sizes(2, 3), "implementation": ["rv32i", "zbkb"]}}
    grown = api.post(f"{study}/sweeps", json=more).json()
    assert [point["message_bytes"] for point in get(api, f"{study}/points")["items"]] == [1, 2, 3]
    assert [each["sweep"] for each in grown["left_out"]] == [1]
    assert api.post(f"{study}/sweeps", json=more).json()["definition"] == grown["definition"]
    copy = api.post(f"{study}/duplicate").json()
    assert (copy["name"], copy["counts"]["total"]) == ("A study (copy)", 3)


def test_points_are_paged_and_filtered_within_and_across_studies(api):
    first = submit(api, extensions=[[], ["zbkb", "xascon"]], workload=sizes(1, 2, 3))
    second = submit(api, core="micro", implementation="portable")
    page = get(api, f"{first}/points", limit=4, offset=4)
    assert (page["total"], len(page["items"])) == (6, 2)
    assert get(api, f"{first}/points", extensions="XASCON,zbkb")["total"] == 3
    assert get(api, "/points", extensions="none", algorithm="ASCON_128")["total"] == 4
    (micro,) = get(api, "/points", core="micro")["items"]
    assert f"/studies/{micro['study_id']}" == second
    assert get(api, "/points", id=[micro["id"], page["items"][0]["id"]])["total"] == 2
    assert get(api, "/points", study=micro["study_id"])["items"] == [micro]


def test_a_preview_of_a_large_study_scales_its_sample(api, worker):
    preview = api.post(
        "/studies/preview", json={"sweep": CYCLES | {"workload": sizes({"start": 1, "stop": 1500})}}
    )
    assert (preview.json()["points"], preview.json()["exact"]) == (1500, False)
    assert [kind["total"] for kind in preview.json()["steps"]] == [1, 1, 1500]


def test_without_accounts_foreign_hosts_and_origins_are_refused(api):
    for host in ("localhost:8000", "127.0.0.1:9", "[::1]:8000"):
        assert api.get("/studies", headers={"Host": host, "Origin": f"http://{host}"}).is_success
    for host in ("lab.example", "localhost.lab.example", "["):
        assert error(api.get("/studies", headers={"Host": host}), 403)["field"] == "Host"
    for origin in ("http://lab.example", "http://localhost:3000", "null"):
        refused = error(api.post("/studies", json={"sweep": CYCLES}, headers={"Origin": origin}), 403)
        assert refused["field"] == "Origin"


def test_the_api_docs_load_nothing_from_elsewhere(api):
    page = api.get("/docs").text
    assert "http:" not in page and "https:" not in page
    assert api.get("/docs-files/swagger-ui-bundle.js").is_success
