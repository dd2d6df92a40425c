"""The functions whose calls mean something to the testbench, and which a build must therefore keep."""

UNHANDLED = "dse_unhandled"
FATAL = (UNHANDLED, "__assert_func", "__assert", "abort")

HOOKED = frozenset({*FATAL, "exit", "_exit", "sbrk", "_sbrk", "start_trigger", "stop_trigger"})

RANDOM_SOURCE = "dse_random_bytes"
"""Of firmware/adapters/pqc.c. A build has it only if the package draws random bytes."""
