"""A study beside other people's figures: a paper's tables, or the archive that it was imported from."""

import zipfile
from contextlib import suppress
from io import BytesIO

from ibex_dse.catalog.examples import load_examples
from ibex_dse.catalog.published import load_papers
from ibex_dse.catalog.uploads.local import unpack
from ibex_dse.db.engine import Database
from ibex_dse.db.studies import ArchiveRecord
from ibex_dse.domain.names import find
from ibex_dse.reporting.archive.differences import Differences, differences
from ibex_dse.reporting.archive.format import Archive, read_archive, write_archive
from ibex_dse.reporting.papers.comparison import Comparison, compare
from ibex_dse.service import uploads, visibility
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import NotFoundError, TooLargeError
from ibex_dse.service.service import Service
from ibex_dse.service.studies import points, records, submit, views

MAX_ARCHIVE_BYTES = 64 * 2**20
# An archive is read into the memory of a server that others share.
_MAX_UNPACKED_BYTES = 256 * 2**20


def comparison(service: Service, caller: Caller, study_id: str) -> Comparison:
    name = find(views.get(service.database, caller, study_id).definition.paper or "", load_papers())
    if name is None:
        raise NotFoundError("This study names no paper.", "paper")
    catalog, reports = (
        visibility.catalog_for(service, caller),
        points.stream_study(service.database, study_id),
    )
    return compare(catalog, load_papers()[name], load_examples()[name], reports)


def archive(service: Service, caller: Caller, study_id: str) -> bytes:
    study, target = views.get(service.database, caller, study_id).definition, BytesIO()
    reports = list(points.stream_study(service.database, study_id))
    used = uploads.packed(service, caller, {upload for report in reports for upload in report.uploads})
    write_archive(Archive(study, reports, used), target)
    return target.getvalue()


def import_archive(service: Service, caller: Caller, content: bytes) -> str:
    """Queues the archive's study as a new one of the caller's. Its results are not taken as ours."""
    caller.require_member()
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(BytesIO(content)) as zipped:
        if sum(member.file_size for member in zipped.infolist()) > _MAX_UNPACKED_BYTES:
            raise TooLargeError("The archive unpacks to over 256 MiB. Use `ibex-dse reproduce`.", "file")
    found = read_archive(BytesIO(content))
    current = visibility.catalog_for(service, caller).current
    for upload, files in unpack(found.uploads):
        if current.get(upload.name) != upload.id:
            uploads.keep(service, caller, upload, files)
    return submit.create(service, caller, found.study, archive=content)


def from_archive(database: Database, caller: Caller, study_id: str) -> Differences:
    with database.read() as session:
        records.visible(session, caller, study_id)
        if (record := session.get(ArchiveRecord, study_id)) is None:
            raise NotFoundError("This study was not imported from an archive.", "study_id")
        archived = read_archive(BytesIO(record.content)).reports
    return differences(archived, list(points.stream_study(database, study_id)))
