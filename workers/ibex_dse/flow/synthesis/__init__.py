"""From RTL to a mapped netlist, its area by block and its timing."""
