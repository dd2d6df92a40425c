"""Makes an archive's study mean the archive's uploads, whatever their names mean where it is opened."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice, product

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.resolving import holdings_named, respelled, respelled_study
from ibex_dse.catalog.shelf import Shelf
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.holding import HoldingKind, split_name
from ibex_dse.domain.names import fold
from ibex_dse.domain.point import PointInputs
from ibex_dse.domain.requests import MAX_POINTS
from ibex_dse.domain.study import MAX_SWEEPS, Study, Sweep
from ibex_dse.planning.expand import count_points, expand
from ibex_dse.reporting.archive.format import Archive

_TELLING = {
    *("algorithm", "implementation", "operation", "options", "uploads"),
    *("core", "extensions", "parameters", "workload", "technology"),
}


def without_owners(study: Study) -> Study:
    """An archive goes where these people have no accounts."""
    return respelled_study(study, lambda _kind, text, _key: text.rpartition("/")[2])


def with_only(shelf: Shelf, upload_ids: Collection[str]) -> Shelf:
    """The viewer's copies of these uploads and no others, so that `all` finds the same ones too."""
    libraries = [each for each in shelf.holdings if each.kind == "technology"]
    own = (each for each in shelf.holdings if (each.kind, each.owner) == ("upload", shelf.viewer))
    uploads = [each.model_copy(update={"pinned_only": False}) for each in own if each.id in upload_ids]
    habits = {key: owner for key, owner in shelf.habits.items() if key[0] == "technology"}
    return replace(shelf, holdings=[*libraries, *uploads], habits=habits)


def pinned_study(catalog: Catalog, archive: Archive) -> Study:
    """`catalog` has the archive's uploads alone. Among several versions of one, the results tell which."""
    study = without_owners(archive.study)
    # A search's sweeps keep their number, and its points have only the versions that it began with.
    choices = [[sweep] for sweep in study.searched]
    whole = study.sweep[len(choices) :]
    choices += (list(islice(_pinnings(catalog, sweep), MAX_SWEEPS + 1)) for sweep in whole)
    doubtful = [sweep for each in choices if len(each) > 1 for sweep in each]
    if doubtful:
        if len(doubtful) > MAX_SWEEPS or count_points(catalog, study.of_only(doubtful)) > MAX_POINTS:
            raise InputError("the archive has too many versions of an upload to tell which each sweep used")
        archived = set(map(_key, archive.reports))
        choices = [
            each
            if len(each) == 1
            else [s for s in each if _is_among(catalog, study.of_only([s]), archived)] or each[-1:]
            for each in choices
        ]
    return study.model_copy(update={"sweep": tuple(sweep for each in choices for sweep in each)})


def _pinnings(catalog: Catalog, sweep: Sweep) -> Iterator[Sweep]:
    loose = {
        fold(held.name): [each.id for each in catalog.shelf.versions(kind, held.owner, held.name)]
        for (kind, text), held in holdings_named(catalog, sweep).items()
        if kind == "upload" and not split_name(text)[2]
    }
    for ids in product(*loose.values()):
        yield _pinned(sweep, dict(zip(loose, ids, strict=True)))


def _pinned(sweep: Sweep, ids: dict[str, str]) -> Sweep:
    def pin(kind: HoldingKind, text: str, _key: str) -> str:
        return ids.get(fold(text), text) if kind == "upload" else text

    return respelled(sweep, pin)


def _is_among(catalog: Catalog, study: Study, archived: set[str]) -> bool:
    try:
        return all(_key(point) in archived for point in expand(catalog, study).abridged)
    except InputError:
        return False


def _key(point: PointInputs) -> str:
    return point.model_dump_json(include=_TELLING)
