"""Compiles all the sources of an upload, and links those that are needed."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.values import Source
from ibex_dse.flow.building.primitives import advice, primitive_flags, write_primitive_headers
from ibex_dse.flow.building.selection import bystanders, select
from ibex_dse.flow.building.units import Unit, global_names, read_unit
from ibex_dse.flow.simulation.gcc import NO_LINK_TIME, CompileError, Gcc, LinkError, optimises_at_link_time

_SHOWN_FAILURES = 3
# Only ever used on a source that does not compile, to see whether leaving it out would change the program.
_DEFINITION = re.compile(r"\b(\w+)\s*\([^;{}]*\)\s*\{|^\s*(\w+):|\b(constructor)\b", re.MULTILINE)


class Package:
    def __init__(
        self,
        compiler: Gcc,
        flags: Sequence[str],
        runtime: Sequence[str],
        library: Sequence[str] = (),
        stays_apart: Callable[[Unit], bool] = lambda unit: False,
    ) -> None:
        """The objects of `runtime` are linked before the upload's, and those of `library` after them.

        `stays_apart` knows the units that are built without link-time optimisation.
        """
        self.compiler, self.flags, self.runtime = compiler, flags, runtime
        self._library, self._stays_apart = library, stays_apart
        self.units: dict[str, Unit] = {}
        self.failures: dict[str, CompileError] = {}
        self._aliases: dict[str, str] = {}
        self._required: set[str] = set()
        self._linked: list[str] = []

    @property
    def objects(self) -> list[str]:
        """Of the last link."""
        return [*self.runtime, *(self.units[source].object for source in self._linked), *self._library]

    def add_upload(self, sources: Sequence[Source], *, required: bool = False) -> None:
        paths = [source.path for source in sources]
        write_primitive_headers(self.compiler.context.scratch, paths)
        for path in paths:
            self.add(path, required=required)

    def add(
        self, source: str, *, required: bool = False, first: bool = False, flags: Sequence[str] = ()
    ) -> None:
        """A source that is not `required` may fail to compile. They are linked in the order of adding."""
        scratch = self.compiler.context.scratch
        lists = [scratch / "compiler.d", scratch / "assembler.d"]
        for path in lists:
            path.unlink(missing_ok=True)
        listing = ["-MD", "-MF", lists[0].name, f"-Wa,--MD,{lists[1].name}"]
        options = [*self.flags, *primitive_flags(source), *flags]
        try:
            compiled = self.compiler.compile(source, [*options, *listing])
        except CompileError as error:
            if required:
                raise
            self.failures[source] = error
            return
        unit = {source: read_unit(scratch, source, compiled, lists)}
        if optimises_at_link_time(options) and self._stays_apart(unit[source]):
            self.compiler.compile(source, [*options, NO_LINK_TIME])
        self.units = unit | self.units if first else self.units | unit
        if required:
            self._required.add(source)

    def alias(self, name: str, function: str) -> None:
        """`name` stands for `function`, unless a source defines it."""
        if not any(name in unit.defines | unit.offers for unit in self.units.values()):
            self._aliases[name] = function
            self.flags = [*self.flags, f"-Wl,--require-defined={function},--defsym={name}={function}"]

    def needed_for(self, roots: Iterable[str], given: Iterable[Unit] = ()) -> list[Unit]:
        listed = (self.units[source] for source in self._required)
        return select(list(self.units.values()), [*roots, *self._aliases.values()], [*listed, *given])

    def link(self, elf: Path, functions: Sequence[str], *, also: Iterable[str] = ()) -> None:
        """`functions` must be defined, and `also` are linked if they are."""
        roots = {*functions, *also}
        chosen = self._link(elf, functions, roots, [])
        for unit in bystanders(list(self.units.values()), chosen):
            if unit.has_constructors:
                # One that registers the package with some other framework cannot be linked.
                with suppress(LinkError):
                    chosen = self._link(elf, functions, roots, [*chosen, unit])
        if self._linked != [unit.source for unit in chosen]:
            self._link(elf, functions, roots, chosen)
        self._require_no_loss(elf, chosen, roots)

    def _link(self, elf: Path, functions: Sequence[str], roots: set[str], given: list[Unit]) -> list[Unit]:
        """Only linking shows what the library calls, or has itself, that a further source defines."""
        while True:
            chosen = self.needed_for(roots, given)
            self._linked = [unit.source for unit in chosen]
            failure = None
            try:
                self.compiler.link(self.objects, elf, functions=functions, flags=self.flags)
                names = global_names(elf)
            except LinkError as error:
                failure, names = error, error.undefined
            others = bystanders(list(self.units.values()), chosen)
            further = {name for unit in others for name in unit.defines & names} - roots
            if further:
                roots = roots | further
            elif failure:
                raise self._explained(failure) from None
            else:
                return chosen

    def _explained(self, failure: LinkError) -> StepError:
        """What is undefined may be in a source that did not compile."""
        culprits = [
            source for source in self.failures if not failure.undefined.isdisjoint(self._defined(source))
        ]
        if culprits:
            return self._failure_of(culprits)
        if failure.undefined and self.failures:
            return LinkError(f"{self._failure_of(list(self.failures))}\n{failure}")
        return failure

    def _require_no_loss(self, elf: Path, chosen: Sequence[Unit], roots: set[str]) -> None:
        """A broken `memcpy` of the user's must not give way to the library's."""
        included = {name for unit in chosen for name in unit.includes}
        defined_here = {name for unit in chosen for name in unit.defines}
        borrowed = {*global_names(elf), *roots, "constructor"} - defined_here
        needed = [
            source
            for source in self.failures
            if source not in included
            and not borrowed.isdisjoint(defined := self._defined(source))
            and defined.isdisjoint({"main", "_start"})
        ]
        if needed:
            raise self._failure_of(needed)

    def _defined(self, source: str) -> set[str]:
        text = (self.compiler.context.scratch / source).read_text(errors="replace")
        return {name for match in _DEFINITION.finditer(text) for name in match.groups() if name}

    def _failure_of(self, sources: Sequence[str]) -> StepError:
        message = "\n".join(str(self.failures[source]) for source in sources[:_SHOWN_FAILURES])
        return CompileError(message + advice(message))

    def left_out(self) -> list[str]:
        """Each source that a user might think is in the program, with the reason why it is not."""
        chosen = [self.units[source] for source in self._linked]
        included = {name for unit in self.units.values() for name in unit.includes}
        owners = {name: unit.source for unit in chosen for name in unit.defines}
        reasons = {
            source: error.cause if error.cause.startswith(source) else f"{source}: {error.cause}"
            for source, error in self.failures.items()
        }
        for unit in self.units.values():
            shared = sorted(unit.defines & owners.keys())
            if shared and unit not in chosen and "main" not in unit.defines:
                reasons[unit.source] = f"{unit.source}: {owners[shared[0]]} defines `{shared[0]}` too"
            elif unit.has_constructors and unit not in chosen and "main" not in unit.defines:
                reasons[unit.source] = f"{unit.source}: its constructor needs what the upload lacks"
        return [reason for source, reason in reasons.items() if source not in included]
