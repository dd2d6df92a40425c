"""`ibex-dse run`: a study file."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ibex_dse.catalog.examples import load_examples
from ibex_dse.catalog.uploads.local import pack
from ibex_dse.cli.measuring.contests import Contests, Winners
from ibex_dse.cli.measuring.exploring import best_found, rate_lines, search_lines
from ibex_dse.cli.measuring.output import (
    BreakdownsOption,
    CsvOption,
    Destinations,
    JobsOption,
    JsonOption,
    LatexOption,
    ProfileOption,
    WithBaselinesOption,
    check_file,
    writing,
)
from ibex_dse.cli.measuring.progress import measure, note
from ibex_dse.cli.measuring.regressions import Gate
from ibex_dse.cli.measuring.remote import measure_on
from ibex_dse.cli.measuring.tables import show_points, show_profiles, show_table
from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import parse_study
from ibex_dse.reporting import inputs
from ibex_dse.reporting.archive.format import Archive, write_archive
from ibex_dse.reporting.baselines import Choice
from ibex_dse.reporting.fronts import read_objectives
from ibex_dse.reporting.question import read_question
from ibex_dse.reporting.ratios import compare_reports
from ibex_dse.reporting.rivals import check_across
from ibex_dse.reporting.sheet import Sheet, column_named
from ibex_dse.settings import Settings


def _comparing(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Comparing")


def run(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="STUDY", help="A TOML or JSON file, an example's name, or - for standard input."
        ),
    ],
    profile: ProfileOption = False,
    as_json: JsonOption = False,
    csv: CsvOption = None,
    breakdowns: BreakdownsOption = None,
    latex: LatexOption = None,
    columns: Annotated[
        str, typer.Option(metavar="NAMES", help="The LaTeX table's inputs, metrics and ratios.")
    ] = "",
    jobs: JobsOption = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Run it there. With accounts, set IBEX_DSE_TOKEN to an API token."),
    ] = None,
    archive: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a zip that `ibex-dse reproduce` runs again."),
    ] = None,
    with_baselines: WithBaselinesOption = False,
    best: Annotated[
        str | None, _comparing("QUESTION", 'Give only the winners, as of "least energy under 35 kGE".')
    ] = None,
    front: Annotated[str | None, _comparing("METRIC,METRIC", "Give only the Pareto front.")] = None,
    across: Annotated[str, _comparing("INPUTS", "Conditions that may compete, such as clock_mhz.")] = "",
    baseline: Annotated[int | None, _comparing("N", "Compare with point N, in place of the default.")] = None,
    everywhere: Annotated[
        bool,
        typer.Option(
            "--everywhere", help="With point N on every workload and condition.", rich_help_panel="Comparing"
        ),
    ] = False,
    within: Annotated[str, _comparing("INPUTS", "What a point must share with its baseline.")] = "",
    against: Annotated[Path | None, _comparing("EARLIER.csv", "Exit 1 if a point got worse.")] = None,
    tolerance: Annotated[
        list[str] | None, _comparing("METRIC=2%", "How much worse it may get. Default: not at all.")
    ] = None,
) -> None:
    _require("--columns", columns, "--latex", latex)
    _require("--across", across, "--best or --front", best or front)
    _require("--everywhere", everywhere, "--baseline", baseline is not None)
    _require("--tolerance", tolerance, "--against", against)
    if server and jobs:
        raise InputError("a server's workers decide how many steps run at once", "--jobs")
    table = [column_named(name, "--columns") for name in _names(columns)]
    destinations = Destinations(as_json, csv, breakdowns, latex, table)
    question = None if best is None else read_question(best, "--best")
    objectives = None if front is None else read_objectives(front, "--front")
    crossed = sorted(check_across(_names(across), "--across"))
    shared = tuple(inputs.named(name, "--within") for name in _names(within))
    choice = Choice(baseline, within=shared, everywhere=everywhere)
    gate = Gate(against, tolerance or (), destinations.files.values()) if against else None
    study = _read(file)
    if study.search:
        crossed = sorted({*crossed, *check_across(study.search.across, "search.across")})
    if archive:
        check_file(archive, "--archive")
        study = study.on_technology(Settings().default_technology)

    if server:
        measured = measure_on(server, study, with_baselines=with_baselines)
    else:
        measured = measure(study, jobs, with_baselines=with_baselines)
    study, reports = measured.study, measured.reports
    if archive:
        _write_archive(study, reports, archive)
    if baseline is not None and not 1 <= baseline <= len(reports):
        raise InputError(f"the points are numbered from 1 to {len(reports)}", "--baseline")

    points = compare_reports(reports, choice)
    say: Callable[[str], None] = print if destinations.leave_standard_output else note
    winners = []
    if question:
        winners.append(Contests(points, crossed, choice).best(question))
    if objectives:
        winners.append(Contests(points, crossed, choice).front(objectives))
    if measured.search:
        say("\n".join([*search_lines(measured.search, points), ""]))
    shown = best_found(measured.search, points) if measured.search else points
    _give(study, points, shown, winners, destinations, say, profile=profile)
    if study.scenario and (rates := list(rate_lines(points, crossed))):
        say("\n".join(rates))
    good = all(point.status == "done" for point in points)
    if measured.search and measured.search.ending == "stuck":
        good = False
    if gate:
        passed, lines = gate.check(points)
        say("\n".join(["", *lines]))
        good = good and passed
    raise typer.Exit(0 if good else 1)


def _require(flag: str, given: object, other: str, other_given: object) -> None:
    if given and not other_given:
        raise InputError(f"it needs {other}", flag)


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _write_archive(study: Study, reports: Sequence[PointReport], path: Path) -> None:
    uploads = pack(Settings(), (each for report in reports for each in report.uploads))
    with writing(path, "--archive"), path.open("wb") as target:
        write_archive(Archive(study, reports, uploads), target)


def _give(
    study: Study,
    points: Sequence[ComparedPoint],
    shown: Sequence[ComparedPoint],
    winners: Sequence[Winners],
    destinations: Destinations,
    say: Callable[[str], None],
    *,
    profile: bool,
) -> None:
    """All the points, of which the table has those `shown`; or only the winners if there was a contest."""
    varied = inputs.varying(Sheet.of(points).values) if winners else []
    decisive = list(study.search.metrics) if study.search else []
    if winners:
        say("\n".join([*(line for each in winners for line in each.lines), ""]))
        numbers = dict.fromkeys(number for each in winners for number in each.points)
        shown = points = [points[number - 1] for number in numbers]
        decisive = [name for each in winners for name in each.quantities]
    if destinations.leave_standard_output and shown:
        if decisive:
            show_table(shown, decisive)
        else:
            show_points(shown)
        show_profiles(shown, whole=profile)
    destinations.write(study.name, points, varied)


def _read(file: Path) -> Study:
    if file == Path("-"):
        return parse_study(sys.stdin.buffer.read())
    examples = load_examples()
    if str(file) in examples and not file.exists():
        return examples[str(file)]
    try:
        return parse_study(file.read_bytes(), default_name=file.stem)
    except OSError as error:
        raise InputError(
            f"cannot read {file}: {error.strerror}. The examples are {', '.join(examples)}"
        ) from None
