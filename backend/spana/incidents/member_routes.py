"""Members and invitations."""

from fastapi import APIRouter

from spana.accounts.routes import AccountRead, Link
from spana.accounts.service import find_account, invite
from spana.api.access import Coordinator, CoordinatorWriter, Db, Viewer
from spana.incidents.members import Role, members_of, set_role
from spana.server.errors import NotFoundError
from spana.server.fields import Key, Model, Name

router = APIRouter(prefix="/incidents/{incident_id}", tags=["Members"])


class InvitationCreate(Model):
    role: Role


class MemberSet(InvitationCreate):
    username: Name


class MemberRead(Model):
    account: AccountRead
    role: Role


@router.get("/members")
def list_members(db: Db, member: Viewer) -> list[MemberRead]:
    return [MemberRead.model_validate(other) for other in members_of(db, member.incident_id)]


@router.post("/members", status_code=204)
def set_member(log: CoordinatorWriter, change: MemberSet) -> None:
    """Add someone who has an account, or change their role."""
    account = find_account(log.db, change.username)
    if account is None:
        raise NotFoundError(f"Nobody has the username {change.username!r}. Send them an invitation instead.")
    set_role(log.db, log.incident.id, account.id, change.role)


@router.delete("/members/{account_id}", status_code=204)
def remove_member(log: CoordinatorWriter, account_id: Key) -> None:
    set_role(log.db, log.incident.id, account_id, None)


@router.post("/invitations", status_code=201)
def create_invitation(db: Db, member: Coordinator, invitation: InvitationCreate) -> Link:
    """A token for the link `/join#TOKEN`. It works once, within two days."""
    return Link(token=invite(db, incident_id=member.incident_id, role=invitation.role))
