"""A study beside other people's figures: a paper's tables, or the archive that it was imported from."""

import tempfile
from io import BytesIO
from itertools import islice
from typing import IO

from ibex_dse.catalog.catalog import catalog_with
from ibex_dse.catalog.examples import load_examples
from ibex_dse.catalog.published import load_papers
from ibex_dse.catalog.uploads.local import unpack
from ibex_dse.db.engine import Database
from ibex_dse.db.studies import ArchiveRecord
from ibex_dse.domain.names import find
from ibex_dse.reporting.archive.differences import Differences, differences
from ibex_dse.reporting.archive.format import Archive, TooLargeArchive, read_archive, write_archive
from ibex_dse.reporting.archive.pinning import pinned_study, with_only, without_owners
from ibex_dse.reporting.archive.spool import SpooledReports
from ibex_dse.reporting.papers.comparison import Comparison, compare
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import NotFoundError, TooLargeError
from ibex_dse.service.holdings import uploads
from ibex_dse.service.service import Service
from ibex_dse.service.studies import points, records, submit, views

MAX_ARCHIVE_BYTES = 64 * 2**20
# An archive is read into the memory of a server that others share.
_MAX_UNPACKED_BYTES = 256 * 2**20
_MAX_BESIDE_A_PAPER = 10_000


def comparison(service: Service, caller: Caller, study_id: str) -> Comparison:
    name = find(views.get(service.database, caller, study_id).definition.paper or "", load_papers())
    if name is None:
        raise NotFoundError("This study names no paper.", "paper")
    found = islice(points.stream_study(service.database, study_id), _MAX_BESIDE_A_PAPER + 1)
    reports = [report.model_copy(update={"output_hex": None}) for report in found]
    if len(reports) > _MAX_BESIDE_A_PAPER:
        raise TooLargeError(f"Only a study of up to {_MAX_BESIDE_A_PAPER:,} points is set beside a paper.")
    catalog = visibility.catalog_for(service, caller)
    return compare(catalog, load_papers()[name], load_examples()[name], reports)


def archive(service: Service, caller: Caller, study_id: str) -> IO[bytes]:
    """A temporary file, which the caller closes."""
    with service.database.read() as session:
        study = without_owners(views.stored_definition(records.visible(session, caller, study_id)))
    reports = SpooledReports(points.stream_study(service.database, study_id))
    used = uploads.packed(
        service, caller, study_id, {upload for report in reports for upload in report.uploads}
    )
    target = tempfile.TemporaryFile()  # noqa: SIM115
    write_archive(Archive(study, reports, used), target)
    target.seek(0)
    return target


def import_archive(service: Service, caller: Caller, content: bytes) -> str:
    """Queues the archive's study as a new one of the caller's. Its results are not taken as ours."""
    caller.require_member()
    try:
        found = read_archive(BytesIO(content), _MAX_UNPACKED_BYTES)
    except TooLargeArchive:
        raise TooLargeError(
            "The archive unpacks to over 256 MiB. Use `ibex-dse reproduce`.", "file"
        ) from None
    packed, before = unpack(found.uploads), visibility.catalog_for(service, caller).shelf
    for upload, files in packed:
        if not before.holds(upload.id):
            uploads.keep(service, caller, upload, files, pinned_only=before.is_in_use("upload", upload.name))
    shelf = with_only(visibility.catalog_for(service, caller).shelf, {upload.id for upload, _ in packed})
    catalog = catalog_with(service.settings, shelf)
    return submit.create(service, caller, pinned_study(catalog, found), archive=content, catalog=catalog)


def from_archive(database: Database, caller: Caller, study_id: str) -> Differences:
    with database.read() as session:
        records.visible(session, caller, study_id)
        if (record := session.get(ArchiveRecord, study_id)) is None:
            raise NotFoundError("This study was not imported from an archive.", "study_id")
        archived = read_archive(BytesIO(record.content)).reports
    return differences(archived, SpooledReports(points.stream_study(database, study_id)))
