"""Uploads and libraries from the command line."""

import json

import pytest

from tests.support.service import LIBERTY

pytestmark = pytest.mark.slow


@pytest.fixture
def run(ibex_dse, tmp_path):
    def command(*words, status=0):
        done = ibex_dse(*words, cwd=tmp_path, IBEX_DSE_HOME=str(tmp_path / "home"))
        assert done.returncode == status, done.stderr
        return done.stdout or done.stderr

    return command


def test_reproducing_an_old_archive_leaves_the_name_with_the_latest_code(run, tmp_path):
    def write(rounds):
        source = f"int main(void) {{ volatile int spin = {rounds}; while (spin--) {{}} return 0; }}\n"
        (tmp_path / "loop.c").write_text(source)

    (tmp_path / "study.toml").write_text('[[sweep]]\nalgorithm = "spin"\nmeasure = "cycles"\n')
    write(10)
    old = run("upload", "add", "loop.c", "--name", "spin").partition(":")[0]
    run("run", "study.toml", "--archive", "old.zip")
    write(90)
    (latest,) = json.loads(
        run("eval", "--firmware", "loop.c", "--firmware-name", "spin", "--measure", "cycles", "--json")
    )
    run("upload", "remove", old)
    assert "1 of 1 points are identical" in run("reproduce", "old.zip")
    (again,) = json.loads(run("run", "study.toml", "--json"))
    assert (again["uploads"], again["metrics"]["cycles"]) == (latest["uploads"], latest["metrics"]["cycles"])

    run("upload", "rename", "spin", "twirl")
    run("upload", "share", "twirl")
    assert [(line[:6], "(shared)" in line) for line in run("upload", "list").splitlines()] == [
        ("twirl@", True),
        ("twirl@", False),
    ]


def test_a_library_is_shared_renamed_withdrawn_and_removed(run):
    def state(name):
        return " ".join(run("tech", "list").partition(name)[2].split())

    run("tech", "add", "nda", "--liberty", str(LIBERTY))
    run("tech", "share", "nda")
    run("tech", "rename", "nda", "lab28")
    assert state("lab28").endswith("ready, shared")
    run("tech", "withdraw", "lab28")
    assert state("lab28").endswith("ready")
    run("tech", "remove", "lab28")
    assert "no technology 'lab28'" in run("tech", "remove", "lab28", status=2)
