"""Machines that lack something: a tool that is too old, or a bubblewrap that works."""

import os
import subprocess
import sys
import threading

import pytest

from ibex_dse import assets
from ibex_dse.flow import sandbox
from ibex_dse.flow.minimums import MINIMUMS, too_old

DENIED = "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1"


@pytest.fixture
def path_with(tmp_path):
    """`path_with("verilator", script)` is a PATH on which that script stands for the program."""

    def make(name, script):
        program = tmp_path / "bin" / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return f"{program.parent}:{os.environ['PATH']}"

    return make


@pytest.fixture(autouse=True)
def sandbox_not_yet_tried(monkeypatch):
    monkeypatch.setattr(sandbox, "_has_worked", threading.Event())


def test_versions_are_compared_by_their_numbers():
    assert too_old({"verilator": "5.006", "gcc": "12.1.0", "binutils": "2.100", "yosys": "0.1"}) == []
    assert too_old({"verilator": None}) == []
    ubuntu_22_04 = {"verilator": "4.038", "gcc": "10.2.0", "binutils": "2.35.1"}
    assert [each.split(":")[0] for each in too_old(ubuntu_22_04)] == [
        f"{name} {found} is too old" for name, found in ubuntu_22_04.items()
    ]


def test_the_docs_state_each_minimum():
    page = (assets.ROOT / "docs" / "install.md").read_text()
    assert all(f"| {minimum.version} |" in page for minimum in MINIMUMS.values())


@pytest.mark.slow
def test_set_up_and_the_doctor_refuse_verilator_4(ibex_dse, path_with):
    path = path_with("verilator", "echo 'Verilator 4.038 2020-07-11 rev v4.036-114-g0cd4a57ad'")
    refusal = "verilator 4.038 is too old: 5.006 or later is needed"
    doctor = ibex_dse("doctor", PATH=path)
    assert (doctor.returncode, refusal in doctor.stdout) == (1, True)
    check = [sys.executable, "-m", "ibex_dse.cli.check_versions"]
    assert " ".join(check[1:]) in (assets.ROOT / "scripts" / "setup").read_text()
    assert subprocess.run(check).returncode == 0
    set_up = subprocess.run(check, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert (set_up.returncode, refusal in set_up.stderr) == (1, True)


@pytest.mark.parametrize(("limit", "is_named"), [("1\n", True), ("0\n", False), (None, False)])
def test_apparmor_is_named_where_it_limits_user_namespaces(path_with, monkeypatch, tmp_path, limit, is_named):
    monkeypatch.setenv("PATH", path_with("bwrap", DENIED))
    monkeypatch.setattr(sandbox, "_APPARMOR_LIMIT", tmp_path / "limit")
    if limit:
        (tmp_path / "limit").write_text(limit)
    problem = sandbox.sandbox_problem()
    assert "uid map: Permission denied" in problem
    assert ("AppArmor" in problem and "apparmor_parser" in problem) == is_named


def test_a_trial_of_the_sandbox_that_is_killed_is_made_again(path_with, monkeypatch):
    monkeypatch.setenv("PATH", path_with("bwrap", 'test -e "$0.ran" && exit 0; touch "$0.ran"; kill -9 $$'))
    assert "killed" in sandbox.sandbox_problem()
    assert sandbox.sandbox_problem() is None


@pytest.mark.slow
def test_without_a_sandbox_an_upload_runs_only_on_request(ibex_dse, path_with, tmp_path):
    # No step of this program is in the cache that the tests share.
    (tmp_path / "theirs.c").write_text(f"int main(void) {{ return 0; }} // {os.urandom(8).hex()}\n")
    (tmp_path / "s.toml").write_text('[[sweep]]\nalgorithm = "theirs"\nmeasure = "cycles"\n')
    machine = {"cwd": tmp_path, "PATH": path_with("bwrap", DENIED)}
    author = machine | {"IBEX_DSE_HOME": str(tmp_path / "author")}
    reader = machine | {"IBEX_DSE_HOME": str(tmp_path / "reader")}
    asked = {"IBEX_DSE_REQUIRE_SANDBOX": "false"}

    assert ibex_dse("upload", "add", "theirs.c", **author).returncode == 0
    refused = ibex_dse("run", "s.toml", **author)
    assert refused.returncode != 0
    assert "Permission denied" in " ".join((refused.stdout + refused.stderr).split())
    assert ibex_dse("run", "s.toml", "--archive", "s.zip", **author, **asked).returncode == 0

    refused = ibex_dse("reproduce", "s.zip", **reader)
    assert refused.returncode == 2
    assert "Permission denied" in refused.stderr
    assert "IBEX_DSE_REQUIRE_SANDBOX=false" in refused.stderr
    assert not list((tmp_path / "reader").rglob("theirs.c"))
    allowed = ibex_dse("reproduce", "s.zip", **reader, **asked)
    assert (allowed.returncode, "without the sandbox" in allowed.stderr) == (0, True)
