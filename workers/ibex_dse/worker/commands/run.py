"""`ibex-dse run`: a study file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ibex_dse.catalog.archive.format import Archive, write_archive
from ibex_dse.catalog.examples import load_examples
from ibex_dse.catalog.uploads.local import pack
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import parse_study
from ibex_dse.settings import Settings
from ibex_dse.worker.commands.output import (
    CsvOption,
    JobsOption,
    JsonOption,
    check_destination,
    check_file,
    finish,
    writing,
)
from ibex_dse.worker.commands.progress import measure
from ibex_dse.worker.commands.remote import measure_on


def run(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="STUDY", help="A TOML or JSON file, an example's name, or - for standard input."
        ),
    ],
    as_json: JsonOption = False,
    csv: CsvOption = None,
    jobs: JobsOption = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Run it there. With accounts, set IBEX_DSE_TOKEN to an API token."),
    ] = None,
    archive: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a zip that `ibex-dse reproduce` runs again."),
    ] = None,
) -> None:
    """Run a study on this machine, or on a server."""
    check_destination(as_json, csv)
    study = _read(file)
    if server and jobs:
        raise InputError("a server's workers decide how many steps run at once", "--jobs")
    if archive:
        check_file(archive, "--archive")
        study = study.on_technology(Settings().default_technology)
    reports = measure_on(server, study) if server else measure(study, jobs)
    if archive:
        with writing(archive, "--archive"), archive.open("wb") as target:
            write_archive(
                Archive(
                    study, reports, pack(Settings(), (each for report in reports for each in report.uploads))
                ),
                target,
            )
    finish(study.name, reports, as_json, csv)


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
