"""Fetches the pinned files of an open cell library."""

import hashlib
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

import httpx

from ibex_dse.catalog.technologies.loading import load_technologies
from ibex_dse.catalog.technologies.manifest import File, shipped, store_folder
from ibex_dse.catalog.technologies.store import publish, workshop
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.domain.technology import Technology
from ibex_dse.settings import Settings

Progress = Callable[[int, int], None]
"""Told the bytes so far, and the total."""

_CHUNK = 2**16
_TIMEOUT_SECONDS = 30


class _Unavailable(Exception):
    """A file could not be had; the message is the cause."""


def install(
    settings: Settings, name: str, source: Path | str | None = None, progress: Progress | None = None
) -> Technology:
    """`source` is a folder or URL that holds the files, in place of the mirror or their repositories.

    A technology that is already whole is left alone, and one that is damaged is fetched again.
    """
    manifests = shipped()
    name = resolve(name, manifests, "technology")
    present = load_technologies(settings)[name]
    if present.origin != "download":
        if present.installed:
            return present
        raise InputError(f"{name} is not a download: run `{present.remedy}`")
    if source is None and settings.technology_mirror:
        source = f"{settings.technology_mirror.rstrip('/')}/{name}"
    files = manifests[name].files
    total, done = sum(file.size_bytes or 0 for file in files), 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        if progress:
            progress(done, total)

    with workshop(settings, name) as folder:
        if not all(_is_intact(store_folder(settings) / name / file.name, file) for file in files):
            try:
                for file in files:
                    _fetch(file, _place(file, source), folder / file.name, advance)
            except _Unavailable as error:
                raise InputError(f"{error}\n{by_hand(name)}") from None
            publish(settings, name, folder)
    return load_technologies(settings)[name]


def by_hand(name: str) -> str:
    addresses = "".join(f"\n  {_place(file, None)}" for file in shipped()[name].files)
    return (
        "Nothing was installed. To add the files by hand, save these in one folder, then run "
        f"`ibex-dse tech install {name} --from FOLDER`:{addresses}"
    )


def _place(file: File, source: Path | str | None) -> Path | str:
    if source is None:
        return f"https://raw.githubusercontent.com/{file.repository}/{file.commit}/{file.path}"
    if str(source).startswith(("http://", "https://")):
        return f"{str(source).rstrip('/')}/{file.name}"
    return Path(source).expanduser() / file.name


def _is_intact(path: Path, file: File) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == file.sha256


def _fetch(file: File, place: Path | str, target: Path, advance: Callable[[int], None]) -> None:
    expected = file.size_bytes or 0
    with (
        target.open("wb") as out,
        closing(_read(place) if isinstance(place, Path) else _get(place)) as chunks,
    ):
        for chunk in chunks:
            out.write(chunk)
            if out.tell() > expected:
                break
            advance(len(chunk))
    if not _is_intact(target, file):
        size = target.stat().st_size
        cause = "its SHA-256 differs"
        if size != expected:
            cause = f"it has {'more than ' if size > expected else f'only {size:,} of '}{expected:,} bytes"
        raise _Unavailable(f"{place} is not the pinned file: {cause}.")


def _read(path: Path) -> Generator[bytes, None, None]:
    try:
        with path.open("rb") as file:
            yield from iter(lambda: file.read(_CHUNK), b"")
    except OSError as error:
        raise _Unavailable(f"cannot read {path}: {error.strerror}.") from None


def _get(url: str) -> Generator[bytes, None, None]:
    try:
        with httpx.stream(
            "GET",
            url,
            headers={"Accept-Encoding": "identity"},
            follow_redirects=True,
            timeout=_TIMEOUT_SECONDS,
        ) as response:
            if response.status_code != httpx.codes.OK:
                raise _Unavailable(f"{url} answered {response.status_code} {response.reason_phrase}.")
            # Some servers label a .gz file as an encoding, and unpacking it would change its checksum.
            yield from response.iter_raw(_CHUNK) if url.endswith(".gz") else response.iter_bytes(_CHUNK)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise _Unavailable(
            f"cannot reach {httpx.URL(url).host} ({error}): is this machine offline?"
        ) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _Unavailable(f"the download of {url} failed ({str(error) or type(error).__name__}).") from None
