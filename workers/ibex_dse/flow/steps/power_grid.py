"""Adds the well taps and the power grid."""

from ibex_dse.flow.layout.stage import plain_stage

STEP = plain_stage("power_grid")
