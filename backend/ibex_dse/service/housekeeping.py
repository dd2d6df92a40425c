"""What the queue needs besides running steps. Safe to do from any number of workers at once."""

from sqlalchemy import select

from ibex_dse.db.queue import DemandRecord, PointStepRecord, StepRecord
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.stages import STAGES
from ibex_dse.service import cache
from ibex_dse.service.queue import demands, workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import changes, planning, records, reports


def leads(service: Service, worker_id: str) -> bool:
    """The oldest worker does the chores for all, only so that they are not done twice."""
    with service.database.read() as session:
        return workers.oldest_alive(session) in (worker_id, None)


def catch_up(service: Service) -> bool:
    """One batch of changes, of planning and of reports for each study that is owed any. False if none was."""
    owed = (
        select(PointRecord.id)
        .where(PointRecord.work.in_(("plan", "report")), PointRecord.study_id == StudyRecord.id)
        .limit(1)
        .scalar_subquery()
    )
    with service.database.read() as session:
        studies = session.scalars(
            select(StudyRecord.id).where(owed.is_not(None), ~StudyRecord.deleted).order_by(StudyRecord.queued)
        ).all()
    progressed = changes.advance_all(service.database)
    for study_id in studies:
        progressed |= planning.plan_some(service, study_id)
        progressed |= reports.refresh_study(service.database, study_id)
    return progressed


def make_room(service: Service) -> None:
    """On a full disk, frees what deleted studies have left in the cache and the database."""
    database = service.database
    if database.disk_is_full() or cache.disk_is_full(service.settings):
        cache.remove_unused(service)
        database.shrink()
    database.keep_reserve()


def rescue_stranded(service: Service) -> None:
    """Plans anew the points with a step whose tools the workers have replaced, or whose kind is gone."""
    with service.database.read() as session:
        working = workers.working(session)
        replaced = {kind for worker in working for kind in worker.tools}
        offered = workers.offered(working)
        stranded = (
            select(DemandRecord.step_id)
            .join(StepRecord)
            .where(
                DemandRecord.status == "queued",
                DemandRecord.kind.in_(replaced) | DemandRecord.kind.not_in(list(STAGES)),
                StepRecord.tools.not_in(offered),
            )
        )
        studies = session.scalars(stranded.with_only_columns(DemandRecord.study_id).distinct()).all()
    if not studies:
        return
    with service.database.write() as session:
        for study in session.scalars(select(StudyRecord).where(StudyRecord.id.in_(studies))).all():
            steps = stranded.where(DemandRecord.study_id == study.id)
            users = select(PointStepRecord.point_id).where(PointStepRecord.step_id.in_(steps))
            planning.plan_again(
                session, study, PointRecord.id.in_(users) & PointRecord.status.in_(records.UNFINISHED)
            )
        # What is left was asked for by points that have ended, whose results must stay as they are.
        for step_id in session.scalars(stranded.where(DemandRecord.study_id.in_(studies)).distinct()).all():
            demands.fail(session, step_id, _TOOLS_GONE)


_TOOLS_GONE = "no worker has the tool versions that this step was planned with: duplicate the study"
