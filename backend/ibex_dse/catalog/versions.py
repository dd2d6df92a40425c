"""Puts exact versions of uploads and added libraries into a catalog."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from ibex_dse.catalog.built_in import Catalog, built_in
from ibex_dse.catalog.technologies.loading import named
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import PointInputs
from ibex_dse.domain.technology import Technology

T = TypeVar("T")

_GONE = "has been removed, or is no longer shared with this study's owner"


def with_uploads(catalog: Catalog, current: Mapping[str, str]) -> Catalog:
    """The catalog in which these names, and no others, stand for the uploads with these ids."""
    own = built_in()
    extensions = _without(catalog.extensions, catalog, own.extensions)
    algorithms = _without(catalog.algorithms, catalog, own.algorithms)
    for claims in {catalog.uploads[each].claims for each in catalog.current.values()}:
        if claims:
            algorithms[claims] = own.algorithms[claims]
    for name, upload_id in sorted(current.items()):
        upload, renamed = catalog.uploads[upload_id], {"name": name}
        if upload.extension:
            extensions[name] = upload.extension.model_copy(update=renamed)
        if upload.algorithm:
            algorithms[name] = upload.algorithm.model_copy(update=renamed)
        # What it claims is the built-in algorithm, and not an older upload of that name.
        if (
            upload.implementation
            and upload.claims
            and not _is_an_algorithm(catalog, current.get(upload.claims))
        ):
            claimed = algorithms[upload.claims]
            offered = claimed.implementations | {name: upload.implementation.model_copy(update=renamed)}
            algorithms[claimed.name] = claimed.model_copy(update={"implementations": offered})
    return catalog.model_copy(
        update={"extensions": extensions, "algorithms": algorithms, "current": dict(current)}
    )


def with_libraries(catalog: Catalog, versions: Mapping[str, str]) -> Catalog:
    """The catalog in which these names, and no others, stand for the added libraries of these versions."""
    shipped = {name: each for name, each in catalog.technologies.items() if each.version is None}
    added = {name: named(catalog.libraries[version], name) for name, version in versions.items()}
    return catalog.model_copy(update={"technologies": shipped | added})


def pinned_to(catalog: Catalog, point: PointInputs) -> Catalog:
    """The catalog in which the point's names mean what they meant when it was made."""
    if gone := [each for each in point.uploads if each not in catalog.uploads]:
        raise InputError(f"the upload {gone[0]} {_GONE}")
    if point.uploads or not catalog.shelf.built_in.isdisjoint(catalog.current):
        catalog = with_uploads(catalog, {each.partition("@")[0]: each for each in point.uploads})
    technology = technology_of(catalog, point)
    if technology and technology.version:
        return with_libraries(catalog, {point.technology: technology.version})
    if technology is None and "area" in point.measure:
        raise InputError(f"the technology {point.technology} {_GONE}")
    return catalog


def technology_of(catalog: Catalog, point: PointInputs) -> Technology | None:
    """A point of the first release states no version, and has the library that its study is linked to."""
    linked = (
        h.version for h in catalog.shelf.of_study if (h.kind, h.name) == ("technology", point.technology)
    )
    if version := point.library_version or next(linked, None):
        return catalog.libraries.get(version)
    shipped = catalog.technologies.get(point.technology)
    return shipped if shipped and shipped.version is None else None


def uploads_behind(catalog: Catalog, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(catalog.current[name] for name in dict.fromkeys(names) if name in catalog.current)


def _without(entries: Mapping[str, T], catalog: Catalog, own: Mapping[str, T]) -> dict[str, T]:
    """Less what the catalog's uploads have put there. What is built in comes back, if one had hidden it."""
    return {
        name: own[name] if name in catalog.current else each
        for name, each in entries.items()
        if name in own or name not in catalog.current
    }


def _is_an_algorithm(catalog: Catalog, upload_id: str | None) -> bool:
    return upload_id is not None and catalog.uploads[upload_id].algorithm is not None
