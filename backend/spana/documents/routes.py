"""Printing and exporting. What draws and typesets loads on first use, so that the server starts quickly."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from spana.api.access import Coordinator, Db, Viewer
from spana.api.uploads import download
from spana.documents.case_file import CaseFile
from spana.documents.layers import LayerName, folders_of
from spana.documents.schemas import PrintChoice
from spana.documents.tables import TableName, table_csv
from spana.formats.areas.writer import MapFormat, write_folders
from spana.formats.media import MEDIA_TYPES
from spana.log.entries import Task
from spana.server.fields import Serial
from spana.server.runtime import runtime_of
from spana.tasks.service import describe_task

router = APIRouter(prefix="/incidents/{incident_id}", tags=["Documents"])

PDF = "application/pdf"


@router.post("/tasks/{task_id}/sheet")
def print_task_sheet(
    db: Db, member: Coordinator, task_id: Serial, choice: Annotated[PrintChoice, Query()], request: Request
) -> Response:
    """A PDF for the team. Each print of an open task has a QR code of its own, and earlier ones keep working."""
    from spana.documents.task_sheet import task_sheet

    case = CaseFile.open(db, member.incident)
    task = describe_task(db, case.state, case.state.find(Task, task_id))
    server_url = (runtime_of(db).settings.public_url or str(request.base_url)).rstrip("/")
    return download(case.file_name(f"task-{task.number}.pdf"), PDF, task_sheet(case, task, choice, server_url))


@router.get("/report")
def print_report(db: Db, member: Viewer, choice: Annotated[PrintChoice, Query()]) -> Response:
    """A PDF of the search as it stands: the map, POA, POD and POS, tasks, clues and the log."""
    from spana.documents.report import period_report

    case = CaseFile.open(db, member.incident)
    name = f"report-period-{case.progress.periods[-1].number}.pdf"
    return download(case.file_name(name), PDF, period_report(case, choice))


@router.get("/exports/{what}")
def export_layers(db: Db, member: Viewer, what: LayerName, format: MapFormat = "geojson") -> Response:
    """Shapes for another map. `clues` has the last known point too."""
    case = CaseFile.open(db, member.incident)
    tag, suffix = ("-caltopo", ".json") if format == "caltopo" else ("", f".{format}")
    content = write_folders(folders_of(case, what), format, title=case.title)
    return download(case.file_name(f"{'search' if what == 'all' else what}{tag}{suffix}"), MEDIA_TYPES[suffix], content)


@router.get("/tables/{what}")
def export_table(db: Db, member: Viewer, what: TableName) -> Response:
    """CSV. `ratings` has the sheets of the latest closed round."""
    case = CaseFile.open(db, member.incident)
    return download(case.file_name(f"{what}.csv"), "text/csv", table_csv(case, what))
