"""`ibex-dse reproduce`: a published study, or someone's archive, measured again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ibex_dse.catalog.catalog import Catalog, catalog_with, load_catalog
from ibex_dse.catalog.examples import example_for, load_examples
from ibex_dse.catalog.published import load_papers
from ibex_dse.catalog.uploads.local import add_from_archive
from ibex_dse.cli.confinement import require_confinement
from ibex_dse.cli.measuring.output import Destinations, JobsOption
from ibex_dse.cli.measuring.progress import measure, note
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.domain.study import Study
from ibex_dse.reporting.archive.differences import Difference, Differences, differences
from ibex_dse.reporting.archive.format import Archive, read_archive
from ibex_dse.reporting.archive.pinning import pinned_study, with_only
from ibex_dse.reporting.papers.comparison import compare
from ibex_dse.reporting.papers.markdown import to_markdown
from ibex_dse.reporting.ratios import compare_reports
from ibex_dse.settings import Settings

_VALUE_SHOWN = 40


def reproduce(
    name: Annotated[
        str | None, typer.Argument(help="A paper, or a study archive. With none, the papers are listed.")
    ] = None,
    tech: Annotated[str | None, typer.Option(help="Default: the paper's nearest, if installed.")] = None,
    repeats: Annotated[int, typer.Option(min=1, max=16, help="Perturbed syntheses of each core.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print the comparison as JSON.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write every point as CSV.")] = None,
    jobs: JobsOption = None,
) -> None:
    papers = load_papers()
    if name is None:
        print("\n".join(f"{key:14}{example_for(load_catalog(Settings()), key).name}" for key in papers))
        return
    destinations = Destinations(csv=csv)
    archive = _read(Path(name)) if name.lower().endswith(".zip") or Path(name).is_file() else None
    if archive and (tech or repeats > 1):
        raise InputError("an archive runs as it was written", "--tech" if tech else "--repeats")
    if archive and archive.uploads:
        require_confinement(Settings())
    catalog = _catalog_of(archive) if archive else load_catalog(Settings())
    study = (
        pinned_study(catalog, archive)
        if archive
        else _paper_study(resolve(name, papers, "paper"), tech, repeats)
    )
    reports = measure(study, jobs, catalog=catalog).reports
    if archive:
        found = differences(archive.reports, reports)
        print(found.model_dump_json(indent=2) if as_json else "\n".join(_describe(found)))
        if not found.results and not found.identical:
            raise InputError("no point has a result both in the archive and here, so nothing was compared")
        good = not found.results
    else:
        paper = str(study.paper)
        comparison = compare(catalog, papers[paper], load_examples()[paper], reports)
        print(comparison.model_dump_json(indent=2) if as_json else to_markdown(comparison).rstrip())
        good = all(report.status == "done" for report in reports)
    destinations.write(study.name, compare_reports(reports))
    raise typer.Exit(0 if good else 1)


def _read(path: Path) -> Archive:
    try:
        with path.open("rb") as file:
            return read_archive(file)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _catalog_of(archive: Archive) -> Catalog:
    settings = Settings()
    ids = add_from_archive(settings, archive.uploads)
    return catalog_with(settings, with_only(load_catalog(settings).shelf, ids))


def _paper_study(name: str, technology: str | None, repeats: int) -> Study:
    catalog = load_catalog(Settings())
    nearest = load_papers()[name].technology
    if nearest and not (technology or catalog.technologies[nearest].installed):
        note(f"Using {catalog.default_technology}. Nearer the paper: `ibex-dse tech install {nearest}`.")
    study = example_for(catalog, name, technology)
    sweeps = (sweep.model_copy(update={"repeats": repeats}) for sweep in study.sweep)
    return study.model_copy(update={"sweep": tuple(sweeps)})


def _describe(found: Differences) -> Iterator[str]:
    for tool in found.tools:
        yield f"{tool.tool}: {', '.join(tool.archived)} in the archive, {', '.join(tool.here)} here"
    last = None
    for each in found.results:
        if each.point != last:
            yield (last := each.point)
        yield f"  {each.field}: {_change(each)}"
    yield f"{found.identical} of {found.points} points are identical."
    if found.unmeasured:
        yield f"Not compared, for lack of a result on one side: {found.unmeasured}."


def _change(difference: Difference) -> str:
    before, after = difference.archived, difference.here
    shown = ["none" if value is None else str(value)[:_VALUE_SHOWN] for value in (before, after)]
    text = f"{shown[0]} in the archive, {shown[1]} here"
    if difference.field == "method_version":
        return f"{text}, so area, timing and energy are not comparable"
    if before and isinstance(before, int | float) and isinstance(after, int | float):
        return f"{text} ({after / before - 1:+.2%})"
    return text
