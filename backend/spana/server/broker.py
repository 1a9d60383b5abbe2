"""The Celery broker: Redis, or an embedded SQLite file."""

import logging
from contextlib import suppress
from typing import Literal

from celery import Celery
from kombu.transport.sqlalchemy.models import ModelBase
from redis import Redis, RedisError
from sqlalchemy import Engine, text

from spana.server.database import connect
from spana.server.embedded import tune_transport
from spana.server.settings import Settings

Queue = Literal["filter", "view", "plan", "exercise", "batch"]
"""Each queue has its own workers, so that a long plan never delays filtering or a slider, nor a batch a live plan."""

REFRESH_TASK = "spana.refresh_situation"
JOB_TASK = "spana.run_job"
BATCH_TASK = "spana.work_on_batch"

CHANGES_CHANNEL = "spana.changes"

logger = logging.getLogger(__name__)


class Broker:
    def __init__(self, settings: Settings) -> None:
        self._embedded: Engine | None = None if settings.redis_url else connect(settings.embedded_broker)
        self._redis = Redis.from_url(settings.redis_url, socket_timeout=1) if settings.redis_url else None
        tune_transport()
        self.celery = Celery("spana", broker=settings.redis_url or f"sqla+{settings.embedded_broker}")
        self.celery.conf.update(
            task_ignore_result=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options=(
                {"socket_connect_timeout": 1, "max_retries": 0}
                if settings.redis_url
                else {"connect_args": {"timeout": 30}}
            ),
        )

    def prepare(self) -> None:
        """Make the embedded broker's tables, which workers that start together would race to make."""
        if self._embedded:
            with self._embedded.connect(), self.celery.connection_for_write() as connection:
                ModelBase.metadata.create_all(connection.default_channel.session.get_bind())

    def send(self, task: str, queue: Queue, identifier: str) -> None:
        """Wake a worker. A message that is lost is sent again by the sweep, so a failure here loses nothing."""
        try:
            self.celery.send_task(task, args=[identifier], queue=queue)
        except Exception as error:
            logger.warning("The broker did not take a task (%s); it will be sent again.", type(error).__name__)

    def publish_change(self) -> None:
        """Tell every API process to look at the topics now. If this is lost, they look within a second anyway."""
        if self._redis:
            with suppress(RedisError):
                self._redis.publish(CHANGES_CHANNEL, b"")

    def prune(self) -> None:
        """Drop delivered messages, which the embedded broker would keep for ever."""
        if self._embedded:
            with self._embedded.begin() as connection:
                connection.execute(text("DELETE FROM kombu_message WHERE NOT visible"))
