"""The rows through which a batch's inputs and results travel, since workers share nothing else."""

from sqlalchemy.orm import Mapped, mapped_column

from spana.server.database import Json, Table
from spana.server.tables import Id, Now


class BatchJob(Table):
    """It is deleted once `spana batch` has collected its result."""

    __tablename__ = "batch_jobs"

    id: Mapped[Id]
    batch_id: Mapped[str] = mapped_column(index=True)
    name: Mapped[str]
    order: Mapped[Json]
    timeout_s: Mapped[float]
    made_at: Mapped[Now]
    state: Mapped[str] = mapped_column(default="queued")
    """queued, running or ended."""
    attempt: Mapped[int] = mapped_column(default=0)
    beats: Mapped[int] = mapped_column(default=0)
    """Rises while a worker lives. A count, unlike a time, needs no agreement between machines' clocks."""
    failed: Mapped[bool] = mapped_column(default=False)
    message: Mapped[str] = mapped_column(default="")
    duration_s: Mapped[float] = mapped_column(default=0.0)
    archive: Mapped[bytes] = mapped_column(default=b"")


class BatchInput(Table):
    """A file is stored once, however many of the batch's jobs read it."""

    __tablename__ = "batch_inputs"

    batch_id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True)
    made_at: Mapped[Now]
    content: Mapped[bytes]
