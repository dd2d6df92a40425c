"""Builds the clock tree."""

from ibex_dse.flow.layout.stage import plain_stage

STEP = plain_stage("clock_tree")
