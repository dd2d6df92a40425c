"""The product as others get it: installed outside the checkout, with only its declared dependencies."""

import json
import subprocess
import sys
import zipfile
from contextlib import closing

import httpx
import pytest

from ibex_dse.assets import ROOT
from tests.support.postgres import wait_for
from tests.support.servers import Deployment

pytestmark = pytest.mark.slow


def install(folder, requirement):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "a venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "a venv/bin/python", "install", "--quiet"]
    subprocess.run(
        [*pip, "--no-compile", "--constraint", ROOT / "requirements.lock", requirement], check=True
    )
    return folder / "a venv/bin/ibex-dse"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_installs_one_package_and_nothing_of_ibex(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0] for name in names if ".dist-info/" not in name} == {"ibex_dse"}
    assert not [name for name in names if "/tests/" in name or name.endswith("ibex_top.sv")]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installation_runs_the_main_job(source, wheel, ibex_dse, evaluate, settings, exhaustive, tmp_path):
    if source == "git" and not exhaustive:
        pytest.skip("installing from git builds the dashboard anew: run with --exhaustive")
    program = install(tmp_path, wheel if source == "wheel" else f"git+{ROOT.as_uri()}")
    (expected,) = evaluate(algorithm="ascon-128", workload="zigbee")

    # No other test uses these inputs, so the installed copy runs the simulation and the energy itself.
    seed = str(7001 + len(source))
    arguments = ("eval", "--algorithm", "ascon-128", "--workload", "zigbee", "--seed", seed, "--json")
    (point,) = json.loads(ibex_dse(*arguments, program=program, cwd=tmp_path).stdout)
    assert point["metrics"]["cycles"] == expected.report.metrics["cycles"]
    assert point["metrics"]["energy_nj"] == pytest.approx(expected.report.metrics["energy_nj"], rel=0.05)
    assert point["tools"] == expected.report.tools

    with closing(Deployment(tmp_path / "server", cache_dir=settings.cache)) as server:
        server.start(
            "serve", ["env", "-C", tmp_path, program, "serve", "--port", str(server.port), "--slots", "1"]
        )
        wait_for(server.health, "the server to answer")
        assert "<script" in httpx.get(server.url, trust_env=False).text
        assert server.get("/examples")[0]["name"] == "ascon-extensions"
        (served,) = server.finished(server.submit(algorithm="ascon-128", workload="zigbee"))
        assert served["metrics"] == expected.report.metrics
