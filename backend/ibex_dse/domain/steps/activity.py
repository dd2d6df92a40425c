"""Replaying a call on a netlist. The counts hold at any clock, so the spec names none."""

from typing import Literal

from ibex_dse.domain.values import Frozen, Source

COUNTS_FILE = "counts.npz"
"""In the activity step's folder."""

DelayModel = Literal["timed", "every-cycle", "zero"]


class ActivitySpec(Frozen):
    liberty: tuple[Source, ...]
    """Gives the cells' functions. Pricing must read the same files, since they also number the nets."""
    delays: DelayModel
    seed: int = 0
    """Of the sample of cycles that is timed."""


class ActivityResult(Frozen):
    cycles: int
    checked_outputs: int
    """How many output bits were compared with the RTL's, and agreed."""
