"""Sorts the files of an upload into implementation and reference. Which are needed is left to the build."""

import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_manifest import MANIFEST, Manifest
from ibex_dse.domain.algorithm import Reference
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import either
from ibex_dse.domain.supercop import primitive_of
from ibex_dse.domain.values import Scalar, Source

API = "api.h"

_TOP = PurePosixPath()
_REFERENCE_FOLDERS = ("ref", "reference")
_FOR_OTHER_PROCESSORS = ("avx2", "aarch64")
_MAX_INCLUDES = 10_000
_LONGEST_PATH = 4096
# The matcher keeps some memory for each repeat of a group, so the escapes in one string have a bound.
_COMMENT_OR_STRING = re.compile(
    rb'"[^"\\\n]*(?:\\.[^"\\\n]*){0,100000}"?|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL
)
_INCLUDE = re.compile(rb'^[ \t]*(?:#[ \t]*|\.)include[ \t]*[<"]([^>"\n]+)', re.MULTILINE)
_PROSE = (".md", ".txt", ".rst", ".pdf", ".html", ".tex", ".toml", ".py", "readme", "makefile")
_CODE = (".c", ".h", ".s", ".inc", ".i")


@dataclass(frozen=True)
class Layout:
    folder: PurePosixPath
    """The implementation's own: that of its api.h, or the top."""
    files: tuple[str, ...]
    """All that the implementation may read."""
    sources: tuple[str, ...]
    """All that it may compile."""
    reference: tuple[str, ...]
    """The files of the reference implementation, if there is one."""

    @property
    def api(self) -> str | None:
        return name if (name := str(self.folder / API)) in self.files else None


def find_layout(files: Files, manifest: Manifest, *, as_package: bool) -> Layout:
    """In a package each folder with an api.h is an implementation of its own."""
    apart = as_package or manifest.folder is not None
    primitives = [name for name in files if primitive_of(name)]
    paths = [PurePosixPath(name) for name in files if not primitive_of(name)]
    packages = [path.parent for path in paths if apart and path.name == API]
    folder = _own_folder(packages, manifest.folder)
    named = (path.parent for path in paths if path.suffix == ".c")
    references = [each for each in named if each.name.lower() in _REFERENCE_FOLDERS and each != folder]
    reference = references[0] if packages and references else None
    others = {each for each in (*packages, reference) if each and not folder.is_relative_to(each)}
    own = tuple(name for name in files if others.isdisjoint(PurePosixPath(name).parents))
    if missing := [name for name in manifest.sources or () if name not in own]:
        raise InputError(f"{MANIFEST}: the source {missing[0][:200]} is not in the upload", "files")
    of_reference = [str(path) for path in paths if reference and path.is_relative_to(reference)]
    return Layout(
        folder=folder,
        files=own,
        sources=manifest.sources or compilable(own),
        reference=(*of_reference, *primitives) if reference else (),
    )


def _own_folder(packages: list[PurePosixPath], wanted: str | None) -> PurePosixPath:
    if wanted is not None:
        if PurePosixPath(wanted) not in packages:
            raise InputError(f"{MANIFEST}: the folder {wanted[:200]} has no {API}", "files")
        return PurePosixPath(wanted)
    packages = [each for each in packages if each.name.lower() not in _FOR_OTHER_PROCESSORS] or packages
    candidates = [each for each in packages if each.name.lower() not in _REFERENCE_FOLDERS] or packages
    if len(candidates) > 1:
        advice = f'upload one of them, or choose with `folder = "{candidates[0]}"` in {MANIFEST}'
        raise InputError(f"the implementation could be {either(map(str, candidates[:8]))}: {advice}", "files")
    return candidates[0] if candidates else _TOP


def reference_of(
    layout: Layout, sources: Mapping[str, Source], defines: dict[str, Scalar]
) -> Reference | None:
    code = compilable(layout.reference)
    if not code:
        return None
    # Its own headers come first on the path; it may also use the implementation's, such as api.h.
    headers = [name for name in layout.reference if name not in code]
    headers += [name for name in layout.files if name.endswith(".h")]
    return Reference(
        sources=tuple(sources[name] for name in code),
        headers=tuple(sources[name] for name in dict.fromkeys(headers)),
        defines=defines,
    )


def compilable(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name.endswith((".c", ".S", ".s")))


def includes(files: Files, names: Iterable[str]) -> set[str]:
    code = (files[name] for name in names if name.lower().endswith(_CODE))
    found: set[bytes] = set()
    for match in (match for text in code if b"include" in text for match in _INCLUDE.finditer(text)):
        found.add(match[1][:_LONGEST_PATH])
        if len(found) > _MAX_INCLUDES:
            raise InputError(f"the sources include more than {_MAX_INCLUDES:,} different files", "files")
    return {name.decode(errors="replace") for name in found}


def without_comments(text: bytes) -> bytes:
    """Piece by piece: `re.sub` would keep an object for each, and stop every other thread meanwhile."""
    code, end = io.BytesIO(), 0
    for match in _COMMENT_OR_STRING.finditer(text):
        code.write(text[end : match.start()] + b" ")
        end = match.end()
    code.write(text[end:])
    return code.getvalue()


def mentions(files: Files, names: Iterable[str], word: str) -> bool:
    """Whether code in any of the files has this name. If none has, no build can define it."""
    pattern = re.compile(rb"\b%s\b" % word.encode())
    code = (files[name] for name in names if not name.lower().endswith(_PROSE))
    return any(word.encode() in text and pattern.search(without_comments(text)) for text in code)
