"""Builds Ibex's Simple System from the installed package, with the options of its own FuseSoC file."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

import pythondata_cpu_ibex

_IBEX = Path(pythondata_cpu_ibex.data_location)
_LOWRISC = _IBEX / "vendor/lowrisc_ip"
_PRIM = _LOWRISC / "ip/prim"
_EXAMPLE = _IBEX / "examples/simple_system"
_MEMUTIL = _LOWRISC / "dv/verilator/cpp"
_SIMUTIL = _LOWRISC / "dv/verilator/simutil_verilator/cpp"
_PCOUNT = _IBEX / "dv/verilator/pcount/cpp"
_SECDED = _PRIM / "dv/prim_secded"

_PACKAGES = ("util", "secded", "ram_1p", "ram_2p", "mubi", "cipher", "count")
_RAM_START = 0x100000


def build(folder: Path) -> Path:
    """The simulator of the default configuration, which is `small`."""
    if not Path("/usr/include/libelf.h").is_file():
        raise SystemExit("Simple System needs libelf: run `sudo apt-get install libelf-dev`")
    folder.mkdir()
    _write_primitives(folder)
    libraries = [folder, _PRIM / "rtl", _LOWRISC / "ip/prim_generic/rtl", _LOWRISC / "dv/sv/dv_utils"]
    libraries += [_IBEX / "rtl", _IBEX / "shared/rtl", _IBEX / "shared/rtl/sim"]
    includes = " ".join(f"-I{path}" for path in (_MEMUTIL, _SIMUTIL, _PCOUNT, _SECDED, _EXAMPLE))
    arguments: list[str | Path] = [
        *("verilator", "--cc", "--exe", "--build", "--top-module", "ibex_simple_system", "-DRVFI=1"),
        *("--trace", "--trace-fst", "--trace-structs", "--trace-params", "--trace-max-array", "1024"),
        *("--unroll-count", "72", "-Wno-fatal", "-LDFLAGS", "-pthread -lutil -lelf", "-CFLAGS"),
        f"-std=c++14 -DVM_TRACE_FMT_FST -DTOPLEVEL_NAME=ibex_simple_system -g {includes}",
        *(f"-I{path}" for path in libraries),
        _EXAMPLE / "lint/verilator_waiver.vlt",
        *(_PRIM / f"rtl/prim_{name}_pkg.sv" for name in _PACKAGES),
        *(folder / "prim_pkg.sv", _IBEX / "rtl/ibex_pkg.sv", _IBEX / "rtl/ibex_tracer_pkg.sv"),
        _EXAMPLE / "rtl/ibex_simple_system.sv",
        *_EXAMPLE.glob("*.cc"),
        *(_MEMUTIL / f"{name}.cc" for name in ("dpi_memutil", "mem_area", "sv_scoped", "verilator_memutil")),
        *_SIMUTIL.glob("*.cc"),
        _PCOUNT / "ibex_pcounts.cc",
    ]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"Simple System did not build:\n{done.stderr[-3000:]}")
    return Path(shutil.move(folder / "obj_dir/Vibex_simple_system", folder))


def _write_primitives(folder: Path) -> None:
    """FuseSoC generates wrappers that choose the generic primitives, and Ibex's own tests hold a set.

    Simple System reaches its RAM by the instance names inside the one wrapper that the set lacks.
    """
    for wrapper in (_IBEX / "dv/uvm/core_ibex/common/prim").glob("prim_*.sv"):
        shutil.copy(wrapper, folder)
    generic = (_LOWRISC / "ip/prim_generic/rtl/prim_generic_ram_2p.sv").read_text()
    header = generic[generic.index("module prim_") : generic.index(");\n", generic.index("clk_a_i")) + 3]
    body = (
        "if (1) begin : gen_generic\n"
        "  prim_generic_ram_2p #(Width, Depth, DataBitsPerMask, MemInitFile) u_impl_generic (.*);\n"
        "end\nendmodule\n"
    )
    (folder / "prim_ram_2p.sv").write_text(header.replace("prim_generic_ram_2p", "prim_ram_2p") + body)


def write_vmem(path: Path, contents: Iterable[tuple[int, bytes]]) -> None:
    memory = bytearray(1 << 20)
    for address, data in contents:
        memory[address - _RAM_START : address - _RAM_START + len(data)] = data
    words = enumerate(memoryview(memory).cast("I"))
    path.write_text("".join(f"@{index:x} {word:08x}\n" for index, word in words if word))
