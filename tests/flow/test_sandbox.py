"""What a confined tool can and cannot do, with files and a server that the test sets up."""

import socket
import sys
from dataclasses import replace

import pytest

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.process import Limits
from ibex_dse.flow.sandbox import Sandbox, names_an_upload, sandbox_problem
from ibex_dse.flow.step import Context

pytestmark = pytest.mark.skipif(bool(sandbox_problem()), reason=str(sandbox_problem()))


@pytest.fixture
def context(settings, tmp_path):
    for name in ("out", "scratch", "need"):
        (tmp_path / name).mkdir()
    (tmp_path / "marker").write_text("secret")
    (tmp_path / "need" / "input").write_text("given")
    folders = (tmp_path / "out", tmp_path / "scratch")
    with (tmp_path / "log").open("a+b", buffering=0) as log:
        yield Context(*folders, {}, settings, Limits(600, 1000), log, Sandbox(folders, (tmp_path / "need",)))


def shell(context, script):
    return context.run(["sh", "-c", script], check=False)


def test_it_reads_its_inputs_and_writes_its_own_folders_alone(context, tmp_path):
    shell(
        context,
        "cp ../need/input ../out/copy; cp ../marker ../out; echo x > ../beside; echo x > ../need/input",
    )
    assert [path.name for path in context.folder.iterdir()] == ["copy"]
    assert not (tmp_path / "beside").exists()
    assert (tmp_path / "need" / "input").read_text() == "given"


def test_it_sees_none_of_our_environment(context, monkeypatch):
    monkeypatch.setenv("IBEX_DSE_DATABASE_URL", "hunter2")
    seen = shell(context, "cat /proc/[0-9]*/environ").output
    assert "PATH=" in seen
    assert "hunter2" not in seen


def test_it_cannot_reach_our_server(context):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = [sys.executable, "-c", f"import socket; socket.create_connection({server.getsockname()})"]
        assert replace(context, sandbox=None).run(connect, check=False).status == 0
        assert "ConnectionRefusedError" in context.run(connect, check=False).output


@pytest.mark.parametrize("script", ["ln -s ../marker ../out/result", "mkfifo result"])
def test_it_cannot_leave_a_link_or_pipe_for_us_to_read(context, script):
    with pytest.raises(StepError, match="not a file"):
        shell(context, script)


def test_a_flood_of_messages_is_stopped_and_cut(context, tmp_path):
    with pytest.raises(StepError, match="output limit"):
        shell(context, "head -c 20000000 /dev/zero; sleep 600")
    assert (tmp_path / "log").stat().st_size <= 16 * 2**20


def test_huge_files_are_stopped(context):
    with pytest.raises(StepError, match="output limit"):
        shell(context, "truncate -s 600M a; truncate -s 600M b; sleep 600")


def test_too_many_processes_are_stopped(context):
    """The kernel refuses a user's fork at the limit, and we count root's."""
    with pytest.raises(StepError, match=r"limit of 64 processes|[Cc]annot fork"):
        context.run(["sh", "-c", "for i in $(seq 80); do sleep 600 & done; wait"])


def test_only_uploads_are_confined():
    upload = {"root": "store", "path": "uploads/firmware/a.c", "sha256": ""}
    assert names_an_upload({"hardware": {"extensions": [{"sources": [upload]}]}})
    assert not names_an_upload(
        {"sources": [upload | {"root": "assets"}, upload | {"path": "technologies/a.lib"}]}
    )
