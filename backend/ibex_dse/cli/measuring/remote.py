"""`ibex-dse run --server`: submits a study, follows it, and downloads its points."""

from ibex_dse.cli.measuring.progress import note, note_impossible_baselines, note_left_out
from ibex_dse.client import Client
from ibex_dse.client.connection import SERVER
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.study import Study


def measure_on(url: str, study: Study, *, with_baselines: bool) -> tuple[Study, list[PointReport]]:
    """The study as it ran, which with baselines may have more sweeps, and its points."""
    try:
        remote = Client(url).submit(study)
        note_left_out(remote.left_out)
        note(f"submitted: {remote.url}")
        try:
            remote.follow()
            if with_baselines:
                note_impossible_baselines(remote.measure_baselines())
                study = remote.follow().definition()
        except KeyboardInterrupt:
            note("The study goes on running on the server. Cancel it there if you no longer want it.")
            raise
        return study, list(remote.reports())
    except InputError as error:
        raise InputError(error.message, "--server" if error.field == SERVER else error.field) from None
