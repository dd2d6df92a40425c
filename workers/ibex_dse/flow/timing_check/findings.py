"""Puts dependent instructions into the terms of the source: function, file and line."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.domain.timing_check import KINDS, Finding, Kind, SourcePlace
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.call_tree import NO_FUNCTION
from ibex_dse.flow.simulation.file_names import users_name
from ibex_dse.flow.simulation.instruction_trace import instruction_text
from ibex_dse.flow.simulation.program import ELF
from ibex_dse.flow.simulation.source_lines import Frame, frames
from ibex_dse.flow.timing_check.judging import Dependent
from ibex_dse.flow.timing_check.taint import secrets_in

_CALLERS_SHOWN = 4
_OUR_FOLDERS = ("firmware/harness/", "firmware/runtime/", "firmware/adapters/")

_Places = tuple[SourcePlace, ...]
"""Where an instruction was written, then each function into which that was inlined."""


class SourceLines:
    """What the ELF file's debugging information says of these instructions and their callers."""

    def __init__(self, bench: Bench, dependents: Iterable[Dependent]) -> None:
        self._bench = bench
        self._places: dict[int, _Places] = {}
        self._own: set[int] = set()
        addresses = sorted({pc for each in dependents for pc in (each.site.pc, *each.site.callers)})
        for address, found in frames(bench.context, bench.compiled.folder / ELF, addresses).items():
            self._add(address, found)

    def findings(self, dependents: Iterable[Dependent]) -> list[Finding]:
        """Control flow first, and within a kind in the order of the code."""
        groups: dict[tuple[Kind, _Places, int], list[Dependent]] = defaultdict(list)
        for each in sorted(dependents, key=lambda each: (list(KINDS).index(each.site.kind), each.site[:2])):
            places = self._places[each.site.pc]
            # Without a line, the address is all that sets two apart.
            groups[each.site.kind, places, 0 if places[0].line else each.site.pc].append(each)
        return [self._finding(places, group) for (_, places, _), group in groups.items()]

    def _finding(self, places: _Places, group: Sequence[Dependent]) -> Finding:
        sites = [each.site for each in group]
        sources = 0
        for site in sites:
            sources |= site.sources
        callers = (next((pc for pc in site.callers if pc in self._own), None) for site in sites)
        called_from = dict.fromkeys(self._places[pc][0] for pc in callers if pc)
        first = sites[0]
        extensions = self._bench.verilated.spec(VerilateSpec).hardware.extensions
        return Finding(
            **dict(places[0]),
            kind=first.kind,
            secrets=secrets_in(sources),
            inlined_into=places[1:],
            called_from=tuple(called_from)[:_CALLERS_SHOWN],
            address=first.pc,
            instruction=instruction_text(first.pc, first.word, self._bench.listing, extensions).partition(
                " <"
            )[0],
            instructions=len({site.pc for site in sites}),
            executions=sum(site.executions for site in sites),
            observed=any(each.observed for each in group),
        )

    def _add(self, address: int, found: Sequence[Frame]) -> None:
        # For assembly, addr2line takes any label for the function.
        symbol = self._bench.program.symbol_at(address)
        outermost, *inlined = found or [Frame("", "", 0)]
        outermost = outermost._replace(function=symbol.name if symbol else NO_FUNCTION)
        self._places[address] = tuple(
            SourcePlace(function=function, file=_short(file) if line else None, line=line or None)
            for function, file, line in (*reversed(inlined), outermost)
        )
        path = posixpath.normpath(outermost.file)
        if self._bench.spec.procedure.program == "elf" or not (
            _is_foreign(path) or path.startswith(_OUR_FOLDERS)
        ):
            self._own.add(address)


def _is_foreign(path: str) -> bool:
    """Not built here: the C library, or a prebuilt program."""
    return not path.startswith(("firmware/", "generated/", "ibex/")) and users_name(path) == path


def _short(path: str) -> str:
    path = posixpath.normpath(path)
    return posixpath.basename(path) if _is_foreign(path) else users_name(path)
