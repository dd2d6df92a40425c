"""The step cache. An entry appears by one rename, and a damaged one is a miss."""

import fcntl
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ibex_dse.domain.cache_layout import MANIFEST, CacheLayout
from ibex_dse.domain.step import Step
from ibex_dse.domain.values import digest
from ibex_dse.flow.process import Limits
from ibex_dse.flow.step import Built, file_sha256


def load(layout: CacheLayout, key: str) -> Built | None:
    folder = layout.entry(key)
    try:
        entry = json.loads((folder / MANIFEST).read_bytes())
        checksum = entry.pop("checksum")
        if checksum != digest(entry) or entry["step"]["key"] != key or entry["files"] != _checksums(folder):
            return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    with suppress(OSError):
        os.utime(folder / MANIFEST)
    return Built(
        folder, entry["step"]["spec"], entry["result"], entry["seconds"], entry.get("untrusted", False)
    )


def publish(layout: CacheLayout, step: Step, built: Built) -> Built:
    """Moves the folder of `built` into the cache. The caller holds the key's lock."""
    folder = built.folder
    entry = {
        "step": step.model_dump(mode="json"),
        "result": built.result_data,
        "seconds": built.seconds,
        "untrusted": built.untrusted,
        "files": _checksums(folder),
    }
    (folder / MANIFEST).write_text(json.dumps(entry | {"checksum": digest(entry)}))
    target = layout.entry(step.key)
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(target, ignore_errors=True)
    folder.rename(target)
    return replace(built, folder=target)


@contextmanager
def locked(layout: CacheLayout, key: str, limits: Limits, *, shared: bool = False) -> Iterator[None]:
    """The kernel drops the lock when its holder dies, so none is ever stale."""
    path = layout.lock(key)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        while True:
            try:
                fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                limits.check()
                time.sleep(0.1)
        yield


@contextmanager
def workspace(layout: CacheLayout, key: str) -> Iterator[tuple[Path, Path]]:
    """An empty folder to publish and one for scratch. The caller holds the key's lock."""
    work = layout.work(key)
    shutil.rmtree(work, ignore_errors=True)
    folder = work / "out"
    folder.mkdir(parents=True)
    plain = re.fullmatch(r"[\w./+-]+", str(work), re.ASCII)
    try:
        with tempfile.TemporaryDirectory(prefix="ibex-dse-", dir=work if plain else None) as scratch:
            yield folder, Path(scratch)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _checksums(folder: Path) -> dict[str, str]:
    files = (path for path in folder.rglob("*") if path.is_file() and path != folder / MANIFEST)
    return {path.relative_to(folder).as_posix(): file_sha256(path) for path in files}
