"""What is said of a proposal beside the unchanged firmware."""

import pytest

from ibex_dse.domain.steps.timing import PathStage
from ibex_dse.reporting.suggestions import standing_of


@pytest.fixture(scope="module")
def plain(evaluate):
    return evaluate(algorithm="ascon-128", measure="area")[0].report


def warnings(plain, fmax=None, block="ex", **changes):
    path = (PathStage(pin="Y", cell="XOR2X1", block=block, arrival_ns=1),)
    metrics = plain.metrics | {"fmax_mhz": (fmax or 1) * plain.metrics["fmax_mhz"]}
    changes |= {"extensions": ("mine",), "critical_path": path, "metrics": metrics}
    return " ".join(standing_of(2, plain.model_copy(update=changes), 1, plain).warnings)


@pytest.mark.slow
def test_a_slower_clock_is_told_apart_from_the_noise_of_mapping(plain):
    assert warnings(plain, 0.96) == ""
    assert "It slows the clock" in warnings(plain, 0.96, block="mine")
    assert "It may slow the clock" in warnings(plain, 0.8)


@pytest.mark.slow
def test_another_output_is_never_passed_over(plain):
    assert "not the unchanged firmware's" in warnings(plain, output_hex="00")
