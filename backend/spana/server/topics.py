"""Tells open browsers, through the database, which part of an incident to fetch again."""

from typing import Literal, get_args

from sqlalchemy import update
from sqlalchemy.orm import Session

from spana.server.tables import Topic

TopicName = Literal["incident", "members", "log", "sectors", "ratings", "stations", "jobs", "plans", "situation"]


def open_topics(db: Session, incident_id: str) -> None:
    db.add_all(Topic(incident_id=incident_id, name=name, version=0) for name in get_args(TopicName))


def announce(db: Session, incident_id: str, *names: TopicName) -> None:
    """Note a change. It is seen when the transaction commits, so a notice never comes before its data."""
    db.info.setdefault("changed", set()).update((incident_id, name) for name in names)


def count_changes(db: Session) -> None:
    """Raise the counters as a transaction's last step, and in one order, so that they cannot deadlock."""
    db.flush()
    for incident_id, name in sorted(db.info.get("changed", ())):
        changed = update(Topic).where(Topic.incident_id == incident_id, Topic.name == name)
        db.execute(changed.values(version=Topic.version + 1))
