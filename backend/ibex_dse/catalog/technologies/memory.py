"""The energy and area of the SRAM that goes with a technology."""

from dataclasses import astuple, dataclass, replace
from math import log

from ibex_dse.domain.names import resolve
from ibex_dse.domain.requests import MemoryEnergyRequest
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB, MemoryEnergy, Technology

OWN = "technology"
GIVEN = "given"


@dataclass(frozen=True)
class _Sram:
    volts: float
    read_fj_per_bit: float
    write_fj_per_bit: float
    channel_leakage_mw: float
    gate_leakage_mw: float


# CACTI 7 with the settings behind Moura's figures (two ports, 64 bits, low-operating-power cells, 300 K),
# by node, at 16 KiB and at 64 KiB. It gives no result above 90 nm.
_CACTI = {
    28: (_Sram(0.6, 63.362, 41.436, 0.5537, 0.0167), _Sram(0.6, 199.36, 81.85, 2.0771, 0.0612)),
    45: (_Sram(0.7, 142.98, 103.42, 0.1029, 0.3585), _Sram(0.7, 430.40, 203.49, 0.3803, 1.2360)),
    65: (_Sram(0.8, 269.13, 209.40, 0.2064, 0.1753), _Sram(0.8, 789.79, 412.24, 0.7629, 0.6042)),
    90: (_Sram(0.9, 406.56, 451.51, 0.1420, 1.2530), _Sram(0.9, 1454.61, 849.73, 0.5186, 4.1471)),
}
_NAMED = {"moura-28nm": 28, "cacti-45nm": 45, "cacti-65nm": 65, "cacti-90nm": 90}

CHOICES = {OWN: "The technology's own figures"} | {
    name: f"CACTI 7 at {node} nm and {_CACTI[node][0].volts} V"
    + (", as in Moura's thesis" if node == 28 else "")
    for name, node in _NAMED.items()
}

# Older nodes have thicker gate oxides, and tunnelling dies away exponentially with the thickness.
_NM_TO_A_TENTH_OF_GATE_LEAKAGE = 20

# A six-transistor cell of 140 F², in an array that its decoders and sense amplifiers leave 70% full.
_FEATURES_SQUARED_PER_BIT = 200


def sram_um2_per_bit(node_nm: float) -> float:
    return round(_FEATURES_SQUARED_PER_BIT * (node_nm / 1000) ** 2, 6)


def memory_energy(
    technology: Technology, choice: str | MemoryEnergyRequest | None, sram_kib: int = DEFAULT_SRAM_KIB
) -> MemoryEnergy | None:
    """None if nothing is chosen, and the technology has neither a node nor figures of its own."""
    if isinstance(choice, MemoryEnergyRequest):
        return given(choice, "given in the study")
    name = resolve(choice or OWN, CHOICES, "memory energy", "memory_energy")
    if name == OWN:
        return technology.memory_energy and resized(technology.memory_energy, sram_kib)
    row = for_node(_NAMED[name], None, sram_kib)
    return row.model_copy(update={"name": name, "caveat": _caveat(row, technology)})


def _caveat(row: MemoryEnergy, technology: Technology) -> str | None:
    if row.node_nm == technology.node_nm and technology.voltage_v in (None, row.voltage_v):
        return None
    core = f"{technology.node_nm:g} nm" if technology.node_nm else technology.name
    if technology.voltage_v:
        core += f" at {technology.voltage_v:g} V"
    return f"The memory energy is for {row.node_nm:g} nm at {row.voltage_v:g} V, but the core's is for {core}"


def given(figures: MemoryEnergyRequest, origin: str) -> MemoryEnergy:
    return MemoryEnergy(name=GIVEN, origin=origin, **figures.model_dump())


def resized(memory: MemoryEnergy, sram_kib: int) -> MemoryEnergy:
    """The same kind of memory in another size. Figures that were given hold for any."""
    if memory.node_nm is None:
        return memory
    own_supply = memory.voltage_v if memory.name == OWN else None
    sized = for_node(memory.node_nm, own_supply, sram_kib)
    return sized.model_copy(update={"name": memory.name, "caveat": memory.caveat})


def for_node(node_nm: float, voltage_v: float | None, sram_kib: int) -> MemoryEnergy:
    """CACTI's figures; between them a power law, and beyond them a labelled extrapolation.

    With a voltage, energy is scaled to it by its square, and the leakage keeps its current.
    """
    sram, origin = _at_node(node_nm, sram_kib)
    volts = voltage_v or round(sram.volts, 3)
    scale = volts / sram.volts
    origin += f" and {sram.volts:.3g} V"
    if volts != round(sram.volts, 3):
        origin += f", scaled to the core's {volts:g} V"
    origin += f"; a two-port SRAM of {sram_kib} KiB"
    if sram_kib not in (16, 64):
        origin += f", {'interpolated' if 16 < sram_kib < 64 else 'extrapolated'} from 16 and 64 KiB"
    return MemoryEnergy(
        name=OWN,
        read_fj_per_bit=round(sram.read_fj_per_bit * scale**2, 3),
        write_fj_per_bit=round(sram.write_fj_per_bit * scale**2, 3),
        leakage_mw=round((sram.channel_leakage_mw + sram.gate_leakage_mw) * scale, 4),
        node_nm=node_nm,
        voltage_v=volts,
        origin=origin,
        extrapolated="extrapolated" in origin,
    )


def _at_node(node_nm: float, sram_kib: int) -> tuple[_Sram, str]:
    def sized(node: int) -> _Sram:
        small, large = _CACTI[node]
        return _between(sram_kib, 16, small, 64, large)

    below = max((node for node in _CACTI if node <= node_nm), default=None)
    above = min((node for node in _CACTI if node >= node_nm), default=None)
    if below and below == above:
        return sized(below), f"CACTI 7 at {below} nm"
    if below and above:
        origin = f"interpolated from CACTI 7 at {below} and {above} nm to {node_nm:g} nm"
        return _between(node_nm, below, sized(below), above, sized(above)), origin
    nearest = below or min(_CACTI)
    sram, older_by_nm = sized(nearest), max(0, node_nm - nearest)
    scaled = replace(
        sram,
        read_fj_per_bit=sram.read_fj_per_bit * node_nm / nearest,
        write_fj_per_bit=sram.write_fj_per_bit * node_nm / nearest,
        gate_leakage_mw=sram.gate_leakage_mw * 0.1 ** (older_by_nm / _NM_TO_A_TENTH_OF_GATE_LEAKAGE),
    )
    return scaled, f"extrapolated to {node_nm:g} nm from CACTI 7 at {nearest} nm"


def _between(at: float, low: float, at_low: _Sram, high: float, at_high: _Sram) -> _Sram:
    share = log(at / low) / log(high / low)
    pairs = zip(astuple(at_low), astuple(at_high), strict=True)
    return _Sram(*(first * (second / first) ** share for first, second in pairs))
