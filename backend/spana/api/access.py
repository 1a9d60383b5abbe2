"""Dependencies that say who is calling and what they may do."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from spana.accounts.service import signed_in_account
from spana.accounts.tokens import token_hash
from spana.incidents.members import membership
from spana.log.entries import Closure
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.server.errors import ForbiddenError, NotSignedInError
from spana.server.fields import Key, Serial
from spana.server.tables import Account, Member, Sheet, Station, TaskLink

COOKIE = "spana_sign_in"

Cookie = Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, auto_error=False))]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def _transaction(request: Request) -> Iterator[Session]:
    with request.app.state.runtime.transaction() as db:
        yield db


# The function scope commits before the response is sent, so whatever is acknowledged is stored.
Db = Annotated[Session, Depends(_transaction, scope="function")]


async def refuse_forgery(request: Request) -> None:
    """Another site can make a browser send our cookie, but not a header of our own."""
    if request.method not in ("GET", "HEAD") and "x-spana" not in request.headers:
        raise ForbiddenError("A request that changes something needs the header `X-Spana: 1`.")


async def _cookie(request: Request, cookie: Cookie) -> str | None:
    if cookie:
        await refuse_forgery(request)
    return cookie


def _account(db: Db, cookie: Annotated[str | None, Depends(_cookie)]) -> Account:
    return signed_in_account(db, cookie)


CurrentAccount = Annotated[Account, Depends(_account)]


def _member(db: Db, account: CurrentAccount, incident_id: Key) -> Member:
    return membership(db, incident_id, account.id)


Viewer = Annotated[Member, Depends(_member)]


async def _assessor(member: Viewer) -> Member:
    if member.role == "viewer":
        raise ForbiddenError("Only assessors and coordinators can rate sectors.")
    return member


async def _coordinator(member: Viewer) -> Member:
    if member.role != "coordinator":
        raise ForbiddenError("Only a coordinator of this incident can do that.")
    return member


Assessor = Annotated[Member, Depends(_assessor)]
Coordinator = Annotated[Member, Depends(_coordinator)]


_STATION = select(Station).where(Station.token_hash == bindparam("hash"))


def _station(request: Request, bearer: Bearer) -> Station:
    # A transaction of its own, so that a station holds no connection while it waits for the intake.
    with request.app.state.runtime.transaction() as db:
        station: Station | None = db.scalar(_STATION, {"hash": token_hash(bearer.credentials)}) if bearer else None
    if not station or station.revoked:
        raise NotSignedInError("This station token is missing, wrong or revoked. Ask the coordinator for a new one.")
    return station


def _sheet(db: Db, bearer: Bearer) -> Sheet:
    sheet = bearer and db.scalar(select(Sheet).where(Sheet.token_hash == token_hash(bearer.credentials)))
    if not sheet:
        raise NotSignedInError("This rating link is not valid any more. Ask the coordinator for a new one.")
    return sheet


def _task_link(db: Db, bearer: Bearer) -> TaskLink:
    link = bearer and db.get(TaskLink, token_hash(bearer.credentials))
    state = link and IncidentState.load(db, link.incident_id)
    if not link or not state or state.latest(Closure) or all(task.id != link.task_id for task in state.open_tasks):
        raise NotSignedInError("This task is over, or its link is wrong. Call the coordinator.")
    return link


LinkedTask = Annotated[TaskLink, Depends(_task_link)]
CurrentStation = Annotated[Station, Depends(_station)]
LinkedSheet = Annotated[Sheet, Depends(_sheet)]


def writer_for(db: Db, member: Coordinator) -> Writer:
    """Takes the incident's lock, for which stations then wait. A handler with a file to parse calls it afterwards."""
    return Writer(db, member.incident_id, member.account.name)


def _state(db: Db, member: Viewer) -> IncidentState:
    return IncidentState.load(db, member.incident_id)


def _state_as_of(db: Db, member: Viewer, as_of: Serial | None = None) -> IncidentState:
    return IncidentState.load(db, member.incident_id, as_of and min(as_of, member.incident.revision))


CoordinatorWriter = Annotated[Writer, Depends(writer_for)]
ViewedState = Annotated[IncidentState, Depends(_state)]
StateAsOf = Annotated[IncidentState, Depends(_state_as_of)]
"""As it stood at the revision in the query's `as_of`, or else now."""
