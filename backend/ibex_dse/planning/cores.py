"""From a preset, overrides and extensions to the hardware that the tools build."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, product

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.uploads.clashes import clashes_between
from ibex_dse.domain.algorithm import Implementation
from ibex_dse.domain.core import Core, Hardware
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.domain.parameter import Parameter
from ibex_dse.domain.values import Scalar, spell


def settable(catalog: Catalog) -> dict[str, Parameter]:
    """Everything that `set` may name."""
    return dict(catalog.parameters) | {
        f"{extension.name}.{name}": parameter
        for extension in catalog.extensions.values()
        for name, parameter in extension.parameters.items()
    }


def make_core(
    catalog: Catalog, preset: str, extensions: Iterable[str] = (), changes: Mapping[str, Scalar] | None = None
) -> Core:
    """One spelling for each core. A parameter of an extension that the core lacks does not apply to it."""
    chosen = {resolve(name, catalog.extensions, "extension", "extensions") for name in extensions}
    plain = Core(
        preset=resolve(preset, catalog.presets, "core", "core"),
        extensions=tuple(name for name in catalog.extensions if name in chosen),
    )
    parameters = settable(catalog)
    wanted = {}
    for given, value in (changes or {}).items():
        name = resolve(given, parameters, "parameter", "set")
        try:
            wanted[name] = parameters[name].accept(name, value)
        except InputError as error:
            raise error.within("set") from None
    usual = core_settings(catalog, plain)
    overrides = {name: wanted[name] for name in usual if name in wanted and wanted[name] != usual[name]}
    return plain.model_copy(update={"overrides": overrides})


def core_settings(catalog: Catalog, core: Core) -> dict[str, Scalar]:
    """The value of every parameter of the core and of its extensions."""
    settings = {name: parameter.default for name, parameter in catalog.parameters.items()}
    for extension in core.extensions:
        own = catalog.extensions[extension].parameters
        settings |= {f"{extension}.{name}": parameter.default for name, parameter in own.items()}
    return settings | catalog.presets[core.preset].parameters | core.overrides


def hardware(catalog: Catalog, core: Core, **changes: Scalar) -> Hardware:
    settings = core_settings(catalog, core) | changes
    return Hardware(
        parameters={
            name: parameter.verilog[spell(settings[name])] if parameter.verilog else str(int(settings[name]))
            for name, parameter in catalog.parameters.items()
            if parameter.scope == "rtl"
        },
        extensions=tuple(catalog.extensions[name].use(settings) for name in core.extensions),
    )


def why_unbuildable(catalog: Catalog, core: Core) -> str | None:
    settings = core_settings(catalog, core)
    demands = [(name, catalog.extensions[name].requires) for name in core.extensions]
    demands += [
        (f"{name} = {spell(settings[name])}", parameter.requires)
        for name, parameter in catalog.parameters.items()
        if settings[name] != parameter.default
    ]
    unmet = (f"{who} {why}" for who, needs in demands for need in needs if (why := need.unmet(settings)))
    return next(chain(unmet, _clashing_uploads(catalog, core)), None)


def _clashing_uploads(catalog: Catalog, core: Core) -> Iterator[str]:
    uploads = [catalog.extensions[name] for name in core.extensions if name in catalog.current]
    built_in = [catalog.extensions[name] for name in core.extensions if name not in catalog.current]
    for first, second in chain(combinations(uploads, 2), product(uploads, built_in)):
        yield from (f"in {first.name}, {clash}" for clash in clashes_between(first, second))


def why_unrunnable(catalog: Catalog, core: Core, implementation: Implementation) -> str | None:
    settings = core_settings(catalog, core)
    lacking = [name for name in implementation.extensions if not _has(catalog, core, settings, name)]
    if lacking:
        noun = "extensions" if len(lacking) > 1 else "extension"
        return f"needs the {noun} {' and '.join(lacking)}, which {core.label} lacks"
    return next((why for need in implementation.requires if (why := need.unmet(settings))), None)


def _has(catalog: Catalog, core: Core, settings: Mapping[str, Scalar], name: str) -> bool:
    provided_by = catalog.extensions[name].provided_by if name in catalog.extensions else {}
    return name in core.extensions or any(settings[key] in values for key, values in provided_by.items())
