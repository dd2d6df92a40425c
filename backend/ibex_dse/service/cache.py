"""Keeping the step cache under its cap. Results, inputs and logs are in the database, and stay."""

import shutil
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, exists, func, select, update

from ibex_dse.db.queue import DemandRecord, NeedRecord, PointStepRecord, StepRecord
from ibex_dse.db.reserve import LOW_BYTES
from ibex_dse.domain import cache_lock
from ibex_dse.domain.cache_entry import disk_bytes
from ibex_dse.domain.cache_layout import MANIFEST, CacheLayout
from ibex_dse.service.queue.demands import OPEN, UNSYNCED
from ibex_dse.service.service import Service
from ibex_dse.settings import Settings

_STEPS_AT_ONCE = 1000


@dataclass(frozen=True, order=True)
class Entry:
    used_at: float
    key: str
    bytes: int


def entries(settings: Settings) -> list[Entry]:
    """The one used longest ago first. A step that failed has an entry of just its log."""
    layout, found = CacheLayout(settings.cache), []
    keys = {path.name for path in layout.entries.glob("*")} | {path.stem for path in layout.logs.glob("*")}
    for key in keys:
        used_at = 0.0
        for path in (layout.log(key), layout.entry(key) / MANIFEST):
            with suppress(FileNotFoundError):
                used_at = max(used_at, path.stat().st_mtime)
        found.append(Entry(used_at, key, disk_bytes(layout, key)))
    return sorted(found)


def disk_is_full(settings: Settings) -> bool:
    return settings.cache.is_dir() and shutil.disk_usage(settings.cache).free < LOW_BYTES


def prune_if_over(service: Service) -> None:
    """Asks the database, which is quick, and leaves a tenth free so as not to walk the cache again soon."""
    with service.database.read() as session:
        size = session.scalar(select(func.sum(StepRecord.disk_bytes))) or 0
    if size > service.settings.cache_size:
        prune(service, service.settings.cache_size * 9 // 10)
    else:
        forget_unused_steps(service)


def prune(service: Service, size: int) -> list[Entry]:
    """Removes entries until the rest fit in `size`, sparing those that an open step will read."""
    needed = select(NeedRecord.need_id).join(DemandRecord, DemandRecord.step_id == NeedRecord.step_id)
    with service.database.read() as session:
        spared = set(
            session.scalars(
                select(StepRecord.key).where(StepRecord.id.in_(needed.where(DemandRecord.status.in_(OPEN))))
            )
        )
        finished = select(StepRecord.key, StepRecord.disk_bytes).where(StepRecord.status == "done")
        counted = dict(session.execute(finished).all())
    removed, kept = prune_files(service.settings, size, spared)
    sizes = {entry.key: entry.bytes for entry in kept}
    _count_again(service, [key for key, before in counted.items() if sizes.get(key, 0) != before])
    forget_unused_steps(service)
    return removed


def prune_files(
    settings: Settings, size: int, spared: Container[str] = ()
) -> tuple[list[Entry], list[Entry]]:
    """Needs no database. Returns the entries that it removed, and the others."""
    layout = CacheLayout(settings.cache)
    _clear_leftovers(layout)
    present = entries(settings)
    excess, removed, kept = sum(entry.bytes for entry in present) - size, [], []
    for entry in present:
        if excess > 0 and entry.key not in spared and _remove(layout, entry.key):
            excess -= entry.bytes
            removed.append(entry)
        else:
            kept.append(entry)
    return removed, kept


def remove_unused(service: Service) -> None:
    """Removes the files of deleted studies, which are otherwise kept while the cap allows."""
    layout = CacheLayout(service.settings.cache)
    _clear_leftovers(layout)
    with service.database.read() as session:
        keys = session.scalars(select(StepRecord.key).where(StepRecord.disk_bytes > 0, _unused())).all()
    _count_again(service, [key for key in keys if _remove(layout, key)])
    forget_unused_steps(service)


def forget_unused_steps(service: Service) -> None:
    """Deletes the steps that no study has and that have no files, because they never ran or were pruned."""
    layout = CacheLayout(service.settings.cache)
    # A step that others read goes in a later round than they do.
    read = exists().where(NeedRecord.need_id == StepRecord.id)
    forgotten = (StepRecord.disk_bytes == 0) & _unused() & ~read
    while True:
        with service.database.read() as session:
            ids = session.scalars(select(StepRecord.id).where(forgotten).limit(_STEPS_AT_ONCE)).all()
        if not ids:
            return
        with service.database.write() as session:
            deleted = delete(StepRecord).where(StepRecord.id.in_(ids), forgotten).returning(StepRecord.key)
            keys = session.scalars(deleted, execution_options=UNSYNCED).all()
        for key in keys:
            # An entry with a step that never ran here was made by `run`, and stays.
            if layout.log(key).exists() and not layout.entry(key).exists():
                _remove(layout, key)


def _unused() -> ColumnElement[bool]:
    return (
        (StepRecord.status != "running")
        & ~exists().where(DemandRecord.step_id == StepRecord.id)
        & ~exists().where(PointStepRecord.step_id == StepRecord.id)
    )


def _count_again(service: Service, keys: list[str]) -> None:
    layout = CacheLayout(service.settings.cache)
    for start in range(0, len(keys), _STEPS_AT_ONCE):
        sizes = {key: disk_bytes(layout, key) for key in keys[start : start + _STEPS_AT_ONCE]}
        with service.database.write() as session:
            found = session.execute(select(StepRecord.id, StepRecord.key).where(StepRecord.key.in_(sizes)))
            if changes := [{"id": row.id, "disk_bytes": sizes[row.key]} for row in found]:
                session.execute(update(StepRecord), changes)


def _remove(layout: CacheLayout, key: str) -> bool:
    with _lock_if_free(layout, key) as held:
        if held:
            (layout.entry(key) / MANIFEST).unlink(missing_ok=True)
            shutil.rmtree(layout.entry(key), ignore_errors=True)
            layout.log(key).unlink(missing_ok=True)
        return held


def _clear_leftovers(layout: CacheLayout) -> None:
    """The folders of killed steps, and the lock files that an earlier release kept for each step."""
    for folder in layout.work.glob("*"):
        with _lock_if_free(layout, folder.name.partition(".")[0]) as held:
            if held:
                shutil.rmtree(folder, ignore_errors=True)
    shutil.rmtree(layout.root / "locks", ignore_errors=True)


@contextmanager
def _lock_if_free(layout: CacheLayout, key: str) -> Iterator[bool]:
    with cache_lock.holder(layout) as holder:
        yield cache_lock.try_lock(holder, key)
