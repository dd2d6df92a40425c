"""The files that a new upload starts from: a template, or a built-in implementation."""

import posixpath
import re

import tomli_w

from ibex_dse import assets
from ibex_dse.catalog.built_in import built_in
from ibex_dse.catalog.uploads.files import Files, from_paths
from ibex_dse.catalog.uploads.firmware_manifest import MANIFEST
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.interfaces import Interface
from ibex_dse.domain.names import resolve
from ibex_dse.domain.upload import Kind

_CARRIED_OVER = {"extensions", "requires", "defines", "options", "flags", "optimisation", "compressed"}


def from_template(kind: Kind, name: str, interface: Interface = "native") -> Files:
    if interface != "native" and kind != "extension":
        raise InputError("only an extension has an interface", "interface")

    def renamed(text: str) -> str:
        return text.replace(f"my-{kind}", name).replace(f"my_{kind}", name.replace("-", "_"))

    folder = kind if interface == "native" else f"{kind}-{interface}"
    files = from_paths([assets.asset(f"templates/{folder}")])
    return {renamed(path): renamed(content.decode()).encode() for path, content in files.items()}


def from_built_in(origin: str, name: str) -> Files:
    """`origin` is `ALGORITHM/IMPLEMENTATION`. The copy claims that algorithm, and builds as the original."""
    wanted, _, variant = origin.partition("/")
    algorithms = built_in().algorithms
    algorithm = algorithms[resolve(wanted, algorithms, "algorithm")]
    if not variant:
        raise InputError(f"write {algorithm.name}/ and one of {', '.join(algorithm.implementations)}")
    original = algorithm.implementations[resolve(variant, algorithm.implementations, "implementation")]
    if original.ibex_sources:
        raise InputError(f"{algorithm.name} is built from Ibex's own sources, and cannot be copied")
    paths = [each.path for each in (*original.sources, *original.headers)]
    top = posixpath.commonpath(map(posixpath.dirname, paths))
    manifest = {
        "name": name,
        "algorithm": algorithm.name,
        "help": f"Started from {algorithm.name}/{original.name}.",
        "sources": [posixpath.relpath(each.path, top) for each in original.sources],
        **original.model_dump(mode="json", include=_CARRIED_OVER, exclude_defaults=True),
    }
    files = {posixpath.relpath(path, top): _copy(path, original.extensions) for path in paths}
    return files | {MANIFEST: tomli_w.dumps(manifest).encode()}


def _copy(path: str, extensions: tuple[str, ...]) -> bytes:
    """Shared code includes other variants' extensions under `#if`. In an upload that would ask for them."""

    def keep_if_used(found: re.Match[str]) -> str:
        return found[0] if found[1] in extensions else f'#error "include the header of {found[1]} here"'

    return re.sub(r"#include <ext/([\w-]+)\.h>", keep_if_used, assets.asset(path).read_text("utf-8")).encode()
