"""Runs orders in a child process, so that a job which crashes or hangs costs only itself.

The child is kept from job to job, because importing libraries and loading kernels takes longer than a small job.
"""

import hashlib
import io
import multiprocessing
import os
import re
import shutil
import signal
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from importlib.metadata import version
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from zipfile import ZipFile

import typer

from spana.batch.commands import find_command
from spana.batch.orders import INPUTS, LOG, OUTPUTS, PRINTED, Order, Outcome
from spana.formats.text import tidy
from spana_models.errors import InputError

BEAT_S = 1.0

ReadInput = Callable[[str], bytes]
"""Gives the content of the input that has this digest."""


class Runner:
    """One job at a time, in a scratch folder of its own. Close it when done."""

    def __init__(self, read_input: ReadInput) -> None:
        self._read_input = read_input
        self._scratch = Path(tempfile.mkdtemp(prefix="spana-batch-"))
        self._child: tuple[BaseProcess, Connection] | None = None
        self._version = version("spana")

    def run(self, order: Order, timeout_s: float, beat: Callable[[], None]) -> Outcome:
        """`beat` is called every second while the job runs. If it raises, so does this, and the job is stopped."""
        started = time.monotonic()
        try:
            self._stage(order)
        except (InputError, OSError) as error:
            return Outcome(True, tidy(str(error)))
        failure = self._wait_for(order, timeout_s, beat)
        outputs, packed = self._scratch / OUTPUTS, io.BytesIO()
        with ZipFile(packed, "w") as archive:
            for path in sorted(outputs.iterdir()):
                if path.stat().st_size:
                    archive.write(path, path.name)
        message = _without_scratch_paths(failure or _headline(order, outputs))
        return Outcome(bool(failure), message, time.monotonic() - started, packed.getvalue())

    def close(self) -> None:
        self._stop_child()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _stage(self, order: Order) -> None:
        if order.version != self._version:
            raise InputError(f"The worker has Spana {self._version}, but the batch came from {order.version}.")
        order.arguments()
        shutil.rmtree(self._scratch / OUTPUTS, ignore_errors=True)
        (self._scratch / OUTPUTS).mkdir()
        # The jobs of a sweep read the same files, so those that the last job left are kept.
        needed, present = {self._scratch / path for path in order.inputs()}, set(self._scratch.glob(f"{INPUTS}/*/*"))
        for path in present - needed:
            path.unlink()
        for path in needed - present:
            content = self._read_input(path.parent.name)
            if hashlib.sha256(content).hexdigest() != path.parent.name:
                raise InputError(f"{path.name} changed after the batch began. Run the batch again.")
            path.parent.mkdir(parents=True, exist_ok=True)
            # Moved into place once whole, so that a full disk leaves no half file for the next job to trust.
            (arriving := self._scratch / "arriving").write_bytes(content)
            arriving.replace(path)

    def _wait_for(self, order: Order, timeout_s: float, beat: Callable[[], None]) -> str | None:
        """Why the job failed, or None."""
        if not (self._child and self._child[0].is_alive()):
            self._stop_child()
            self._child = _start_child(self._scratch)
        (process, pipe), deadline, answered = self._child, time.monotonic() + timeout_s, False
        try:
            pipe.send(order)
            while not pipe.poll(min(BEAT_S, timeout_s)):
                beat()
                if time.monotonic() > deadline:
                    return f"Stopped after {timeout_s / 60:g} min. Allow more with --timeout-min."
            failure: str | None = pipe.recv()
            answered = True
            return failure
        except EOFError, ConnectionError:
            process.join()
            return f"The job's process died with status {process.exitcode}. It may have run out of memory."
        finally:
            if not answered:
                self._stop_child()

    def _stop_child(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            process.kill()
            process.join()
            pipe.close()


def _headline(order: Order, outputs: Path) -> str:
    lines = (line for name in (PRINTED, LOG) for line in (outputs / name).read_text("utf-8").splitlines())
    return "; ".join(filter(re.compile(find_command(order.command).headline).search, lines)) or "Done"


def _without_scratch_paths(message: str) -> str:
    return tidy(re.sub(rf"({INPUTS}[/\\][0-9a-f]{{64}}|{OUTPUTS})[/\\]", "", message))


def _start_child(scratch: Path) -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, scratch), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _leave_with_parent(scratch: Path) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)


def _serve(pipe: Connection, scratch: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    watcher = threading.Thread(target=_leave_with_parent, args=(scratch,))
    watcher.start()
    # Kernels bring their own threads, and a BLAS that spins beside them only takes their cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.chdir(scratch)
    try:
        while True:
            pipe.send(_execute(pipe.recv()))
    except EOFError, ConnectionError:
        watcher.join()


def _execute(order: Order) -> str | None:
    os.environ["SPANA_NATIONAL_GRID"] = order.national_grid
    with (
        (OUTPUTS / PRINTED).open("w", encoding="utf-8") as printed,
        (OUTPUTS / LOG).open("w", encoding="utf-8", errors="replace") as log,
        redirect_stdout(printed),
        redirect_stderr(log),
    ):
        try:
            find_command(order.command).parser.main(order.arguments(), order.command, standalone_mode=False)
        except typer.TyperException as error:
            return error.format_message()
        except (InputError, OSError) as error:
            return str(error)
        except Exception as error:
            traceback.print_exc()
            return f"A fault in Spana stopped this ({type(error).__name__}). The job's {LOG} has the details."
    return None
