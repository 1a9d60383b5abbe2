"""Jobs that ask the map something other than how it stands now."""

from base64 import b64encode

from spana.formats.rasters import write_geotiff
from spana.jobs.running import Attempt
from spana.log.state import IncidentState
from spana.server.tables import Entry, Incident
from spana.situation import views
from spana.situation.current import current_map
from spana.situation.replay import replayer_of
from spana.situation.schemas import Explanation, MapView, MapViews, MapViewsRequest, Step
from spana.situation.stored import stored_situation
from spana_models.probability.map import ProbabilityMap


def make_map_views(attempt: Attempt) -> None:
    moments = MapViewsRequest.model_validate(attempt.job.request).moments
    made: list[MapView] = []
    with attempt.runtime.transaction() as db:
        incident, replayer = db.get_one(Incident, attempt.job.incident_id), replayer_of(attempt.job.incident_id)
        until_s = max([incident.now, *(moment.time.timestamp() for moment in moments if moment.time)])
        for done, moment in enumerate(moments):
            attempt.report(done / len(moments), "Drawing the map at other times")
            state = IncidentState.load(db, incident.id, min(moment.revision or incident.revision, incident.revision))
            if state.frame_if_placed is None:
                continue
            replayed = replayer.replay(db, state, until_s)
            logged_s = db.get_one(Entry, (incident.id, state.revision)).received_at if moment.revision else incident.now
            time_s = moment.time.timestamp() if moment.time else logged_s
            raster = replayed.map.raster(time_s)
            made.append(
                MapView(
                    time=time_s,
                    revision=state.revision,
                    odds=views.odds_at(replayed, time_s, replayer.memo),
                    heatmap=views.heatmap_of(raster, state.frame),
                    contours=views.contours_of(raster, state.frame),
                )
            )
    attempt.finish(MapViews(views=made).model_dump(mode="json"))


def make_explanation(attempt: Attempt) -> None:
    """Replay from the start, and note today's sectors' POA after every step."""
    with attempt.runtime.transaction() as db:
        replayed, now_s = current_map(db, attempt)
        state, current, evidence = replayed.state, replayed.steps.start, replayed.steps.evidence
        # Walkers move, so the last step ends on the number that was clicked only if both are for the same moment.
        shown = stored_situation(db, state.incident_id)
        time_s = shown.time.timestamp() if shown.time and shown.revision == state.revision else now_s
        area_of_place = current.hypotheses.area_of_place(state.ground_m.values())

        def step(after: ProbabilityMap, summary: str, **entry: object) -> Step:
            *poa, row = after.odds(area_of_place, len(state.ground_m), time_s).poa.tolist()
            return Step(summary=summary, poa=dict(zip(state.ground_m, poa, strict=True)), row=row, **entry)

        steps = [step(current, views.basis_of(replayed.prior))]
        for record in evidence:
            attempt.report(len(steps) / (len(evidence) + 1), "Replaying the log")
            current = replayed.steps.apply(db, current, record)
            entry = {"revision": record.revision, "author": record.author, "time": record.observed_at}
            steps.append(step(current, record.body.summary(), **entry))
    if replayed.flights:
        names = ", ".join(flown.flight.body.name for flown in replayed.flights)
        steps.append(step(replayed.map, f"Live positions and readings from {names}"))
    elif replayed.map.hypotheses is not current.hypotheses:
        steps.append(step(replayed.map, "Simulated walkers were drawn afresh from those that fit the evidence"))
    attempt.finish(Explanation(revision=state.revision, steps=steps).model_dump(mode="json"))


def make_geotiff(attempt: Attempt) -> None:
    with attempt.runtime.transaction() as db:
        replayed, now_s = current_map(db, attempt)
    attempt.finish({"base64": b64encode(write_geotiff(replayed.map.raster(now_s), replayed.state.frame)).decode()})
