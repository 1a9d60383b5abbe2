"""Writing to the log, and describing its entries."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from spana.log.batches import Rows
from spana.log.entries import Batch, Body, Consensus, Credited, LastKnownPoint, NoFlyZone, Retraction, Sector
from spana.log.schemas import EntryRead, Standing
from spana.log.state import HAS_APPENDED, IncidentState, Record
from spana.server.errors import ConflictError, NotFoundError
from spana.server.tables import Entry, Incident
from spana.server.topics import announce
from spana.situation.requests import request_refresh


def lock_incident(db: Session, incident_id: str) -> Incident:
    """Make other writers to this incident wait until the transaction ends."""
    touched = update(Incident).where(Incident.id == incident_id).values(revision=Incident.revision)
    return db.execute(touched.returning(Incident), execution_options={"populate_existing": True}).scalar_one()


def _changed_meanwhile(head: Record[Body]) -> ConflictError:
    return ConflictError(f"{head.author} changed this a moment ago ({head.body.summary()}). Look, and try again.")


class Writer:
    """Appends one author's entries. What it reads of the incident stays true until it commits."""

    def __init__(self, db: Session, incident_id: str, author: str) -> None:
        self.db = db
        self.incident = lock_incident(db, incident_id)
        self.author = author
        self._state: IncidentState | None = None

    @property
    def state(self) -> IncidentState:
        if self._state is None or self._state.revision != self.incident.revision:
            self._state = IncidentState.load(self.db, self.incident.id, self.incident.revision)
        return self._state

    def _add(self, body: Body, author: str, observed_at: float | None, **columns: object) -> int:
        incident = self.incident
        incident.revision += 1
        self.db.info[HAS_APPENDED] = True
        self.db.add(
            Entry(
                incident_id=incident.id,
                revision=incident.revision,
                kind=body.kind,
                body=body.model_dump(mode="json"),
                author=author,
                observed_at=incident.now if observed_at is None else observed_at,
                received_at=incident.now,
                **columns,
            )
        )
        request_refresh(self.db, incident)
        return incident.revision

    def append(
        self, body: Body, *, replaces: int | None = None, observed_at: float | None = None, rows: Rows | None = None
    ) -> int:
        """Add an entry and return its revision. `replaces` is the revision of the entry that it corrects."""
        announce(self.db, self.incident.id, "incident", "log", "plans", "ratings", "stations")
        concerned = self.state.history[replaces].body if replaces and isinstance(body, Retraction) else body
        # The list of sectors is large, and only these kinds can change it or the zones.
        if isinstance(concerned, Sector | NoFlyZone | LastKnownPoint | Consensus):
            announce(self.db, self.incident.id, "sectors")
        packed = None if rows is None else rows.tobytes()
        return self._add(body, self.author, observed_at, replaces=replaces, rows=packed)

    def append_batches(self, batches: Sequence[tuple[str, int, Rows]]) -> None:
        """Each is an author, a flight and its rows. One that is in the log already is left out."""
        new = {
            f"{flight_id}:{hashlib.blake2b(rows.tobytes(), digest_size=16).hexdigest()}": (author, flight_id, rows)
            for author, flight_id, rows in batches
            if len(rows)
        }
        repeats = select(Entry.fingerprint).where(Entry.incident_id == self.incident.id, Entry.fingerprint.in_(new))
        for fingerprint in self.db.scalars(repeats):
            del new[str(fingerprint)]
        for fingerprint, (author, flight_id, rows) in new.items():
            last_s = float(rows["time_s"].max())
            self._add(Batch(flight_id=flight_id), author, last_s, rows=rows.tobytes(), fingerprint=fingerprint)

    def state_anew(self, body: Body, seen_revision: int | None = None) -> None:
        """Set a fact of which an incident has only one, unless it has changed since the caller's `seen_revision`."""
        before = self.state.latest(type(body))
        if before and seen_revision is not None and before.revision > seen_revision:
            raise _changed_meanwhile(before)
        self.append(body, replaces=before.revision if before else None)

    def unchanged_since(self, revision: int) -> Record[Body]:
        """The entry at `revision`, provided that nobody has replaced it meanwhile."""
        record = self.state.history.get(revision)
        if record is None:
            raise NotFoundError(f"The log has no entry {revision}.")
        head = self.state.heads[record.id]
        if head.revision != revision:
            raise _changed_meanwhile(head)
        return record

    def as_seen[B](self, kind: type[B], fact_id: int, revision: int) -> Record[B]:
        """A fact, provided that nobody has changed it since the caller saw it at `revision`."""
        if self.unchanged_since(revision).id != fact_id:
            raise ConflictError(f"Entry {revision} is not about this {kind.__name__.lower()}.")
        return self.state.find(kind, fact_id)

    def retract(self, revision: int) -> None:
        """Withdraw a fact. Retracting a retraction brings the fact back."""
        record = self.unchanged_since(revision)
        if isinstance(record.body, Retraction):
            before = self.state.last_wording(record.id)
            rows = self.db.get_one(Entry, (self.incident.id, before.revision)).rows
            restored = self.append(before.body, replaces=revision, observed_at=before.observed_at)
            self.db.get_one(Entry, (self.incident.id, restored)).rows = rows
        else:
            self.append(Retraction(), replaces=revision)


def _standing(state: IncidentState, record: Record[Body]) -> Standing:
    head = state.heads[record.id]
    if head is not record:
        return "retracted" if isinstance(head.body, Retraction) else "corrected"
    if isinstance(record.body, Credited) and all(report is not record for report in state.reports):
        return "superseded"
    return "stands"


def describe_entry(state: IncidentState, record: Record[Body]) -> EntryRead:
    summary = record.body.summary()
    if isinstance(record.body, Retraction):
        summary += f": {state.last_wording(record.id).body.summary()}"
    return EntryRead(
        revision=record.revision,
        fact_id=record.id,
        kind=record.body.kind,
        summary=summary,
        author=record.author,
        observed_at=record.observed_at,
        received_at=record.received_at,
        replaces=record.id != record.revision,
        standing=_standing(state, record),
    )
