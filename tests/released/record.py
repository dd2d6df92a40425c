"""Records what a release stores, answers and accepts, for the tests beside this file.

Run it from this checkout with the release's own Python, on a folder that has `studies/` and `spellings.toml`:

    RELEASE/.venv/bin/python -m tests.released.record tests/released/COMMIT
"""

import gzip
import json
import os
import re
import socket
import sqlite3
import sys
import tarfile
import tempfile
import zlib
from contextlib import closing
from pathlib import Path

from tests.released.release import Release, log_in, routes_of, send
from tests.support.postgres import wait_for
from tests.support.servers import PASSWORD, Deployment

ROOT = Path(__file__).parents[2]
DATABASE = "ibex-dse.sqlite"


def main(release):
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(os.environ.get("IBEX_DSE_CACHE_DIR") or Path(scratch, "cache"))
        with closing(Deployment(Path(scratch, "working"), accounts=True, cache_dir=cache)) as server:
            made = fill_home(server, release)
        home = server.folder / "home"
        forget_this_machine(home / DATABASE, [cache, home, Path(sys.prefix).parent])
        server.command("backup", str(release.backup), "--no-cache")
        release.backup.chmod(0o644)
        with tarfile.open(release.home, "w:xz") as packed:
            for name in (DATABASE, "store"):
                packed.add(home / name, name, filter=without_owner)

        with closing(Deployment(Path(scratch, "reading"), accounts=True)) as server:
            release.unpack_home(server.folder)
            server.serve("--slots", "0")
            log_in(server, "ada")
            made |= {"answers": answers(server), "csv": tables(server, made["studies"])}
            made |= {"routes": routes_of(server.get("/openapi.json")), "flags": flags(server)}
            made["spellings"] = {name: meaning(server, text) for name, text in release.spellings.items()}
    release.recording.write_bytes(gzip.compress(json.dumps(made).encode(), mtime=0))


def fill_home(server, release):
    server.command("migrate")
    for name, role in {"ada": "admin", "mo": "member", "vi": "viewer"}.items():
        server.command("user", "add", name, "--role", role, text=PASSWORD)
    server.command("user", "limit", "mo", "--queued-points", "5000", "--disk", "20GiB")
    token = re.search(r"dse_\S+", server.command("user", "token", "vi").stdout)[0]
    server.serve("--slots", "1")
    studies = {}

    def submit(name):
        studies[name] = "/studies/" + send(server, "/studies", content=release.study(name))["id"]
        return studies[name]

    log_in(server, "mo")
    for kind in ("firmware", "extension"):
        paths = sorted((ROOT / "templates" / kind).iterdir())
        send(server, "/uploads", files=[("files", (path.name, path.read_bytes())) for path in paths])
    liberty = ("toy.lib", (ROOT / "tests/energy/data/toy.lib").read_bytes())
    send(server, "/technologies", data={"name": "toy", "node_nm": 65}, files={"liberty": liberty})
    server.finished(submit("own"))

    log_in(server, "ada")
    server.finished(submit("silicon"))
    server.api.patch(studies["silicon"], json={"shared": True}).raise_for_status()
    server.finished(submit("varied"), 900)
    release.archive.write_bytes(server.api.get(f"{studies['silicon']}/archive.zip").content)
    imported = send(server, "/studies/import", files={"file": ("study.zip", release.archive.read_bytes())})
    studies["imported"] = f"/studies/{imported['id']}"
    server.finished(studies["imported"])

    unfinished = submit("unfinished")
    wait_for(lambda: server.get(unfinished)["counts"]["done"], "its first point")
    (worker,) = server.get("/queue")["workers"]
    server.api.patch(f"/workers/{worker['id']}", json={"draining": True}).raise_for_status()
    send(server, submit("cancelled") + "/cancel")
    assert server.get(unfinished)["status"] != "done", "its steps were cached: record with an empty cache"
    return {"studies": studies, "viewer_token": token}


def forget_this_machine(database, folders):
    """Logs name folders, and a worker is named after its host."""
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        for step, packed in connection.execute("SELECT id, log FROM steps WHERE log IS NOT NULL").fetchall():
            log = zlib.decompress(packed).decode()
            for folder in folders:
                log = log.replace(str(folder), "/srv/ibex-dse")
            log = log.replace(tempfile.gettempdir() + "/", "/srv/scratch/")
            connection.execute("UPDATE steps SET log = ? WHERE id = ?", (zlib.compress(log.encode()), step))
        for table, column in (("steps", "worker"), ("workers", "name"), ("workers", "host")):
            renaming = f"UPDATE {table} SET {column} = replace({column}, ?, 'lab')"
            connection.execute(renaming, (socket.gethostname(),))
        connection.execute("VACUUM")


def without_owner(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def answers(server):
    paths = ["/studies", "/users", "/uploads", "/points?algorithm=ascon-128&extensions=zbkb"]
    for study in server.get("/studies")["items"]:
        path = f"/studies/{study['id']}"
        paths += [path, f"{path}/points", f"{path}/table", f"{path}/steps", f"{path}/export.json"]
        if server.get(path)["imported"]:
            paths.append(f"{path}/differences")
        paths += [f"/points/{point['id']}" for point in server.get(f"{path}/points")["items"]]
        steps = server.get(f"{path}/steps", status="done")["items"]
        paths += [f"/steps/{step['key']}/log" for step in steps]
    return {path: server.api.get(path).raise_for_status().json() for path in paths}


def tables(server, studies):
    return {name: server.api.get(f"{path}/export.csv").text for name, path in studies.items()}


def flags(server, *command):
    """For each command, its flags as `--help` shows them. One that takes a value ends in `=`."""
    server.environment["COLUMNS"] = "250"
    options, _, commands = server.command(*command, "--help").stdout.partition("─ Commands ─")
    found = {" ".join(command): []}
    for names, kind in re.findall(r"^│[ *]+((?:--?[a-z][\w-]* +)+)(\S+)", options, re.M):
        found[" ".join(command)] += [name if kind == "<bool>" else f"{name}=" for name in names.split()]
    for name in re.findall(r"^│ (\w\S*)", commands, re.M):
        found |= flags(server, *command, name)
    return found


def meaning(server, text):
    parsed = send(server, "/studies/parse", json={"text": text})
    if any(sweep["measure"] == ["layout"] for sweep in parsed["sweep"]):
        return {"parsed": parsed}
    study = send(server, "/studies", content=text)
    points = server.get(f"/studies/{study['id']}/points")["items"]
    return {"parsed": parsed, "points": [server.get(f"/points/{each['id']}")["inputs"] for each in points]}


if __name__ == "__main__":
    main(Release(Path(sys.argv[1]).resolve()))
