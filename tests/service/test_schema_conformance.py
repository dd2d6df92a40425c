"""Schemathesis against the API's own OpenAPI document: no 5xx, and every reply as it is described."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import CHECKS, load_all_checks

from tests.support.service import add_program, get, submit

pytestmark = pytest.mark.slow

_CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)


def test_generated_requests_meet_no_server_error_and_no_departure(client_of, real_worker, exhaustive):
    admin = client_of("ada")
    study = submit(admin)
    real_worker.run_all()
    add_program(admin, "mine")
    (point,) = get(admin, "/points")["items"]
    step = next(step for step in get(admin, f"{study}/steps")["items"] if step["kind"] == "compile")
    real = {"study_id": point["study_id"], "point_id": point["id"], "key": step["key"], "worker_id": "hand"}
    names = {"users": "mo", "technologies": "osu018", "steps": "firmware.elf", "uploads": "mine"}
    load_all_checks()
    checks = CHECKS.get_by_names(_CHECKS)
    schema = schemathesis.openapi.from_dict(get(admin, "/openapi.json"))
    schema.app = admin.app
    headers = {"Authorization": admin.headers["Authorization"]}

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in sorted(operations, key=lambda each: each.method == "delete"):
        known = real | {"kind": "firmware", "name": names.get(operation.path.split("/")[3])}

        @settings(
            max_examples=200 if exhaustive else 8,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.booleans()
        )
        def send(case, at_random):
            if not at_random:
                case.path_parameters = {name: known.get(name) or "none" for name in case.path_parameters}  # noqa: B023
            case.call_and_validate(headers=headers, checks=checks)

        real_worker.beat()
        send()
