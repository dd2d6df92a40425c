"""A proposal's extension as an upload, and the firmware that goes with it as a folder."""

import re

import tomli_w

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.uploads import store
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware_manifest import MANIFEST
from ibex_dse.catalog.uploads.templates import from_built_in
from ibex_dse.domain.documents import parse_manifest
from ibex_dse.domain.holding import Holding
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.suggest import SuggestedSet
from ibex_dse.domain.upload import Upload
from ibex_dse.settings import Settings

_NAME = re.compile(r"suggested\d-[0-9a-f]{4}")


def is_unkept(holding: Holding) -> bool:
    """A server holds a proposal for its study alone, until someone keeps it."""
    return holding.kind == "upload" and holding.pinned_only and bool(_NAME.fullmatch(holding.name))


def extension_of(proposal: SuggestedSet, name: str | None = None) -> tuple[Upload, Files]:
    files = {path: text.encode() for path, text in sorted(proposal.files.items())}
    return store.describe("extension", name or proposal.name, files), files


def firmware_for(settings: Settings, catalog: Catalog, point: Point, extension: str) -> Files:
    """The point's sources as they are, with a manifest that needs the extension. Building it rewrites it.

    None of a built-in program that cannot be copied.
    """
    name = f"{extension}-firmware"
    own = next(
        (catalog.uploads[each] for each in point.uploads if catalog.uploads[each].kind == "firmware"), None
    )
    if own:
        files = store.read_files(settings, own)
    elif catalog.algorithms[point.algorithm].kind == "program":
        return {}
    else:
        files = from_built_in(f"{point.algorithm}/{point.implementation}", name)
    manifest = parse_manifest(files[MANIFEST]) if MANIFEST in files else {}
    manifest |= {"name": name, "extensions": [*manifest.get("extensions", ()), extension]}
    if own and own.claims:
        manifest["algorithm"] = own.claims
    return files | {MANIFEST: tomli_w.dumps(manifest).encode()}
