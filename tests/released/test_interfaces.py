"""A program written for the last release finds its flags, routes and study files working."""

from contextlib import closing

import pytest

from tests.released.release import LAST, changes, lasting, routes_of, send
from tests.support.servers import Deployment


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    """A server without a worker, whose points stay queued."""
    with closing(Deployment(tmp_path_factory.mktemp("idle"))) as server:
        server.serve("--slots", "0")
        yield server


@pytest.mark.parametrize("command", LAST.recorded["flags"])
def test_every_flag_is_still_taken(ibex_dse, command):
    """`--help` is answered once all flags are known, and before any value is looked at."""
    flags = [flag.replace("=", "=1") for flag in LAST.recorded["flags"][command]]
    done = ibex_dse(*command.split(), "--help", *flags)
    assert done.returncode == 0, done.stderr
    assert ibex_dse(*command.split(), "--help", *flags, "--no-such-flag").returncode == 2


@pytest.mark.slow
def test_every_route_takes_what_it_took_and_requires_no_more(idle):
    routes = routes_of(idle.get("/openapi.json"))
    for route, saved in LAST.recorded["routes"].items():
        assert saved.keys() <= routes[route].keys(), route
        newly_required = [
            name for name, required in routes[route].items() if required and not saved.get(name)
        ]
        assert newly_required == [], route


@pytest.mark.slow
@pytest.mark.parametrize("name", LAST.spellings)
def test_a_study_file_means_the_same_points(idle, name):
    text, saved = LAST.spellings[name], LAST.recorded["spellings"][name]
    now = {"parsed": send(idle, "/studies/parse", json={"text": text})}
    if "points" in saved:
        study = send(idle, "/studies", content=text)
        points = idle.get(f"/studies/{study['id']}/points")["items"]
        now["points"] = [idle.get(f"/points/{point['id']}")["inputs"] for point in points]
    assert list(changes(lasting(saved), now)) == []
