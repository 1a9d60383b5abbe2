import itertools

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely import LineString, MultiPolygon, Point, Polygon, box

from spana_models.errors import InputError
from spana_models.sectors import exclusive_ground, find_faults, mend, merge, split

SQUARE = box(0, 0, 100, 100)
BOW_TIE = Polygon([(0, 0), (100, 100), (100, 0), (0, 100)])
corners = st.tuples(st.integers(0, 1000), st.integers(0, 1000))
scribbles = st.lists(corners, min_size=3, max_size=7, unique=True).map(Polygon)


def test_the_earlier_sector_keeps_shared_ground():
    ground = exclusive_ground([SQUARE, box(50, 0, 150, 100), box(10, 10, 20, 20)])
    assert [shape.area for shape in ground] == [10_000, 5000, 0]


@given(st.lists(scribbles, max_size=5))
def test_no_ground_is_counted_twice_or_lost_and_mending_leaves_no_fault(shapes):
    ground = exclusive_ground(shapes)
    assert all(shape.is_valid and shape.geom_type.endswith("Polygon") for shape in ground)
    assert all(a.intersection(b).area < 1e-3 for a, b in itertools.combinations(ground, 2))
    assert shapely.union_all([*map(mend, shapes)]).difference(shapely.union_all(ground)).buffer(-1).is_empty
    assert not find_faults(ground)


def test_an_overlap_is_reported_with_its_ground_but_a_snapping_sliver_is_not():
    (overlap,) = find_faults([SQUARE, box(99.8, 0, 200, 100), box(0, 98, 50, 200)]).overlaps
    assert (overlap.first, overlap.second, overlap.area_m2) == (0, 2, 100)
    assert overlap.shape.equals(box(0, 98, 50, 100))


def test_a_self_crossing_is_placed_and_mending_keeps_both_halves():
    (crossing,) = find_faults([box(200, 0, 300, 100), BOW_TIE]).crossings
    assert (crossing.sector, crossing.place) == (1, Point(50, 50))
    assert mend(BOW_TIE).area == 5000


def test_halves_that_share_an_edge_are_one_faultless_area():
    halves = MultiPolygon([box(0, 0, 50, 100), box(50, 0, 100, 100)])
    assert mend(halves).equals(SQUARE)
    assert not find_faults([halves])


def test_a_line_that_stops_just_short_of_the_edges_still_splits():
    assert [part.area for part in split(SQUARE, LineString([(30, 0.01), (30, 99.7)]))] == [7000, 3000]


def test_an_island_goes_with_the_nearer_part():
    parts = split(MultiPolygon([SQUARE, box(-30, 0, -20, 10)]), LineString([(30, -5), (30, 105)]))
    assert [part.area for part in parts] == [7000, 3100]


@pytest.mark.parametrize("line", [[(30, -5), (30, 60)], [(0.1, -5), (0.1, 105)], [(5, 5), (5, 5)]])
def test_a_line_that_cuts_nothing_off_is_refused(line):
    with pytest.raises(InputError, match="edge to edge"):
        split(SQUARE, LineString(line))


def test_merging_undoes_a_split():
    merged = merge(split(SQUARE, LineString([(-3, 7), (41.3, 55.1), (104, 71)])))
    assert merged.symmetric_difference(SQUARE).area < 1e-6


def test_merging_closes_hairline_gaps_but_not_real_ones():
    assert merge([SQUARE, box(100.2, 0, 200, 100)]).equals(box(0, 0, 200, 100))
    assert merge([SQUARE, box(110, 0, 200, 100)]).area == pytest.approx(19_000)
