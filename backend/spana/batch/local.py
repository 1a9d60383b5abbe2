"""Runs a batch's jobs on this machine's cores."""

import threading
from collections.abc import Generator
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from queue import SimpleQueue

from spana.batch.orders import Order, Outcome
from spana.batch.runner import ReadInput, Runner


def run_locally(
    orders: dict[str, Order], read_input: ReadInput, *, timeout_s: float, workers: int
) -> Generator[tuple[str, Outcome]]:
    """Yield each job's name and outcome as it ends. Closing the generator stops the rest."""
    idle: SimpleQueue[Runner] = SimpleQueue()
    stopping = threading.Event()

    def stop_if_asked() -> None:
        if stopping.is_set():
            raise CancelledError

    def run(name: str) -> tuple[str, Outcome]:
        stop_if_asked()
        runner = idle.get()
        try:
            return name, runner.run(orders[name], timeout_s, stop_if_asked)
        finally:
            idle.put(runner)

    with ExitStack() as stack:
        for _ in range(min(workers, len(orders))):
            idle.put(stack.enter_context(closing(Runner(read_input))))
        threads = stack.enter_context(ThreadPoolExecutor(workers))
        stack.callback(stopping.set)
        for future in as_completed(threads.submit(run, name) for name in orders):
            yield future.result()
