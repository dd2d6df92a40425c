"""Where things are in the staged design: blocks for area and energy, and the cache's RAMs."""

from collections.abc import Sequence

from ibex_dse.flow.rtl.adapters import adapter_labels
from ibex_dse.flow.rtl.design import Ram
from ibex_dse.flow.rtl.hubs import slot_label
from ibex_dse.flow.rtl.units import Unit

_CORE = "u_ibex.u_ibex_core"
_SHADOW_CORE = "u_ibex.gen_lockstep.u_ibex_lockstep.u_shadow_core"

_IBEX_BLOCKS = {
    f"{_CORE}.if_stage_i": "fetch",
    f"{_CORE}.if_stage_i.gen_icache.icache_i": "cache",
    f"{_CORE}.id_stage_i": "decode",
    f"{_CORE}.ex_block_i": "alu",
    f"{_CORE}.ex_block_i.gen_multdiv_fast.multdiv_i": "multiplier",
    f"{_CORE}.ex_block_i.gen_multdiv_slow.multdiv_i": "multiplier",
    f"{_CORE}.load_store_unit_i": "load-store",
    f"{_CORE}.wb_stage_i": "writeback",
    f"{_CORE}.cs_registers_i": "csrs",
    f"{_CORE}.g_pmp.pmp_i": "pmp",
    f"{_CORE}.u_wide_ecc": "register-file",
    "u_ibex.gen_regfile_ff.register_file_i": "register-file",
    "u_ibex.gen_regfile_fpga.register_file_i": "register-file",
    "u_ibex.gen_regfile_latch.register_file_i": "register-file",
    "u_ibex.gen_rams": "cache",
    "u_ibex.gen_lockstep.u_ibex_lockstep": "lockstep",
}

_WAYS, _LINES = 2, 256


def blocks(in_core: Sequence[Unit], on_bus: Sequence[Unit]) -> dict[str, str]:
    """An extension's block takes in its operand isolation, its adapter, and its copy in the lockstep core."""
    found = dict(_IBEX_BLOCKS)
    for core in (_CORE, _SHADOW_CORE):
        for unit in in_core:
            for label in (slot_label(unit), *adapter_labels(unit)):
                found[f"{core}.u_ext_hub.{label}"] = unit.block
            found |= _unit_blocks(f"{core}.u_ext_hub", unit)
    for unit in on_bus:
        found["u_bus_hub"] = "bus-switch"
        found |= _unit_blocks("u_bus_hub", unit)
    return found


def _unit_blocks(hub: str, unit: Unit) -> dict[str, str]:
    path = f"{hub}.{unit.label}"
    return {path: unit.block} | {f"{path}.{inner}": name for inner, name in unit.first.blocks.items()}


def cache_rams(*, ecc: bool, scramble: bool) -> tuple[Ram, ...]:
    """Tag then data, way by way. With scrambling, the macro lies inside the cipher's wrapper."""
    widths = {"tag": 28, "data": 78} if ecc else {"tag": 22, "data": 64}
    bank = "gen_scramble_rams.{}_bank.u_prim_ram_1p_adv.u_mem" if scramble else "gen_noscramble_rams.{}_bank"
    return tuple(
        Ram(f"{kind}{way}", f"u_ibex.gen_rams.gen_rams_inner[{way}].{bank.format(kind)}", width, _LINES)
        for way in range(_WAYS)
        for kind, width in widths.items()
    )
