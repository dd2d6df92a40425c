import pytest

from ibex_dse.catalog.examples import load_examples
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import count_points, expand
from tests.support.reports import points_of

FOUR_CORES = [[], ["zbkb"], ["xascon"], ["zbkb", "xascon"]]


@pytest.fixture
def expanded(catalog):
    def run(*sweeps, **sweep):
        filled = [{"algorithm": "ascon-128", **each} for each in sweeps or [sweep]]
        return expand(catalog, validate_study({"sweep": filled}))

    return run


def test_every_manifest_is_read(catalog):
    assert catalog.problems == ()
    assert all(algorithm.implementations for algorithm in catalog.algorithms.values())


def test_the_first_example_is_the_four_ascon_cores(catalog):
    points = expand(catalog, next(iter(load_examples().values()))).points
    cores = ["small", "small+zbkb", "small+xascon", "small+zbkb+xascon"]
    assert [(p.workload, p.ibex.label) for p in points] == [(w, c) for w in ("zigbee", "ipv6") for c in cores]


def test_lists_multiply_and_sweeps_add_up_without_repeats(expanded):
    first = {"extensions": FOUR_CORES, "workload": ["zigbee", {"message_bytes": [1, 2]}]}
    again = {"extensions": [["xascon", "ZBKB"]], "workload": ["zigbee", "ipv6"], "set": {"RegFile": "ff"}}
    assert len(expanded(first, again).points) == 4 * 3 + 1


def test_each_core_gets_the_fastest_firmware_that_it_can_run(expanded):
    chosen = [point.implementation for point in expanded(extensions=FOUR_CORES).points]
    assert chosen == ["rv32i", "zbkb", "xascon", "zbkb-xascon"]
    assert expanded(core="micro").points[0].implementation == "portable"
    assert expanded(core="maxperf-pmp-bmfull").points[0].implementation == "zbkb"


def test_what_a_core_cannot_run_is_left_out_with_the_reason(expanded):
    expansion = expanded(extensions=[["zbkb"], ["zbkb", "xascon"]], implementation="zbkb-xascon")
    assert [point.ibex.label for point in expansion.points] == ["small+zbkb+xascon"]
    assert [each.reason for each in expansion.left_out] == [
        "needs the extension xascon, which small+zbkb lacks"
    ]


def test_an_extension_parameter_multiplies_only_the_cores_that_have_it(expanded):
    points = expanded(extensions=[[], ["zbkb"]], set={"zbkb.rotate_cycles": [1, 2]}).points
    assert [p.ibex.label for p in points] == ["small", "small+zbkb", "small+zbkb zbkb.rotate_cycles=2"]


def test_ranges_include_both_ends(expanded):
    sizes = [{"from": 0, "to": 16, "step": 8}, {"from": 32, "to": 128, "factor": 2}]
    points = expanded(workload={"message_bytes": sizes}).points
    assert [point.data.message_bytes for point in points] == [0, 8, 16, 32, 64, 128]


def test_a_given_ciphertext_ends_with_its_tag(expanded):
    (point,) = expanded(operation="decrypt", workload={"message": "00" * 20}).points
    assert point.data.message_bytes == 4


def test_different_work_never_shares_a_label(expanded):
    requests = [{"nonce_bytes": [12, 13], "tag_bytes": [8, 16], "seed": [0, 1], "fill": ["zero", "random"]}]
    requests += [{"message": "00"}, {"message": "01"}, {"preset": "zigbee", "ad_bytes": 1}, "zigbee"]
    points = expanded(algorithm="AES_128_CCM", workload=requests).points
    assert len({point.workload for point in points}) == len(points) == 20


