"""The energy and area of the SRAM that goes with a technology."""

from math import log

from ibex_dse.domain.names import resolve
from ibex_dse.domain.requests import MemoryEnergyRequest
from ibex_dse.domain.technology import MemoryEnergy, Technology

Figures = tuple[float, float]
"""Read and write energy, in fJ per bit."""

DEFAULT_KIB = 16
OWN = "technology"
GIVEN = "given"

# CACTI 7 with the settings behind Moura's figures (two ports, 64 bits, low-operating-power cells, 300 K),
# by node, at 16 KiB and at 64 KiB. It gives no result above 90 nm.
_CACTI: dict[float, tuple[Figures, Figures]] = {
    28: ((63.362, 41.436), (199.36, 81.85)),
    45: ((142.98, 103.42), (430.40, 203.49)),
    65: ((269.13, 209.40), (789.79, 412.24)),
    90: ((406.56, 451.51), (1454.61, 849.73)),
}
_VOLTS_AT_90_NM = 0.9
_NAMED = {"moura-28nm": 28, "cacti-45nm": 45, "cacti-65nm": 65, "cacti-90nm": 90}

CHOICES = {OWN: "The technology's own figures"} | {
    name: f"CACTI 7 at {node} nm" + (", as in Moura's thesis" if node == 28 else "")
    for name, node in _NAMED.items()
}

# A six-transistor cell of 140 F², in an array that its decoders and sense amplifiers leave 70% full.
_FEATURES_SQUARED_PER_BIT = 200


def sram_um2_per_bit(node_nm: float) -> float:
    return round(_FEATURES_SQUARED_PER_BIT * (node_nm / 1000) ** 2, 6)


def memory_energy(
    technology: Technology, choice: str | MemoryEnergyRequest | None, sram_kib: int
) -> MemoryEnergy | None:
    """None if nothing is chosen, and the technology has neither a node nor figures of its own."""
    if isinstance(choice, MemoryEnergyRequest):
        return given(choice.read_fj_per_bit, choice.write_fj_per_bit, "given in the study")
    name = resolve(choice or OWN, CHOICES, "memory energy", "memory_energy")
    if name == OWN:
        own = technology.memory_energy
        if own is None or own.name == GIVEN or technology.node_nm is None:
            return own
        return for_node(technology.node_nm, technology.voltage_v, sram_kib)
    node = _NAMED[name]
    core = f"{technology.node_nm:g} nm" if technology.node_nm else technology.name
    caveat = f"The memory energy is for {node} nm, but the core's is for {core}"
    changes = {"name": name, "caveat": None if node == technology.node_nm else caveat}
    return for_node(node, None, sram_kib).model_copy(update=changes)


def given(read_fj_per_bit: float, write_fj_per_bit: float, origin: str) -> MemoryEnergy:
    return MemoryEnergy(
        name=GIVEN, read_fj_per_bit=read_fj_per_bit, write_fj_per_bit=write_fj_per_bit, origin=origin
    )


def for_node(node_nm: float, voltage_v: float | None, sram_kib: int) -> MemoryEnergy:
    """CACTI's figures; between them a power law, and beyond them a labelled extrapolation."""
    below = max((node for node in _CACTI if node <= node_nm), default=None)
    above = min((node for node in _CACTI if node >= node_nm), default=None)
    if below and above:
        figures = _between(node_nm, below, _sized(below, sram_kib), above, _sized(above, sram_kib))
        origin = f"CACTI 7 at {below:g} nm"
        if below != above:
            origin = f"interpolated to {node_nm:g} nm from CACTI 7 at {below:g} and {above:g} nm"
    else:
        nearest = below or min(_CACTI)
        scale, how = node_nm / nearest, "node"
        if below and voltage_v:
            scale *= (voltage_v / _VOLTS_AT_90_NM) ** 2
            how += f" and by voltage squared, to {voltage_v:g} V"
        read, write = _sized(nearest, sram_kib)
        figures = read * scale, write * scale
        origin = f"extrapolated to {node_nm:g} nm from CACTI 7 at {nearest:g} nm, by {how}"
    origin += f"; a two-port SRAM of {sram_kib} KiB"
    if sram_kib not in (16, 64):
        origin += f", {'interpolated' if 16 < sram_kib < 64 else 'extrapolated'} from 16 and 64 KiB"
    return MemoryEnergy(
        name=OWN,
        read_fj_per_bit=round(figures[0], 3),
        write_fj_per_bit=round(figures[1], 3),
        origin=origin,
        extrapolated="extrapolated" in origin,
    )


def _sized(node_nm: float, sram_kib: int) -> Figures:
    small, large = _CACTI[node_nm]
    return _between(sram_kib, 16, small, 64, large)


def _between(at: float, low: float, at_low: Figures, high: float, at_high: Figures) -> Figures:
    share = log(at / low) / log(high / low) if high != low else 0.0
    read, write = (first * (second / first) ** share for first, second in zip(at_low, at_high, strict=True))
    return read, write
