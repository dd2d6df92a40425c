"""The source lines whose work an instruction would do."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ibex_dse.domain.steps.suggest import ServedLine
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.values import Source
from ibex_dse.flow.simulation.file_names import users_name
from ibex_dse.flow.simulation.source_lines import Frame, frames
from ibex_dse.flow.step import Context

Site = tuple[int, Sequence[int]]
"""The cycles that one replacement saves, and the addresses of what it replaces."""

_MOST_LINES, _LONGEST_TEXT = 8, 160


def served_lines(
    context: Context, elf: Path, sources: Sequence[Source], instructions: Sequence[Sequence[Site]]
) -> list[list[ServedLine]]:
    """For each instruction, those that gain most."""
    wanted = {address for sites in instructions for _, addresses in sites for address in addresses}
    positions = frames(context, elf, sorted(wanted))
    by_path = {os.path.normpath(each.path): each for each in sources}

    @cache
    def text_of(file: str) -> list[str]:
        return decode_text(context.path(by_path[file]).read_bytes()).split("\n") if file in by_path else []

    def served(frame: Frame, share: float) -> ServedLine:
        file = os.path.normpath(frame.file)
        text = " ".join("".join(text_of(file)[frame.line - 1 : frame.line]).split())[:_LONGEST_TEXT]
        return ServedLine(
            file=users_name(file), line=frame.line, function=frame.function, text=text, share=share
        )

    found = []
    for sites in instructions:
        saved: Counter[Frame] = Counter()
        for cycles, addresses in sites:
            if frame := _holding_all([positions[each] for each in addresses]):
                saved[frame] += cycles
        total = sum(cycles for cycles, _ in sites)
        found.append([served(frame, cycles / total) for frame, cycles in saved.most_common(_MOST_LINES)])
    return found


def _holding_all(positions: Sequence[tuple[Frame, ...]]) -> Frame | None:
    """The innermost line that all the instructions come from, or else the outermost of the last one."""
    last = [frame for frame in positions[-1] if frame.line]
    shared = [frame for frame in last if all(frame in each for each in positions)]
    return shared[-1] if shared else next(iter(last), None)
