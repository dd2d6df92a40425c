"""The step cache. An entry appears by one rename, and a damaged one is a miss."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ibex_dse.domain import cache_lock
from ibex_dse.domain.cache_entry import whole_manifest, write_manifest
from ibex_dse.domain.cache_layout import MANIFEST, CacheLayout
from ibex_dse.domain.step import Step
from ibex_dse.flow.process import Limits
from ibex_dse.flow.step import Built


def load(layout: CacheLayout, key: str) -> Built | None:
    entry = whole_manifest(layout, key)
    if entry is None:
        return None
    folder = layout.entry(key)
    with suppress(OSError):
        os.utime(folder / MANIFEST)
    return Built(
        folder, entry["step"]["spec"], entry["result"], entry["seconds"], entry.get("untrusted", False)
    )


def publish(layout: CacheLayout, step: Step, built: Built) -> Built:
    """Moves the folder of `built` into the cache. The caller holds the key's lock."""
    facts = {
        "step": step.model_dump(mode="json"),
        "result": built.result_data,
        "seconds": built.seconds,
        "untrusted": built.untrusted,
    }
    write_manifest(built.folder, facts)
    target = layout.entry(step.key)
    layout.entries.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(target, ignore_errors=True)
    built.folder.rename(target)
    return replace(built, folder=target)


def lock(holder: int, key: str, limits: Limits, *, shared: bool = False) -> None:
    """Waits for the key's lock. `holder` is from `cache_lock.holder`."""
    while not cache_lock.try_lock(holder, key, shared=shared):
        limits.check()
        time.sleep(0.1)


@contextmanager
def workspace(layout: CacheLayout, key: str) -> Iterator[tuple[Path, Path]]:
    """An empty folder to publish and one for scratch. The caller holds the key's lock."""
    folder = layout.work / key
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    plain = re.fullmatch(r"[\w./+-]+", str(folder), re.ASCII)
    try:
        with tempfile.TemporaryDirectory(prefix=f"{key}.", dir=layout.work if plain else None) as scratch:
            yield folder, Path(scratch)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
