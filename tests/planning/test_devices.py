import pytest

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.study_file import parse_study, validate_study
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.devices import calls_of
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import plan
from ibex_dse.planning.restate import as_sweep
from ibex_dse.reporting.exports.command import repeat_command

ASCON = {"algorithm": "ascon-aead128", "workload": "zigbee", "per_second": 3}
AES = {
    "algorithm": "aes-128-ccm",
    "workload": {"message": "ab" * 200, "seed": {"from": 1, "to": 2}},
    "per_second": 0.5,
}


def study_of(sweep, *calls):
    return validate_study({"scenario": {"calls": calls or [ASCON, AES]}, "sweep": sweep})


def firmware(catalog, study):
    return [(point.ibex.label, point.implementation) for point in expand(catalog, study).points]


def test_each_design_is_one_point_whose_calls_take_the_firmware_that_they_have(catalog):
    study = study_of({"extensions": [[], ["zkne"]], "implementation": ["rv32i-size", "zkne"]})
    assert firmware(catalog, study) == [
        ("small", "rv32i-size"),
        ("small+zkne", "rv32i-size"),
        ("small+zkne", "rv32i + zkne"),
    ]
    assert "needs the extension zkne" in expand(catalog, study).left_out[0].reason
    assert firmware(catalog, study_of({"implementation": "rv32i-size"}, ASCON, AES | {"impl": "ttable"})) == [
        ("small", "rv32i-size + ttable")
    ]


def test_a_device_states_no_setting_that_its_calls_do_not_share(catalog):
    (point,) = expand(catalog, study_of({}, ASCON, ASCON | {"optimisation": "Os"})).points
    assert (point.optimisation, [call.optimisation for call in calls_of(point)]) == (None, ["O2", "Os"])


def test_a_device_is_restated_and_repeated_as_itself(catalog):
    study, tools = (
        study_of({"extensions": [[], ["zbkb"]], "implementation": "all", "optimisation": "O1"}),
        detect(),
    )
    for point in expand(catalog, study).points[::4]:
        restated = validate_study({"scenario": study.scenario, "sweep": as_sweep(catalog, point)})
        assert expand(catalog, restated).points == (point,)
        file = repeat_command(catalog, point).partition("\n")[2].removesuffix("END")
        (repeated,) = expand(catalog, parse_study(file)).points
        assert plan(catalog, repeated, tools) == plan(catalog, point, tools)


@pytest.mark.parametrize(
    ("sweep", "call", "field", "words"),
    [
        ({"algorithm": "ascon-128"}, {}, "sweep.0.algorithm", "each call has its own"),
        ({"workload": "ipv6"}, {}, "sweep.0.workload", "each call has its own"),
        ({"implementation": "zkne"}, {}, "sweep.0.implementation", "zkne"),
        ({}, {"algorithm": "ascon"}, "scenario.calls.0.algorithm", "Did you mean"),
        ({}, {"operation": "hash"}, "scenario.calls.0.operation", "hash"),
        ({}, {"options": {"unrol": 1}}, "scenario.calls.0.options", "unrol"),
        ({}, {"workload": {"message_bytes": [1, 2]}}, "scenario.calls.0.workload", "one workload"),
        ({}, {"workload": {"key_bytes": 3}}, "scenario.calls.0.workload", "must be 16"),
        ({}, {"per_second": 0}, "scenario.calls.0.per_second", "at least"),
    ],
)
def test_what_cannot_be_a_device_is_refused(catalog, sweep, call, field, words):
    with pytest.raises(InputError) as refusal:
        expand(catalog, study_of(sweep, ASCON | call))
    assert refusal.value.field.startswith(field) and words in refusal.value.message


def test_without_a_scenario_a_sweep_needs_an_algorithm(catalog):
    with pytest.raises(InputError, match=r"sweep\.0\.algorithm: a value is required"):
        expand(catalog, validate_study({"sweep": {}}))
