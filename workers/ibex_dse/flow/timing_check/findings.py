"""Puts dependent instructions into the terms of the source: function, file and line."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.domain.timing_check import KINDS, Finding, Kind, SourcePlace
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.call_tree import NO_FUNCTION
from ibex_dse.flow.simulation.file_names import users_name
from ibex_dse.flow.simulation.instruction_trace import instruction_text
from ibex_dse.flow.simulation.program import ELF
from ibex_dse.flow.timing_check.judging import Dependent
from ibex_dse.flow.timing_check.taint import secrets_in

_ADDR2LINE = "riscv64-unknown-elf-addr2line"
_CALLERS_SHOWN = 4
_OUR_FOLDERS = ("firmware/harness/", "firmware/runtime/", "firmware/adapters/")
_POSITION = re.compile(r"(.+):([1-9][0-9]*)(?: \(discriminator [0-9]+\))?")

_Places = tuple[SourcePlace, ...]
"""Where an instruction was written, then each function into which that was inlined."""


class SourceLines:
    """What the ELF file's debugging information says of these instructions and their callers."""

    def __init__(self, bench: Bench, dependents: Iterable[Dependent]) -> None:
        self._bench = bench
        self._places: dict[int, _Places] = {}
        self._own: set[int] = set()
        addresses = sorted({pc for each in dependents for pc in (each.site.pc, *each.site.callers)})
        for address, frames in zip(addresses, self._ask(addresses), strict=True):
            self._add(address, frames)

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

    def _ask(self, addresses: Sequence[int]) -> list[list[tuple[str, str]]]:
        """For each address, the function and the `file:line` of each frame."""
        if not addresses:
            return []
        context = self._bench.context
        asked, answer = context.scratch / "addresses.txt", context.scratch / "lines.txt"
        asked.write_text("".join(f"{address:#x}\n" for address in addresses))
        elf = self._bench.compiled.folder / ELF
        options = ("--addresses", "--functions", "--inlines", "--demangle")
        context.run([_ADDR2LINE, *options, "-e", elf, f"@{asked.name}"], stdout=answer, check=False)
        blocks = re.split(r"^0x[0-9a-f]{8}\n", answer.read_text(errors="replace"), flags=re.MULTILINE)[1:]
        if len(blocks) != len(addresses):
            context.log("The debugging information cannot be read, so the findings have no source lines.")
            blocks = [""] * len(addresses)
        lines = (block.splitlines() for block in blocks)
        return [list(zip(each[::2], each[1::2], strict=False)) for each in lines]

    def _add(self, address: int, frames: list[tuple[str, str]]) -> None:
        # For assembly, addr2line takes any label for the function.
        symbol = self._bench.program.symbol_at(address)
        *inlined, (_, outermost) = frames or [("", "")]
        places = []
        for function, position in [*inlined, (symbol.name if symbol else NO_FUNCTION, outermost)]:
            found = _POSITION.fullmatch(position)
            file, line = (_short(found[1]), int(found[2])) if found else (None, None)
            places.append(SourcePlace(function=function, file=file, line=line))
        self._places[address] = tuple(places)
        path = posixpath.normpath(outermost)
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
