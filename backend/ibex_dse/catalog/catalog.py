"""Every name that a study may use."""

from collections.abc import Mapping
from dataclasses import replace

from ibex_dse.catalog.built_in import Catalog, built_in
from ibex_dse.catalog.shelf import Shelf
from ibex_dse.catalog.technologies import loading
from ibex_dse.catalog.uploads import store
from ibex_dse.catalog.versions import with_libraries, with_uploads
from ibex_dse.domain.holding import MACHINE, Holding, HoldingKind, split_name
from ibex_dse.domain.names import find
from ibex_dse.domain.technology import Technology
from ibex_dse.settings import Settings

__all__ = ["Catalog", "catalog_with", "load_catalog", "machine_holdings"]

_SOME_USER = "_users"


def load_catalog(settings: Settings) -> Catalog:
    """For commands. What a server's users hold is reached only by its version."""
    ids: dict[HoldingKind, list[str]] = {
        "upload": store.ids_of_users(settings),
        "technology": loading.ids_of_users(settings),
    }
    of_users = [
        Holding(kind=kind, owner=_SOME_USER, name=name, version=version, added=0, pinned_only=True)
        for kind in ids
        for _, name, version in map(split_name, ids[kind])
    ]
    return catalog_with(settings, Shelf(holdings=[*of_users, *machine_holdings(settings)]))


def machine_holdings(settings: Settings) -> list[Holding]:
    """Oldest first."""
    found = [*store.machine_holdings(settings), *loading.machine_holdings(settings)]
    return sorted(found, key=lambda each: each.added)


def catalog_with(settings: Settings, shelf: Shelf) -> Catalog:
    """What is built in, and the holdings whose files are there, under the names that the viewer writes."""
    technologies = loading.load_technologies(settings)
    libraries = {each.version: each for each in technologies.values() if each.version}
    uploads = {}
    for each in (*shelf.of_study, *shelf.holdings):
        if each.kind == "upload" and (upload := store.load(settings, each.id)):
            uploads[each.id] = upload.model_copy(update={"added": each.added})
        is_new_library = each.kind == "technology" and each.version not in libraries
        if is_new_library and (library := loading.load_for_users(settings, each.name, each.version)):
            libraries[each.version] = library

    def is_there(each: Holding) -> bool:
        return each.id in uploads if each.kind == "upload" else each.version in libraries

    shelf = replace(
        shelf,
        holdings=list(filter(is_there, shelf.holdings)),
        of_study=list(filter(is_there, shelf.of_study)),
        built_in=store.built_in_names(),
    )
    seen = {each.version for each in (*shelf.of_study, *shelf.holdings)}
    catalog = built_in().model_copy(
        update={
            "technologies": technologies,
            "default_technology": _default_technology(settings, shelf, technologies),
            "uploads": uploads,
            "libraries": {version: each for version, each in libraries.items() if version in seen},
            "shelf": shelf,
        }
    )
    catalog = with_libraries(
        catalog, {shelf.address(each): each.version for each in shelf.latest("technology")}
    )
    return with_uploads(catalog, {shelf.address(each): each.id for each in shelf.latest("upload")})


def _default_technology(settings: Settings, shelf: Shelf, of_machine: Mapping[str, Technology]) -> str:
    """A library of this machine's is the default only of those who see it."""
    wanted = settings.default_technology
    if seen := shelf.versions("technology", MACHINE, wanted):
        return shelf.address(seen[-1])
    is_hidden = find(wanted, (name for name, each in of_machine.items() if each.version))
    return str(Settings.model_fields["default_technology"].default) if is_hidden else wanted
