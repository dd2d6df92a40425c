"""Suggested instructions as their users meet them: asking for them, reading them, and keeping one."""

from typing import Literal, cast

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ibex_dse.catalog.uploads import local, proposals
from ibex_dse.db.studies import PointRecord, SuggestionRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import point_with
from ibex_dse.domain.holding import split_name
from ibex_dse.domain.method import METHOD_VERSION
from ibex_dse.domain.point import Point
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.requests import Measures
from ibex_dse.domain.steps.suggest import MOST_INSTRUCTIONS, USUAL_INSTRUCTIONS, SuggestResult
from ibex_dse.domain.study_file import validate_study
from ibex_dse.domain.suggestion import Suggestion
from ibex_dse.planning import suggestions
from ibex_dse.reporting.suggestions import suggestion_of
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError, ForbiddenError, NotFoundError
from ibex_dse.service.holdings import uploads, uses
from ibex_dse.service.holdings.uploads import LabUpload
from ibex_dse.service.service import Service
from ibex_dse.service.studies import given, points, records, reports, submit
from ibex_dse.service.view import Form


class SuggestionRequest(Form):
    instructions: int = Field(default=USUAL_INSTRUCTIONS, ge=1, le=MOST_INSTRUCTIONS)
    """It proposes sets of one to this many."""
    measure: Measures = None
    """By default the point's own, with area and without a layout."""


class KeepRequest(Form):
    name: str | None = Field(default=None, min_length=1, max_length=200, examples=["xorrot"])
    """By default the proposal's own."""


def start(service: Service, caller: Caller, point_id: int, wanted: SuggestionRequest) -> str:
    """Returns the id of the caller's new study, which at first has only the unchanged firmware."""
    caller.require_member()
    with service.database.read() as session:
        stored = points.one(session, caller, point_id)
        if not uses.opens_point(session, caller, stored.study_id, point_id):
            raise ForbiddenError(uses.WITHHELD)
        abridged = Point.model_validate_json(session.get_one(PointRecord, point_id).definition)
        point = point_with(abridged, given.restorer(session))
    if stored.verification is None:
        raise ConflictError("Instructions are suggested for a point whose firmware has run and passed.")
    catalog = visibility.catalog_for(service, caller, stored.study_id)
    try:
        sweep, change = suggestions.unchanged(catalog, point, stored.build)
        if stored.method_version not in (None, METHOD_VERSION):
            sweep.pop("delays", None)  # nobody chose them to be zero
        sweep = suggestions.measuring(sweep, wanted.measure)
        firmware = "/".join(dict.fromkeys([point.algorithm, point.implementation]))
        notes = " ".join(filter(None, [f"Suggested for point {point_id}.", change]))
        study = validate_study({"name": f"Instructions for {firmware}"[:200], "notes": notes, "sweep": sweep})
        record = SuggestionRecord(instructions=wanted.instructions)
        return submit.create(service, caller, study, catalog=catalog, suggestion=record)
    except InputError as error:
        raise ConflictError(f"No instructions can be suggested for this point: {error.message}.") from None


def report(service: Service, caller: Caller, study_id: str) -> Suggestion:
    with service.database.read() as session:
        record = _stored(session, caller, study_id)
        if record.result is None:
            state = cast(Literal["finding", "failed", "cancelled"], record.state)
            return Suggestion(status=state, error=record.error, most_instructions=record.instructions)
        found = SuggestResult.model_validate_json(record.result)
        rows = session.scalars(
            select(PointRecord)
            .where(PointRecord.study_id == study_id, PointRecord.position < record.points)
            .order_by(PointRecord.position)
        ).all()
        measured = {row.id: _report_of(row) for row in rows}
        base = next((row.id for row in rows if row.position == 0), -1)
        whole = suggestion_of(found, record.instructions, record.uploads, base, measured)
        is_open = uses.opens_study(session, caller, study_id, but_for=record.uploads)
        shelf = visibility.shelf_for(service, session, caller)
    kept = {
        each.version: each.name
        for each in shelf.holdings
        if each.owner == caller.holder and not each.pinned_only
    }
    shown = (
        each.model_copy(
            update={
                "kept_as": kept.get(split_name(each.upload)[2]),
                "instructions": tuple(
                    one if is_open else one.model_copy(update={"lines": ()}) for one in each.instructions
                ),
            }
        )
        for each in whole.proposals
    )
    return whole.model_copy(update={"proposals": tuple(shown)})


def keep(service: Service, caller: Caller, study_id: str, number: int, wanted: KeepRequest) -> LabUpload:
    """Makes a proposal the caller's own upload. It takes the place of none."""
    caller.require_member()
    with service.database.read() as session:
        result = _stored(session, caller, study_id).result
    found = SuggestResult.model_validate_json(result).proposals if result else ()
    if not 1 <= number <= len(found):
        raise NotFoundError(f"This study has no proposal {number}.", "number")
    upload, files = proposals.extension_of(found[number - 1], wanted.name)
    catalog = visibility.catalog_for(service, caller)
    local.require_fitting(catalog, upload)
    own = [
        each for each in catalog.shelf.versions("upload", caller.holder, upload.name) if not each.pinned_only
    ]
    if own and own[-1].id != upload.id:
        raise ConflictError(f"You have another upload named {upload.name}. Choose a new name.", "name")
    uploads.keep(service, caller, upload, files)
    return uploads.get(service, caller, f"{caller.holder}/{upload.name}")


def _stored(session: Session, caller: Caller, study_id: str) -> SuggestionRecord:
    records.visible(session, caller, study_id)
    if (record := session.get(SuggestionRecord, study_id)) is None:
        raise NotFoundError(
            "This study suggests no instructions. Ask for that on one of its points.", "study_id"
        )
    return record


def _report_of(row: PointRecord) -> PointReport:
    if row.report is None:
        return reports.blank(row.definition, row.status)
    return PointReport.model_validate_json(row.report).model_copy(update={"status": row.status})
