"""What every API process and worker holds: its settings, the database and the broker."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from spana.server.broker import Broker
from spana.server.database import connect
from spana.server.settings import Settings
from spana.server.topics import count_changes


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = connect(settings.database)
        self.broker = Broker(settings)

    def describe(self) -> str:
        """What it is connected to, without passwords."""
        broker = "Redis" if self.settings.redis_url else f"the embedded broker in {self.settings.data_dir}"
        return f"the database {self.engine.url.set(query={})} and {broker}"

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """One operation: committed whole when the block ends, or not at all."""
        with Session(self.engine, expire_on_commit=False, info={"runtime": self}) as db:
            yield db
            count_changes(db)
            db.commit()
        if db.info.get("changed"):
            self.broker.publish_change()
        for action in db.info.get("after_commit", []):
            action()


def runtime_of(db: Session) -> Runtime:
    runtime: Runtime = db.info["runtime"]
    return runtime
