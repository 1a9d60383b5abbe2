"""The incident's sectors, tasks, clues and contours as folders of shapes, for other maps."""

from collections.abc import Callable
from typing import Literal

import shapely

from spana.documents import wording
from spana.documents.case_file import CaseFile, SectorStanding
from spana.formats.areas.writer import Drawn, Folder
from spana.server.errors import ConflictError
from spana.tasks.schemas import TaskRead

LayerName = Literal["sectors", "tasks", "clues", "contours", "all"]

_CALTOPO_RESOURCE = {"foot": "GROUND", "dog": "DOG", "vehicle": "OHV", "robot": "GROUND", "drone": "AIR"}
_CALTOPO_STATUS = {"assigned": "PREPARED", "under_way": "INPROGRESS", "overdue": "INPROGRESS", "debriefed": "COMPLETED"}


def _sector(sector: SectorStanding) -> Drawn:
    if sector.odds is None:
        return Drawn(sector.name, sector.outline)
    odds = sector.odds
    return Drawn(
        sector.name,
        sector.outline,
        f"POA {wording.percent(odds.poa, 1)}, cumulative POD {wording.percent(odds.pod)}",
        {"poa": odds.poa, "pod": odds.pod, "pos": odds.pos, "area_km2": round(sector.area_km2, 4)},
    )


def _sectors(case: CaseFile) -> Folder:
    return Folder("Sectors", "0072b2", [_sector(sector) for sector in case.sectors])


def _task(case: CaseFile, task: TaskRead) -> Drawn:
    resource = task.resource
    return Drawn(
        f"Task {task.number}: {task.name}",
        task.geometry.shape(),
        wording.paragraphs(
            f"{resource.name} ({wording.team(resource)}): {wording.task_state(task)}",
            f"Due {case.when_in_full(task.due_at)}",
            task.instructions,
        ),
        {"task": task.number, "state": task.state, "due_at": case.local(task.due_at).isoformat(timespec="seconds")},
        {
            "letter": f"Task {task.number}",
            "number": resource.name,
            "resourceType": _CALTOPO_RESOURCE[resource.type],
            "teamSize": resource.searchers,
            "status": _CALTOPO_STATUS[task.state],
        },
    )


def _tasks(case: CaseFile) -> Folder:
    return Folder("Tasks", "d55e00", [_task(case, task) for task in case.tasks])


def _clues(case: CaseFile) -> Folder:
    """Retracted clues are left out: on another map they would look as good as the rest."""
    markers = [
        Drawn(
            wording.clue_name(clue),
            shapely.Point(clue.lon_lat),
            wording.paragraphs(
                f"{case.when_in_full(clue.seen_at)}, within {wording.distance(clue.uncertainty_m)}, "
                f"credibility {wording.percent(clue.credibility)}",
                clue.description,
            ),
            {"uncertainty_m": clue.uncertainty_m, "credibility": clue.credibility},
        )
        for clue in case.standing_clues
    ]
    if point := case.last_known_point:
        seen = f"Seen {case.when_in_full(point.seen_at)}" if point.seen_at else ""
        markers.insert(0, Drawn("Last known point", shapely.Point(point.lon_lat), seen))
    return Folder("Clues", "cc0000", markers)


def _contours(case: CaseFile) -> Folder:
    return Folder(
        "Contours",
        "8e44ad",
        [
            Drawn(
                f"{contour.share:.0%} contour",
                contour.geometry.shape(),
                f"The smallest area that holds {contour.share:.0%} of the probability",
                {"share": contour.share},
            )
            for contour in case.situation.contours
        ],
    )


_LAYERS: dict[LayerName, Callable[[CaseFile], Folder]] = {
    "sectors": _sectors,
    "tasks": _tasks,
    "clues": _clues,
    "contours": _contours,
}


def folders_of(case: CaseFile, what: LayerName) -> list[Folder]:
    folders = [folder for name, make in _LAYERS.items() if what in (name, "all") and (folder := make(case)).members]
    if not folders:
        raise ConflictError(f"There {'is nothing' if what == 'all' else f'are no {what}'} to export yet.")
    if what not in ("tasks", "clues"):
        case.check_map_is_current()
    return folders
