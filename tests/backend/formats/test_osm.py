import bz2
import json

import numpy as np
import pytest
import shapely

from spana.formats.osm import basemap, extract_extent, read_landscape, scan, write_osm
from spana.geo.frame import Frame
from spana_models.errors import InputError
from spana_models.landscape import generate_town, street_network
from tests.models.sketches import sketch, street

FRAME = Frame(58.0, 15.0)


def tagged(tags):
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())


def nodes(**points):
    """Keyword `n7` is node 7; `m7` is node -7."""
    places = {name.replace("n", "").replace("m", "-"): FRAME.to_degrees(xy_m) for name, xy_m in points.items()}
    return "".join(f'<node id="{ref}" lon="{lon:.7f}" lat="{lat:.7f}"/>' for ref, (lon, lat) in places.items())


def way(number, *refs, **tags):
    return f'<way id="{number}">' + "".join(f'<nd ref="{ref}"/>' for ref in refs) + f"{tagged(tags)}</way>"


def multipolygon(outer, inner=(), **tags):
    roles = [(ref, "outer") for ref in outer] + [(ref, "inner") for ref in inner]
    members = "".join(f'<member type="way" ref="{ref}" role="{role}"/>' for ref, role in roles)
    return f'<relation id="1">{members}{tagged({"type": "multipolygon", **tags})}</relation>'


def document(*parts):
    return f'<?xml version="1.0" encoding="UTF-8"?><osm version="0.6">{"".join(parts)}</osm>'.encode()


@pytest.fixture
def read(tmp_path):
    def read(*parts, radius_m=None):
        (tmp_path / "map.osm").write_bytes(document(*parts))
        return read_landscape(tmp_path / "map.osm", FRAME, radius_m)

    return read


SQUARE = nodes(n1=(0, 0), n2=(100, 0), n3=(100, 100), n4=(0, 100))
ROAD = way(1, 1, 2, 3, highway="residential", name="Åsvägen &lt;b&gt;")


def test_a_missing_node_leaves_a_gap_and_no_invented_street(read):
    landscape = read(SQUARE, way(1, 90, 1, 2, 2, 91, 3, 4, highway="path"), way(2, 92, 93, highway="path"), way(3))
    assert street_network(landscape, "foot").length_m == pytest.approx([100, 100], abs=0.05)


def test_two_nodes_in_one_place_are_no_junction(read):
    crossing = nodes(n1=(-50, 0), n2=(0, 0), n3=(50, 0), n4=(0, -50), n5=(0, 0), n6=(0, 50))
    landscape = read(crossing, way(1, 1, 2, 3, highway="primary", bridge="yes"), way(2, 4, 5, 6, highway="path"))
    assert street_network(landscape, "foot").reachable(0).tolist() == [True, False]


def test_ways_before_nodes_and_newly_drawn_paths_are_read(read):
    landscape = read(ROAD, way(-1, 3, -1, highway="path"), SQUARE, nodes(m1=(100, 300)))
    network = street_network(landscape, "foot")
    assert network.length_m == pytest.approx([200, 200], abs=0.05)
    assert network.reachable(0).all()
    assert network.names[0] == "Åsvägen <b>"


@pytest.mark.parametrize(("name", "pack"), [("MAP.OSM", bytes), ("map", bytes), ("my.town.osm.bz2", bz2.compress)])
def test_files_are_read_under_the_names_people_give_them(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(b"\xef\xbb\xbf" + document(SQUARE, ROAD)))
    assert len(read_landscape(tmp_path / name, FRAME).ways.tags) == 1


def test_a_multipolygon_is_joined_from_its_ways_and_keeps_its_island(read):
    island = nodes(n5=(40, 40), n6=(60, 40), n7=(60, 60), n8=(40, 60))
    ways = way(1, 1, 2, 3), way(2, 1, 4, 3), way(3, 5, 6, 7, 8, 5)
    (lake,) = read(SQUARE, island, *ways, multipolygon([1, 2], [3], natural="water", name="Mere")).features
    assert lake[:3] == ("water", "water", "Mere")
    assert lake.shape.area == pytest.approx(9600, abs=5)


def test_a_clipped_lake_keeps_its_shore_and_a_clipped_wood_is_closed(read):
    parts = way(1, 1, 2, 3), way(2, 1, 2, 3, 4, 99, 1, natural="wood"), multipolygon([1, 98], natural="water")
    wood, shore = read(SQUARE, *parts).features
    assert (wood.layer, round(wood.shape.area, -2)) == ("forest", 10_000)
    assert (shore.kind, round(shore.shape.length)) == ("shoreline", 200)


def test_an_outline_that_crosses_itself_is_mended(read):
    (wood,) = read(SQUARE, way(1, 1, 3, 2, 4, 1, landuse="forest")).features
    assert wood.shape.is_valid
    assert wood.shape.area == pytest.approx(5000, abs=5)


def test_the_sea_lies_to_the_right_of_the_coastline(read):
    places = nodes(n1=(0, -1000), n2=(500, 0), n3=(0, 1000), n4=(-800, 0), n5=(100, 0))
    (sea,) = read(places, way(1, 1, 2, 3, natural="coastline"), way(2, 4, 5, highway="path")).shapes("water")[:1]
    assert shapely.contains_xy(sea, 400, -800)
    assert not shapely.contains_xy(sea, 100, 0)


