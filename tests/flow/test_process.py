import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.process import Cancelled, Limits, run_process

WITH_A_GRANDCHILD = ["sh", "-c", "sleep 600 & echo $! > pid.new; mv pid.new pid; wait"]


def run(argv, folder, limits):
    with (folder / "log").open("wb") as log:
        return run_process(argv, folder, os.environ, log, log, limits)


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def grandchild_ends(folder):
    def ended():
        try:
            return psutil.Process(int((folder / "pid").read_text())).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(ended)


def test_cancel_stops_the_whole_group(tmp_path):
    limits = Limits(600, 1000)
    threading.Thread(target=lambda: eventually((tmp_path / "pid").exists) and limits.cancel.set()).start()
    with pytest.raises(Cancelled):
        run(WITH_A_GRANDCHILD, tmp_path, limits)
    assert grandchild_ends(tmp_path)


def test_tools_die_with_a_killed_worker(tmp_path):
    script = (
        "import os, sys; from ibex_dse.flow.process import *\n"
        "run_process(sys.argv[1:], '.', os.environ, sys.stdout, sys.stdout, Limits(600, 1000))"
    )
    with subprocess.Popen([sys.executable, "-c", script, *WITH_A_GRANDCHILD], cwd=tmp_path) as worker:
        assert eventually((tmp_path / "pid").exists)
        worker.kill()
    assert grandchild_ends(tmp_path)


def test_what_a_tool_leaves_running_ends_with_it_and_spares_the_next_tool(tmp_path):
    assert run(["sh", "-c", "sleep 600 & echo $! > pid"], tmp_path, Limits(600, 1000)) == 0
    assert grandchild_ends(tmp_path)
    assert run(["sh", "-c", "exit 3"], tmp_path, Limits(600, 1000)) == 3


def test_a_watchdog_that_was_killed_is_replaced(tmp_path):
    script = (
        "import os, sys, psutil; from ibex_dse.flow.process import *\n"
        "def run(*argv): run_process(argv, '.', os.environ, sys.stdout, sys.stdout, Limits(600, 1000))\n"
        "run('true')\n"
        "for child in psutil.Process().children():\n"
        "    child.kill(); os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)\n"
        "run(*sys.argv[1:])"
    )
    with subprocess.Popen([sys.executable, "-c", script, *WITH_A_GRANDCHILD], cwd=tmp_path) as worker:
        assert eventually((tmp_path / "pid").exists)
        worker.kill()
    assert grandchild_ends(tmp_path)


def test_the_time_limit_is_named(tmp_path):
    with pytest.raises(StepError, match="time limit"):
        run(["sleep", "600"], tmp_path, Limits(0.2, 1000))


def test_the_memory_limit_is_named(tmp_path):
    hog = "import time; held = b'x' * 100_000_000; time.sleep(600)"
    with pytest.raises(StepError, match="memory limit of 50 MB"):
        run([sys.executable, "-c", hog], tmp_path, Limits(600, 50))


def test_a_missing_tool_points_to_the_doctor(tmp_path):
    with pytest.raises(StepError, match=r"no-such-tool is not installed.*doctor"):
        run(["no-such-tool"], tmp_path, Limits(600, 1000))
