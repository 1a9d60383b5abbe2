"""Making accounts from one-time links, and signing in."""

import time
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from spana.accounts.tokens import new_token, token_hash
from spana.server.errors import ConflictError, NotFoundError, NotSignedInError, ThrottledError
from spana.server.runtime import runtime_of
from spana.server.tables import Account, Incident, Invitation, Member, SignIn, SignInAttempt
from spana.server.topics import announce
from spana_models.errors import InputError

SIGN_IN_LASTS_S = 7 * 86400
INVITATION_LASTS_S = 2 * 86400
MIN_PASSWORD_LENGTH = 10
MAX_ATTEMPTS = 10
ATTEMPT_WINDOW_S = 300

_passwords = PasswordHasher()


def invite(db: Session, *, incident_id: str | None = None, role: str | None = None) -> str:
    token, hashed = new_token()
    db.add(
        Invitation(token_hash=hashed, incident_id=incident_id, role=role, expires_at=time.time() + INVITATION_LASTS_S)
    )
    return token


def has_accounts(db: Session) -> bool:
    return db.scalar(select(Account.id).limit(1)) is not None


def first_account_token(db: Session) -> str | None:
    """A link for the first account, which replaces any printed before; None once there is an account."""
    db.execute(delete(Invitation).where(Invitation.incident_id.is_(None)))
    return None if has_accounts(db) else invite(db)


def find_invitation(db: Session, token: str, *, use_up: bool = False) -> Invitation:
    valid = (Invitation.token_hash == token_hash(token), Invitation.expires_at > time.time())
    invitation = db.scalar(
        delete(Invitation).where(*valid).returning(Invitation) if use_up else select(Invitation).where(*valid)
    )
    if invitation is None:
        raise NotFoundError("This link has been used or has expired. Ask for a new one.")
    return invitation


def accept_invitation(db: Session, token: str, account: Account) -> None:
    invitation = find_invitation(db, token, use_up=True)
    if invitation.incident_id is None:
        unowned = db.scalars(select(Incident.id).where(Incident.id.not_in(select(Member.incident_id)))).all()
        db.add_all(
            Member(incident_id=incident_id, account_id=account.id, role="coordinator") for incident_id in unowned
        )
    elif member := db.get(Member, (invitation.incident_id, account.id)):
        # The refusal rolls the transaction back, which keeps the link for whoever it was meant for.
        raise ConflictError(
            f"You are already in this incident, as {member.role}, so the link was not used. "
            "A coordinator can change your role."
        )
    else:
        db.add(Member(incident_id=invitation.incident_id, account_id=account.id, role=invitation.role))
        announce(db, invitation.incident_id, "members")


def find_account(db: Session, username: str) -> Account | None:
    return db.scalar(select(Account).where(Account.username == username.casefold()))


def create_account(db: Session, *, token: str, username: str, name: str, password: str) -> Account:
    find_invitation(db, token)
    if find_account(db, username):
        raise ConflictError(f"The username {username!r} is taken. Choose another, or sign in if it is yours.")
    account = Account(username=username.casefold(), name=name, password_hash=_passwords.hash(password))
    db.add(account)
    db.flush()
    accept_invitation(db, token, account)
    return account


def reset_password(db: Session, username: str, password: str) -> None:
    """Change the password, and sign the account out everywhere."""
    account = find_account(db, username)
    if account is None:
        raise NotFoundError(f"Nobody has the username {username!r}.")
    if len(password) < MIN_PASSWORD_LENGTH:
        raise InputError(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    account.password_hash = _passwords.hash(password)
    db.execute(delete(SignIn).where(SignIn.account_id == account.id))


@cache
def _decoy_hash() -> str:
    return _passwords.hash(new_token()[0])


def _count_attempt(db: Session, username_hash: str) -> None:
    # A transaction of its own, since the request's is rolled back when the password is wrong.
    with runtime_of(db).transaction() as counting:
        counting.execute(delete(SignInAttempt).where(SignInAttempt.made_at < time.time() - ATTEMPT_WINDOW_S))
        attempts = counting.scalar(select(func.count()).where(SignInAttempt.username_hash == username_hash)) or 0
        if attempts >= MAX_ATTEMPTS:
            raise ThrottledError(f"Too many wrong passwords. Try again in {ATTEMPT_WINDOW_S // 60} minutes.")
        counting.add(SignInAttempt(username_hash=username_hash))


def check_password(db: Session, username: str, password: str) -> Account:
    username_hash = token_hash(username.casefold())
    _count_attempt(db, username_hash)
    account = find_account(db, username)
    try:
        # An unknown name takes as long as a wrong password, so the answer does not reveal who has an account.
        _passwords.verify(account.password_hash if account else _decoy_hash(), password)
    except VerificationError:
        account = None
    if account is None:
        raise NotSignedInError("The username or password is wrong.")
    db.execute(delete(SignInAttempt).where(SignInAttempt.username_hash == username_hash))
    return account


def sign_in(db: Session, account: Account) -> str:
    db.execute(delete(SignIn).where(SignIn.expires_at < time.time()))
    token, hashed = new_token()
    db.add(SignIn(token_hash=hashed, account_id=account.id, expires_at=time.time() + SIGN_IN_LASTS_S))
    return token


def sign_out(db: Session, token: str) -> None:
    db.execute(delete(SignIn).where(SignIn.token_hash == token_hash(token)))


def signed_in_account(db: Session, token: str | None) -> Account:
    found = db.get(SignIn, token_hash(token)) if token else None
    if found is None or found.expires_at < time.time():
        raise NotSignedInError("Sign in first.")
    return found.account
