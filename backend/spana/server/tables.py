"""Every table. A change here needs a migration in `alembic/versions`."""

import time
from typing import Annotated

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from spana.server.database import Json, Table, new_id

Id = Annotated[str, mapped_column(primary_key=True, default=new_id)]
IncidentId = Annotated[str, mapped_column(ForeignKey("incidents.id", ondelete="CASCADE"), index=True)]
IncidentKey = Annotated[str, mapped_column(ForeignKey("incidents.id", ondelete="CASCADE"), primary_key=True)]
Now = Annotated[float, mapped_column(default=time.time)]


class Account(Table):
    __tablename__ = "accounts"

    id: Mapped[Id]
    username: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str]


class SignIn(Table):
    __tablename__ = "sign_ins"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[str] = mapped_column(ForeignKey("accounts.id", ondelete="CASCADE"))
    expires_at: Mapped[float]
    account: Mapped[Account] = relationship(lazy="joined")


class SignInAttempt(Table):
    """An attempt that has not succeeded, kept for throttling."""

    __tablename__ = "sign_in_attempts"

    id: Mapped[Id]
    username_hash: Mapped[str] = mapped_column(index=True)
    made_at: Mapped[Now]


class Invitation(Table):
    """A one-time link. With no incident, it makes the first account."""

    __tablename__ = "invitations"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    incident_id: Mapped[str | None] = mapped_column(ForeignKey("incidents.id", ondelete="CASCADE"))
    role: Mapped[str | None]
    expires_at: Mapped[float]


class Incident(Table):
    __tablename__ = "incidents"

    id: Mapped[Id]
    name: Mapped[str]
    is_exercise: Mapped[bool]
    time_zone: Mapped[str]
    opened_at: Mapped[Now]
    revision: Mapped[int] = mapped_column(default=0)
    clock_ahead_s: Mapped[float] = mapped_column(default=0.0)
    refresh_sent_at: Mapped[float | None]
    """Set while a message asking for a new situation waits at the broker, so that a burst sends only one."""

    @property
    def now(self) -> float:
        """The time in this incident. An exercise's clock gains on the wall clock during simulated flights."""
        return time.time() + self.clock_ahead_s


class Member(Table):
    __tablename__ = "members"

    incident_id: Mapped[IncidentKey]
    account_id: Mapped[str] = mapped_column(ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True)
    role: Mapped[str]
    account: Mapped[Account] = relationship(lazy="joined")
    incident: Mapped[Incident] = relationship(lazy="joined")


class Entry(Table):
    """One line of the log. Rows are only ever added."""

    __tablename__ = "entries"
    __table_args__ = (
        UniqueConstraint("incident_id", "replaces"),
        UniqueConstraint("incident_id", "fingerprint"),
        Index(None, "incident_id", "kind", "revision"),
    )

    incident_id: Mapped[IncidentKey]
    revision: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    kind: Mapped[str]
    body: Mapped[Json]
    author: Mapped[str]
    observed_at: Mapped[float]
    received_at: Mapped[float]
    replaces: Mapped[int | None]
    fingerprint: Mapped[str | None]
    """Set on batches of readings, so that one sent twice is stored once."""
    rows: Mapped[bytes | None]
    """The positions or readings of a batch, packed as `spana.log.batches.ROW`."""


class PersonalDetails(Table):
    """A name or free text. Entries refer to it, so it can be erased while the log stays whole."""

    __tablename__ = "personal_details"

    id: Mapped[Id]
    incident_id: Mapped[IncidentId]
    name: Mapped[str]
    description: Mapped[str]


class Station(Table):
    __tablename__ = "stations"

    id: Mapped[Id]
    incident_id: Mapped[IncidentId]
    flight_id: Mapped[int]
    name: Mapped[str]
    token_hash: Mapped[str] = mapped_column(unique=True)
    revoked: Mapped[bool] = mapped_column(default=False)
    incident: Mapped[Incident] = relationship(lazy="joined")


class TaskLink(Table):
    """The QR code of one printed sheet. It works for as long as its task is open."""

    __tablename__ = "task_links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    incident_id: Mapped[IncidentId]
    task_id: Mapped[int]


class RatingRound(Table):
    __tablename__ = "rating_rounds"

    id: Mapped[Id]
    incident_id: Mapped[IncidentId]
    number: Mapped[int]
    method: Mapped[str]
    seen_revision: Mapped[int]
    new_sector_ids: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))
    """Set when the round only shares ROW out between these sectors and a smaller ROW."""
    consensus_id: Mapped[int | None]
    """The entry that closed the round."""
    sheets: Mapped[list[Sheet]] = relationship(
        back_populates="round", cascade="all, delete-orphan", order_by="Sheet.made_at"
    )


class Sheet(Table):
    __tablename__ = "sheets"

    id: Mapped[Id]
    round_id: Mapped[str] = mapped_column(ForeignKey("rating_rounds.id", ondelete="CASCADE"), index=True)
    assessor: Mapped[str]
    account_id: Mapped[str | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"))
    token_hash: Mapped[str | None] = mapped_column(unique=True)
    made_at: Mapped[Now]
    answers: Mapped[Json | None]
    round: Mapped[RatingRound] = relationship(back_populates="sheets")


class StoredFile(Table):
    """An upload. It lives in the database because workers share nothing else."""

    __tablename__ = "files"

    id: Mapped[Id]
    incident_id: Mapped[IncidentId]
    name: Mapped[str]
    content: Mapped[bytes] = mapped_column(deferred=True)


class Job(Table):
    __tablename__ = "jobs"

    id: Mapped[Id]
    incident_id: Mapped[IncidentId]
    kind: Mapped[str]
    author: Mapped[str]
    request: Mapped[Json]
    state: Mapped[str] = mapped_column(default="queued", index=True)
    progress: Mapped[float] = mapped_column(default=0.0)
    message: Mapped[str] = mapped_column(default="Waiting for a worker")
    attempt: Mapped[int] = mapped_column(default=0)
    made_at: Mapped[Now]
    heartbeat_at: Mapped[Now]
    result: Mapped[Json | None] = mapped_column(deferred=True)


class Plan(Table):
    """It has the id of the job that made it, so a job that runs twice makes one plan."""

    __tablename__ = "plans"

    id: Mapped[Id]
    incident_id: Mapped[IncidentId]
    number: Mapped[int]
    revision: Mapped[int]
    body: Mapped[Json]
    flights: Mapped[Json | None] = mapped_column(deferred=True)
    """What a flight export needs beyond the routes."""


class Snapshot(Table):
    """The latest situation. It is a cache: replaying the log gives it again."""

    __tablename__ = "snapshots"

    incident_id: Mapped[IncidentKey]
    revision: Mapped[int]
    refresh_at: Mapped[float | None]
    """When the passing of time alone will have outdated it."""
    situation: Mapped[Json] = mapped_column(deferred=True)
    advice: Mapped[Json] = mapped_column(deferred=True)


class Topic(Table):
    """A counter that rises whenever one part of an incident changes. Sockets watch these."""

    __tablename__ = "topics"

    incident_id: Mapped[IncidentKey]
    name: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[int]
