"""A refusal is written for the person who caused it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibex_dse.domain.axes import AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.requests import WorkloadRequest
from ibex_dse.domain.study_file import validate_study
from tests.support.service import CYCLES, error, submit

RAW = re.compile(
    r"should|[Vv]alue error|Field required|Extra inputs|valid (int|str|num|bool|dict|tuple)|\^\[|\{0,"
)

ANYTHING = st.recursive(
    st.sampled_from([None, True, -1, 0, 1, 10**12, 0.5, "", "x", "1 2"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["from", "to", "step", "factor", "x"]), inner, max_size=3)
    ),
    max_leaves=4,
)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from([*(axis.key for axis in AXES.values()), *WorkloadRequest.model_fields]), ANYTHING)
def test_no_value_on_any_axis_gets_a_validators_own_text(key, value):
    change = {"workload": {key: value}} if key in WorkloadRequest.model_fields else {key: value}
    try:
        validate_study({"sweep": CYCLES | change})
    except InputError as refusal:
        assert not RAW.search(refusal.message)
        assert "not allowed here" not in refusal.message


@pytest.mark.parametrize("database_url", [None])
def test_the_refusals_of_forms_name_the_rule(client_of, worker):
    ada = client_of("ada")
    study = submit(ada)
    stepless = CYCLES | {"workload": {"message_bytes": {"from": 1, "to": 9, "step": 0}}}
    refusals = [
        ada.post("/users", json={"name": "Mo Smith", "password": "long enough, this"}),
        ada.post("/users", json={"name": "mo2", "password": "hunter2"}),
        ada.patch(study, json={"name": "  "}),
        ada.post("/studies", json={"sweep": stepless}),
        ada.get(f"{study}/steps", params={"limit": "many"}),
    ]
    assert [error(response, 422)["message"] for response in refusals] == [
        "'Mo Smith' cannot be used: write up to 64 of A to Z, digits and . _ @ -, with no space, "
        "and start with a letter or digit",
        "it needs at least 10 characters",
        "it cannot be empty",
        "it must be at least 1, not 0",
        "expected a whole number, not 'many'",
    ]
