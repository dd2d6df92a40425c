"""The wire model in Liberty's form, so that ABC and OpenSTA take the wires that energy takes."""

from ibex_dse.domain.wires import WireModel

NAME = "dse_wires"
_MOST_FANOUT = 64


def wire_load_group(model: WireModel) -> str:
    """For a library whose unit is the picofarad."""
    slope = model.signal_pf(_MOST_FANOUT + 1) - model.signal_pf(_MOST_FANOUT)
    lengths = (f"fanout_length ({n}, {model.signal_pf(n):.9f});" for n in range(1, _MOST_FANOUT + 1))
    head = f'wire_load ("{NAME}") {{\ncapacitance : 1;\nresistance : 0;\nslope : {slope:.9f};'
    return "\n".join([head, *lengths, "}"])


def wire_load_library(model: WireModel) -> str:
    """A library of nothing else. OpenSTA refuses one that states no thresholds."""
    levels = {"input": 50, "output": 50, "slew_lower": 20, "slew_upper": 80}
    thresholds = (
        f"{kind}_threshold_pct_{edge} : {levels[kind]};" for kind in levels for edge in ("rise", "fall")
    )
    head = f"library ({NAME}) {{\ncapacitive_load_unit (1, pf);"
    return "\n".join([head, *thresholds, wire_load_group(model), "}", ""])
