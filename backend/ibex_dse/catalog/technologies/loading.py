"""Turns manifests and what is on disk into technologies."""

import hashlib
import logging
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ibex_dse.catalog.technologies import memory
from ibex_dse.catalog.technologies.manifest import (
    FOLDER,
    MANIFEST,
    File,
    Manifest,
    read_manifest,
    shipped,
    store_folder,
)
from ibex_dse.catalog.technologies.wires import wire_fits
from ibex_dse.domain.steps.synthesise import CellLibrary
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB, MemoryEnergy, Technology
from ibex_dse.domain.values import Source
from ibex_dse.settings import Settings

_log = logging.getLogger(__name__)

Origin = Literal["system", "download", "added"]


def load_technologies(settings: Settings) -> dict[str, Technology]:
    found = {
        name: _technology(settings, name, manifest, "download" if manifest.is_download else "system")
        for name, manifest in shipped().items()
    }
    # What a user added keeps its name, even if a later release ships a technology of that name.
    for path in sorted(store_folder(settings).glob(f"[!.]*/{MANIFEST}")):
        try:
            found[path.parent.name] = _technology(settings, path.parent.name, read_manifest(path), "added")
        except (OSError, ValueError) as error:
            _log.warning("Left out of the catalog: %s: %s", path, error)
    return found


def _technology(settings: Settings, name: str, manifest: Manifest, origin: Origin) -> Technology:
    folder = store_folder(settings) / name
    paths = {file: Path(file.path) if origin == "system" else folder / file.name for file in manifest.files}
    installed = all(path.is_file() for path in paths.values())

    def sources(role: str) -> tuple[Source, ...]:
        return tuple(_source(name, file, origin) for file in paths if file.role == role and installed)

    fit = wire_fits().get(name) if origin != "added" else None
    library = CellLibrary(
        liberty=sources("liberty"),
        lef=sources("lef"),
        cells=manifest.cells,
        dont_use=manifest.dont_use,
        wires=fit.model if fit else None,
        other_wires=() if fit else tuple(wire_fits().values()),
    )
    remedy = {
        "system": f"sudo apt-get install {manifest.package}",
        "download": f"ibex-dse tech install {name}",
        "added": f"ibex-dse tech add {name} --replace",
    }[origin]
    node_nm = manifest.node_nm
    return Technology(
        **manifest.model_dump(include=_AS_WRITTEN),
        name=name,
        origin=origin,
        installed=installed,
        remedy=None if installed else remedy,
        library=library if library.liberty else None,
        power_liberty=sources("power-liberty") or library.liberty,
        physical=manifest.physical,
        extraction=next(iter(sources("extraction")), None),
        memory_energy=_memory_energy(manifest),
        memory_energy_choices=memory.CHOICES if manifest.kind == "asic" else {},
        sram_um2_per_bit=manifest.sram_um2_per_bit or (memory.sram_um2_per_bit(node_nm) if node_nm else None),
        disk_bytes=sum(path.stat().st_size for path in paths.values() if installed and origin != "system"),
    )


_AS_WRITTEN = {"title", "help", "kind", "credit", "advice", "clock_mhz", "node_nm", "voltage_v", "no_energy"}


def _memory_energy(manifest: Manifest) -> MemoryEnergy | None:
    if own := manifest.memory_energy:
        return memory.given(own, "given with the technology")
    if manifest.node_nm:
        return memory.for_node(manifest.node_nm, manifest.voltage_v, DEFAULT_SRAM_KIB)
    return None


def _source(technology: str, file: File, origin: Origin) -> Source:
    if origin == "system":
        status = Path(file.path).stat()
        return Source(root="system", path=file.path, sha256=_sha256(file.path, status.st_mtime_ns))
    if file.sha256 is None:
        raise ValueError(f"{file.name} has no sha256")
    return Source(root="store", path=f"{FOLDER}/{technology}/{file.name}", sha256=file.sha256)


@lru_cache(maxsize=16)
def _sha256(path: str, _modified_ns: int) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
