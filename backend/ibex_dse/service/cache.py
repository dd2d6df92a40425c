"""Keeping the step cache under its cap. Results, inputs and logs are in the database, and stay."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import func, select, update

from ibex_dse.db.queue import DemandRecord, NeedRecord, StepRecord
from ibex_dse.domain.cache_layout import MANIFEST, CacheLayout
from ibex_dse.service.queue.demands import OPEN
from ibex_dse.service.service import Service
from ibex_dse.settings import Settings

_KEYS_AT_ONCE = 1000


@dataclass(frozen=True, order=True)
class Entry:
    used_at: float
    key: str
    bytes: int


def entry_bytes(layout: CacheLayout, key: str) -> int:
    """Its files and its log."""
    total = 0
    with suppress(FileNotFoundError):
        for path in (*layout.entry(key).rglob("*"), layout.log(key)):
            total += path.stat().st_size if path.is_file() else 0
    return total


def entries(settings: Settings) -> list[Entry]:
    """The one used longest ago first."""
    layout, found = CacheLayout(settings.cache), []
    for folder in layout.entries.glob("*"):
        manifest = folder / MANIFEST
        with suppress(FileNotFoundError):
            used_at = manifest.stat().st_mtime if manifest.exists() else 0.0
            found.append(Entry(used_at, folder.name, entry_bytes(layout, folder.name)))
    return sorted(found)


def prune_if_over(service: Service) -> None:
    """Asks the database, which is quick, and leaves a tenth free so as not to walk the cache again soon."""
    with service.database.read() as session:
        size = session.scalar(select(func.sum(StepRecord.disk_bytes))) or 0
    if size > service.settings.cache_size:
        prune(service, service.settings.cache_size * 9 // 10)


def prune(service: Service, size: int) -> list[Entry]:
    """Removes entries until the rest fit in `size`, sparing those that an open step will read."""
    layout = CacheLayout(service.settings.cache)
    _clear_abandoned_work(layout)
    needed = select(NeedRecord.need_id).join(DemandRecord, DemandRecord.step_id == NeedRecord.step_id)
    with service.database.read() as session:
        spared = set(
            session.scalars(
                select(StepRecord.key).where(StepRecord.id.in_(needed.where(DemandRecord.status.in_(OPEN))))
            )
        )
        counted = set(session.scalars(select(StepRecord.key).where(StepRecord.disk_bytes > 0)))
    present = entries(service.settings)
    excess, removed = sum(entry.bytes for entry in present) - size, []
    for entry in present:
        if excess > 0 and entry.key not in spared and _remove(layout, entry.key):
            excess -= entry.bytes
            removed.append(entry)
    gone = [key for key in counted if not layout.entry(key).exists()]
    for start in range(0, len(gone), _KEYS_AT_ONCE):
        with service.database.write() as session:
            batch = StepRecord.key.in_(gone[start : start + _KEYS_AT_ONCE])
            session.execute(update(StepRecord).where(batch).values(disk_bytes=0))
    return removed


def _remove(layout: CacheLayout, key: str) -> bool:
    with _lock_if_free(layout, key) as held:
        if held:
            (layout.entry(key) / MANIFEST).unlink(missing_ok=True)
            shutil.rmtree(layout.entry(key), ignore_errors=True)
            layout.log(key).unlink(missing_ok=True)
        return held


def _clear_abandoned_work(layout: CacheLayout) -> None:
    for folder in layout.work("").glob("*"):
        with _lock_if_free(layout, folder.name) as held:
            if held:
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _lock_if_free(layout: CacheLayout, key: str) -> Iterator[bool]:
    layout.lock(key).parent.mkdir(parents=True, exist_ok=True)
    with layout.lock(key).open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
        else:
            yield True
