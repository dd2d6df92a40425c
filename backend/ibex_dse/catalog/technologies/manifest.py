"""`technology.toml`: the same form for what ships with the product and for what `tech add` writes."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ibex_dse import assets
from ibex_dse.domain.physical import Physical, Positive
from ibex_dse.domain.requests import MemoryEnergyRequest
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.values import Frozen
from ibex_dse.settings import Settings

MANIFEST = "technology.toml"
WRONG_AREAS = "wrong-areas.json"
FOLDER = "technologies"

FileRole = Literal["liberty", "power-liberty", "lef", "extraction"]


class File(Frozen):
    role: FileRole
    path: str
    """Absolute for a system package; in `repository` for a download; else in the technology's folder."""
    sha256: str | None = None
    size_bytes: int | None = None
    repository: str | None = None
    commit: str | None = None

    @property
    def name(self) -> str:
        return Path(self.path).name


class Manifest(Frozen):
    title: str
    help: str
    kind: Literal["asic", "fpga"] = "asic"
    credit: str = ""
    advice: str | None = None
    package: str | None = None
    """The Debian package that holds its files."""
    package_folder: str | None = None
    """Where that package puts them. On a machine that has them there, nothing is downloaded."""
    clock_mhz: Positive
    node_nm: Positive | None = None
    voltage_v: Positive | None = None
    no_energy: str | None = None
    sram_um2_per_bit: Positive | None = None
    memory_energy: MemoryEnergyRequest | None = None
    dont_use: tuple[str, ...] = ()
    cells: dict[str, str] = {}
    files: tuple[File, ...] = ()
    physical: Physical | None = None

    @property
    def is_download(self) -> bool:
        return any(file.repository for file in self.files)


class WrongAreas(Frozen):
    """What `tech add` found. It follows from the files, so it stays out of the manifest and the version."""

    resized: tuple[str, ...] = ()
    doubted: tuple[str, ...] = ()


def read_wrong_areas(folder: Path) -> WrongAreas:
    path = folder / WRONG_AREAS
    return WrongAreas.model_validate_json(path.read_bytes()) if path.exists() else WrongAreas()


def read_manifest(path: Path) -> Manifest:
    return _parsed(path.read_bytes())


@lru_cache(maxsize=1024)
def _parsed(content: bytes) -> Manifest:
    """Nearly every request loads the catalog, and parsing would be most of that."""
    return Manifest.model_validate(tomllib.loads(decode_text(content)))


def shipped() -> dict[str, Manifest]:
    """Cell libraries first, and of those first the one that set-up installs."""
    found = {path.parent.name: read_manifest(path) for path in assets.asset(FOLDER).glob(f"*/{MANIFEST}")}

    def place(name: str) -> tuple[object, ...]:
        return found[name].kind, found[name].package is None, found[name].node_nm or 0, name

    return {name: _as_on_this_machine(found[name]) for name in sorted(found, key=place)}


def _as_on_this_machine(manifest: Manifest) -> Manifest:
    """With the system's files in place of the downloads, if it has them all."""
    if manifest.package_folder is None:
        return manifest
    files = tuple(
        File(role=each.role, path=f"{manifest.package_folder}/{each.name}") for each in manifest.files
    )
    if not all(Path(file.path).is_file() for file in files):
        return manifest
    return manifest.model_copy(update={"files": files})


def store_folder(settings: Settings) -> Path:
    """Each technology that was installed or added is a folder in here."""
    return settings.store / FOLDER
