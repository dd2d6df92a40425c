"""Who is asking, and the one rule for what they may see and change."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, or_, true

from ibex_dse.db.holdings import HoldingRecord
from ibex_dse.db.studies import StudyRecord
from ibex_dse.domain.holding import MACHINE
from ibex_dse.service.errors import ForbiddenError

Role = Literal["admin", "member", "viewer"]
Owned = StudyRecord | HoldingRecord


@dataclass(frozen=True)
class Caller:
    user_id: int | None
    name: str
    role: str

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"

    @property
    def holder(self) -> str:
        """The owner of what they upload."""
        return MACHINE if self.user_id is None else self.name

    def owns(self, thing: Owned) -> bool:
        """What has no owner is the admins'."""
        return self.is_admin if thing.owner_id is None else thing.owner_id == self.user_id

    def sees(self, thing: Owned) -> bool:
        return self.is_admin or thing.shared or thing.owner_id == self.user_id

    def visible(self, table: type[Owned]) -> ColumnElement[bool]:
        """`sees` as a condition of a query."""
        return true() if self.is_admin else or_(table.shared, table.owner_id == self.user_id)

    def changes(self, thing: Owned) -> bool:
        return self.is_admin or (self.role == "member" and thing.owner_id == self.user_id)

    def require_change(self, thing: Owned) -> None:
        if not self.changes(thing):
            self.require_member()
            raise ForbiddenError("Only its owner or an admin can change this.")

    def require_member(self) -> None:
        if self.role == "viewer":
            raise ForbiddenError("A viewer can only read. Ask an admin for the member role.")

    def require_admin(self) -> None:
        if not self.is_admin:
            raise ForbiddenError("Only an admin can do this.")


# Whoever sits at the machine: the command line, and the dashboard where no login is needed.
LOCAL = Caller(user_id=None, name="local", role="admin")


def owner_of(study: StudyRecord) -> Caller:
    return Caller(study.owner.id, study.owner.name, study.owner.role) if study.owner else LOCAL
