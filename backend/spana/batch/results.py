"""The folder of a batch's results. It is also the record of what is done, from which a batch resumes."""

import io
import json
import re
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from uuid import uuid4
from zipfile import ZipFile

from spana.batch.jobs_file import Batch
from spana.batch.orders import RECORD, SUMMARY, Order, Outcome
from spana.batch.runner import ReadInput
from spana.formats.tables import write_csv
from spana.formats.text import tidy
from spana_models.progress import Progress

Execute = Callable[[dict[str, Order], ReadInput], Generator[tuple[str, Outcome]]]

_POS = re.compile(r"(?:POS|Chance of finding.*?) (\d+\.\d+)%")


@dataclass
class Record:
    state: str
    """done, failed, or kept from an earlier run."""
    message: str
    duration_s: float
    fingerprint: str
    files: list[str] = field(default_factory=list)


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def batch_id(self) -> str:
        """The same for every run into this folder, so that one can collect what another left on the cluster."""
        path = self.folder / ".batch-id"
        if not path.exists():
            path.write_text(uuid4().hex)
        return path.read_text()

    def _record(self, name: str) -> Record | None:
        try:
            return Record(**json.loads((self.folder / name / RECORD).read_bytes()))
        except FileNotFoundError, ValueError, TypeError:
            return None

    def still_good(self, name: str, order: Order) -> Record | None:
        record = self._record(name)
        if not record or record.state != "done" or record.fingerprint != order.fingerprint:
            return None
        record.state = "kept"
        return record if all((self.folder / name / file).is_file() for file in record.files) else None

    def store(self, name: str, fingerprint: str, outcome: Outcome) -> Record:
        """The record goes first and comes back last, so an interruption never leaves a job looking done."""
        folder, earlier = self.folder / name, self._record(name)
        folder.mkdir(exist_ok=True)
        # An old plan must not lie beside a new failure, where it could be taken for the answer.
        for file in (RECORD, *(earlier.files if earlier else ())):
            (folder / Path(file).name).unlink(missing_ok=True)
        state = "failed" if outcome.failed else "done"
        record = Record(state, tidy(outcome.message), round(outcome.duration_s, 2), fingerprint)
        if outcome.archive:
            with ZipFile(io.BytesIO(outcome.archive)) as archive:
                archive.extractall(folder)
                record.files = archive.namelist()
        (folder / RECORD).write_text(json.dumps(asdict(record), indent=2))
        return record


def run_batch(
    batch: Batch, results: Results, execute: Execute, *, redo: bool, progress: Progress, tell: Callable[[str], None]
) -> dict[str, Record]:
    """Run what is not done already, and tell of each job as it ends. Return every job's record, in the file's order."""
    # If this run is interrupted, the last one's summary must not be taken for its own.
    (results.folder / SUMMARY).unlink(missing_ok=True)
    reusable = {} if redo else batch.orders
    records = {name: kept for name, order in reusable.items() if (kept := results.still_good(name, order))}

    def report() -> None:
        progress(len(records) / len(batch.names), f"{len(records)} of {len(batch.names)} jobs")

    def end(name: str, fingerprint: str, outcome: Outcome) -> None:
        record = records[name] = results.store(name, fingerprint, outcome)
        how = f"failed: {record.message}" if outcome.failed else f"done in {record.duration_s:.1f} s"
        tell(f"[{len(records)}/{len(batch.names)}] {name} {how}")
        report()

    report()
    for name, why in batch.refused.items():
        end(name, "", Outcome(True, why))
    waiting = {name: order for name, order in batch.orders.items() if name not in records}
    with closing(execute(waiting, batch.read_input)) as outcomes:
        for name, outcome in outcomes:
            end(name, waiting[name].fingerprint, outcome)
    in_order = {name: records[name] for name in batch.names}
    (results.folder / SUMMARY).write_bytes(_summary(batch, in_order))
    return in_order


def _summary(batch: Batch, records: dict[str, Record]) -> bytes:
    keys = list(dict.fromkeys(key for swept in batch.swept.values() for key in swept))
    rows = []
    for name, record in records.items():
        swept, pos = (batch.swept[name].get(key, "") for key in keys), _POS.match(record.message)
        rows.append([name, record.state, record.duration_s, *swept, float(pos[1]) if pos else "", record.message])
    return write_csv(["job", "state", "seconds", *keys, "pos_percent", "result"], rows)
