import numpy as np
import pytest
import shapely

from spana_models.grid import Grid
from spana_models.landscape import Feature
from spana_models.lost_person import contours, hazards_near, ring_probability, simulate, where_found
from tests.models.sketches import area, sketch, street

GRID = Grid.covering((-2500, -2500, 2500, 2500), 20)
LANDSCAPE = sketch(
    street((-3000, 10), (0, 10), (3000, 10)),
    features=[
        area("open", "meadow", -3000, -3000, 3000, 3000),
        area("water", "water", -600, 400, 600, 1600, "Big Mere"),
        area("water", "swimming_pool", 20, -1500, 28, -1490),
        *(Feature("railway", "rail", "", shapely.LineString([(-3000, y), (3000, y)])) for y in (-900, -905)),
        area("water", "water", 2600, 2600, 2700, 2700, "Far Mere"),
    ],
)


@pytest.fixture(scope="module")
def walked():
    return simulate(LANDSCAPE, (0, 0), "dementia", "temperate-flat", hours=1, count=8000)


def test_the_map_holds_the_share_of_walkers_on_it_and_no_zero(walked):
    values = where_found(walked, GRID).values
    assert values.min() > 0
    assert values.sum() == pytest.approx((GRID.index(walked.end_m) >= 0).mean(), abs=0.005)


def test_a_street_stands_out_from_the_field_beside_it_and_open_water_is_nearly_empty(walked):
    street_, field, lake = where_found(walked, GRID).at(np.array([(1010, 10), (1010, 90), (0, 1010)], dtype=float))
    assert street_ > 3 * field > 9 * lake


def test_a_coarse_grid_or_one_far_away_gets_the_same_mass(walked):
    coarse = Grid(GRID.west_m, GRID.south_m, GRID.cell_m * GRID.rows / 7, 7, 7)
    assert where_found(walked, coarse).values.sum() == pytest.approx(where_found(walked, GRID).values.sum(), abs=0.002)
    assert 0 < where_found(walked, Grid(4e5, 4e5, 50, 10, 10)).values.sum() < 1e-6


def test_soon_after_the_start_the_person_is_close_by(walked):
    near = np.hypot(*GRID.centres_m().T) < 400
    assert where_found(walked, GRID, 300).values.ravel()[near].sum() > 0.95


def test_contours_of_the_rings_are_the_rings():
    quarter, half, too_much = contours(ring_probability(GRID, (0, 0), "dementia", "urban"), (0.25, 0.5, 0.95))
    assert [np.sqrt(each.area / np.pi) for each in (quarter, half)] == pytest.approx([300, 1100], rel=0.04)
    assert too_much.is_empty


def test_contours_of_walkers_are_valid_and_hold_their_share(walked):
    found = where_found(walked, GRID)
    for share, shape in zip((0.25, 0.5, 0.7), contours(found, (0.25, 0.5, 0.7)), strict=True):
        assert shape.is_valid
        assert found.values.ravel()[shapely.contains_xy(shape, GRID.centres_m())].sum() == pytest.approx(
            share, abs=0.01
        )
        # Smoothing flattens the map's peaks, so a contour holds more walkers than it claims, and never fewer.
        assert share - 0.01 < shapely.contains_xy(shape, walked.end_m).mean() < share + 0.08


def test_hazards_come_nearest_first_with_parallel_tracks_as_one():
    hazards = hazards_near(LANDSCAPE, (0, 0))
    assert [(each.label, round(each.distance_m)) for each in hazards] == [
        ("Big Mere (water)", 400),
        ("railway", 900),
        ("swimming pool", 1490),
    ]


def test_hazards_are_ranked_by_the_probability_beside_them():
    probability = ring_probability(GRID, (20, -1490), "child-1-3", "urban")
    hazards = hazards_near(LANDSCAPE, (0, 0), probability=probability, limit=2)
    assert {each.kind for each in hazards} == {"swimming_pool", "rail"}
    assert 1 > hazards[0].probability >= hazards[1].probability > 0
