"""A laptop's server whose worker has no sandbox."""

from dataclasses import replace

from fastapi.testclient import TestClient

from ibex_dse.service.accounts.access import LOCAL
from ibex_dse.service.confinement import why_off
from tests.support.service import HandWorker, add_program, error

STUDY = {"sweep": {"algorithm": "theirs", "measure": "cycles"}}


def test_no_code_is_taken_or_run_unless_the_user_asked(api, service, app_for):
    add_program(api, "theirs")
    study = api.post("/studies", json=STUDY).json()["id"]
    archive = {"file": api.get(f"/studies/{study}/archive.zip").raise_for_status().content}
    HandWorker(service, sandbox_problem="bubblewrap is not installed")

    def attempts(client):
        yield client.post("/studies/import", files=archive)
        yield client.post("/studies", json=STUDY)
        yield add_program(client, "another")

    for refused in attempts(api):
        assert "bubblewrap is not installed" in error(refused, 409)["message"]
    is_a_lab = bool(service.settings.database_url)
    with service.database.read() as session:
        assert ("IBEX_DSE_REQUIRE_SANDBOX=false" in why_off(service, session, LOCAL)) != is_a_lab

    asked = replace(service, settings=service.settings.model_copy(update={"require_sandbox": False}))
    client = TestClient(app_for(asked, False), base_url="http://localhost/api/v1")
    assert [each.is_success for each in attempts(client)] == [not is_a_lab] * 3
