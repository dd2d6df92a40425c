import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.core import Core
from ibex_dse.flow.local import run_steps
from ibex_dse.flow.process import Limits
from ibex_dse.flow.step import Context
from ibex_dse.planning.plan.vetting import plan_lint
from tests.support.own_extension import upload


@pytest.fixture
def home(settings, tmp_path):
    return settings.model_copy(update={"home": tmp_path / "home"})


@pytest.fixture
def context(settings, tmp_path):
    with (tmp_path / "log").open("a+b", buffering=0) as log:
        yield Context(tmp_path, tmp_path, {}, settings, Limits(600, 4096), log)


@pytest.fixture
def lint(home, builder):
    """`lint(files)` gives the outcome of an extension's lint step."""

    def run(files):
        upload(home, files)
        plan_lint(builder, load_catalog(home), Core(preset="small", extensions=("mine",)))
        (outcome,) = run_steps([builder.steps["lint"]], home, jobs=1).values()
        return outcome

    return run


@pytest.fixture
def command(home, tmp_path):
    """`command("suggest ...")` gives the points that it printed, and what it said besides."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("IBEX_DSE_")}
    environment |= {"IBEX_DSE_HOME": str(home.home), "IBEX_DSE_CACHE_DIR": str(home.cache)}

    def run(words, status=0):
        argv = [Path(sys.executable).with_name("ibex-dse"), *words.split(), "--json"]
        done = subprocess.run(argv, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout or "[]"), done.stderr

    return run
