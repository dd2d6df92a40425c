import shutil
from functools import cache

import pytest
from argon2 import PasswordHasher, profiles
from fastapi.testclient import TestClient

from ibex_dse.api.app import create_app
from ibex_dse.db import schema
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.flow.toolchain import detect
from ibex_dse.service.accounts import credentials, users
from ibex_dse.service.accounts.access import LOCAL
from ibex_dse.service.service import Service
from ibex_dse.service.settings import ServiceSettings
from tests.support.postgres import Postgres
from tests.support.servers import PASSWORD
from tests.support.service import CYCLES, HandWorker

ROLES = {"ada": "admin", "mo": "member", "other": "member", "vi": "viewer"}


@pytest.fixture(scope="session")
def postgres():
    cluster = Postgres()
    yield cluster
    cluster.close()


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database_url(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None


@pytest.fixture
def service(database_url, tmp_path):
    settings = ServiceSettings(
        home=tmp_path / "home",
        cache_dir=tmp_path / "cache",
        database_url=database_url,
        broker_url=None,
        default_technology="osu018",
        technology_mirror=str(tmp_path / "mirror"),
    )
    database = settings.open_database()
    schema.migrate(database, settings.store)
    yield Service(settings, database)
    database.close()


@pytest.fixture(scope="session")
def app_for():
    """Building the routes takes longer than most tests, so there is one application of each kind."""
    built = {}

    def find(service, accounts):
        if accounts not in built:
            built[accounts] = create_app(service, accounts=accounts)
        built[accounts].state.service = service
        return built[accounts]

    return find


@pytest.fixture
def api(service, app_for):
    """A server that needs no login."""
    return TestClient(app_for(service, False), base_url="http://localhost/api/v1")


@pytest.fixture
def client_of(service, app_for, monkeypatch):
    """`client_of("mo")` sends that user's token to a server with accounts; `client_of(None)` sends none."""
    monkeypatch.setattr(users, "PASSWORDS", PasswordHasher.from_parameters(profiles.CHEAPEST))
    for name, role in ROLES.items():
        users.add(service.database, LOCAL, users.NewUser(name=name, role=role, password=PASSWORD))

    def client(name, address="192.0.2.1"):
        headers = {"Authorization": f"Bearer {token(name)}"} if name else {}
        app = app_for(service, True)
        return TestClient(app, base_url="http://lab.example/api/v1", headers=headers, client=(address, 1))

    @cache
    def token(name):
        caller = users.caller_named(service.database, name)
        return credentials.issue_token(service.database, caller, credentials.NewToken(name="tests")).token

    return client


@pytest.fixture
def worker(service):
    """Claims steps, and ends them as the test says."""
    return HandWorker(service)


@pytest.fixture(scope="session")
def seed_cache(evaluate, settings):
    """`seed_cache(folder)` copies in the steps of `CYCLES`, so that a private cache builds no simulator."""
    (point,) = evaluate(**CYCLES)
    shared = CacheLayout(settings.cache)

    def seed(folder):
        own = CacheLayout(folder)
        for role in ("verilate", "compile"):
            shutil.copytree(shared.entry(point.plan[role].key), own.entry(point.plan[role].key))
        return folder

    return seed


@pytest.fixture
def real_worker(service, seed_cache):
    seed_cache(service.settings.cache)
    return HandWorker(service, detect())
