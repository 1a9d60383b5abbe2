"""Signing in and out, and one-time links."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field
from sqlalchemy.orm import Session

from spana.accounts import service
from spana.api.access import COOKIE, Cookie, CurrentAccount, Db, refuse_forgery
from spana.incidents.members import Role
from spana.server.fields import Key, Model, Name
from spana.server.tables import Account, Incident

router = APIRouter(tags=["Accounts"], dependencies=[Depends(refuse_forgery)])

Secret = Annotated[str, Field(max_length=200)]


class AccountRead(Model):
    id: Key
    username: str
    name: str


class Credentials(Model):
    username: Name
    password: Secret


class Link(Model):
    token: Secret


class AccountCreate(Link):
    username: Name
    name: Name
    password: Annotated[Secret, Field(min_length=service.MIN_PASSWORD_LENGTH)]


class InvitationRead(Model):
    """Both fields are null on the link that makes the first account."""

    incident_name: str | None
    role: Role | None


def _start_sign_in(db: Session, account: Account, request: Request, response: Response) -> AccountRead:
    secure = request.url.scheme == "https"
    token = service.sign_in(db, account)
    response.set_cookie(COOKIE, token, service.SIGN_IN_LASTS_S, secure=secure, httponly=True, samesite="lax")
    return AccountRead.model_validate(account)


@router.post("/sign-in")
def sign_in(db: Db, credentials: Credentials, request: Request, response: Response) -> AccountRead:
    return _start_sign_in(db, service.check_password(db, credentials.username, credentials.password), request, response)


@router.post("/sign-out", status_code=204)
def sign_out(db: Db, cookie: Cookie, response: Response) -> None:
    service.sign_out(db, cookie or "")
    response.delete_cookie(COOKIE)


@router.get("/me")
def read_me(account: CurrentAccount) -> AccountRead:
    return AccountRead.model_validate(account)


@router.post("/invitations/look-up")
def look_up_invitation(db: Db, link: Link) -> InvitationRead:
    """What a one-time link is for. The token travels in the body, where no log records it."""
    invitation = service.find_invitation(db, link.token)
    name = db.get_one(Incident, invitation.incident_id).name if invitation.incident_id else None
    return InvitationRead(incident_name=name, role=invitation.role)


@router.post("/invitations/accept", status_code=204)
def accept_invitation(db: Db, account: CurrentAccount, link: Link) -> None:
    """Join an incident with the account that is signed in."""
    service.accept_invitation(db, link.token, account)


@router.post("/accounts", status_code=201)
def create_account(db: Db, new: AccountCreate, request: Request, response: Response) -> AccountRead:
    """Use up a one-time link to make an account, and sign in with it."""
    return _start_sign_in(db, service.create_account(db, **new.model_dump()), request, response)
