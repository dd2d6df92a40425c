"""One point with its steps, and the steps that a user may ask for afterwards."""

import json
from typing import Any

from pydantic import Field
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import catalog_with
from ibex_dse.catalog.versions import pinned_to
from ibex_dse.db.queue import DemandRecord, PointStepRecord, StepRecord
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.given import point_with
from ibex_dse.domain.point import Point
from ibex_dse.domain.stages import flow_order
from ibex_dse.domain.values import Cell
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.simulation import plan_trace
from ibex_dse.reporting.exports.command import repeat_command
from ibex_dse.reporting.rows import input_cells
from ibex_dse.service import visibility
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller, owner_of
from ibex_dse.service.errors import ConflictError, ForbiddenError
from ibex_dse.service.holdings import uses
from ibex_dse.service.queue import demands, workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import given, planning, points, records, reports, steps
from ibex_dse.service.studies.steps import Artifact, StepView
from ibex_dse.service.view import Form


class PointStep(StepView):
    role: str
    """Its part in the point: mostly its kind, and where it has several runs as in `simulate:seed 3`. Those
    of a requested trace begin with `trace`, and those that find instructions with `suggest`."""
    tools: dict[str, str]
    spec: dict[str, Any]
    """What it was given, with the hash of each source."""
    result: dict[str, Any] | None
    artifacts: list[Artifact]
    pruned: bool
    """The cache has dropped its files. The result and the log stay."""


class PointDetail(points.StoredPoint):
    study_name: str
    can_edit: bool
    inputs: dict[str, Cell]
    """Named as the CSV's input columns."""
    withheld: bool
    """It used an upload or a library that is not shared with you now, so its files and logs are closed."""
    command: str
    """The command line that measures it again."""
    steps: list[PointStep]


class TraceRequest(Form):
    """A stretch of the measured call."""

    first_cycle: int = Field(default=0, ge=0, le=2**31 - 1)
    cycles: int = Field(default=20_000, ge=1, le=1_000_000)


def get(service: Service, caller: Caller, point_id: int) -> PointDetail:
    with service.database.read() as session:
        stored = points.one(session, caller, point_id)
        study = session.get_one(StudyRecord, stored.study_id)
        catalog = catalog_with(service.settings, visibility.shelf_for(service, session, caller, study.id))
        withheld = not uses.opens_point(session, caller, study.id, point_id)
        found = session.execute(
            steps.with_demands(PointStepRecord.role, StepRecord.definition, StepRecord.result)
            .join(PointStepRecord, PointStepRecord.step_id == StepRecord.id)
            .where(PointStepRecord.point_id == point_id, DemandRecord.study_id == study.id)
        ).all()
        listed = []
        for row in sorted(
            found, key=lambda r: (r.role.startswith(reports.TRACE), flow_order(r.kind), r.role)
        ):
            step, done = json.loads(row.definition), row.status == "done"
            files = steps.artifacts(service, row.key) if done and not withheld else []
            listed.append(
                PointStep(
                    **dict(steps.view(row)),
                    role=row.role,
                    tools=step["tools"],
                    spec=step["spec"],
                    # That of `suggest` quotes the sources.
                    result=json.loads(row.result)
                    if done and not (withheld and row.kind == "suggest")
                    else None,
                    artifacts=files or [],
                    pruned=files is None,
                )
            )
        return PointDetail(
            **dict(stored),
            study_name=study.name,
            can_edit=caller.changes(study),
            inputs=input_cells(stored),
            withheld=withheld,
            command=repeat_command(
                catalog, point_with(_definition(session, point_id), given.restorer(session))
            ),
            steps=listed,
        )


def request_trace(service: Service, caller: Caller, point_id: int, wanted: TraceRequest) -> None:
    """Adds the steps that write a waveform and an instruction trace, in place of any earlier ones."""
    with service.database.read() as session:
        study_id = _changeable_study(session, caller, point_id).id
    catalog = visibility.catalog_of_study(service, study_id)
    with service.database.write() as session:
        study = _changeable_study(session, caller, point_id)
        builder = PlanBuilder(workers.toolchain(workers.working(session)))
        if not workers.working(session):
            raise ConflictError("No worker is taking steps.")
        try:
            point = _definition(session, point_id)
            if point.device or point.seeds:
                raise ConflictError(
                    "This point stands for several runs. Measure one by itself, and trace that."
                )
            plan_trace(builder, pinned_to(catalog, point), point, wanted.first_cycle, wanted.cycles)
        except KeyError as error:
            raise ConflictError(f"{error} is no longer in the catalog.") from None
        earlier = (PointStepRecord.point_id == point_id) & PointStepRecord.role.startswith(reports.TRACE)
        session.execute(delete(PointStepRecord).where(earlier))
        roles = {_as_extra(role): step for role, step in builder.steps.items()}
        planning.attach(session, study.id, {point_id: roles})
    service.wake()


def rebuild(service: Service, caller: Caller, point_id: int) -> None:
    """Runs again the point's steps whose files were pruned. Its stored result does not change."""
    with service.database.read() as session:
        _changeable_study(session, caller, point_id)
        finished = session.execute(
            select(StepRecord.key, StepRecord.tools)
            .join(PointStepRecord)
            .where(PointStepRecord.point_id == point_id, StepRecord.result.is_not(None))
        ).all()
    lost = {key: tools for key, tools in finished if steps.artifacts(service, key) is None}
    with service.database.write() as session:
        study = _changeable_study(session, caller, point_id)
        if not set(lost.values()) <= workers.offered(workers.working(session)):
            raise ConflictError("No worker has the tool versions that made this point. Duplicate its study.")
        demands.reopen(session, [study.id], lost)
    service.wake()


def _as_extra(role: str) -> str:
    return role if role == reports.TRACE else f"{reports.TRACE}:{role}"


def _changeable_study(session: Session, caller: Caller, point_id: int) -> StudyRecord:
    study = records.changeable(session, caller, points.one(session, caller, point_id).study_id)
    if not uses.opens_point(session, owner_of(study), study.id, point_id):
        raise ForbiddenError(uses.WITHHELD)
    quotas.require_room(session, study.owner_id)
    return study


def _definition(session: Session, point_id: int) -> Point:
    found = select(PointRecord.definition).where(PointRecord.id == point_id)
    return Point.model_validate_json(session.execute(found).scalar_one())
