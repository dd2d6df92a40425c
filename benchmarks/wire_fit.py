"""Fits a built-in technology's wires and clock tree to layouts, and writes its wires.toml.

Run `python -m benchmarks.wire_fit TECHNOLOGY...`. It needs OpenROAD. Mapping uses the fit that is there, so
a second run moves the figures a little. `benchmarks.wire_check` then tries the fit on other cores.
"""

import sys
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
import tomli_w

from benchmarks.wire_samples import Sample, route, sample_of
from ibex_dse import assets
from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.technologies.manifest import FOLDER
from ibex_dse.catalog.technologies.wires import FIT_FILE
from ibex_dse.domain.steps.synthesise import SynthesiseResult
from ibex_dse.domain.wires import ClockTreeModel, Line, WireFit, WireModel
from ibex_dse.flow.power.tables import Floats
from ibex_dse.settings import Settings

FITTED_ON = {
    "core": "small",
    "clock_gating": [False, True],
    "algorithm": ["ascon-128", "chacha20-poly1305"],
    "workload": {"message_bytes": 16},
}

# The wire grows in straight lines between these numbers of sinks.
_CORNERS = (0, 1, 8, np.inf)
_TABULATED = np.arange(1, 10)


def fit_signals(samples: Sequence[Sample]) -> tuple[float, ...]:
    """Each signal counts by its toggles, since busy wires are longer than others, and cost the energy."""
    stretches, wires, weights = [], [], []
    for sample in samples:
        in_trees = np.zeros((len(sample.sinks), len(_CORNERS) - 1))
        np.add.at(in_trees, sample.roots, _stretches(sample.sinks))
        # A signal with no wire of its own is one whose driver the layout replaced.
        chosen = ~sample.is_clock & (sample.wire_ff > 0) & in_trees.any(axis=1)
        stretches.append(in_trees[chosen])
        wires.append(sample.wire_ff[chosen])
        weights.append(sample.toggles_per_cycle[chosen])
    rows, wire_ff, toggles = np.concatenate(stretches), np.concatenate(wires), np.concatenate(weights)
    # A large tree strays further from any model than a lone wire, and must not decide the fit alone.
    slopes = _least_squares(rows, wire_ff, toggles / rows.sum(axis=1))
    slopes *= (toggles @ wire_ff) / (toggles @ rows @ slopes)
    return tuple(round(each, 3) for each in (_stretches(_TABULATED) @ slopes).tolist())


def _stretches(sinks: np.ndarray) -> Floats:
    """How many of each net's sinks lie between each two corners."""
    return np.column_stack([np.clip(sinks - low, 0, high - low) for low, high in pairwise(_CORNERS)])


def fit_clock(samples: Sequence[Sample], buffer: str) -> ClockTreeModel:
    """Each branch counts by its toggles too, over its size."""
    nets = [(each, net) for each in samples for net in each.branches]
    branches = (each.branches[net] for each, net in nets)
    rows = np.array([(1, branch.registers, branch.gates, branch.is_root) for branch in branches], float)
    weights = np.array([each.toggles_per_cycle[net] / each.sinks[net] for each, net in nets])

    def line(values: list[float]) -> Line:
        found = _least_squares(rows, np.array(values), weights).round(4).tolist()
        return Line(**dict(zip(("per_branch", "per_register", "per_gate", "at_root"), found, strict=True)))

    return ClockTreeModel(
        buffer=buffer,
        buffers=line([each.buffers[net] for each, net in nets]),
        wire_ff=line([each.wire_ff[net] for each, net in nets]),
    )


def _least_squares(rows: Floats, values: Floats, weights: Floats) -> Floats:
    """The best coefficients of which none is negative. There are so few that every subset is tried."""
    scaled, wanted = rows * np.sqrt(weights)[:, None], values * np.sqrt(weights)
    columns, candidates = range(rows.shape[1]), []
    for used in (list(some) for count in columns for some in combinations(columns, count + 1)):
        found = np.zeros(len(columns))
        found[used] = np.linalg.lstsq(scaled[:, used], wanted)[0]
        if (found >= 0).all():
            candidates.append(found)
    return min(candidates, key=lambda found: float(((scaled @ found - wanted) ** 2).sum()))


def main() -> None:
    settings = Settings()
    for name in sys.argv[1:]:
        points = route(settings, [FITTED_ON | {"technology": name}])
        samples = [sample_of(settings, point) for point in points]
        physical = load_catalog(settings).technologies[name].physical
        assert physical
        model = WireModel(
            origin=f"fitted to layouts of Ibex on {name}",
            signal_ff=fit_signals(samples),
            clock=fit_clock(samples, physical.clock_buffers[-1]),
        )
        nand2_um2 = SynthesiseResult.model_validate(points[0].outcomes["synthesise"].result).nand2_um2
        text = f"# Written by `python -m benchmarks.wire_fit {name}`, "
        text += f"with OpenROAD {points[0].report.tools['openroad']}.\n"
        text += tomli_w.dumps(WireFit(technology=name, nand2_um2=nand2_um2, model=model).model_dump())
        (assets.asset(FOLDER) / name / FIT_FILE).write_text(text)
        print(text)


if __name__ == "__main__":
    main()
