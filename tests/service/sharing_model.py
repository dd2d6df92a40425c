"""What the docs promise of sharing, as a model that acts on a server and says what each person may read."""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.service import add_program, get

TOY = (Path(__file__).parents[1] / "energy/data/toy.lib").read_text()
ROUTES = {"upload": "/uploads", "technology": "/technologies"}
ADMIN, VIEWER = "ada", "vi"


@dataclass(eq=False)
class Version:
    kind: str
    owner: str
    name: str
    content: int
    version: str
    shared: bool = False
    deleted: bool = False
    pinned_only: bool = False

    @property
    def exact(self):
        return f"{self.owner}/{self.name}@{self.version}"

    def seen_by(self, user):
        return user in (ADMIN, self.owner) or self.shared


@dataclass
class Study:
    path: str
    owner: str
    used: Version
    label: str
    point: int
    shared: bool = False


def source(content):
    return f"int main(void) {{ return 0; }} /* secret {content} */\n"


@dataclass
class Lab:
    """Each act checks that the server allows or refuses it as the model does."""

    clients: dict
    versions: list = field(default_factory=list)
    studies: list = field(default_factory=list)
    archives: list = field(default_factory=list)

    def alive(self, kind=None, owner=None, name=None):
        """Oldest first."""
        return [
            each
            for each in self.versions
            if not each.deleted
            and (kind or each.kind, owner or each.owner, name or each.name)
            == (each.kind, each.owner, each.name)
        ]

    def hold(self, kind, owner, name, content, version, pinned_only=False):
        same = [
            v for v in self.versions if (v.kind, v.owner, v.name, v.content) == (kind, owner, name, content)
        ]
        held = min(same, key=lambda each: each.deleted, default=Version(kind, owner, name, content, version))
        held.deleted, held.pinned_only = False, pinned_only
        self.versions = [*(each for each in self.versions if each is not held), held]

    def add(self, user, kind, name, content):
        client = self.clients[user]
        if kind == "upload":
            reply = add_program(client, name, source(content))
        else:
            files = {"liberty": ("toy.lib", f"{TOY}/* secret {content} */".encode())}
            reply = client.post("/technologies", data={"name": name}, files=files)
        allowed = user != VIEWER and (kind == "upload" or not self.alive(kind, user, name))
        assert reply.is_success == allowed, reply.text
        if allowed:
            made = reply.json()
            version = made["versions"][0]["id"][-12:] if kind == "upload" else made["technology"]["version"]
            self.hold(kind, user, name, content, version)
        return allowed

    def change(self, user, held, whole, method, **body):
        """Returns the versions that it applies to."""
        name = f"{held.owner}/{held.name}" if whole else held.exact
        reply = self.clients[user].request(method, f"{ROUTES[held.kind]}/{name}", json=body or None)
        assert reply.is_success == (user in (ADMIN, held.owner)), reply.text
        if not reply.is_success:
            return []
        named = [v for v in self.versions if (v.kind, v.owner, v.name) == (held.kind, held.owner, held.name)]
        return named if whole else [held]

    def share(self, user, held, whole):
        if chosen := [
            each for each in self.change(user, held, whole, "PATCH", shared=True) if not each.deleted
        ]:
            sorted(chosen, key=lambda each: not each.pinned_only)[-1].shared = True

    def withdraw(self, user, held, whole):
        for each in self.change(user, held, whole, "PATCH", shared=False):
            each.shared = False
            for study in self.studies:
                study.shared &= study.used is not each

    def delete(self, user, held, whole):
        for each in self.change(user, held, whole, "DELETE"):
            each.shared, each.deleted = False, True
            for study in self.studies:
                study.shared &= study.used is not each or study.owner == each.owner

    def rename(self, user, held, name):
        reply = self.clients[user].patch(f"{ROUTES[held.kind]}/{held.owner}/{held.name}", json={"name": name})
        allowed = user == held.owner and (name == held.name or not self.alive(held.kind, user, name))
        assert reply.is_success == allowed, reply.text
        old = (held.kind, held.owner, held.name)
        for each in self.versions if allowed else ():
            if (each.kind, each.owner, each.name) == old:
                each.name = name

    def run(self, user, kind, text, expected):
        """`expected` is the version that the text should mean, or None."""
        sweep = {"algorithm": text} if kind == "upload" else {"algorithm": "ascon-128", "technology": text}
        reply = self.clients[user].post("/studies", json={"sweep": sweep | {"measure": "cycles"}})
        assert reply.is_success == (expected is not None and user != VIEWER), reply.text
        if reply.is_success:
            self.note_study(user, reply, expected)
        return reply.is_success

    def note_study(self, user, reply, used):
        client, path = self.clients[user], f"/studies/{reply.json()['id']}"
        client.post(f"{path}/cancel")
        (point,) = get(client, f"{path}/points")["items"]
        measured = point["uploads"] or [f"{point['technology']}@{point['library_version']}"]
        assert measured == [f"{used.name}@{used.version}"]
        self.studies.append(Study(path, user, used, used.name, point["id"]))

    def share_study(self, user, study):
        reply = self.clients[user].patch(study.path, json={"shared": True})
        is_free = study.used.shared or (study.used.deleted and study.used.owner == study.owner)
        assert reply.is_success == (user in (ADMIN, study.owner) and is_free), reply.text
        study.shared |= reply.is_success

    def export(self, user, study):
        reply = self.clients[user].get(f"{study.path}/archive.zip")
        alike = [
            each for each in self.alive("upload", None, study.label) if each.content == study.used.content
        ]
        has_files = any(each.seen_by(user) and not each.deleted for each in (study.used, *alike))
        assert reply.is_success == (self.sees(user, study) and (has_files or study.used.kind != "upload"))
        if reply.is_success and study.used.kind == "upload":
            self.archives.append((reply.content, study.label, study.used.content, study.used.version))

    def import_archive(self, user, archive):
        content, name, secret, version = archive
        reply = self.clients[user].post("/studies/import", files={"file": content})
        assert reply.is_success == (user != VIEWER), reply.text
        if not reply.is_success:
            return
        if all(each.content != secret for each in self.alive("upload", user, name)):
            listed = next(
                u for u in get(self.clients[user], "/uploads")["items"] if u["full_name"] == f"{user}/{name}"
            )
            pinned_only = next(v["pinned_only"] for v in listed["versions"] if v["id"].endswith(version))
            self.hold("upload", user, name, secret, version, pinned_only)
        self.note_study(user, reply, next(v for v in self.alive("upload", user, name) if v.content == secret))

    def sees(self, user, study):
        return user in (ADMIN, study.owner) or study.shared

    def check_what_is_read(self, user, latest=0):
        """Asks for the files of only the `latest` versions and studies, or with 0 of all."""
        client = self.clients[user]
        seen = [each for each in self.alive() if each.seen_by(user)]
        listed = {f"{u['owner']}/{v['id']}" for u in get(client, "/uploads")["items"] for v in u["versions"]}
        listed |= {
            f"{each['owner']}/{each['name'].rpartition('/')[2]}@{each['version']}"
            for each in get(client, "/technologies")
            if each["version"]
        }
        assert listed == {each.exact for each in seen}
        catalog = client.get("/catalog").text
        assert not [v for v in {v.version for v in self.versions} - {v.version for v in seen} if v in catalog]
        for each in [each for each in self.versions if each.kind == "upload"][-latest:]:
            reply = client.get(f"/uploads/{each.exact}/files.zip")
            assert reply.is_success == any(other.exact == each.exact for other in seen)
            if reply.is_success:
                text = zipfile.ZipFile(io.BytesIO(reply.content)).read(f"{each.name}/main.c").decode()
                assert text == source(each.content)
        visible = [study for study in self.studies if self.sees(user, study)]
        assert {f"/studies/{each['id']}" for each in get(client, "/studies", limit=200)["items"]} == {
            study.path for study in visible
        }
        for study in self.studies[-latest:]:
            self.check_files(user, study, visible)

    def check_files(self, user, study, visible):
        client = self.clients[user]
        steps = get(self.clients[ADMIN], f"{study.path}/steps", kind="compile")["items"]
        assert client.get(f"/points/{study.point}").is_success == (study in visible)
        if study in visible:
            assert get(client, f"/points/{study.point}")["withheld"] == (not study.used.seen_by(user))
        if study.used.kind == "upload":
            # The same files under the same name are one step, whoever holds them.
            alike = [
                each
                for each in visible
                if (each.label, each.used.content) == (study.label, study.used.content)
            ]
            allowed = any(each.used.seen_by(user) for each in alike if each.used.kind == "upload")
            assert client.get(f"/steps/{steps[0]['key']}/log").is_success == allowed
