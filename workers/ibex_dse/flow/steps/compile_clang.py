"""The compile step with Clang. It is a kind of its own, since a worker may lack Clang."""

from dataclasses import replace

from ibex_dse.flow.simulation.clang import CLANG
from ibex_dse.flow.steps import compile as with_gcc

STEP = replace(with_gcc.STEP, tools=(*with_gcc.STEP.tools, CLANG))
