"""Downloads, from a server on this machine that serves the outside test data."""

import csv
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from ibex_dse.catalog.technologies import load_technologies, manifest
from ibex_dse.catalog.technologies.install import by_hand, install
from ibex_dse.catalog.technologies.manifest import shipped
from ibex_dse.catalog.technologies.store import remove
from ibex_dse.domain.errors import InputError
from tests.support.libraries import OSU_LIBERTY


@pytest.fixture
def server(shared):
    """Serves NAME/FILE. `server.send(handler, content)` may be replaced, to misbehave."""

    def send(handler, content, length=None, **headers):
        handler.send_response(200)
        for header, value in {"Content-Length": length or len(content), **headers}.items():
            handler.send_header(header, str(value))
        handler.end_headers()
        handler.wfile.write(content)

    state = SimpleNamespace(send=send, plain=send, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            state.send(self, (shared / "pdk" / self.path.lstrip("/")).read_bytes())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.handle_error = lambda *_: None
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{running.server_port}"
        yield state
        running.shutdown()


@pytest.fixture
def mirrored(home, server):
    return home.model_copy(update={"technology_mirror": server.url})


def test_the_pins_are_those_of_the_outside_data(shared):
    with (shared / "pdk" / "origins.tsv").open() as table:
        expected = {tuple(row.values()) for row in csv.DictReader(table, delimiter="\t")}
    pinned = {
        (name, file.repository, file.commit, file.path, file.sha256)
        for name, each in shipped().items()
        for file in each.files
        if file.repository and not each.package
    }
    assert pinned == expected


@pytest.mark.parametrize("name", ["nangate45", "sky130hd", "ihp-sg13g2"])
def test_install_then_remove(mirrored, server, stored, name):
    assert load_technologies(mirrored)[name].remedy == f"ibex-dse tech install {name}"
    seen = []
    technology = install(mirrored, name.upper(), progress=lambda *done: seen.append(done))
    assert technology.installed
    assert technology.power_liberty == technology.library.liberty
    assert seen[-1] == (technology.disk_bytes, technology.disk_bytes)

    install(mirrored, name)
    assert len(server.requests) == 4, "a whole technology is not fetched again"
    remove(mirrored, name)
    assert not load_technologies(mirrored)[name].installed
    assert stored() == []


def test_without_the_package_osu018_is_a_download_of_the_same_files(home, monkeypatch):
    packaged = install(home, "osu018")
    assert (packaged.origin, packaged.library.liberty[0].path) == ("system", str(OSU_LIBERTY))

    monkeypatch.setattr(manifest, "_as_on_this_machine", lambda pinned: pinned)
    first, *_ = load_technologies(home).values()
    assert (first.installed, first.remedy) == (False, "ibex-dse tech install osu018")
    downloaded = install(home, "osu018", OSU_LIBERTY.parent).library
    for ours, theirs in (
        (downloaded.liberty, packaged.library.liberty),
        (downloaded.lef, packaged.library.lef),
    ):
        assert [(each.root, each.sha256) for each in ours] == [("store", each.sha256) for each in theirs]


def test_a_damaged_file_is_fetched_again(mirrored):
    path = mirrored.store / install(mirrored, "nangate45").library.liberty[0].path
    whole = path.read_bytes()
    path.write_bytes(whole[:100])
    install(mirrored, "nangate45")
    assert path.read_bytes() == whole


def test_installs_at_the_same_time_download_once(mirrored, server):
    with ThreadPoolExecutor(3) as pool:
        assert all(each.installed for each in pool.map(lambda _: install(mirrored, "nangate45"), range(3)))
    assert len(server.requests) == 4


def test_a_gz_file_labelled_as_an_encoding_is_kept_packed(mirrored, server):
    def labelled(handler, content):
        server.plain(
            handler, content, **({"Content-Encoding": "gzip"} if handler.path.endswith(".gz") else {})
        )

    server.send = labelled
    assert install(mirrored, "nangate45").installed


@pytest.mark.parametrize(
    ("misbehave", "cause"),
    [
        (lambda send, handler, content: send(handler, content[:-1] + b"?"), "its SHA-256 differs"),
        (lambda send, handler, content: send(handler, content[:1000]), "only 1,000 of 19,485 bytes"),
        (lambda send, handler, content: send(handler, content * 50), "more than 19,485 bytes"),
        (lambda send, handler, content: send(handler, content[:1000], len(content)), "download of .* failed"),
        (lambda send, handler, content: handler.send_error(404), "answered 404"),
    ],
)
def test_a_bad_second_file_leaves_nothing(mirrored, server, stored, misbehave, cause):
    server.send = lambda *request: (
        misbehave(server.plain, *request) if len(server.requests) == 2 else server.plain(*request)
    )
    with pytest.raises(InputError, match=cause):
        install(mirrored, "nangate45")
    assert stored() == []


def test_offline_it_says_how_to_add_the_files_by_hand(home, stored):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="offline") as refusal:
            install(home, "nangate45", f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert by_hand("nangate45") in str(refusal.value)
    assert "tech install nangate45 --from FOLDER" in by_hand("nangate45")
    assert "OpenSTA/737b52f33b66e4c2ccc3e3ef22c3adfe9aec8d09/examples/nangate45_typ" in by_hand("nangate45")
    assert stored() == []


def test_files_added_by_hand(home, shared, tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*nangate45_typ.lib.gz: No such file"):
        install(home, "nangate45", tmp_path)
    assert install(home, "nangate45", shared / "pdk" / "nangate45").installed


@pytest.mark.slow
def test_a_killed_install_shows_nothing_and_the_next_one_tidies_up(mirrored, server, stored):
    stalled, killed = threading.Event(), threading.Event()

    def stall(handler, content):
        if len(server.requests) == 2:
            stalled.set()
            killed.wait(300)
        server.plain(handler, content)

    server.send = stall
    environment = os.environ | {"IBEX_DSE_HOME": str(mirrored.home), "IBEX_DSE_TECHNOLOGY_MIRROR": server.url}
    argv = [
        sys.executable,
        "-c",
        "from ibex_dse.cli.main import main; main()",
        "tech",
        "install",
        "nangate45",
    ]
    with subprocess.Popen(argv, env=environment) as process:
        assert stalled.wait(300)
        process.kill()
    killed.set()
    assert not load_technologies(mirrored)["nangate45"].installed
    assert install(mirrored, "nangate45").installed
    assert len(stored()) == 4


def test_names_that_cannot_be_installed_or_removed(home):
    with pytest.raises(InputError, match="Did you mean nangate45"):
        install(home, "nangate")
    with pytest.raises(InputError, match="cannot be removed"):
        remove(home, "xc7")
    with pytest.raises(InputError, match="is not installed"):
        remove(home, "sky130hd")
    with pytest.raises(InputError, match="unknown technology"):
        remove(home, "..")
