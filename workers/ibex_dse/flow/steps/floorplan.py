"""Sizes the die, and lays out its rows and tracks."""

from ibex_dse.flow.layout.stage import plain_stage

STEP = plain_stage("floorplan")
