"""Turns manifests and what is on disk into technologies."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ibex_dse.catalog.technologies import memory
from ibex_dse.catalog.technologies.manifest import (
    MANIFEST,
    File,
    Manifest,
    read_manifest,
    read_wrong_areas,
    shipped,
    store_folder,
)
from ibex_dse.catalog.technologies.wires import wire_fits
from ibex_dse.domain.holding import MACHINE, VERSION_DIGITS, Holding
from ibex_dse.domain.steps.synthesise import CellLibrary
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB, MemoryEnergy, Technology
from ibex_dse.domain.values import Source
from ibex_dse.settings import Settings

_log = logging.getLogger(__name__)

Origin = Literal["system", "download", "added"]


def load_technologies(settings: Settings) -> dict[str, Technology]:
    found = {
        name: _technology(
            settings,
            store_folder(settings) / name,
            manifest,
            "download" if manifest.is_download else "system",
        )
        for name, manifest in shipped().items()
    }
    # What a user added keeps its name, even if a later release ships a technology of that name.
    added = (_added(settings, folder) for folder in _of_machine(settings))
    return found | {each.name: each for each in added if each}


def machine_holdings(settings: Settings) -> Iterator[Holding]:
    for folder in _of_machine(settings):
        with suppress(FileNotFoundError):
            yield Holding(
                kind="technology",
                owner=MACHINE,
                name=folder.name,
                version=version_of(folder),
                added=(folder / MANIFEST).stat().st_mtime,
            )


def ids_of_users(settings: Settings) -> list[str]:
    return [folder.name.replace("+", "@") for folder in users_folder(settings).glob("*+*")]


def load_for_users(settings: Settings, name: str, version: str) -> Technology | None:
    """The folder keeps the name that the library was added under."""
    found = (path.parent for path in users_folder(settings).glob(f"*+{version}/{MANIFEST}"))
    folders = sorted(found, key=lambda folder: (folder.name != f"{name}+{version}", folder.name))
    return _added(settings, folders[0]) if folders else None


def users_folder(settings: Settings) -> Path:
    """The libraries of a server's users, each as `NAME+VERSION`. The database says whose they are."""
    return settings.store / "libraries"


def version_of(folder: Path) -> str:
    """The manifest holds every setting, and the checksum of every file."""
    return hashlib.sha256((folder / MANIFEST).read_bytes()).hexdigest()[:VERSION_DIGITS]


def named(technology: Technology, name: str) -> Technology:
    """Its title is its name, unless it was given one."""
    title = name if technology.title == technology.name else technology.title
    return technology.model_copy(update={"name": name, "title": title})


def _of_machine(settings: Settings) -> list[Path]:
    return [path.parent for path in sorted(store_folder(settings).glob(f"[!.]*/{MANIFEST}"))]


def _added(settings: Settings, folder: Path) -> Technology | None:
    try:
        return _technology(settings, folder, read_manifest(folder / MANIFEST), "added")
    except (OSError, ValueError) as error:
        _log.warning("Left out of the catalog: %s: %s", folder / MANIFEST, error)
        return None


def _technology(settings: Settings, folder: Path, manifest: Manifest, origin: Origin) -> Technology:
    name = folder.name.partition("+")[0]
    paths = {file: Path(file.path) if origin == "system" else folder / file.name for file in manifest.files}
    installed = all(path.is_file() for path in paths.values())

    def sources(role: str) -> tuple[Source, ...]:
        return tuple(
            _source(folder.relative_to(settings.store), file, origin)
            for file in paths
            if file.role == role and installed
        )

    fit = wire_fits().get(name) if origin != "added" else None
    wrong_areas = read_wrong_areas(folder)
    library = CellLibrary(
        liberty=sources("liberty"),
        lef=sources("lef"),
        resized=wrong_areas.resized,
        doubted=wrong_areas.doubted,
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
        title=manifest.title or name,
        origin=origin,
        version=version_of(folder) if origin == "added" else None,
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


_AS_WRITTEN = {"help", "kind", "credit", "advice", "clock_mhz", "node_nm", "voltage_v", "no_energy"}


def _memory_energy(manifest: Manifest) -> MemoryEnergy | None:
    if own := manifest.memory_energy:
        return memory.given(own, "given with the technology")
    if manifest.node_nm:
        return memory.for_node(manifest.node_nm, manifest.voltage_v, DEFAULT_SRAM_KIB)
    return None


def _source(folder: Path, file: File, origin: Origin) -> Source:
    if origin == "system":
        status = Path(file.path).stat()
        return Source(root="system", path=file.path, sha256=_sha256(file.path, status.st_mtime_ns))
    if file.sha256 is None:
        raise ValueError(f"{file.name} has no sha256")
    return Source(root="store", path=f"{folder}/{file.name}", sha256=file.sha256)


@lru_cache(maxsize=16)
def _sha256(path: str, _modified_ns: int) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
