"""Who belongs to an incident."""

from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.server.errors import ConflictError, NotFoundError
from spana.server.tables import Member
from spana.server.topics import announce

Role = Literal["coordinator", "assessor", "viewer"]


def membership(db: Session, incident_id: str, account_id: str) -> Member:
    member = db.get(Member, (incident_id, account_id))
    if member is None:
        raise NotFoundError("There is no such incident, or you are not a member of it.")
    return member


def members_of(db: Session, incident_id: str) -> list[Member]:
    members = db.scalars(select(Member).where(Member.incident_id == incident_id))
    return sorted(members, key=lambda member: member.account.name.casefold())


def set_role(db: Session, incident_id: str, account_id: str, role: Role | None) -> None:
    """Add a member or change their role; None removes them."""
    member = db.get(Member, (incident_id, account_id))
    if role:
        db.merge(Member(incident_id=incident_id, account_id=account_id, role=role))
    elif member:
        db.delete(member)
    if not any(member.role == "coordinator" for member in members_of(db, incident_id)):
        raise ConflictError("An incident needs a coordinator. Make someone else one first.")
    announce(db, incident_id, "members", "incident")
