"""Runs Celery workers as child processes, and restarts any that stops."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from spana.server.broker import Queue
from spana.server.settings import Settings

RESTART_AFTER_S = 1.0
YIELDING = 10
"""The niceness of the other workers, beside that of the filter and the API, which pilots are waiting for."""
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": "32000000", "MALLOC_TRIM_THRESHOLD_": "200000000"}
"""Otherwise glibc hands the map's arrays back to the system after each reading, and has to fault them in again."""

logger = logging.getLogger(__name__)


def worker_command(queues: Sequence[str]) -> list[str]:
    quiet = ["--loglevel=warning", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    # The solo pool runs one task at a time in the process itself, which leaves numba's threads and caches alone.
    return [
        sys.executable,
        "-m",
        "celery",
        "-q",
        "-A",
        "spana_workers.app",
        "worker",
        "-P",
        "solo",
        "-Q",
        ",".join(queues),
        *quiet,
    ]


def _start(queue: Queue, settings: Settings) -> subprocess.Popen[bytes]:
    chosen = {f"SPANA_{name.upper()}": str(value) for name, value in settings if value is not None}
    # Kernels bring their own threads, and a BLAS that spins beside them only takes their cores.
    environment = (
        {"OPENBLAS_NUM_THREADS": "1"} | (_KEEP_FREED_MEMORY if queue == "filter" else {}) | dict(os.environ) | chosen
    )
    # Its own group keeps Ctrl-C for this process, which then stops the workers in order. The pipe closes if this
    # process is killed, and the worker leaves with it.
    worker = subprocess.Popen(
        worker_command([queue]),
        env=environment | {"SPANA_SUPERVISED": "1"},
        stdin=subprocess.PIPE,
        process_group=0,
    )
    if sys.platform != "win32" and queue != "filter":
        os.setpriority(os.PRIO_PROCESS, worker.pid, os.getpriority(os.PRIO_PROCESS, 0) + YIELDING)
    return worker


@contextmanager
def supervised_workers(settings: Settings, queues: Sequence[Queue]) -> Iterator[None]:
    workers, stopping = [_start(queue, settings) for queue in queues], threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(RESTART_AFTER_S):
            for index, queue in enumerate(queues):
                if (status := workers[index].poll()) is not None:
                    logger.warning("The %s worker stopped with status %s, and is being restarted.", queue, status)
                    workers[index] = _start(queue, settings)

    watcher = threading.Thread(target=restart_the_dead)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        # Nothing is lost by not waiting: a job's row is the truth, and it is run again at the next start.
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.communicate()
