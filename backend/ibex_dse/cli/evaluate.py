"""`ibex-dse eval`: one sweep, from flags."""

from typing import Any

import typer

from ibex_dse.cli.measuring.axis_flags import flag_behind, sweep_from, with_axis_flags
from ibex_dse.cli.measuring.data_files import (
    ExpectedFileOption,
    MessageFileOption,
    SaveOutputOption,
    from_raw_file,
    save_outputs,
)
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
)
from ibex_dse.cli.measuring.own import (
    ExtensionOption,
    FirmwareNameOption,
    FirmwareOption,
    take_own,
)
from ibex_dse.cli.measuring.progress import measure
from ibex_dse.cli.measuring.tables import show_points, show_profiles
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.study_file import validate_study
from ibex_dse.reporting.ratios import compare_reports


@with_axis_flags
def evaluate(
    *,
    message_file: MessageFileOption = None,
    expected_file: ExpectedFileOption = None,
    save_output: SaveOutputOption = None,
    firmware: FirmwareOption = None,
    firmware_name: FirmwareNameOption = None,
    extension: ExtensionOption = None,
    with_baselines: WithBaselinesOption = False,
    profile: ProfileOption = False,
    as_json: JsonOption = False,
    csv: CsvOption = None,
    breakdowns: BreakdownsOption = None,
    latex: LatexOption = None,
    jobs: JobsOption = None,
    **flags: Any,
) -> None:
    destinations = Destinations(as_json, csv, breakdowns, latex)
    if save_output:
        check_file(save_output, "--save-output")
    flags["message"] = from_raw_file(message_file, flags["message"], "--message")
    flags["expected"] = from_raw_file(expected_file, flags["expected"], "--expected")
    take_own(flags, firmware, firmware_name, extension)
    sweep = sweep_from(flags)
    try:
        study = validate_study({"name": "eval", "sweep": sweep})
        reports = measure(study, jobs, with_baselines=with_baselines).reports
    except InputError as error:
        raise InputError(error.message, flag_behind(error.field, flags)) from None
    if save_output:
        save_outputs(reports, save_output)
    points = compare_reports(reports)
    if destinations.leave_standard_output:
        show_points(points)
        show_profiles(points, whole=profile)
    destinations.write(study.name, points)
    raise typer.Exit(0 if all(report.status == "done" for report in reports) else 1)
