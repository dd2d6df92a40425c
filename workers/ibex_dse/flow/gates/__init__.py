"""Runs a mapped netlist on a port trace and counts its toggles."""
