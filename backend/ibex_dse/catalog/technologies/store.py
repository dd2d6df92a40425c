"""Changes the folder of technologies, so that each is there whole or not at all."""

import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ibex_dse.catalog.technologies.loading import users_folder, version_of
from ibex_dse.catalog.technologies.manifest import MANIFEST, shipped, store_folder
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.settings import Settings

_WORK = ".work"


@contextmanager
def workshop(settings: Settings, name: str) -> Iterator[Path]:
    """An empty folder beside the technologies. Only one process at a time works on a name."""
    work = store_folder(settings) / _WORK
    try:
        work.mkdir(parents=True, exist_ok=True)
        with (work / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            _recover(settings, name)
            try:
                yield Path(tempfile.mkdtemp(prefix=f"{name}@", dir=work))
            finally:
                _recover(settings, name)
    except OSError as error:
        raise InputError(f"cannot write to {store_folder(settings)}: {error.strerror or error}") from None


def publish(settings: Settings, name: str, folder: Path) -> None:
    """Make a workshop's folder the technology `name`, in place of any that was there."""
    target = store_folder(settings) / name
    folder.chmod(0o755)
    if target.exists():
        target.rename(_replaced(settings, name))
    folder.rename(target)


def remove(settings: Settings, name: str) -> str:
    """Delete a technology's files, and give its proper name. Results that used it are kept."""
    stored = [path.name for path in store_folder(settings).glob("[!.]*") if path.is_dir()]
    known = shipped()
    name = resolve(name, dict.fromkeys([*stored, *known]), "technology")
    if name not in stored:
        cause = "is not installed" if known[name].is_download else "comes with ibex-dse and cannot be removed"
        raise InputError(f"{name} {cause}")
    with workshop(settings, name) as folder:
        if (store_folder(settings) / name).exists():
            (store_folder(settings) / name).rename(folder / name)
    return name


def rename(settings: Settings, name: str, new_name: str) -> None:
    with workshop(settings, new_name):
        (store_folder(settings) / name).rename(store_folder(settings) / new_name)


def keep_for_users(settings: Settings, name: str, folder: Path) -> None:
    """Publishes a workshop's folder, unless someone holds the same one already."""
    target = users_folder(settings) / f"{name}+{version_of(folder)}"
    target.parent.mkdir(exist_ok=True)
    folder.chmod(0o755)
    if not (target / MANIFEST).exists():
        shutil.rmtree(target, ignore_errors=True)
        folder.rename(target)


def drop_for_users(settings: Settings, version: str) -> None:
    for folder in users_folder(settings).glob(f"*+{version}"):
        (folder / MANIFEST).unlink(missing_ok=True)
        shutil.rmtree(folder)


def _replaced(settings: Settings, name: str) -> Path:
    return store_folder(settings) / _WORK / f"{name}@.replaced"


def _recover(settings: Settings, name: str) -> None:
    """Undo a replacement that was cut short, and clear away unfinished work."""
    target, replaced = store_folder(settings) / name, _replaced(settings, name)
    if replaced.exists() and not target.exists():
        replaced.rename(target)
    for leftover in replaced.parent.glob(f"{name}@*"):
        shutil.rmtree(leftover)
