"""`ibex-dse run --server`: submits a study, follows it, and downloads its points."""

from collections.abc import Sequence

from ibex_dse.cli.measuring.progress import Measured, note, note_impossible_baselines, note_left_out
from ibex_dse.client import Client
from ibex_dse.client.connection import SERVER
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.search_report import Found, SearchReport
from ibex_dse.domain.study import Study


def measure_on(url: str, study: Study, *, with_baselines: bool) -> Measured:
    try:
        remote = Client(url).submit(study)
        note_left_out(remote.left_out)
        note(f"submitted: {remote.url}")
        try:
            remote.follow()
            search = remote.search() if study.search else None
            if with_baselines:
                found = [point for each in search.found for point in each.points] if search else None
                note_impossible_baselines(remote.measure_baselines(found))
            if with_baselines or search:
                study = remote.follow().definition()
        except KeyboardInterrupt:
            note("The study goes on running on the server. Cancel it there if you no longer want it.")
            raise
        reports = remote.reports_by_id()
        return Measured(study, list(reports.values()), _numbered(search, list(reports)) if search else None)
    except InputError as error:
        raise InputError(error.message, "--server" if error.field == SERVER else error.field) from None


def _numbered(search: SearchReport, ids: Sequence[int]) -> SearchReport:
    """With each point's number in the study, in place of its id."""
    numbers: dict[int | None, int] = {point: number for number, point in enumerate(ids, start=1)}
    found = (
        Found(
            group=each.group,
            points=tuple(numbers[p] for p in each.points),
            runners_up=tuple(numbers[p] for p in each.runners_up),
            nearest=numbers.get(each.nearest),
        )
        for each in search.found
    )
    return search.model_copy(update={"found": tuple(found)})
