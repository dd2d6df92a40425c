"""Makes a technology of a lab's own Liberty files."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import tomli_w
from pydantic import Field

from ibex_dse.catalog.apart import run_apart
from ibex_dse.catalog.technologies.inspection import inspect
from ibex_dse.catalog.technologies.loading import load_technologies
from ibex_dse.catalog.technologies.manifest import (
    MANIFEST,
    WRONG_AREAS,
    File,
    FileRole,
    Manifest,
    WrongAreas,
    shipped,
    store_folder,
)
from ibex_dse.catalog.technologies.physical import read_physical
from ibex_dse.catalog.technologies.store import publish, workshop
from ibex_dse.cells.liberty import whole_files
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import find
from ibex_dse.domain.physical import Positive
from ibex_dse.domain.requests import MemoryEnergyRequest
from ibex_dse.domain.technology import Technology
from ibex_dse.domain.values import Frozen
from ibex_dse.settings import Settings

_BASE_MEMORY_MB, _MEMORY_PER_FILE_MB = 256, 7  # a real library takes six times its size


class Addition(Frozen):
    """The files of one corner, and whatever should not be worked out from them."""

    liberty: tuple[Path, ...] = Field(min_length=1)
    power_liberty: tuple[Path, ...] = ()
    lef: tuple[Path, ...] = ()
    title: str | None = Field(default=None, max_length=200)
    node_nm: float | None = Field(default=None, ge=1, le=10_000)
    clock_mhz: float | None = Field(default=None, ge=0.001, le=10_000)
    sram_um2_per_bit: Positive | None = None
    memory_energy: MemoryEnergyRequest | None = None
    dont_use: tuple[str, ...] = ()
    cells: dict[str, str] = {}
    physical: Path | None = None
    """A TOML file with a `[physical]` table, for layout."""
    extraction: Path | None = None


@dataclass(frozen=True)
class Added:
    technology: Technology
    notes: list[str]
    """What was worked out, and what this technology cannot give."""


def add(settings: Settings, name: str, addition: Addition, *, replace: bool = False) -> Added:
    """As this machine's."""
    check_name(name)
    _require_free(settings, name, replace)
    with prepared(settings, name, addition) as (folder, notes):
        _require_free(settings, name, replace)
        publish(settings, name, folder)
    return Added(load_technologies(settings)[name], notes)


@contextmanager
def prepared(settings: Settings, name: str, addition: Addition) -> Iterator[tuple[Path, list[str]]]:
    """A finished folder for the caller to publish, and the notes on it."""
    # A few kilobytes of Liberty, gzipped or not, can describe more than any memory holds.
    memory_bytes = (_BASE_MEMORY_MB + _MEMORY_PER_FILE_MB * settings.library_max_mb) * 2**20
    with workshop(settings, name) as folder:
        work = partial(_examine_and_copy, settings, addition, folder)
        manifest, notes = run_apart(work, "reading the library", memory_bytes)
        (folder / MANIFEST).write_bytes(tomli_w.dumps(manifest.model_dump(exclude_defaults=True)).encode())
        yield folder, notes


def _examine_and_copy(settings: Settings, addition: Addition, folder: Path) -> tuple[Manifest, list[str]]:
    manifest, wrong_areas, notes = _examine(settings, addition)
    try:
        if wrong_areas != WrongAreas():
            (folder / WRONG_AREAS).write_text(wrong_areas.model_dump_json())
        files = tuple(_copy_files(addition, folder, settings.library_max_mb * 2**20))
    except OSError as error:
        raise InputError(f"cannot write to {store_folder(settings)}: {error.strerror or error}") from None
    return manifest.model_copy(update={"files": files}), notes


def _examine(settings: Settings, addition: Addition) -> tuple[Manifest, WrongAreas, list[str]]:
    """The manifest but for its files, the cells with wrong areas, and the notes."""
    found = inspect(
        addition.liberty,
        addition.power_liberty,
        addition.lef,
        addition.cells,
        addition.dont_use,
        settings.library_max_mb * 2**20,
    )
    physical = read_physical(addition.physical, addition.lef) if addition.physical else None
    if addition.extraction and not addition.extraction.is_file():
        raise InputError(f"{addition.extraction} is not a file", "extraction")
    library, units = found.sized.library, found.sized.library.units
    nand2 = library.cells[found.roles.nand2.cell]
    notes = [
        f"Its units are {units.time_ns:g} ns, {units.capacitance_pf:g} pF and {units.leakage_nw:g} nW.",
        f"One gate equivalent is {nand2.name}, {nand2.area:g} µm².",
        *found.notes,
    ]
    if not (addition.node_nm or addition.memory_energy or found.no_energy):
        notes.append("With neither a node nor memory energy given, it has core energy only.")
    manifest = Manifest(
        title=addition.title or "",
        help=f"{len(library.cells):,} cells of the library {library.name}.",
        clock_mhz=addition.clock_mhz or found.clock_mhz,
        node_nm=addition.node_nm,
        voltage_v=found.voltage_v,
        no_energy=found.no_energy,
        sram_um2_per_bit=addition.sram_um2_per_bit,
        memory_energy=addition.memory_energy,
        dont_use=addition.dont_use,
        cells=found.roles.names(),
        physical=physical,
    )
    return manifest, WrongAreas(resized=found.sized.resized, doubted=found.sized.doubted), notes


def check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        rule = "use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit"
        raise InputError(f"{name[:80]!r} cannot name a technology: {rule}", "name")
    if taken := find(name, shipped()):
        raise InputError(f"{taken} is one of ibex-dse's own technologies: choose another name", "name")


def _require_free(settings: Settings, name: str, replace: bool) -> None:
    taken = find(name, load_technologies(settings))
    if taken and not (replace and taken == name):
        raise InputError(f"{taken} exists already: choose another name, or replace {taken}", "name")


def _copy_files(addition: Addition, folder: Path, max_bytes: int) -> Iterator[File]:
    """A Liberty file is kept with its includes in place, so that no tool has to look for them."""
    corners: dict[FileRole, tuple[Path, ...]] = {
        "liberty": addition.liberty,
        "power-liberty": addition.power_liberty,
    }
    for role, paths in corners.items():
        for whole in whole_files(paths, max_bytes):
            yield _keep(role, whole.path, folder, whole.text if whole.has_includes else None)
    for path in addition.lef:
        yield _keep("lef", path, folder)
    if addition.extraction:
        yield _keep("extraction", addition.extraction, folder)


def _keep(role: FileRole, path: Path, folder: Path, text: str | None = None) -> File:
    """A copy of the file, or `text` under its name."""
    name = re.sub(r"[^A-Za-z0-9._-]", "_", path.name)[-120:]
    if text is not None:
        name = name.removesuffix(".gz")
    # Corners often share a file name, in different folders.
    while name in (MANIFEST, WRONG_AREAS) or (folder / name).exists():
        name = f"_{name}"
    if text is None:
        shutil.copyfile(path, folder / name)
    else:
        (folder / name).write_bytes(text.encode())
    with (folder / name).open("rb") as copy:
        return File(role=role, path=name, sha256=hashlib.file_digest(copy, "sha256").hexdigest())
