"""Which of an upload's compiled sources a program needs, by their symbols."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.building.units import Unit

_NAMED = 6


def select(units: Sequence[Unit], roots: Iterable[str], given: Iterable[Unit] = ()) -> list[Unit]:
    """`given`, and the units that define the roots and whatever these need, in the order of `units`."""
    definers, offerers = defaultdict(list), defaultdict(list)
    for unit in units:
        for name in unit.defines:
            definers[name].append(unit)
        for name in unit.offers:
            offerers[name].append(unit)

    chosen = set(given)
    defined = {name for unit in chosen for name in unit.defines}
    wanted = {*roots, *(name for unit in chosen for name in unit.needs)}
    while True:
        options = {
            name: _likeliest(found, defined)
            for name in sorted(wanted - defined)
            if (found := definers.get(name) or offerers.get(name, [])[:1]) and chosen.isdisjoint(found)
        }
        if not options:
            return [unit for unit in units if unit in chosen]
        # What only one source has is settled first, since that source may bring the rest.
        name = min(options, key=lambda each: len(options[each]))
        if len(options[name]) > 1:
            sources = ", ".join(unit.source for unit in options[name][:_NAMED])
            advice = "upload only one of them, or list the `sources` in implementation.toml"
            raise StepError(f"{len(options[name])} sources define `{name}` ({sources}): {advice}")
        unit = options[name][0]
        chosen.add(unit)
        defined |= unit.defines
        wanted |= unit.needs


def _likeliest(found: list[Unit], defined: set[str]) -> list[Unit]:
    preferences: tuple[Callable[[Unit], bool], ...] = (
        lambda unit: defined.isdisjoint(unit.defines),
        lambda unit: not unit.starts_up,
        lambda unit: "main" not in unit.defines,
        lambda unit: not any(unit.source in other.includes for other in found),
    )
    for prefers in preferences:
        found = [unit for unit in found if prefers(unit)] or found
    return found


def bystanders(units: Sequence[Unit], chosen: Sequence[Unit]) -> list[Unit]:
    """Those that could join the chosen ones: to replace a library's function, or for a constructor."""
    defined = {name for unit in chosen for name in unit.defines}
    included = {name for unit in units for name in unit.includes}
    return [
        unit
        for unit in units
        if unit not in chosen
        and not (unit.starts_up or "main" in unit.defines or unit.source in included)
        and defined.isdisjoint(unit.defines)
    ]
