import io
import json
import sqlite3
import zipfile
from contextlib import closing

import numpy as np
import pytest
import shapely

from spana.formats.areas import features, read_areas, read_features, write_geojson
from spana_models.errors import InputError

RING = [[16.43, 56.6], [16.44, 56.6], [16.44, 56.61], [16.43, 56.6]]
POLYGON = {"type": "Polygon", "coordinates": [RING]}
SWEREF_BOX = shapely.box(588382, 6274625, 588482, 6274725)
SWEREF_CORNER = shapely.Point(16.43984, 56.60752)
KML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<kml xmlns="http://earth.google.com/kml/2.1" xmlns:gx="http://www.google.com/kml/ext/2.2"><Document><Folder>
<name>Day 1</name>
<Placemark><name>Sjön</name><ExtendedData><Data name="POA"><value>0.4</value></Data></ExtendedData>
<MultiGeometry><Point><coordinates>1,1</coordinates></Point><Polygon>
<outerBoundaryIs><LinearRing><coordinates>0,0,9 4, 0,9 4,4,9 0,4,9</coordinates></LinearRing></outerBoundaryIs>
<innerBoundaryIs><LinearRing><coordinates>1,1 2,1 2,2 1,2 1,1</coordinates></LinearRing></innerBoundaryIs>
</Polygon></MultiGeometry></Placemark>
<Placemark><gx:Track><gx:coord>1 2 3</gx:coord><gx:coord>2 2 3</gx:coord></gx:Track></Placemark>
<Placemark><name>Commas</name><Point><coordinates>16,43,56,6</coordinates></Point></Placemark>
<NetworkLink><name>More</name><Link><href>more.kml</href></Link></NetworkLink>
</Folder></Document></kml>""".encode("latin-1")


def feature(geometry, **properties):
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def collection(*items, **members):
    return json.dumps({"type": "FeatureCollection", "features": items, **members}).encode()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def write_layer(path):
    import pyogrio.raw

    wkb, names = np.array([SWEREF_BOX.wkb], dtype=object), np.array(["Sjön"], dtype=object)
    pyogrio.raw.write(path, wkb, [names, np.array([0.4])], ["NAMN", "POA"], geometry_type="Polygon", crs="EPSG:3006")


@pytest.fixture
def shapefile(tmp_path):
    write_layer(tmp_path / "sectors.shp")
    return {f"../export/{path.name.upper()}": path.read_bytes() for path in tmp_path.iterdir()}


def assert_is_the_sweref_box(found):
    (area,) = found.areas
    assert (area.name, area.properties["poa"]) == ("Sjön", 0.4)
    assert shapely.MultiPoint(area.shape.exterior.coords).distance(SWEREF_CORNER) < 1e-5


def test_caltopo_brings_folders_the_ipp_and_positions_of_four_numbers():
    data = collection(
        feature(None, title="Day 1", **{"class": "Folder"}) | {"id": "f1"},
        feature({"type": "Polygon", "coordinates": [[[*xy, 0, 0] for xy in RING]]}, title="A", folderId="f1", POA=0.4),
        feature({"type": "Point", "coordinates": [16.5, 56.5]}, title="LKP"),
        feature({"type": "Point", "coordinates": [16.5, 56.7]}, title="Glove north of IPP"),
        feature({"type": "Point", "coordinates": [16.4, 56.6, 0, 0]}, title="IPP (house)"),
        feature(None, title="Period 1", **{"class": "OperationalPeriod"}),
    )
    found = read_features(data, "map.json")
    (area,) = found.areas
    assert (area.name, area.folder, area.properties["poa"], area.shape) == ("A", "Day 1", 0.4, shapely.Polygon(RING))
    assert found.ipp.shape == shapely.Point(16.4, 56.6)
    assert [(s.name, s.reason) for s in found.skipped] == [
        ("Period 1", "It is a CalTopo OperationalPeriod, not a shape.")
    ]


@pytest.mark.parametrize(
    "root", [POLYGON, feature(POLYGON), [feature(POLYGON)], {"type": "polygon", "coordinates": [RING[:-1]]}]
)
def test_bare_features_and_open_rings_are_read(root):
    (area,) = read_features(b"\xef\xbb\xbf" + json.dumps(root).encode(), "download").areas
    assert (area.name, area.shape) == ("Area 1", shapely.Polygon(RING))


def test_a_self_crossing_area_is_kept_as_drawn():
    bow_tie = shapely.Polygon([(0, 0), (1, 1), (1, 0), (0, 1)])
    assert read_features(shapely.to_geojson(bow_tie).encode(), "a.json").areas[0].shape == bow_tie


def test_longitudes_past_the_antimeridian_are_wrapped():
    area = read_features(shapely.to_geojson(shapely.box(179, -17, 181, -16)).encode(), "a.json").areas[0]
    assert set(shapely.get_coordinates(area.shape)[:, 0]) == {179, -179}


@pytest.mark.parametrize(
    ("geometry", "reason"),
    [
        (None, "no position"),
        ({"type": "Point", "coordinates": [float("nan"), 1]}, "damaged"),
        ({"type": "LineString", "coordinates": [[1, 1]]}, "damaged"),
        ({"type": "MultiPolygon", "coordinates": [RING]}, "damaged"),
        ({"type": "Circle", "coordinates": [1, 1]}, "not a kind of GeoJSON geometry"),
        ({"type": "Point", "coordinates": [588382, 6274625]}, "not longitude and latitude"),
        ({"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [2, 2], [0, 0]]]}, "encloses no ground"),
    ],
)
def test_one_bad_feature_is_skipped_with_its_reason(geometry, reason):
    found = read_features(collection(feature(geometry, name="Bad"), feature(POLYGON)), "a.json")
    assert len(found.features) == 1
    assert found.skipped[0].name == "Bad"
    assert reason in found.skipped[0].reason


def test_geojson_in_a_declared_grid_is_reprojected():
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3006"}}
    data = collection(feature(SWEREF_BOX.__geo_interface__, name="Sjön", poa=0.4), crs=crs)
    assert_is_the_sweref_box(read_features(data, "a.geojson"))


@pytest.mark.parametrize("data", [KML, zipped({"doc.kml": KML, "__MACOSX/._doc.kml": b"\x00"})], ids=["kml", "kmz"])
def test_kml_brings_holes_tracks_and_numbers_and_follows_no_link(data):
    found = read_features(data, "upload")
    (area,) = found.areas
    assert (area.name, area.folder, area.properties["poa"], area.shape.area) == ("Sjön", "Day 1", 0.4, 15)
    assert (len(found.lines), len(found.points)) == (1, 1)
    assert [skipped.name for skipped in found.skipped] == ["Commas", "More"]


def test_gpx_brings_waypoints_routes_and_tracks():
    data = b"""<gpx><wpt lat="58" lon="15"><name>IPP</name></wpt>
    <rte><rtept lat="58" lon="15"/><rtept lat="59" lon="15"/></rte><trk><name>Empty</name></trk>
    <trk><name>Dog</name><trkseg><trkpt lat="58" lon="15"/><trkpt lat="58" lon="17"/></trkseg></trk></gpx>"""
    found = read_features(data, "a.gpx")
    assert found.ipp.shape == shapely.Point(15, 58)
    assert [(line.name, line.shape.length) for line in found.lines] == [("Line 1", 1), ("Dog", 2)]
    assert [skipped.name for skipped in found.skipped] == ["Empty"]


def test_a_zipped_shapefile_is_reprojected_whatever_its_paths(shapefile):
    assert_is_the_sweref_box(read_features(zipped(shapefile), "sectors.zip"))


@pytest.mark.parametrize(
    ("part", "content", "message"),
    [
        ("PRJ", b"", "does not declare its coordinate system"),
        ("PRJ", b'PROJCS["x",EXTENSION["PROJ4","+proj=utm +zone=33 +nadgrids=shift.gsb"]]', "depends on another file"),
        ("SHP", b"<OGRVRTDataSource></OGRVRTDataSource>", "not a whole shapefile"),
        ("SHX", b"cut short", "damaged"),
    ],
)
def test_a_faulty_shapefile_is_refused(shapefile, part, content, message):
    with pytest.raises(InputError, match=message):
        read_features(zipped(shapefile | {f"../export/SECTORS.{part}": content}), "sectors.zip")


def test_a_geopackage_is_reprojected_and_its_views_are_not_run(tmp_path):
    path = tmp_path / "sectors.gpkg"
    write_layer(path)
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""CREATE VIEW chosen AS SELECT * FROM sectors;
        INSERT INTO gpkg_contents (table_name, data_type) VALUES ('chosen', 'features')""")
    found = read_features(path.read_bytes(), path.name)
    assert_is_the_sweref_box(found)
    assert [skipped.name for skipped in found.skipped] == ["chosen"]


