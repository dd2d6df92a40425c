"""Puts uploads into a catalog under their bare names: the latest of each, or the versions that are pinned."""

from collections.abc import Iterable, Mapping

from ibex_dse.catalog.built_in import Catalog, built_in
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.domain.study import Sweep
from ibex_dse.domain.upload import Upload


def with_uploads(catalog: Catalog, uploads: Mapping[str, Upload], pinned: Iterable[str] = ()) -> Catalog:
    """The catalog with these uploads, oldest first, in place of any that it had."""
    chosen = {each.name: each for each in uploads.values()}
    for upload_id in pinned:
        if upload_id not in uploads:
            raise InputError(f"the upload {upload_id} has been removed")
        chosen[uploads[upload_id].name] = uploads[upload_id]
    extensions, algorithms = dict(built_in().extensions), dict(built_in().algorithms)
    for name, upload in sorted(chosen.items()):
        if upload.extension:
            extensions[name] = upload.extension
        if upload.algorithm:
            algorithms[name] = upload.algorithm
        if upload.implementation and upload.claims:
            claimed = algorithms[upload.claims]
            offered = claimed.implementations | {name: upload.implementation}
            algorithms[claimed.name] = claimed.model_copy(update={"implementations": offered})
    current = {name: upload.id for name, upload in chosen.items()}
    return catalog.model_copy(
        update={
            "extensions": extensions,
            "algorithms": algorithms,
            "uploads": dict(uploads),
            "current": current,
        }
    )


def pinned_to(catalog: Catalog, ids: tuple[str, ...]) -> Catalog:
    return with_uploads(catalog, catalog.uploads, ids) if ids else catalog


def unpin(catalog: Catalog, sweep: Sweep) -> tuple[Catalog, Sweep]:
    """The sweep with each `name@version` as a bare name, and a catalog in which it means that version."""
    pins: dict[str, str] = {}

    def bare(name: str, field: str) -> str:
        if "@" not in name:
            return name
        starting = [each for each in catalog.uploads if each.startswith(name.lower())]
        upload = catalog.uploads[
            starting[0] if len(starting) == 1 else resolve(name, catalog.uploads, "upload", field)
        ]
        if pins.setdefault(upload.name, upload.id) != upload.id:
            raise InputError(f"give each version of {upload.name} a sweep of its own", field)
        return upload.name

    changes = {
        "algorithm": tuple(bare(name, "algorithm") for name in sweep.algorithm),
        "implementation": sweep.implementation
        and tuple(bare(n, "implementation") for n in sweep.implementation),
        "extensions": tuple(tuple(bare(name, "extensions") for name in each) for each in sweep.extensions),
    }
    return pinned_to(catalog, tuple(pins.values())), sweep.model_copy(update=changes)


def uploads_behind(catalog: Catalog, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(catalog.current[name] for name in dict.fromkeys(names) if name in catalog.current)
