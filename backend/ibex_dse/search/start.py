"""What a search has for free: the netlists and the results that the cache holds."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile

from ibex_dse.catalog.versions import pinned_to
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.search import MAX_START, Start
from ibex_dse.domain.step import Toolchain
from ibex_dse.domain.values import digest
from ibex_dse.planning.plan import synthesis
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.point import plan
from ibex_dse.search.designs import Design
from ibex_dse.search.space import COUNTED_UP_TO, Space

Cached = Callable[[Collection[str]], Collection[str]]
"""Those of these steps' keys that are done, as far as the user may know."""

_ON_EACH_NETLIST = 256


def start_of(space: Space, toolchain: Toolchain, cached: Cached, layout: CacheLayout) -> Start:
    """The same search starts as it did before, or its own results would send it elsewhere."""
    if space.search.start:
        return space.search.start
    path, cache = layout.search_start(_identity(space, toolchain)), _Cache(space, toolchain, cached)
    if path.exists() and cache.has_all(earlier := Start.model_validate_json(path.read_bytes())):
        return earlier
    start = cache.start()
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(start.model_dump_json())
    Path(file.name).replace(path)
    return start


def _identity(space: Space, toolchain: Toolchain) -> str:
    """The budget is left out, so that a larger one goes on along the same course."""
    question = space.search.model_dump(mode="json", exclude={"budget", "sweeps"})
    designs = [design.identity for design in space.sample]
    return digest([space.catalog.shelf.viewer, question, space.shape, designs, toolchain.get("synthesise")])


class _Cache:
    def __init__(self, space: Space, toolchain: Toolchain, cached: Cached) -> None:
        self._space, self._toolchain, self._cached = space, toolchain, cached

    def has_all(self, start: Start) -> bool:
        designs, netlists = self._space.designs(start.designs), self._space.designs(start.netlists)
        return (
            self._having(designs, self._keys) == designs
            and self._having(netlists, self._netlist_keys) == netlists
        )

    def start(self) -> Start:
        space = self._space
        netlists = self._netlists()[:MAX_START]
        built = {None, *(design.netlist for design in netlists)}
        candidates = [design for design in space.sample if design.netlist in built]
        if not space.is_counted:
            numbers = (
                n for each in netlists for n in islice(space.on_netlist_of(each.number), _ON_EACH_NETLIST)
            )
            candidates = space.designs(
                [*islice(numbers, COUNTED_UP_TO), *(each.number for each in candidates)]
            )
        designs = self._having(candidates, self._keys)[:MAX_START]
        used = {design.netlist for design in designs}
        return Start(
            space=space.shape,
            designs=tuple(design.number for design in designs),
            netlists=tuple(design.number for design in netlists if design.netlist not in used),
        )

    def _netlists(self) -> list[Design]:
        """A design on each. In a large space: those of the sample, and all that lie a choice from those."""
        tried: set[str | None] = {None}
        found: list[Design] = []
        batch: Sequence[Design] = self._space.sample
        while batch and len(tried) <= 2 * COUNTED_UP_TO:
            new = list({each.netlist: each for each in reversed(batch) if each.netlist not in tried}.values())
            tried.update(each.netlist for each in new)
            found += (hits := self._having(new[::-1], self._netlist_keys))
            around = (n for each in hits for n in self._space.around(each.number, only_netlists=True))
            batch = [] if self._space.is_counted else self._space.designs(islice(around, COUNTED_UP_TO))
        return found

    def _having(self, designs: Sequence[Design], keys_of: Callable[[Design], Iterator[str]]) -> list[Design]:
        needs = {}
        for design in designs:
            with suppress(InputError):  # its point will fail, and say why
                needs[design] = set(keys_of(design))
        cached = set(self._cached(set().union(*needs.values())))
        return [design for design, keys in needs.items() if keys <= cached]

    def _keys(self, design: Design) -> Iterator[str]:
        return (step.key for step in plan(self._space.catalog, design.point, self._toolchain).values())

    def _netlist_keys(self, design: Design) -> Iterator[str]:
        builder = PlanBuilder(self._toolchain)
        synthesis.plan(builder, pinned_to(self._space.catalog, design.point), design.point)
        return (step.key for step in builder.steps.values() if step.kind in ("synthesise", "fpga"))
