"""Free text. It may identify the person, so it lives outside the log, where it can be erased."""

from sqlalchemy.orm import Session

from spana.log.service import Writer
from spana.server.tables import PersonalDetails


def keep_note(log: Writer, text: str, name: str = "") -> str | None:
    """Store the text, and return the id by which an entry refers to it."""
    if not (text or name):
        return None
    details = PersonalDetails(incident_id=log.incident.id, name=name, description=text)
    log.db.add(details)
    log.db.flush()
    return details.id


def read_note(db: Session, note_id: str | None) -> str:
    details = db.get(PersonalDetails, note_id) if note_id else None
    return details.description if details else ""
