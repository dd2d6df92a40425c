"""The programs and packages that steps use: how to find their versions, and how to get them."""

import importlib.metadata
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Tool:
    name: str
    purpose: str
    remedy: str
    probe: Callable[[], str | None]
    """The installed version, or None."""
    optional: bool = False
    """Only some measurements need it."""


@cache
def version(tool: Tool) -> str | None:
    return tool.probe()


def probe_program(argv: Sequence[str], pattern: str = r"\d+(?:\.\d+)+") -> str | None:
    try:
        done = subprocess.run(argv, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=120)
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(pattern, done.stdout + done.stderr) if done.returncode == 0 else None
    return match.group() if match else None


def program(name: str, purpose: str, package: str, *argv: str, pattern: str = r"\d+(?:\.\d+)+") -> Tool:
    return Tool(name, purpose, f"sudo apt-get install {package}", lambda: probe_program(argv, pattern))


def python_package(name: str, purpose: str, distribution: str) -> Tool:
    def probe() -> str | None:
        try:
            return importlib.metadata.version(distribution)
        except importlib.metadata.PackageNotFoundError:
            return None

    return Tool(name, purpose, f"pip install {distribution}, or run `make setup`", probe)


def _picolibc_version() -> str | None:
    header = Path("/usr/lib/picolibc/riscv64-unknown-elf/include/picolibc.h")
    match = re.search(r'PICOLIBC_VERSION_* +"([^"]+)"', header.read_text()) if header.is_file() else None
    return match[1] if match else None


IBEX = python_package("ibex", "the RTL of the core", "pythondata-cpu-ibex")
YOSYS = python_package("yosys", "synthesis", "pyosys")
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
OPENSTA = program("opensta", "timing analysis", "opensta", "sta", "-version")
