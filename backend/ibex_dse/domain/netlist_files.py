"""The files of a netlist, named alike in the folders of synthesis and of a finished layout."""

NETLIST_JSON = "netlist.json"
NETLIST_VERILOG = "netlist.v"
CRITICAL_PATH = "critical-path.txt"
LAYOUT_SPEF = "layout.spef.gz"
"""Only a layout has wires."""
