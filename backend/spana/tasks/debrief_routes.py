"""Debriefs. Whichever is given last, a typed POD or a track, replaces the task's earlier reports."""

from typing import Annotated
from zoneinfo import ZoneInfo

import numpy as np
from fastapi import APIRouter, Query

from spana.api.access import Coordinator, CoordinatorWriter, Db, ViewedState, writer_for
from spana.api.uploads import SmallUpload, Upload
from spana.formats.tracks import Track as RecordedTrack
from spana.formats.tracks import read_tracks
from spana.geo.drawing import map_geometry
from spana.geo.frame import Frame
from spana.incidents.service import check_past
from spana.log.batches import Rows, lon_lat
from spana.log.entries import Search, Task, Track
from spana.log.notes import keep_note
from spana.log.service import Writer
from spana.sectors.service import STORED_DECIMALS
from spana.server.errors import ConflictError
from spana.server.fields import Serial, tidy_name
from spana.server.tables import Incident
from spana.stations.service import misplaced_rows
from spana.tasks.resources import team_sweep_width_m, top_search_speed_m_s
from spana.tasks.schemas import PodDebrief, TrackPreview
from spana.tasks.service import ground_to_search_m
from spana.tasks.tracks import timed_rows
from spana_models.errors import InputError
from spana_models.probability.coverage import TimedTrack
from spana_models.sectors import mend

router = APIRouter(prefix="/incidents/{incident_id}/tasks/{task_id}/debrief", tags=["Tasks"])

PREVIEW_POINTS = 1000

Replaces = Annotated[
    Serial | None, Query(description="The revision of the debrief being corrected. If another has come since, 409.")
]
Index = Annotated[int, Query(ge=0, le=10**9)]


def _report(log: Writer, report: Search | Track, replaces: int | None, time_s: float, rows: Rows | None = None) -> None:
    earlier = next((r for r in log.state.reports if r.body.task_id == report.task_id), None)
    if earlier and earlier.revision != replaces:
        raise ConflictError(f"{earlier.author} has already debriefed this task ({earlier.body.summary()}). Look first.")
    check_past(log.incident, time_s, "The time of the search")
    log.append(report, replaces=earlier.revision if earlier else None, observed_at=time_s, rows=rows)


@router.post("", status_code=204)
def debrief_with_pod(log: CoordinatorWriter, task_id: Serial, debrief: PodDebrief, replaces: Replaces = None) -> None:
    """Along a line, the POD holds for a band as wide as the team's sweep width."""
    state, task = log.state, log.state.find(Task, task_id).body
    ground_m = ground_to_search_m(state, task)
    if debrief.part:
        ground_m = mend(mend(ground_m) & mend(state.metres(debrief.part)))
    if ground_m.is_empty:
        raise InputError(f"The part drawn lies outside {task.name}. Draw round the ground that was searched.")
    search = Search(
        task_id=task_id,
        name=tidy_name(f"Task {task.number}: {'part of ' * bool(debrief.part)}{task.name}"),
        geometry=map_geometry(state.frame, ground_m, STORED_DECIMALS),
        pod=debrief.pod,
        note_id=keep_note(log, debrief.note),
    )
    # With no time given, a correction keeps the first one, and a debrief takes the middle of the time out.
    earlier_s = (report.observed_at for report in state.reports if report.body.task_id == task_id)
    usual_s = next(earlier_s, ((task.started_at or task.assigned_at).timestamp() + log.incident.now) / 2)
    _report(log, search, replaces, debrief.searched_at.timestamp() if debrief.searched_at else usual_s)


def _timed(frame: Frame, task: Task, rows: Rows) -> TimedTrack:
    xy_m = frame.to_metres(lon_lat(rows))
    return TimedTrack(rows["time_s"], xy_m, team_sweep_width_m(task.resource), top_search_speed_m_s(task.resource))


def _read(upload: Upload, incident: Incident, frame: Frame, task: Task) -> list[tuple[RecordedTrack, Rows]]:
    tracks = read_tracks(upload.content, upload.name, ZoneInfo(incident.time_zone))
    return [(track, timed_rows(track, frame, task.resource.speed_m_s, incident.now)) for track in tracks]


@router.post("/track/preview")
def preview_track(upload: SmallUpload, member: Coordinator, state: ViewedState, task_id: Serial) -> list[TrackPreview]:
    """The tracks in a GPX file, a flight log in CSV or a MAVLink .tlog, with what each would earn."""
    task, previews = state.find(Task, task_id).body, []
    for index, (track, rows) in enumerate(_read(upload, member.incident, state.frame, task)):
        shown = np.unique(np.linspace(0, len(rows) - 1, PREVIEW_POINTS).astype(np.int64))
        timed = _timed(state.frame, task, rows)
        previews.append(
            TrackPreview(
                index=index,
                name=track.name,
                points=track.lon_lat[shown].round(6).tolist(),
                indices=shown.tolist(),
                times=rows["time_s"][shown].tolist(),
                searching=timed.searching_at(rows["time_s"][shown]).tolist(),
                untimed_points=np.isnan(track.time_s).sum(),
                searched_m=timed.searched_m,
                searched_so_far_m=timed.searched_by_m(rows["time_s"][shown]).round().tolist(),
            )
        )
    return previews


@router.post("/track", status_code=204)
def debrief_with_track(
    upload: SmallUpload,
    db: Db,
    member: Coordinator,
    state: ViewedState,
    task_id: Serial,
    track: Index = 0,
    first: Index = 0,
    last: Index = 10**9,
    replaces: Replaces = None,
) -> None:
    """Credit the ground along one of the file's tracks, trimmed to its points from `first` to `last`."""
    task = state.find(Task, task_id).body
    tracks = _read(upload, member.incident, state.frame, task)
    if track >= len(tracks):
        raise InputError(f"{upload.name} has {len(tracks)} tracks, counted from 0.")
    rows = tracks[track][1][first : last + 1]
    misplaced = misplaced_rows(rows, state.frame, member.incident.now)
    if misplaced and len(misplaced) == len(rows):
        raise InputError(f"This track cannot be from this search: {misplaced[0]}.")
    rows = np.delete(rows, list(misplaced))
    timed = _timed(state.frame, task, rows)
    if not timed.searched_m:
        raise InputError("That part of the track shows no searching, only travel, standing still or gaps.")
    report = Track(
        task_id=task_id,
        name=tidy_name(f"{task.resource.name} on task {task.number}"),
        sweep_width_m=timed.sweep_width_m,
        max_speed_m_s=timed.max_speed_m_s,
    )
    log = writer_for(db, member)
    log.state.find(Task, task_id)  # refuses a task that was withdrawn while the file was read
    _report(log, report, replaces, float(np.median(rows["time_s"])), rows)
