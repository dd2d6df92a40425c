"""A point, written as a sweep or as a command, is that point again."""

import shlex

import pytest
import typer

from ibex_dse.catalog.examples import load_examples
from ibex_dse.cli.measuring.axis_flags import sweep_from, with_axis_flags
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.planning.restate import as_sweep
from ibex_dse.reporting.exports.command import repeat_command

UNUSUAL = {
    "sweep": [
        {
            "algorithm": "ascon-128",
            "extensions": "zbkb",
            "set": {"RegFile": "latch", "zbkb.rotate_cycles": 2},
            "workload": [
                {"message_bytes": 0, "ad_bytes": 0, "fill": "zero"},
                {"preset": "ipv6", "seed": 3},
                {"key": "00" * 16, "message": "", "expected": "ab" * 16},
                {"operation": "decrypt", "message": "cd" * 20},
            ],
            "alignment": 1,
            "timing_check": True,
            "strategy": "speed",
            "clock_gating": True,
            "repeats": 2,
            "sram_kib": 64,
            "memory_energy": ["technology", "moura-28nm", {"read_fj_per_bit": 1, "write_fj_per_bit": 2}],
        }
    ]
}


@pytest.fixture(scope="module")
def sweep_of_command():
    """Reads a command's flags as `eval` does."""
    app = typer.Typer()
    app.command()(with_axis_flags(lambda **flags: sweep_from(flags)))
    command = typer.main.get_command(app)
    return lambda text: command.main(shlex.split(text)[2:], standalone_mode=False)


@pytest.mark.parametrize(
    "name", [*(name for name, each in load_examples().items() if not each.search), "unusual"]
)
def test_a_restated_point_expands_to_itself(catalog, sweep_of_command, name):
    study = load_examples().get(name) or validate_study(UNUSUAL)
    points = expand(catalog, study).points
    for point in points[:: 1 + len(points) // 40]:
        for sweep in (as_sweep(catalog, point), sweep_of_command(repeat_command(catalog, point))):
            (again,) = expand(catalog, validate_study({"sweep": sweep})).points
            assert again.model_dump(exclude={"unmeasured"}) == point.model_dump(exclude={"unmeasured"})
