"""Where the results of a run go. Nothing else goes to standard output."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.errors import InputError
from ibex_dse.reporting.exports.latex import latex_table
from ibex_dse.reporting.exports.table import breakdown_lines, csv_lines

STANDARD_OUTPUT = Path("-")

JsonOption = Annotated[bool, typer.Option("--json", help="Print only a JSON list of points.")]
CsvOption = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Write CSV; - is standard output.")
]
BreakdownsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the breakdowns as CSV, a part on each line.")
]
LatexOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a LaTeX table.")]
JobsOption = Annotated[int | None, typer.Option(min=1, help="Steps at once; the default is one per core.")]
ProfileOption = Annotated[
    bool, typer.Option("--profile", help="Print each point's whole call tree, functions and phases.")
]
WithBaselinesOption = Annotated[
    bool, typer.Option("--with-baselines", help="Also measure the baselines that are missing.")
]


@dataclass(frozen=True)
class Destinations:
    as_json: bool = False
    csv: Path | None = None
    breakdowns: Path | None = None
    latex: Path | None = None
    columns: Sequence[str] = ()
    """Of the LaTeX table."""

    def __post_init__(self) -> None:
        """Refuses before the run what would lose its output after it."""
        taken = {STANDARD_OUTPUT: "--json"} if self.as_json else {}
        for flag, path in self.files.items():
            place = path if path == STANDARD_OUTPUT else path.resolve()
            if place in taken:
                name = "standard output" if path == STANDARD_OUTPUT else path
                raise InputError(f"{name} cannot hold both {taken[place]} and {flag}", flag)
            taken[place] = flag
            if path != STANDARD_OUTPUT:
                check_file(path, flag)

    @property
    def files(self) -> dict[str, Path]:
        named = {"--csv": self.csv, "--breakdowns": self.breakdowns, "--latex": self.latex}
        return {flag: path for flag, path in named.items() if path}

    @property
    def leave_standard_output(self) -> bool:
        """Whether it is free for tables that people read."""
        return not self.as_json and STANDARD_OUTPUT not in self.files.values()

    def write(self, study: str, points: Sequence[ComparedPoint], varied: Sequence[str] = ()) -> None:
        """`varied` names the inputs that vary in the study, of which `points` may be only the winners."""
        rows = [(study, point) for point in points]
        if self.as_json:
            print(json.dumps([point.model_dump(mode="json") for point in points], indent=2))
        if self.csv:
            _write(csv_lines(rows), self.csv, "--csv")
        if self.breakdowns:
            _write(breakdown_lines(rows), self.breakdowns, "--breakdowns")
        if self.latex:
            _write([latex_table(study, rows, self.columns, varied)], self.latex, "--latex")


def check_file(path: Path, flag: str) -> None:
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"{path.parent} is not a folder", flag)


@contextmanager
def writing(path: Path, flag: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. The results are cached", flag) from None


def _write(lines: Iterable[str], path: Path, flag: str) -> None:
    if path == STANDARD_OUTPUT:
        sys.stdout.writelines(lines)
        return
    with writing(path, flag), path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(lines)
