"""Watches for changes on behalf of all the sockets of one API process."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field

from redis import RedisError
from redis.asyncio import Redis
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from spana.api.pacing import Pacer
from spana.server.broker import CHANGES_CHANNEL
from spana.server.runtime import Runtime
from spana.server.tables import Incident, Member, SignIn, Snapshot, Topic
from spana.situation.schemas import Situation

POLL_S = 0.04
RECHECK_S = 1.0

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Picture:
    """The newest of everything that an incident's watchers are told."""

    versions: dict[str, int]
    parts: dict[str, str]
    """The situation's parts, each already in JSON."""
    revision: int
    clock_ahead_s: float
    allowed: frozenset[str]
    """Hashes of the sign-ins that may watch."""


@dataclass(eq=False)
class Watcher:
    """One socket. It is sent the newest picture when it is ready for it, so a slow one holds nobody up."""

    incident_id: str
    sign_in_hash: str
    picture: Picture | None = None
    news: asyncio.Event = field(default_factory=asyncio.Event)


class Hub:
    """With Redis it looks at the database when any process publishes a change. With none, it polls."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.watchers: set[Watcher] = set()
        self._pictures: dict[str, Picture] = {}
        self._pacers: dict[str, Pacer] = {}
        self._changed = asyncio.Event()

    def add(self, watcher: Watcher) -> None:
        self.watchers.add(watcher)
        self._changed.set()

    def watched(self) -> set[str]:
        return {watcher.incident_id for watcher in self.watchers}

    def _look(self, incident_ids: set[str], afresh: bool) -> dict[str, Picture]:
        versions: dict[str, dict[str, int]] = {incident_id: {} for incident_id in incident_ids}
        pictures = {}
        self._pacers = {key: self._pacers.get(key) or Pacer() for key in incident_ids}
        with self.runtime.transaction() as db:
            topics = select(Topic.incident_id, Topic.name, Topic.version).where(Topic.incident_id.in_(incident_ids))
            for incident_id, name, version in db.execute(topics):
                versions[incident_id][name] = version
            for incident_id, now in versions.items():
                before = self._pictures.get(incident_id)
                if before and before.versions == now and not afresh:
                    pictures[incident_id] = before
                    continue
                situation = None
                if not before or before.versions.get("situation") != now.get("situation"):
                    stored = db.scalar(select(Snapshot.situation).filter_by(incident_id=incident_id))
                    situation = stored or Situation().model_dump(mode="json")
                parts = self._pacers[incident_id].parts(situation)
                members = select(Member.account_id).filter_by(incident_id=incident_id)
                valid = select(SignIn.token_hash).where(SignIn.account_id.in_(members), SignIn.expires_at > time.time())
                incident = db.get(Incident, incident_id) or Incident(revision=0, clock_ahead_s=0.0)
                allowed = frozenset(db.scalars(valid))
                pictures[incident_id] = Picture(now, parts, incident.revision, incident.clock_ahead_s, allowed)
        return pictures

    async def listen(self) -> None:
        while url := self.runtime.settings.redis_url:
            with suppress(RedisError, OSError):
                async with Redis.from_url(url) as redis, redis.pubsub() as changes:
                    await changes.subscribe(CHANGES_CHANNEL)
                    async for _ in changes.listen():
                        self._changed.set()
            await asyncio.sleep(RECHECK_S)

    async def run(self) -> None:
        checked_at = 0.0
        while True:
            await asyncio.sleep(POLL_S)
            if self.runtime.settings.redis_url or not self.watchers:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), RECHECK_S)
            self._changed.clear()
            watchers = list(self.watchers)
            # Signing out changes no topic, so who may watch is also checked once a second.
            afresh = time.monotonic() > checked_at + RECHECK_S or any(watcher.picture is None for watcher in watchers)
            checked_at = time.monotonic() if afresh else checked_at
            try:
                self._pictures = await asyncio.to_thread(self._look, self.watched(), afresh) if watchers else {}
            except SQLAlchemyError as error:
                logger.warning("Live updates wait for the database (%s).", type(error).__name__)
                await asyncio.sleep(RECHECK_S)
                continue
            for watcher in watchers:
                if watcher.picture is not self._pictures[watcher.incident_id]:
                    watcher.picture = self._pictures[watcher.incident_id]
                    watcher.news.set()
