"""The technologies that a study may name."""

from ibex_dse.domain.study import MemoryEnergyRequest
from ibex_dse.domain.technology import MemoryEnergy, Technology
from ibex_dse.settings import Settings


def load_technologies(settings: Settings) -> dict[str, Technology]:
    return {"osu018": Technology(name="osu018", title="OSU 180 nm", help="The default cells", clock_mhz=50)}


def memory_energy(
    technology: Technology, choice: str | MemoryEnergyRequest | None, sram_kib: int
) -> MemoryEnergy | None:
    return None
