"""What a build leaves for the run to settle: code and data that seem unreached, and work that has moved."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ibex_dse.domain.steps.compile import SymbolSize
from ibex_dse.domain.values import Frozen
from ibex_dse.flow.building.markers import SLIP_INSTRUCTIONS, Stray
from ibex_dse.flow.building.reach import Piece, closure
from ibex_dse.flow.simulation.file_names import users_name
from ibex_dse.flow.simulation.memory_map import Span
from ibex_dse.flow.simulation.outcome import Run

_FILE = "watched.json"
_NAMED_LINES = 6
_SLIP_SHARE = 0.01


class Watched(Frozen):
    spare: tuple[Piece, ...] = ()
    strays: tuple[Stray, ...] = ()

    @staticmethod
    def of(spare: Sequence[Piece], strays: Iterable[Stray]) -> "Watched":
        live = (each for each in strays if not any(piece.span.holds(each.address) for piece in spare))
        return Watched(
            spare=tuple(spare), strays=tuple({each.address: each for each in live if each.certain}.values())
        )

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json())

    @staticmethod
    def load(folder: Path) -> "Watched":
        return Watched.model_validate_json((folder / _FILE).read_bytes())

    @property
    def spans(self) -> list[Span]:
        return sorted(
            [*(piece.span for piece in self.spare), *(Span(each.address, 1) for each in self.strays)]
        )

    def _hits(self, run: Run) -> dict[int, tuple[int, int]]:
        return dict(zip((span.start for span in self.spans), run.watches, strict=True))

    def further_symbols(self, runs: Iterable[Run], *, whole_program: bool) -> tuple[SymbolSize, ...]:
        """Pieces that were used after all: a table that is reached from the one before it, or a handler."""
        used = (
            start
            for run in runs
            for start, (inside, outside) in self._hits(run).items()
            if inside or (outside and whole_program)
        )
        reached = closure(self.spare, used)
        return tuple(
            SymbolSize(name=piece.name, kind=piece.kind, bytes=piece.span.size)
            for piece in self.spare
            if piece.span.start in reached
        )

    def moved_work(self, run: Run) -> str | None:
        """Why the cycles are not those of the lines between the markers, if they are not."""
        hits = self._hits(run)
        ran = Counter({each: hits[each.address][each.moved == "out"] for each in self.strays})
        strays = [each for each, times in ran.items() if times]
        slip = max(SLIP_INSTRUCTIONS * run.windows, _SLIP_SHARE * run.instructions)
        if ran.total() <= slip and not any(each.is_call for each in strays):
            return None
        parts = []
        for moved, words in (("out", "out of"), ("in", "into")):
            if lines := list(dict.fromkeys(each.line for each in strays if each.moved == moved)):
                parts.append(f"the work of {', '.join(lines[:_NAMED_LINES])} {words} the region")
        advice = "pin each input just after the first marker, and each result before the second, with DSE_PIN"
        return users_name(f"the compiler moved {' and '.join(parts)}: {advice}")
