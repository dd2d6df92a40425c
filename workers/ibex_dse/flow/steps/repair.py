"""Repairs slews, loads and set-up times for the placed wires."""

from ibex_dse.flow.layout.stage import plain_stage

STEP = plain_stage("repair")
