"""The programs and packages that steps use: how to find their versions, and how to get them."""

import importlib.metadata
import math
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

MISSING_SECONDS = 5.0
"""How long a tool that gave no version counts as missing. Its probe may only have been killed."""

_PROBE_ATTEMPTS = 3


@dataclass(frozen=True)
class Tool:
    name: str
    purpose: str
    remedy: str
    probe: Callable[[], str | None]
    """The installed version, or None."""
    optional: bool = False
    """Only some measurements need it."""


_found: dict[Tool, str] = {}
_missed_at: dict[Tool, float] = {}


def version(tool: Tool) -> str | None:
    """A version holds for the life of the process, but a tool that gave none is asked again later."""
    if tool not in _found and time.monotonic() - _missed_at.get(tool, -math.inf) >= MISSING_SECONDS:
        if found := tool.probe():
            _found[tool] = found
        else:
            _missed_at[tool] = time.monotonic()
    return _found.get(tool)


def probe_program(argv: Sequence[str], pattern: str = r"\d+(?:\.\d+)+") -> str | None:
    """Tries again after any failure, since a wrapper script hides that its program was killed."""
    for _ in range(_PROBE_ATTEMPTS):
        try:
            done = subprocess.run(argv, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=120)
        except (OSError, subprocess.TimeoutExpired):
            return None
        if done.returncode == 0:
            match = re.search(pattern, done.stdout + done.stderr)
            return match.group() if match else None
    return None


def program(name: str, purpose: str, package: str, *argv: str, pattern: str = r"\d+(?:\.\d+)+") -> Tool:
    return Tool(name, purpose, f"sudo apt-get install {package}", lambda: probe_program(argv, pattern))


def python_package(name: str, purpose: str, distribution: str) -> Tool:
    def probe() -> str | None:
        try:
            return importlib.metadata.version(distribution)
        except importlib.metadata.PackageNotFoundError:
            return None

    return Tool(name, purpose, f"pip install {distribution}, or run `make setup`", probe)


PICOLIBC_HEADERS = Path("/usr/lib/picolibc/riscv64-unknown-elf/include")


def _picolibc_version() -> str | None:
    header = PICOLIBC_HEADERS / "picolibc.h"
    match = re.search(r'PICOLIBC_VERSION_* +"([^"]+)"', header.read_text()) if header.is_file() else None
    return match[1] if match else None


IBEX = python_package("ibex", "the RTL of the core", "pythondata-cpu-ibex")
YOSYS = python_package("yosys", "synthesis", "pyosys")
SLANG = python_package("slang", "reads uploaded extensions", "pyslang")
VERILATOR = program("verilator", "RTL simulation", "verilator", "verilator", "--version")
HOST_CXX = program("g++", "builds the simulators", "g++", "g++", "-dumpfullversion")
MAKE = program("make", "builds the simulators", "make", "make", "--version")
RISCV_GCC = program(
    "gcc", "builds the firmware", "gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc", "-dumpfullversion"
)
RISCV_BINUTILS = program(
    "binutils",
    "assembles and links the firmware",
    "binutils-riscv64-unknown-elf",
    "riscv64-unknown-elf-ld",
    "--version",
)
PICOLIBC = Tool(
    "picolibc",
    "the firmware's C library",
    "sudo apt-get install picolibc-riscv64-unknown-elf",
    _picolibc_version,
)
QEMU = program("qemu", "runs the reference of an upload", "qemu-user", "qemu-riscv32", "--version")
OPENSTA = program("opensta", "timing analysis", "opensta", "sta", "-version")
