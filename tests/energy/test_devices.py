"""Devices and ranges of seeds, against sums by hand from points that were measured one by one."""

from statistics import fmean, median

import pytest

from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.worker.evaluation import Evaluation

pytestmark = pytest.mark.slow

ENCRYPT = {"algorithm": "ascon-128", "workload": "zigbee"}
DECRYPT = ENCRYPT | {"operation": "decrypt"}
COIN_CELL = {"mah": 225, "volts": 3}


@pytest.fixture(scope="module")
def device(catalog, settings):
    def measure(*calls, idle="wfi", **sweep):
        scenario = {"calls": [call | {"per_second": rate} for rate, call in calls], "idle": idle}
        study = validate_study({"scenario": scenario | {"battery": COIN_CELL}, "sweep": sweep})
        (evaluated,) = Evaluation(catalog, expand(catalog, study).points).run(settings, jobs=1)
        return evaluated.report

    return measure


@pytest.fixture(scope="module")
def alone(evaluate):
    return lambda **sweep: evaluate(**sweep)[0].report


def test_battery_life_is_the_sum_by_hand(device, alone):
    metrics, calls = (
        device((300, ENCRYPT), (100, DECRYPT)).metrics,
        {300: alone(**ENCRYPT), 100: alone(**DECRYPT)},
    )
    duty = sum(rate * call.metrics["cycles"] / 50e6 for rate, call in calls.items())
    watts = sum(rate * call.metrics["energy_nj"] * 1e-9 for rate, call in calls.items())
    watts += (1 - duty) * metrics["idle_power_uw"] * 1e-6
    assert (metrics["duty_cycle"], metrics["keeps_up"]) == (pytest.approx(duty), 1)
    assert metrics["average_power_uw"] == pytest.approx(watts * 1e6)
    assert metrics["battery_days"] == pytest.approx(0.225 * 3 / watts / 24)
    assert metrics["area_kge"] == calls[300].metrics["area_kge"]
    assert metrics["cycles"] is None


def test_idle_power_is_what_sleeping_longer_costs(device, alone):
    short, long = (alone(algorithm="sleep", workload={"rounds": n}).metrics for n in (4000, 16_000))
    slope_uw = 1000 * (long["energy_nj"] - short["energy_nj"]) / (long["time_us"] - short["time_us"])
    asleep, stopped = (device((1, ENCRYPT), idle=idle) for idle in ("wfi", "clock-stopped"))
    assert asleep.metrics["idle_power_uw"] == pytest.approx(slope_uw, rel=0.02)
    sleep = alone(algorithm="sleep")
    leakage_nj = sleep.breakdowns["energy_nj_by_kind"]["leakage"] + short["energy_memory_leakage_nj"]
    assert stopped.metrics["idle_power_uw"] == pytest.approx(1000 * leakage_nj / short["time_us"], rel=1e-3)
    assert stopped.metrics["idle_power_uw"] < 0.8 * asleep.metrics["idle_power_uw"]


def test_a_device_that_falls_behind_has_no_battery_life(device):
    report = device((5000, ENCRYPT))
    assert (report.metrics["keeps_up"], report.metrics["battery_days"]) == (0, None)
    assert [(flag.code, flag.severity) for flag in report.flags] == [("falls-behind", "error")]


def test_memory_without_a_figure_for_leakage_gives_no_battery_life(device):
    report = device((1, ENCRYPT), memory_energy={"read_fj_per_bit": 1, "write_fj_per_bit": 1})
    assert "no leakage" in report.missing["battery_days"]


def test_shared_code_counts_once_and_only_if_it_is_the_same(device, alone):
    def code(*calls):
        return device(*((1, call) for call in calls), measure="cycles").metrics["code_bytes"]

    encrypt, decrypt = (alone(**call, measure="cycles") for call in (ENCRYPT, DECRYPT))
    rounds = encrypt.breakdowns["memory_bytes_by_symbol"]["ascon_unrolled_rounds"]
    assert code(ENCRYPT, ENCRYPT | {"workload": "ipv6"}) == encrypt.metrics["code_bytes"]
    assert code(ENCRYPT, DECRYPT) == encrypt.metrics["code_bytes"] + decrypt.metrics["code_bytes"] - rounds
    # Its ascon_encrypt has the same name, and other code.
    other = ENCRYPT | {"algorithm": "ascon-aead128"}
    assert (
        code(ENCRYPT, other)
        >= encrypt.metrics["code_bytes"] + alone(**other, measure="cycles").metrics["code_bytes"] - rounds
    )


def test_one_sram_holds_all_the_firmware(device):
    assert device((1, DECRYPT), sram_kib=7).status == "done"
    report = device((1, ENCRYPT), (1, DECRYPT), sram_kib=7)
    assert report.status == "failed" and "give at least 8" in report.error


def test_a_range_of_seeds_is_one_row_of_the_same_runs(evaluate):
    sweep = {"algorithm": "ascon-128", "workload": {"message_bytes": 8, "seed": {"from": 1, "to": 3}}}
    (row,) = (each.report for each in evaluate(**sweep))
    apart = evaluate(**sweep | {"workload": sweep["workload"] | {"row_per_seed": True}})
    energies = [each.report.metrics["energy_nj"] for each in apart]
    assert len(set(energies)) == row.over_seeds.runs == 3
    expected = fmean(energies), median(energies), min(energies), max(energies)
    assert tuple(dict(row.over_seeds.metrics["energy_nj"]).values()) == expected
    assert (row.metrics["energy_nj"], row.spread["energy_nj"]) == (expected[0], expected[2:])
    assert sum(row.breakdowns["energy_nj_by_kind"].values()) == pytest.approx(expected[0])
    assert (row.workload, row.seed, row.output_hex) == ("8 B, seeds 1 to 3", None, None)


def test_one_wrong_run_fails_the_row_and_is_named(evaluate):
    workload = {"message_bytes": 8, "seed": 1}
    (first,) = evaluate(algorithm="ascon-128", workload=workload, measure="cycles")
    both = workload | {"seed": {"from": 1, "to": 2}, "expected": first.report.output_hex}
    (row,) = evaluate(check=False, algorithm="ascon-128", workload=both, measure="cycles")
    assert row.report.status == "failed" and row.report.error.startswith("seed 2: ")
    assert row.report.metrics["cycles"] is None
