"""The files that `record.py` keeps of a release, and how today's answers are held to them."""

import gzip
import json
import tarfile
import tomllib
from functools import cached_property
from pathlib import Path

from tests.support.servers import PASSWORD

GONE = "energy_core_correlated_nj"


class Release:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home.tar.xz"
        self.backup = folder / "backup.tar.gz"
        self.archive = folder / "archive.zip"
        self.recording = folder / "recording.json.gz"
        self.sharing_home = folder / "sharing.tar.xz"
        self.sharing_recording = folder / "sharing.json"
        self.spellings = tomllib.loads((folder / "spellings.toml").read_text("utf-8"))

    @cached_property
    def recorded(self):
        return json.loads(gzip.decompress(self.recording.read_bytes()))

    def study(self, name):
        return (self.folder / "studies" / f"{name}.toml").read_bytes()

    def points(self, study):
        """What `/points/{id}` gave for each point of the study."""
        answers = self.recorded["answers"]
        listed = answers[self.recorded["studies"][study] + "/points"]["items"]
        return [answers[f"/points/{point['id']}"] for point in listed]

    def unpack_home(self, folder):
        with tarfile.open(self.home) as packed:
            packed.extractall(folder / "home")


LAST = Release(Path(__file__).with_name("fab1759"))


def log_in(server, name):
    session = send(server, "/session", json={"name": name, "password": PASSWORD})
    server.api.headers["X-CSRF-Token"] = session["csrf_token"]


def send(server, path, **body):
    response = server.api.post(path, **body)
    assert response.is_success, response.text
    return response.json()


def seen_by(server, name):
    """The uploads, added libraries and studies that this user sees, each with its owner and sharing."""
    log_in(server, name)

    def standing(each):
        return {key: each[key] for key in ("owner", "shared", "can_edit")}

    uploads, studies = (server.get(path)["items"] for path in ("/uploads", "/studies"))
    libraries = [each for each in server.get("/technologies") if each["origin"] == "added"]
    return {
        "uploads": {u["name"]: standing(u) | {"versions": [v["id"] for v in u["versions"]]} for u in uploads},
        "libraries": {each["name"].rpartition("/")[2]: standing(each) for each in libraries},
        "studies": {each["name"]: standing(each) for each in studies},
        "disk_bytes": server.get("/session")["user"]["disk_bytes"],
    }


def lasting(answer):
    """An answer without what an upgrade may change.

    A revision rises when a point is stored anew, a command may be spelled otherwise, the order of a point's
    steps is only for show, and a self-checked point may have a flag that says so. A sweep that left out its
    SRAM size now has none, a point without results no longer lists a metric that has gone, and one that is
    mapped for area has no speed-up at Fmax. An admin reads a member's private upload or library as `mo/name`.
    A workload that left out its seed now has none too.
    """
    if isinstance(answer, list):
        return [lasting(item) for item in answer]
    if not isinstance(answer, dict):
        return answer
    kept = {key: lasting(value) for key, value in answer.items() if key not in ("revision", "command")}
    for axis in ("algorithm", "technology"):
        if isinstance(answer.get(axis), list):
            kept[axis] = [name.removeprefix("mo/") for name in answer[axis]]
    if answer.get("sram_kib") == [16]:
        kept["sram_kib"] = None
    if answer.get("seed") == [0]:
        kept["seed"] = None
    if answer.get("strategy") == "area":
        kept.pop("speed_up_at_fmax", None)
    if GONE in answer and not isinstance(answer[GONE], float):
        del kept[GONE]
    if "steps" in answer and "metrics" in answer:
        kept["steps"] = {step["role"]: step for step in kept["steps"]}
    if answer.get("verification") == "self-checked" and "flags" in answer:
        kept["flags"] = [flag for flag in answer["flags"] if flag["code"] != "self-checked"]
    return kept


def changes(saved, now, place=""):
    """A line for each value of `saved` that `now` lacks or has changed. Added keys are no change."""
    if isinstance(saved, dict) and isinstance(now, dict):
        for key, value in saved.items():
            if key in now:
                yield from changes(value, now[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        for index, pair in enumerate(zip(saved, now, strict=True)):
            yield from changes(*pair, f"{place}[{index}]")
    elif saved != now:
        yield f"{place} was {saved!r:.200}, and is {now!r:.200}"


def routes_of(schema):
    """For each route of an OpenAPI schema, whether each parameter and field of its body is required."""
    routes = {}
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            inputs = {
                f"{each['in']} {each['name']}": each["required"] for each in route.get("parameters", [])
            }
            for content in route.get("requestBody", {}).get("content", {}).values():
                body = content["schema"]
                if "$ref" in body:
                    body = schema["components"]["schemas"][body["$ref"].rpartition("/")[2]]
                for field in body.get("properties", {}):
                    inputs[f"body {field}"] = field in body.get("required", [])
            routes[f"{method.upper()} {path}"] = inputs
    return routes