def test_culverts_and_planned_roads_are_left_out(read):
    landscape = read(SQUARE, ROAD, way(2, 1, 3, waterway="stream", tunnel="culvert"), way(3, 1, 4, highway="proposed"))
    assert (len(landscape.ways.tags), landscape.features) == (1, [])


def test_a_cul_de_sac_that_joins_outside_the_radius_is_still_reached(read):
    places = nodes(n1=(0, 0), n2=(900, 0), n3=(900, 200), n4=(100, 200), n5=(9000, 0), n6=(9000, 90))
    ways = [way(first, first, first + 1, highway="residential") for first in (1, 2, 3, 5)]
    assert street_network(read(places, *ways, radius_m=300), "car").reachable(0).tolist() == [True] * 3


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("map.osm", b""),
        ("map.osm.pbf", b"not a map at all"),
        ("map.osm", document(SQUARE, ROAD)[:-40]),
        ("map.geojson", b'{"type": "FeatureCollection"}'),
        ("map.osm", document('<node id="1" lon="east" lat="1"/>')),
    ],
)
def test_a_file_that_is_no_whole_map_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="cannot be read as OpenStreetMap"):
        read_landscape(tmp_path / name, FRAME)


def test_an_empty_map_or_one_of_another_place_is_refused(read, tmp_path):
    with pytest.raises(InputError, match="no streets or terrain"):
        read(SQUARE)
    with pytest.raises(InputError, match="no streets or terrain"):
        extract_extent(tmp_path / "map.osm")
    read(SQUARE, ROAD)
    with pytest.raises(InputError, match="latitude first"):
        read_landscape(tmp_path / "map.osm", Frame(15.0, 58.0), 5000)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_POINTS"])
def test_a_map_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(scan, limit, 2)
    with pytest.raises(InputError, match="Cut out the search area"):
        read(SQUARE, ROAD)


@pytest.mark.parametrize(
    ("frame", "name"),
    [(Frame(70.0, 25.0), "a.osm"), (Frame(-30.0, -51.0), "a.osm.pbf"), (Frame(-16.8, 180.0), "a.osm.gz")],
)
def test_a_town_comes_back_from_its_file_anywhere_on_earth(tmp_path, frame, name):
    town = generate_town(0, size_m=1000)
    write_osm(town, frame, tmp_path / name)
    again = read_landscape(tmp_path / name, frame, 2000)
    assert again.ways.tags == town.ways.tags
    assert np.allclose(street_network(again, "car").length_m, street_network(town, "car").length_m, atol=0.1)
    for layer in ("forest", "water", "building"):
        assert shapely.area(again.shapes(layer)).sum() == pytest.approx(
            shapely.area(town.shapes(layer)).sum(), rel=1e-3
        )
    extent = extract_extent(tmp_path / name)
    assert np.hypot(*frame.to_metres((extent.lon, extent.lat))) < 500
    assert (extent.bounds[0] > extent.bounds[2]) == (frame.lon == 180)

    features = basemap(again, frame)["features"]
    assert len({feature["properties"]["layer"] for feature in features}) == 10
    west, _, east, _ = shapely.total_bounds([shapely.from_geojson(json.dumps(feature)) for feature in features])
    assert east - west < 0.05


def test_restrictions_and_barriers_come_back_from_a_file(tmp_path):
    landscape = sketch(
        street((0, 0), (0, 100)),
        street((0, 100), (100, 100)),
        street((100, 100), (100, 50), (100, 0)),
        barriers={(100, 50): {"barrier": "bollard"}},
        restrictions=[
            (0, [1], 2, {"type": "restriction", "restriction": "no_u_turn"}),
            (1, (0, 100), 0, {"type": "restriction", "restriction": "no_left_turn"}),
        ],
    )
    write_osm(landscape, FRAME, tmp_path / "map.osm")
    network = street_network(read_landscape(tmp_path / "map.osm", FRAME), "car")
    assert network.banned_turns == [(0, 2, 4), (3, 1)]
    assert network.reachable(0).tolist() == [True, True, True, False]


def test_a_real_clipped_extract_is_the_same_as_xml_and_as_pbf(real_data):
    frame = Frame(60.53, 26.95)
    pbf, xml = (read_landscape(real_data / "osm" / name, frame) for name in ("kotka_small.osm.pbf", "kotka_small.osm"))
    assert np.array_equal(pbf.ways.node_xy_m, xml.ways.node_xy_m)
    assert len(pbf.shapes("building")) == len(xml.shapes("building")) > 2100


def test_a_real_coast_has_its_sea_and_its_streets_are_dry(real_data):
    frame = Frame(43.7326, 7.4168)
    monaco = read_landscape(real_data / "osm" / "monaco.osm.pbf", frame)
    sea = shapely.union_all([feature.shape for feature in monaco.features if feature.kind == "sea"])
    assert shapely.contains_xy(sea, *frame.to_metres((7.435, 43.730)))
    assert shapely.contains_xy(sea, street_network(monaco, "car").junction_xy_m).mean() < 0.01
