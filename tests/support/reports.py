"""Reports of real points with made-up figures, for the rules that compare them. No tool runs."""

from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import unplanned_report


def points_of(catalog, *sweeps):
    usual = {"algorithm": "ascon-128", "workload": "zigbee"}
    return expand(catalog, validate_study({"sweep": [usual | sweep for sweep in sweeps]})).points


def made_up(point, status="done", **metrics):
    blank = unplanned_report(point, status)
    missing = {name: reason for name, reason in blank.missing.items() if name not in metrics}
    return blank.model_copy(update={"metrics": blank.metrics | metrics, "missing": missing})
