"""Opening an incident, and saying who is missing and from where."""

from sqlalchemy.orm import Session

from spana.incidents.schemas import IncidentListed, Person
from spana.log.entries import LastKnownPoint, Subject
from spana.log.notes import keep_note
from spana.log.rules import check_rules
from spana.log.service import Writer
from spana.log.state import IncidentState
from spana.server.tables import Incident, Member, PersonalDetails
from spana.server.topics import open_topics
from spana_models.errors import InputError
from spana_models.lost_person import rings

CLOCK_SLACK_S = 120.0
"""How far ahead another machine's clock may run before its times count as being in the future."""


def open_incident(db: Session, *, name: str, is_exercise: bool, time_zone: str) -> Incident:
    incident = Incident(name=name, is_exercise=is_exercise, time_zone=time_zone)
    db.add(incident)
    db.flush()
    open_topics(db, incident.id)
    return incident


def check_past(incident: Incident, time_s: float, what: str) -> None:
    if time_s > incident.now + CLOCK_SLACK_S:
        raise InputError(f"{what} is in the future. Check the date and the time zone.")


def place_last_known_point(log: Writer, point: LastKnownPoint, seen_revision: int | None = None) -> None:
    if point.seen_at:
        check_past(log.incident, point.seen_at.timestamp(), "The time last seen")
    log.state_anew(point, seen_revision)
    check_rules(log.state)


def describe_subject(
    log: Writer, subject: Subject, *, name: str, description: str, seen_revision: int | None = None
) -> None:
    rings(subject.category, subject.terrain)  # refuses names that the table lacks
    log.state_anew(subject.model_copy(update={"details_id": keep_note(log, description, name)}), seen_revision)


def list_entry(member: Member) -> IncidentListed:
    columns = {name: getattr(member.incident, name) for name in IncidentListed.model_fields if name != "role"}
    return IncidentListed(**columns, role=member.role)


def describe_person(db: Session, state: IncidentState) -> Person:
    person = Person.model_validate(state.subject)
    if details := state.subject.details_id and db.get(PersonalDetails, state.subject.details_id):
        person.name, person.description = details.name, details.description
    return person
