"""Places the cells and the ports."""

from ibex_dse.flow.layout.stage import plain_stage

STEP = plain_stage("place")
