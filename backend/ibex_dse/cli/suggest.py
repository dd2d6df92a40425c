"""`ibex-dse suggest`: finds instructions for one firmware, and measures each set of them."""

import shutil
from pathlib import Path
from typing import Annotated, Any

import typer

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.uploads import proposals, store
from ibex_dse.cli.measuring.axis_flags import flag_behind, sweep_from, with_axis_flags
from ibex_dse.cli.measuring.data_files import ExpectedFileOption, MessageFileOption, from_raw_file
from ibex_dse.cli.measuring.output import (
    CsvOption,
    Destinations,
    JobsOption,
    JsonOption,
    LatexOption,
    writing,
)
from ibex_dse.cli.measuring.own import ExtensionOption, FirmwareNameOption, FirmwareOption, take_own
from ibex_dse.cli.measuring.progress import measure, note, run_plan
from ibex_dse.cli.measuring.proposals import describe
from ibex_dse.cli.measuring.tables import show_points
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.suggest import MOST_INSTRUCTIONS, USUAL_INSTRUCTIONS, SuggestedSet, SuggestResult
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.simulation.listing import LISTING
from ibex_dse.flow.simulation.program import ELF
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning import suggestions
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan import seeds
from ibex_dse.planning.plan.point import plan
from ibex_dse.reporting.baselines import Choice
from ibex_dse.reporting.ratios import compare_reports
from ibex_dse.reporting.suggestions import suggestion_of
from ibex_dse.settings import Settings

InstructionsOption = Annotated[
    int, typer.Option(min=1, max=MOST_INSTRUCTIONS, metavar="N", help="Propose sets of one to this many.")
]
SaveOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Write each proposal's extension and firmware there."),
]


@with_axis_flags
def suggest(
    *,
    instructions: InstructionsOption = USUAL_INSTRUCTIONS,
    save: SaveOption = None,
    message_file: MessageFileOption = None,
    expected_file: ExpectedFileOption = None,
    firmware: FirmwareOption = None,
    firmware_name: FirmwareNameOption = None,
    extension: ExtensionOption = None,
    as_json: JsonOption = False,
    csv: CsvOption = None,
    latex: LatexOption = None,
    jobs: JobsOption = None,
    **flags: Any,
) -> None:
    destinations = Destinations(as_json, csv, None, latex)
    if save and save.exists() and (not save.is_dir() or any(save.iterdir())):
        raise InputError(f"{save} exists, and is no empty folder: nothing there is overwritten", "--save")
    flags["message"] = from_raw_file(message_file, flags["message"], "--message")
    flags["expected"] = from_raw_file(expected_file, flags["expected"], "--expected")
    take_own(flags, firmware, firmware_name, extension)
    try:
        unchanged, point = _unchanged(sweep_from(flags), jobs)
    except InputError as error:
        raise InputError(error.message, flag_behind(error.field, flags)) from None

    found = _find(point, instructions, jobs)
    uploads = [_keep(each) for each in found.proposals]
    proposed = [suggestions.with_extensions(unchanged, [each]) for each in uploads]
    rivals = suggestions.rivals(load_catalog(Settings()), point, found.standard)
    study = validate_study({"name": "suggest", "sweep": [unchanged, *proposed, *rivals]})
    reports = measure(study, jobs).reports
    suggestion = suggestion_of(found, instructions, uploads, 1, dict(enumerate(reports, start=1)))

    points = compare_reports(reports, Choice(baseline=1, everywhere=True))
    for line in describe(suggestion):
        print(line) if destinations.leave_standard_output else note(line)
    if destinations.leave_standard_output and len(points) > 1:
        show_points(points)
    destinations.write(study.name, points)
    if save:
        with writing(save, "--save"):
            for proposal, sweep in zip(found.proposals, proposed, strict=True):
                _save(save, proposal, sweep)
    is_right = all(each.standing and each.standing.same_output is not False for each in suggestion.proposals)
    raise typer.Exit(0 if is_right and all(report.status == "done" for report in reports) else 1)


def _only_point(sweep: dict[str, Any]) -> Point:
    points = expand(load_catalog(Settings()), validate_study({"sweep": sweep})).points
    if len(points) > 1:
        raise InputError(f"instructions are suggested for one point, and these flags give {len(points):,}")
    return points[0]


def _unchanged(asked: dict[str, Any], jobs: int | None) -> tuple[dict[str, Any], Point]:
    """It is run first, so that firmware which fails costs no synthesis."""
    point = _only_point(asked)
    suggestions.require_suggestible(point)
    of_cycles = {key: value for key, value in asked.items() if key != "measure"} | {"measure": ["cycles"]}
    (report,) = measure(validate_study({"sweep": of_cycles}), jobs).reports
    if report.status != "done":
        note(f"error: the firmware fails as it is: {report.error}")
        raise typer.Exit(1)
    sweep, change = suggestions.unchanged(load_catalog(Settings()), point, report.build)
    if change:
        note(change)
    return sweep, _only_point(sweep)


def _find(point: Point, instructions: int, jobs: int | None) -> SuggestResult:
    steps = suggestions.plan_finding(load_catalog(Settings()), point, instructions, detect())
    outcomes = run_plan(steps, jobs)
    if error := next((each.error for each in outcomes.values() if each.error), None):
        note(f"error: {error}")
        raise typer.Exit(1)
    return SuggestResult.model_validate(outcomes[steps["suggest"].key].result)


def _keep(proposal: SuggestedSet) -> str:
    """As an upload of this machine. A name that the user has put an edited version under stays theirs."""
    settings = Settings()
    (upload, files), shelf = proposals.extension_of(proposal), load_catalog(settings).shelf
    meant = shelf.meant("upload", upload.name)
    if meant is None or not shelf.holds(upload.id):
        store.keep_for_machine(settings, upload, files, pinned_only=meant is not None)
    return upload.id


def _save(folder: Path, proposal: SuggestedSet, sweep: dict[str, Any]) -> None:
    settings, point = Settings(), _only_point(sweep)
    catalog = load_catalog(settings)
    parts = {
        proposal.name: proposals.extension_of(proposal)[1],
        f"{proposal.name}-firmware": proposals.firmware_for(settings, catalog, point, proposal.name),
    }
    for part, files in parts.items():
        for name, content in files.items():
            (folder / part / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / part / name).write_bytes(content)
    built = CacheLayout(settings.cache).entry(plan(catalog, seeds.first_run(point), detect())["compile"].key)
    for name in (ELF, LISTING):
        if (built / name).is_file():
            shutil.copyfile(built / name, folder / f"{proposal.name}{Path(name).suffix}")
    note(f"saved {folder / proposal.name}")