@pytest.mark.parametrize(
    ("sweep", "field", "words"),
    [
        ({"algorithm": "ascon-129"}, "algorithm", "Did you mean ascon-128"),
        ({"core": "smal"}, "core", "Did you mean small"),
        ({"extensions": ["zbk"]}, "extensions", "Did you mean zbkx, zbkc or zbkb"),
        ({"workload": "zigby"}, "workload", "Did you mean zigbee"),
        ({"implementation": "portble"}, "implementation", "Did you mean portable"),
        ({"operation": "encript"}, "operation", "Did you mean encrypt"),
        ({"technology": "osu18"}, "technology", "Did you mean osu018"),
        ({"set": {"RegisterFile": "ff"}}, "set", "Did you mean RegFile"),
        ({"set": {"RegFile": "flop"}}, "set", "ff, latch or fpga"),
        ({"set": {"zbkb.rotate_cycles": 2}}, "set", "no core has the extension zbkb"),
        ({"set": {"DummyInstructions": True}}, "", "needs SecureIbex = true"),
        ({"core": "micro", "set": {"SecureIbex": True, "DummyInstructions": True}}, "", "needs RV32M"),
        ({"implementation": "xascon"}, "", "needs the extension xascon, which small lacks"),
        ({"workload": {"key": "00" * 15}}, "workload.key_bytes", "must be 16 bytes, not 15"),
        ({"workload": {"nonce": "00" * 12}}, "workload.nonce_bytes", "must be 16 bytes, not 12"),
        ({"workload": {"message": "00", "message_bytes": 2}}, "workload.message_bytes", "the message has 1"),
        ({"workload": {"message": "00"}, "operation": "decrypt"}, "workload.message", "16-byte tag"),
        ({"workload": {"message_bytes": 2**30}}, "workload.message_bytes", "must be 0 to"),
        ({"algorithm": "aes-128-ccm", "workload": {"nonce_bytes": 14}}, "workload.nonce_bytes", "7 to 13"),
        ({"algorithm": "aes-128-cbc", "workload": "zigbee"}, "workload.message_bytes", "a multiple of 16"),
        ({"algorithm": "ascon-hash", "workload": {"key": "00"}}, "workload.key_bytes", "takes no key"),
    ],
)
def test_bad_input_is_refused_with_the_valid_choices(expanded, sweep, field, words):
    with pytest.raises(InputError) as refusal:
        expanded(**sweep)
    assert refusal.value.field == f"sweep.0.{field}".rstrip(".")
    assert words in refusal.value.message


def test_a_huge_study_is_refused_before_it_is_expanded(catalog):
    span = {"from": 1, "to": 100_000}
    study = validate_study(
        {"sweep": {"algorithm": "ascon-128", "workload": {"ad_bytes": span, "message_bytes": span}}}
    )
    assert count_points(catalog, study) == 10**10
    with pytest.raises(InputError, match="the limit is 100,000"):
        expand(catalog, study)


def test_a_sweep_that_measures_more_of_a_point_makes_no_second_one(catalog):
    memories = {"memory_energy": ["technology", "moura-28nm"]}
    sweeps = [{"measure": "cycles", "timing_check": 3}, {"workload": "ipv6"}, memories, {"measure": "area"}]
    found = [
        (point.workload, point.memory_energy.name, point.timing_check)
        for point in points_of(catalog, *sweeps)
    ]
    assert found == [("zigbee", "technology", 3), ("ipv6", "technology", 0), ("zigbee", "moura-28nm", 0)]


def test_seeds_and_other_whole_numbers_take_ranges(catalog):
    seeds = {"seed": [7, {"from": 10**9, "to": 10**9 + 1}]}
    assert [point.workload for point in points_of(catalog, {"workload": seeds | {"preset": "ipv6"}})] == [
        "ipv6, seed 7",
        "ipv6, seeds 1000000000 to 1000000001",
    ]
    sweep = {"workload": seeds | {"row_per_seed": True}, "alignment": {"from": 1, "to": 2}}
    found = {(point.alignment, point.data.seed) for point in points_of(catalog, sweep)}
    assert found == {(offset, seed) for offset in (1, 2) for seed in (7, 10**9, 10**9 + 1)}
    for endless in (
        {"workload": {"seed": {"from": 0, "to": 10**9}}},
        {"clock_mhz": {"from": 1, "to": 10**9}},
    ):
        with pytest.raises(InputError, match="limit"):
            points_of(catalog, endless)


def test_a_stored_range_of_seeds_keeps_its_rows(catalog):
    sweep = {"algorithm": "ascon-128", "workload": {"seed": {"start": 1, "stop": 3}}}
    study = validate_study({"sweep": sweep})
    of_the_last_release, of_today = (
        validate_study({"sweep": each}) for each in (sweep, study.sweeps_to_store())
    )
    assert len(expand(catalog, of_the_last_release.as_it_was_stored()).points) == 3
    assert len(expand(catalog, of_today.as_it_was_stored()).points) == 1
