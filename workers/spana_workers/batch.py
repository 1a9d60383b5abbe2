"""The task that `spana batch --cluster` sends."""

from celery import Celery

from spana.server.broker import BATCH_TASK
from spana.server.runtime import Runtime


def register_batch_task(app: Celery, runtime: Runtime) -> None:
    def work_on_batch(batch_id: str) -> None:
        # Imported here, so that the workers of the other queues never load the command line.
        from spana.batch.cluster import work_through

        work_through(runtime, batch_id)

    app.task(work_on_batch, name=BATCH_TASK)