REFUSED = [
    (b" ", "is empty"),
    (b'{"features": [\n}', "line 2, column 1: this is not valid JSON"),
    (b'{"name": "x"}', "not GeoJSON"),
    (collection(), "no areas, lines or points"),
    (collection(feature(POLYGON), crs={"type": "link", "properties": {"href": "grid.prj"}}), "no EPSG code"),
    (b"[" * 100_000, "nested too deeply"),
    (b'<!DOCTYPE kml [<!ENTITY a "b">]><kml>&a;</kml>', "DOCTYPE"),
    (KML[:400], "cannot be read as XML"),
    (b"<OGRVRTDataSource><OGRVRTLayer name='a'/></OGRVRTDataSource>", "no areas, lines or points"),
    (zipped({"doc.kml": KML})[:-30], "damaged zip"),
    (b"SQLite format 3\x00" + bytes(200), "cannot be read as a GeoPackage"),
    (b"\x00\x00\x27\x0a" + bytes(96), "one part of a shapefile"),
    (b"%PDF-1.7", "not in a format"),
]


@pytest.mark.parametrize(("data", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_features(data, "upload")


def test_limits_on_unpacked_size_and_vertices_hold(monkeypatch):
    monkeypatch.setattr("spana.formats.archive.MAX_UNPACKED_MB", 1)
    with pytest.raises(InputError, match="unpacked, is 2 MB"):
        read_features(zipped({"doc.kml": bytes(2_000_000)}), "a.kmz")
    monkeypatch.setattr(features, "MAX_VERTICES", 7)
    with pytest.raises(InputError, match="more than 7 vertices"):
        read_features(collection(feature(POLYGON), feature(POLYGON)), "a.json")


def test_areas_are_read_beside_a_picture_but_not_beside_a_shape_that_is_lost():
    ring = "<Placemark><LinearRing><coordinates>15,58 16,58 16,59 15,58</coordinates></LinearRing></Placemark>"
    assert len(read_areas(f"<kml>{ring}<GroundOverlay/></kml>".encode(), "a.kml")) == 1
    for lost in ("<NetworkLink/>", "<Placemark/>", ring.replace("16,59", "x")):
        with pytest.raises(InputError, match="cannot be used"):
            read_areas(f"<kml>{ring}{lost}</kml>".encode(), "a.kml")


def test_convert_writes_what_an_import_brings(spana, tmp_path):
    (tmp_path / "a.kml").write_bytes(KML)
    result = spana("convert", tmp_path / "a.kml", "-o", tmp_path / "a.geojson")
    assert "Skipped 'More'. It links to another file" in result.stderr
    again = read_features((tmp_path / "a.geojson").read_bytes(), "a.geojson").features
    expected = read_features(KML, "a.kml").features
    assert [(f.name, f.folder, f.shape) for f in again] == [(f.name, f.folder, f.shape) for f in expected]


@pytest.mark.parametrize(
    ("name", "counts", "region"),
    [
        ("caltopo_ipp_and_regions.json", (2, 0, 1), (-83, 35, -82, 36)),
        ("caltopo_backcountry_map.json", (17, 92, 67), (-116, 45, -112, 49)),
        ("finland_lakes_tm35fin_shapefile.zip", (56, 0, 0), (24, 60, 25, 61)),
        ("finland_municipalities_tm35fin.gpkg", (309, 0, 0), (19, 59, 32, 71)),
        ("google_earth_samples.kml", (9, 6, 4), (-123, 36, -77, 39)),
    ],
)
def test_real_maps_load_in_the_right_place(real_data, name, counts, region):
    found = read_features((real_data / "areas" / name).read_bytes(), name)
    assert (len(found.areas), len(found.lines), len(found.points)) == counts
    assert shapely.box(*region).contains(shapely.from_geojson(write_geojson(found.features)).envelope)
