"""A study's long given bytes, which its stored points and steps only name."""

import json
from collections.abc import Collection, Mapping
from functools import cache, partial

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ibex_dse.db.studies import GivenBytesRecord
from ibex_dse.domain.given import MARK, Rewrite, spec_with


def keep(session: Session, study_id: str, given: Mapping[str, str]) -> None:
    """`given` has the hex for each abridgement."""
    held = _held(session, study_id)
    session.add_all(
        GivenBytesRecord(study_id=study_id, abridgement=abridgement, content=bytes.fromhex(text))
        for abridgement, text in given.items()
        if abridgement not in held
    )


def forget_all_but(session: Session, study_id: str, used: Collection[str]) -> None:
    for abridgement in _held(session, study_id).difference(used):
        session.execute(delete(GivenBytesRecord).filter_by(study_id=study_id, abridgement=abridgement))


def restorer(session: Session) -> Rewrite:
    """Turns an abridgement back into hex, reading each only once. A command or a sweep needs that, but
    planning and reports do not."""
    return cache(partial(_restore, session))


def in_step(session: Session, definition: str) -> str:
    """A stored step with its bytes, as a worker needs it."""
    if MARK not in definition:
        return definition
    step = json.loads(definition)
    return json.dumps(step | {"spec": spec_with(step["spec"], restorer(session))})


def _held(session: Session, study_id: str) -> set[str]:
    return set(session.scalars(select(GivenBytesRecord.abridgement).filter_by(study_id=study_id)))


def _restore(session: Session, text: str) -> str:
    """From any study, since studies share steps. No request can spell an abridgement, which is not hex."""
    if MARK not in text:
        return text
    content = session.scalar(select(GivenBytesRecord.content).filter_by(abridgement=text).limit(1))
    # They go only with the last point that needs them, and nobody reads what its steps then do.
    return text if content is None else content.hex()
