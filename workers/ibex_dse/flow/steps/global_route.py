"""Routes the nets through tiles, and estimates their wires from that."""

from ibex_dse.flow.layout.stage import SPEF, plain_stage

STEP = plain_stage("global_route", SPEF)
