import json
import math

import pytest

from spana.geo.frame import Frame
from tests.support.services import running_postgres, running_redis


@pytest.fixture(scope="package")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def redis():
    with running_redis() as server:
        yield server


@pytest.fixture
def empty_database(request, tmp_path_factory):
    """Makes a database of either kind, and gives its URL."""

    def make(kind):
        if kind == "postgres":
            return request.getfixturevalue("postgres").new_database()
        return f"sqlite:///{tmp_path_factory.mktemp('database')}/spana.db"

    return make


@pytest.fixture
def inputs(tmp_path):
    """A folder with area.geojson and flight.csv, both around 58.36,15.63."""
    frame = Frame(58.36, 15.63)
    ring = frame.to_degrees([(0, 0), (900, 0), (900, 900), (0, 900), (0, 0)]).tolist()
    sector = {"type": "Feature", "properties": {"poa": 1}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
    (tmp_path / "area.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [sector]}))
    rows = ["time,lat,lon,height_m,rss_dbm"]
    for second in range(59):
        x_m, y_m = (30 + second) * math.cos(second / 6), (30 + second) * math.sin(second / 6)
        lon, lat = frame.to_degrees([x_m, y_m])
        rss_dbm = -40 - 20 * math.log10(math.hypot(x_m - 20, y_m, 40))
        rows.append(f"2025-05-01T12:00:{second:02}Z,{lat:.6f},{lon:.6f},40,{rss_dbm:.1f}")
    (tmp_path / "flight.csv").write_text("\n".join(rows))
    return tmp_path
