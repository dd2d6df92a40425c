"""Extracts the wires of a design that was routed in detail."""

from ibex_dse.flow.layout.stage import SPEF, plain_stage

STEP = plain_stage("extract", SPEF)
