"""The demo: an exercise in a generated town and forest, with sectors drawn and rated."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import shapely
from sqlalchemy import select
from sqlalchemy.orm import Session

from spana.formats.osm import write_osm
from spana.geo.frame import Frame
from spana.incidents.service import describe_subject, open_incident, place_last_known_point
from spana.log.entries import LastKnownPoint, MapFile, Subject
from spana.log.service import Writer
from spana.mapdata.files import store_file
from spana.mapdata.jobs import draw_extract
from spana.ratings import service as ratings
from spana.ratings.schemas import Answers
from spana.sectors.service import add_grounds
from spana.server.tables import Account, Incident, Member
from spana_models.consensus import Method
from spana_models.landscape import generate_town

NAME = "Demo: a walker is missing from Exampleton"
# In the open Baltic, so that nobody takes the town for a real one.
FRAME = Frame(lat=57.2, lon=19.9)
SEED = 7
AUTHOR = "Demo"
ROW_PERCENT = 8


def _add_town(log: Writer) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "fictional-town.osm.pbf"
        write_osm(generate_town(SEED), FRAME, path)
        file_id = store_file(log.db, log.incident.id, path.name, path.read_bytes())
        draw_extract(path, FRAME).put_in_use(
            log, MapFile(role="streets", file_id=file_id, name=path.name, fictional=True)
        )


def _sector_grounds_m(rng: np.random.Generator) -> list[shapely.Geometry]:
    centres_m = np.array([(x_m, y_m) for y_m in (1000, 0, -1000) for x_m in (-750, 350, 1450)], dtype=np.float64)
    outline = shapely.box(-1300, -1500, 2000, 1500).buffer(-450).buffer(450, quad_segs=1)
    sites = shapely.MultiPoint(centres_m + rng.uniform(-220, 220, centres_m.shape))
    return [cell & outline for cell in shapely.voronoi_polygons(sites, extend_to=outline, ordered=True).geoms]


def _rate(log: Writer, rng: np.random.Generator) -> None:
    """Three made-up sheets that favour the woods east of the town."""
    rating_round, grounds_m = ratings.start_round(log, Method.SWEDISH), log.state.ground_m
    for number in (1, 2, 3):
        favoured = shapely.Point(rng.normal((800, 300), 300))
        marks = {
            sector_id: int(np.clip(9.5 - ground_m.centroid.distance(favoured) / 250 + rng.normal(0, 0.8), 1, 9))
            for sector_id, ground_m in grounds_m.items()
        }
        sheet = ratings.add_sheet(log.db, rating_round, f"Example sheet {number}")
        ratings.fill_in(log.db, sheet, Answers(ratings=marks, row=ROW_PERCENT, row_is_percent=True))
    ratings.close_round(log, rating_round)


def ensure_demo(db: Session) -> None:
    """Make the demo unless it is there. Everyone who has an account, or else the first to make one, coordinates it."""
    if db.scalar(select(Incident.id).filter_by(name=NAME)):
        return
    incident, rng = open_incident(db, name=NAME, is_exercise=True, time_zone="UTC"), np.random.default_rng(SEED)
    accounts = db.scalars(select(Account.id)).all()
    db.add_all(Member(incident_id=incident.id, account_id=account_id, role="coordinator") for account_id in accounts)
    log = Writer(db, incident.id, AUTHOR)
    place_last_known_point(log, LastKnownPoint(lat=FRAME.lat, lon=FRAME.lon))
    description = "Fictional. Left home on foot towards the woods, wearing a red jacket and carrying a phone."
    describe_subject(log, Subject(category="dementia", phone_transmits=0.9), name="", description=description)
    _add_town(log)
    add_grounds(log, log.state.frame, _sector_grounds_m(rng))
    _rate(log, rng)
