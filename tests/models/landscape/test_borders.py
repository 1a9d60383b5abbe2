import pytest
import shapely

from spana_models.errors import InputError
from spana_models.landscape import generate_town, propose_sectors
from tests.models.sketches import sketch, street


def assert_tiles(sectors, area):
    assert all(sector.is_valid and sector.geom_type == "Polygon" for sector in sectors)
    assert sum(sector.area for sector in sectors) == pytest.approx(area.area, abs=5)
    assert shapely.union_all(sectors).symmetric_difference(area).area < 5


def test_sectors_tile_a_town_at_the_right_size_along_lines_on_the_ground():
    town, area = generate_town(4, size_m=3500), shapely.Point(0, 0).buffer(1600)
    sectors = propose_sectors(town, area)
    assert_tiles(sectors, area)
    assert all(1e6 <= sector.area <= 1.5e6 for sector in sectors)
    borders = shapely.union_all(shapely.boundary(sectors)).intersection(area.buffer(-1))
    points = shapely.points(shapely.get_coordinates(borders.segmentize(10)))
    lines = shapely.STRtree([*town.ways.lines, *town.shapes("railway", "waterway", "power", "water")])
    assert len(set(lines.query(points, "dwithin", 10)[0])) > 0.8 * len(points)


def test_a_border_follows_a_crooked_road():
    road = [(1200, -100), (1150, 300), (1350, 700), (1300, 1100)]
    of_no_length = street((500, 500), (500, 500))
    west, east = propose_sectors(sketch(street(*road, highway="primary"), of_no_length), shapely.box(0, 0, 2500, 1000))
    assert west.intersection(east).hausdorff_distance(shapely.LineString(road) & shapely.box(0, 0, 2500, 1000)) < 15


@pytest.mark.parametrize(
    "area",
    [
        shapely.box(0, 0, 3000, 3000) - shapely.box(1000, 1000, 2000, 2000),
        shapely.box(0, 0, 3000, 3000) - shapely.box(800, 800, 3000, 2200),
        shapely.box(0, 0, 2000, 2000) | shapely.box(5000, 0, 5300, 300),
        shapely.box(0, 0, 20_000, 200),
        shapely.box(0, 0, 100, 100),
    ],
)
def test_awkward_areas_are_tiled_with_no_map(area):
    sectors = propose_sectors(None, area)
    assert_tiles(sectors, area)
    assert max(sector.area for sector in sectors) <= 1.5e6


@pytest.mark.parametrize(("area", "size_m2"), [(shapely.box(0, 0, 1e5, 1e5), 1e6), (shapely.Point(0, 0), 1e6)])
def test_too_many_sectors_or_no_area_is_refused(area, size_m2):
    with pytest.raises(InputError):
        propose_sectors(None, area, size_m2)
