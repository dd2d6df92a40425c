"""Records a home in which several people hold uploads, libraries and studies, and what each of them sees.

Run it as `record.py` is run.
"""

import json
import re
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from tests.released.record import DATABASE, ROOT, forget_this_machine, without_owner
from tests.released.release import Release, log_in, seen_by, send
from tests.support.servers import PASSWORD, Deployment

ROLES = {"ada": "admin", "mo": "member", "lin": "member", "vi": "viewer"}
TOY = (ROOT / "tests/energy/data/toy.lib").read_text()


def main(release):
    with tempfile.TemporaryDirectory() as scratch:
        with closing(Deployment(Path(scratch, "working"), accounts=True)) as server:
            made = fill_home(server)
            made["seen"] = {name: seen_by(server, name) for name in ROLES}
        home = server.folder / "home"
        forget_this_machine(home / DATABASE, [home, Path(sys.prefix).parent])
        with tarfile.open(release.sharing_home, "w:xz") as packed:
            for name in (DATABASE, "store"):
                packed.add(home / name, name, filter=without_owner)
    release.sharing_recording.write_text(json.dumps(made, indent=1) + "\n")


def fill_home(server):
    server.command("migrate")
    for name, role in (ROLES | {"left": "member"}).items():
        server.command("user", "add", name, "--role", role, text=PASSWORD)
    token = re.search(r"dse_\S+", server.command("user", "token", "left").stdout)[0]
    server.command("user", "disable", "left")
    (server.folder / "house.c").write_text(source("house"))
    (server.folder / "house.lib").write_text(TOY)
    server.command("upload", "add", str(server.folder / "house.c"))
    server.command("tech", "add", "house-lib", "--liberty", str(server.folder / "house.lib"))
    server.serve("--slots", "1")
    studies = {}

    def share(path, shared=True):
        server.api.patch(path, json={"shared": shared}).raise_for_status()

    def upload(name, content):
        send(server, "/uploads", files={"files": (f"{name}.c", source(content))})

    def library(name, content):
        send(
            server,
            "/technologies",
            data={"name": name},
            files={"liberty": ("toy.lib", f"{TOY}/* {content} */")},
        )

    def study(name, algorithm, technology="osu018", measure="cycles"):
        sweep = {"algorithm": algorithm, "technology": technology, "measure": measure}
        studies[name] = "/studies/" + send(server, "/studies", json={"name": name, "sweep": sweep})["id"]
        server.finished(studies[name], 900)
        return studies[name]

    log_in(server, "mo")
    for name, content in (("main", "first"), ("main", "second"), ("secret", "secret"), ("gone", "gone")):
        upload(name, content)
    for name in ("mo-lib", "reused"):
        library(name, name)
    for path in ("/uploads/main", "/uploads/gone", "/technologies/mo-lib"):
        share(path)
    share(study("own and shared", "main", "mo-lib"))
    study("own and private", "secret")
    share(study("the command line's", "house", "house-lib"))
    study("on a deleted library", "main", "reused", "area")
    server.api.delete("/technologies/reused").raise_for_status()

    log_in(server, "lin")
    upload("chacha", "chacha")
    library("lin-nda", "lin-nda")
    library("reused", "another")
    share(study("someone else's", "main", "mo-lib"))
    study("private library", "chacha", "lin-nda")
    study("withdrawn", "gone")
    log_in(server, "mo")
    share("/uploads/gone", False)
    server.api.delete("/uploads/gone").raise_for_status()
    log_in(server, "lin")
    share(studies["withdrawn"])
    return {"studies": studies, "disabled_token": token}


def source(content):
    return f"int main(void) {{ return 0; }} /* {content} */\n"


if __name__ == "__main__":
    main(Release(Path(sys.argv[1]).resolve()))
