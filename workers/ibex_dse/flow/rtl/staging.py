"""Lays out everything that one core is made of in a folder."""

import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from ibex_dse import assets
from ibex_dse.domain.core import Hardware
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.values import Source
from ibex_dse.flow.rtl import adapters, hierarchy, hubs, uploads, upstream
from ibex_dse.flow.rtl.design import Design, Ram
from ibex_dse.flow.rtl.units import units_of
from ibex_dse.flow.step import Context

PATCHES = assets.asset("hw/patches")
RTL = assets.asset("hw/rtl")
FILES = (PATCHES, RTL)
"""What `stage` always reads, for the key of a step that calls it."""

_OPERAND_ISOLATION = "OperandIsolation"
"""A patch of ours, and so no parameter of `ibex_top`."""


def _shipped(source: Source) -> Path:
    return assets.asset(source.path)


def stage_for(context: Context, hardware: Hardware, folder: Path) -> Design:
    """As a step does it: each source is the one planned, and each upload is what the lint step left."""
    lint = context.needs.get("lint")
    return stage(hardware, folder, context.path, lint.folder if lint else None)


def stage(
    hardware: Hardware, folder: Path, locate: Callable[[Source], Path] = _shipped, linted: Path | None = None
) -> Design:
    """Copy and patch Ibex, add our RTL and the extensions, and generate what joins them."""
    if hardware.extensions and not hardware.patched:
        raise StepError("the unpatched core has no port for extensions")
    folder = folder.resolve()
    vetted = _copy_vetted(hardware, linted, folder / "uploads") if linted else {}
    units = units_of(uploads.renamed(each) if each.name in vetted else each for each in hardware.extensions)
    in_core = [unit for unit in units if unit.first.seam != "bus"]
    on_bus = [unit for unit in units if unit.first.seam == "bus"]
    wide = hubs.wide_registers(in_core)
    if wide and not hardware.parameters.get("RegFile", "RegFileFF").endswith("RegFileFF"):
        raise StepError("the wide register port needs RegFile = ff")
    if wide and _is_on(hardware, "RV32E") and wide[-1] > 15:
        raise StepError(f"an extension uses x{wide[-1]}, which RV32E lacks")

    ibex = upstream.copy_ibex(folder / "ibex")
    patches = {
        "slang": True,
        "operand-isolation": _is_on(hardware, _OPERAND_ISOLATION),
        "extension-port": hardware.patched,
        "keep-rd": bool(adapters.keeping_rd(in_core)),
        "wide-port": bool(wide),
    }
    upstream.apply_patches(
        folder / "ibex", (PATCHES / f"{name}.patch" for name, needed in patches.items() if needed)
    )

    ours = folder / "rtl"
    shutil.copytree(RTL, ours, dirs_exist_ok=True)
    rams: tuple[Ram, ...] = ()
    if _is_on(hardware, "ICache"):
        rams = hierarchy.cache_rams(
            ecc=_is_on(hardware, "ICacheECC"), scramble=_is_on(hardware, "ICacheScramble")
        )
    _write(ours / "dse_parameters.svh", _parameter_list(hardware))
    _write(
        ours / "dse_ram_probes.svh", "".join(f"`DSE_PROBE_RAM({i}, {r.path})\n" for i, r in enumerate(rams))
    )

    packages = [ours / "dse_ext_pkg.sv"]
    modules = [*sorted(ours.glob("prim/*.sv")), ours / "dse_ext_slot.sv"]
    modules.append(_write(ours / "dse_ext_hub.sv", hubs.instruction_hub(in_core)))
    if wide:
        packages.append(_write(ours / "dse_wide_pkg.sv", hubs.wide_package(wide)))
        modules.append(ours / "dse_wide_ecc.sv")
    if on_bus:
        modules.append(ours / "dse_bus_switch.sv")
        modules.append(
            _write(ours / "dse_bus_hub.sv", hubs.bus_hub(on_bus, ecc=_is_on(hardware, "SecureIbex")))
        )
    built_in = (each for each in hardware.extensions if each.name not in vetted)
    sources = _copy_sources((source for each in built_in for source in each.sources), folder, locate)

    # Simulation reads the text that is synthesised, without Ibex's assertions and DPI hooks.
    defines = {"SYNTHESIS": True, "DSE_BUS": on_bus, "DSE_ICACHE": rams, "DSE_UPSTREAM": not hardware.patched}
    return Design(
        top="dse_top",
        files=(
            *packages,
            *ibex,
            *(s for s in sources if s.suffix in {".sv", ".v"}),
            *vetted.values(),
            *modules,
            ours / "dse_top.sv",
        ),
        include_dirs=tuple(dict.fromkeys([folder / "ibex/rtl", ours, *(s.parent for s in sources)])),
        defines=tuple(name for name, on in defines.items() if on),
        blocks=hierarchy.blocks(in_core, on_bus),
        rams=rams,
        has_barriers=_is_on(hardware, "SecureIbex"),
    )


def _is_on(hardware: Hardware, parameter: str) -> bool:
    return hardware.parameters.get(parameter, "0").endswith("1")


def _parameter_list(hardware: Hardware) -> str:
    of_ibex = {name: value for name, value in hardware.parameters.items() if name != _OPERAND_ISOLATION}
    text = ",\n".join(f".{name}({value})" for name, value in sorted(of_ibex.items())) + "\n"
    # Ibex refuses to simulate its latches in Verilator. Flip-flops take the same cycles.
    return f"`ifdef VERILATOR\n{text.replace('RegFileLatch', 'RegFileFF')}`else\n{text}`endif\n"


def _copy_sources(sources: Iterable[Source], folder: Path, locate: Callable[[Source], Path]) -> list[Path]:
    """Each file once, however many extensions list it."""
    copies = []
    for source in dict.fromkeys(sources):
        copy = folder / source.path.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(locate(source), copy)
        copies.append(copy)
    return copies


def _copy_vetted(hardware: Hardware, linted: Path, folder: Path) -> dict[str, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    files = {each.name: uploads.vetted_file(linted, each.name) for each in hardware.extensions}
    return {name: Path(shutil.copy(file, folder)) for name, file in files.items() if file.exists()}


def _write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path
