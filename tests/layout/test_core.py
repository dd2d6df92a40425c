"""Ibex itself through OpenROAD. With --exhaustive, also through detailed routing."""

import pytest

from ibex_dse.domain.cache_layout import CacheLayout
from tests.support.layout import report_power

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("openroad")]

ASCON = {"algorithm": "ascon-128", "workload": "zigbee", "technology": "nangate45"}


@pytest.mark.parametrize(
    ("technology", "effort"), [("nangate45", "global"), ("sky130hd", "global"), ("nangate45", "detailed")]
)
@pytest.mark.parametrize("extensions", ["none", "zbkb+xascon"])
def test_routed_power_is_that_of_openroad(
    evaluate, foundry, technologies, exhaustive, tmp_path, technology, effort, extensions
):
    if not exhaustive and (technology, effort, extensions) != ("nangate45", "global", "none"):
        pytest.skip("runs with --exhaustive")
    sweep = ASCON | {"technology": technology, "extensions": extensions, "settings": foundry}
    (estimate,), (point,) = evaluate(**sweep), evaluate(**sweep, measure="layout", effort=effort)
    report = point.report
    assert (report.method, report.flags, report.output_hex) == ("routed", (), estimate.report.output_hex)
    assert point.outcomes["routed-energy"].result["cycles"] == estimate.report.metrics["cycles"]
    assert report.estimates == {name: estimate.report.metrics[name] for name in report.estimates}
    assert all(report.metrics[name] != value for name, value in report.estimates.items() if value)
    assert min(report.breakdowns["energy_core_nj_by_block"].values()) >= 0

    layout, energy = (
        CacheLayout(foundry.cache).entry(point.plan[r].key) for r in ("signoff", "routed-energy")
    )
    saif = energy / "activity.saif.gz"
    theirs, pins = report_power(foundry, technologies[technology], layout, saif, "dse_top", tmp_path)
    print(f"ours {report.metrics['power_mw']:.4f} mW, report_power {theirs:.4f} mW, pins {pins}")
    assert pins["unannotated"] == 0 < pins["saif"]
    assert report.metrics["power_mw"] == pytest.approx(theirs, rel=0.05)


def test_a_core_that_is_too_dense_keeps_its_synthesis_results(evaluate, foundry):
    (estimate,) = evaluate(**ASCON, settings=foundry)
    (point,) = evaluate(**ASCON, settings=foundry, measure="layout", utilisation=99, check=False)
    report = point.report
    assert (report.status, report.method) == ("failed", "synthesis-estimate")
    assert report.error.startswith("the design is too dense")
    assert report.metrics == estimate.report.metrics
    (failed,) = (role for role, outcome in point.outcomes.items() if outcome.status == "failed")
    log = CacheLayout(foundry.cache).log(point.plan[failed].key).read_text()
    assert "[INFO GPL-" in log and log.endswith(f"Failed: {report.error}\n")
