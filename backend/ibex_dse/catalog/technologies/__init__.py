"""The technologies that a study may name."""

from ibex_dse.catalog.technologies.loading import load_technologies
from ibex_dse.catalog.technologies.memory import memory_energy

__all__ = ["load_technologies", "memory_energy"]
