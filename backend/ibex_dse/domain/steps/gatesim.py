"""Building the gate-level engine."""

from ibex_dse.domain.values import Frozen


class GatesimSpec(Frozen):
    """Empty: one engine serves every netlist."""


class GatesimResult(Frozen):
    """Empty: the engine is a file in the step's folder."""
