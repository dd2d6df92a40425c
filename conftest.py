"""Fixtures for every test. All tests share one step cache, so each model and netlist is built once."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow import cache
from ibex_dse.flow.local import run_steps
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.settings import Settings
from ibex_dse.worker.evaluation import Evaluation

ROOT = Path(__file__).parent

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--exhaustive", action="store_true", help="also run the long sweeps")


@pytest.fixture(scope="session")
def exhaustive(request):
    """Whether the long sweeps were asked for."""
    return request.config.getoption("--exhaustive")


@pytest.fixture(scope="session")
def shared():
    """The outside test data beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "vectors").is_dir():
        pytest.skip("the outside test data (../shared) is not here")
    return folder


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    """An empty home, with the cache that all tests share."""
    cache_dir = os.environ.get("IBEX_DSE_CACHE_DIR") or ROOT / ".cache" / "steps"
    return Settings(
        home=tmp_path_factory.mktemp("home"),
        cache_dir=cache_dir,
        database_url=None,
        broker_url=None,
        default_technology="osu018",
    )


@pytest.fixture(scope="session")
def catalog(settings):
    return load_catalog(settings)


@pytest.fixture(scope="session")
def evaluate(settings):
    """`evaluate(algorithm="ascon-128", measure="cycles")` measures one sweep, and gives its `Evaluated`s."""

    def run(check=True, settings=settings, **sweep):
        catalog = load_catalog(settings)
        points = expand(catalog, validate_study({"sweep": [sweep]})).points
        evaluated = Evaluation(catalog, points).run(settings, jobs=1)
        failures = [
            (each.report.label, each.report.error) for each in evaluated if each.report.status != "done"
        ]
        assert not (check and failures), failures
        return evaluated

    return run


@pytest.fixture
def builder():
    return PlanBuilder(detect())


@pytest.fixture(scope="session")
def build(settings):
    """`build(steps)` runs a plan, or a `builder.steps`, and gives each step's `Built` by role."""

    def run(steps, settings=settings):
        outcomes = run_steps(steps.values(), settings, jobs=1)
        errors = [outcome.error for outcome in outcomes.values() if outcome.status != "done"]
        assert not errors, errors[0]
        return {role: cache.load(CacheLayout(settings.cache), step.key) for role, step in steps.items()}

    return run
