"""Finding and starting OpenROAD."""

import os
from dataclasses import replace
from pathlib import Path

from ibex_dse.flow.sandbox import installation
from ibex_dse.flow.step import Context
from ibex_dse.flow.tools import Tool, probe_program
from ibex_dse.settings import Settings

# Threads count towards the sandbox's limit on processes.
_MOST_THREADS = 16


def _program(settings: Settings) -> str:
    return str(settings.openroad.expanduser().absolute()) if settings.openroad else "openroad"


OPENROAD = Tool(
    "openroad",
    "place and route",
    "put it on PATH, or set IBEX_DSE_OPENROAD",
    lambda: probe_program([_program(Settings()), "-version"], r"\S+"),
    optional=True,
)


def run_openroad(context: Context, script: str, metrics: str, folder: Path) -> str:
    """Returns the end of its log."""
    program = _program(context.settings)
    if sandbox := context.sandbox:
        # LLVM's OpenMP hangs unless it can write to /dev/shm.
        (memory := context.scratch / "shm").mkdir(exist_ok=True)
        sandbox = replace(sandbox, programs=tuple(installation(program)), shared_memory=memory)
    threads = str(min(len(os.sched_getaffinity(0)), _MOST_THREADS))
    flags = ["-no_init", "-no_splash", "-exit", "-threads", threads, "-metrics", metrics]
    return (
        replace(context, sandbox=sandbox).run([program, *flags, script], cwd=folder, name="OpenROAD").output
    )
