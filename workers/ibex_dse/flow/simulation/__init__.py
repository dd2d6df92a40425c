"""Building firmware, running it on the Verilated core, and reading what the testbench saw."""
