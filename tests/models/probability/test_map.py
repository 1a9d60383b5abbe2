import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from spana_models.grid import Grid
from spana_models.lost_person import rings
from spana_models.probability.clues import letter_likelihood, place_likelihood
from spana_models.probability.coverage import TimedTrack, sector_miss, track_miss
from spana_models.probability.hypotheses import MAX_CELLS, Hypotheses, grid_holding
from spana_models.probability.listening import silence_miss
from spana_models.probability.map import ProbabilityMap
from spana_models.radio.readings import Readings
from spana_models.walkers import Walkers

GRID = Grid(-1000, -1000, 20, 100, 200)
SECTORS = [shapely.box(west, -500, west + 1000, 500) for west in (-500, 500, 1500)]


def even_map(hypotheses=None, phone_transmits=0.5):
    return ProbabilityMap.before_evidence(
        hypotheses or Hypotheses(GRID), np.full(GRID.shape, 0.9 / GRID.size), phone_transmits
    )


def rated(*poa):
    return even_map().after_consensus(SECTORS, poa, 0)


def searched(before, sector, pod, time_s=0):
    return before.after_search(sector_miss(before.hypotheses, SECTORS[sector], pod, time_s), time_s)


def odds(probability, time_s=0, sectors=SECTORS):
    return probability.odds(probability.hypotheses.area_of_place(sectors), len(sectors), time_s)


def walk(speed_m_s, *corners_m, start_s=0.0):
    """A fix every second along straight legs."""
    line = shapely.LineString(corners_m)
    time_s = np.arange(0, line.length / speed_m_s + 1)
    return start_s + time_s, shapely.get_coordinates(shapely.line_interpolate_point(line, time_s * speed_m_s))


def swept_m2(track):
    return -np.log(track_miss(Hypotheses(GRID), track)).sum() * GRID.cell_area_m2


def test_searches_shift_poa_and_accumulate_as_in_the_textbook():
    first = searched(rated(0.45, 0.30, 0.15, 0.10), 0, 0.5)
    assert odds(first).poa * 100 == pytest.approx([29.03, 38.71, 19.35, 12.90], abs=0.006)
    second = searched(searched(first, 1, 0.5), 0, 0.6)
    assert odds(second).poa * 100 == pytest.approx([18.37, 30.61, 30.61, 20.41], abs=0.006)
    assert odds(second).pod == pytest.approx([0.8, 0.5, 0, 0])
    assert odds(second).pos == pytest.approx([0.36, 0.15, 0, 0])
    assert second.cumulative_pos == pytest.approx(0.51)


def test_row_rises_when_the_best_assignment_of_two_teams_finds_nobody():
    after = searched(searched(rated(0.30, 0.35, 0.20, 0.15), 1, 0.5), 0, 0.4)
    assert (after.cumulative_pos, odds(after).poa[-1]) == pytest.approx((0.295, 0.2128), abs=5e-5)


@pytest.mark.parametrize(
    ("authenticity", "expected"),
    [(1, [82.47, 12.37, 1.03, 4.12]), (0.5, [68.97, 20.69, 3.45, 6.90]), (0, [50, 30, 10, 10])],
)
def test_a_lettered_clue_matches_win_casie(authenticity, expected):
    before = rated(0.5, 0.3, 0.1, 0.1)
    after = before.after_observation(
        letter_likelihood(before.hypotheses, SECTORS, "AEIE", 0, authenticity=authenticity)
    )
    assert odds(after).poa * 100 == pytest.approx(expected, abs=0.006)
    assert after.cumulative_pos == 0


def test_a_sighting_moves_no_more_than_its_credibility():
    before = even_map()
    onward = rings("dementia", "urban")
    likelihood = place_likelihood(before, np.array([2000.0, 0]), 0, uncertainty_m=50, credibility=0.3, onward=onward)
    moved = np.abs(before.after_observation(likelihood).probabilities() - before.probabilities()).sum() / 2
    assert 0.2 < moved <= 0.3


def test_a_second_consensus_does_not_count_earlier_searches_again():
    again = searched(rated(0.45, 0.30, 0.15, 0.10), 0, 0.5).after_consensus(SECTORS, [0.2, 0.4, 0.3, 0.1], 0)
    assert odds(again).poa == pytest.approx([0.2, 0.4, 0.3, 0.1])
    assert again.cumulative_pos == pytest.approx(0.225)


def test_a_sector_smaller_than_a_cell_still_holds_its_poa():
    shed = shapely.box(1, 1, 5, 5)
    sectors = [shed, SECTORS[0] - shed]
    probability = even_map(Hypotheses.for_areas(GRID, sectors)).after_consensus(sectors, [0.3, 0.6, 0.1], 0)
    assert odds(probability, sectors=sectors).poa == pytest.approx([0.3, 0.6, 0.1])
    assert probability.raster(0).at(np.array([3.0, 3.0])) > 0.3


@given(st.lists(st.tuples(st.integers(0, 2), st.floats(0.01, 0.99)), max_size=8), st.randoms(use_true_random=False))
def test_the_order_of_searches_does_not_matter_and_no_cell_reaches_zero(searches, random):
    maps = []
    for order in (searches, random.sample(searches, len(searches))):
        probability = rated(0.45, 0.30, 0.15, 0.10)
        for sector, pod in order:
            probability = searched(probability, sector, pod)
        maps.append(probability.probabilities())
    assert maps[0].sum() == pytest.approx(1)
    assert maps[0].min() > 0
    np.testing.assert_allclose(*maps)


def test_a_track_sweeps_its_length_times_its_width():
    assert swept_m2(TimedTrack(*walk(1, (0, 0), (1000, 0)), 30, 3)) == pytest.approx(30_000, rel=0.02)


def test_driving_gaps_and_standing_still_earn_nothing():
    jitter_m = np.random.default_rng(0).normal(0, 1, (600, 2))
    assert swept_m2(TimedTrack(*walk(15, (0, 0), (2000, 0)), 30, 3)) == 0
    assert swept_m2(TimedTrack(np.array([0, 900.0]), np.array([[0, 0], [800.0, 0]]), 30, 3)) == 0
    assert swept_m2(TimedTrack(np.arange(600.0), jitter_m, 30, 3)) < 1000


def test_a_car_that_slows_for_a_junction_earns_nothing():
    speeds_m_s = np.r_[np.full(60, 14), np.full(30, 2), np.full(60, 14)]
    xy_m = np.column_stack([np.cumsum(speeds_m_s), np.zeros(150)])
    assert TimedTrack(np.arange(150.0), xy_m, 30, 3).searched_m == 0


def test_a_walker_is_covered_only_if_there_when_the_searcher_passes():
    # The searcher passes x = 500 at 500 s. One walker crosses then, one has left by then, and one comes later.
    crossing_s = np.array([500, 100, 900])
    time_s = np.array([0, 1000.0])
    xy_m = np.stack([np.full((2, 3), 500.0), time_s[:, None] - crossing_s], axis=-1)
    hypotheses = Hypotheses(GRID, walkers=Walkers(time_s, xy_m))
    met, gone, late = track_miss(hypotheses, TimedTrack(*walk(1, (0, 0), (1000, 0)), 40, 3))[-3:]
    assert met == pytest.approx(np.exp(-1 / np.sqrt(2)), abs=0.03)
    assert (gone, late) == pytest.approx((1, 1))


def test_searched_ground_refills_with_walkers():
    eastward_m = np.array([[[1000.0, 0]] * 10, [[0.0, 0]] * 10])
    before = even_map(Hypotheses(GRID, walkers=Walkers(np.array([0, 3600.0]), eastward_m)))
    after = searched(before, 0, 0.9, time_s=0)
    assert odds(after, 0).poa[0] < 0.01
    assert odds(after, 3600).poa[0] > 0.7
    assert odds(after, 3600).pod[0] < odds(after, 0).pod[0]


def test_fresh_walkers_keep_the_walkers_share_of_the_map():
    still_m = np.array([[[0.0, 0], [1000.0, 0]]])
    before = searched(even_map(Hypotheses(GRID, walkers=Walkers(np.zeros(1), still_m))), 0, 0.99)
    after = before.with_walkers(Walkers(np.zeros(1), still_m[:, [1, 1]]), np.array([1, 1]))
    assert after.probabilities()[-2:] == pytest.approx(np.full(2, before.probabilities()[-2:].sum() / 2))
    assert after.cumulative_pos == before.cumulative_pos


def test_silence_cannot_lower_a_place_by_more_than_the_chance_that_the_phone_is_on():
    lanes = [corner for y_m in range(-400, 401, 50) for corner in ((-500, y_m), (500, y_m))]
    time_s, xy_m = walk(5, *lanes * 10)
    before = even_map(phone_transmits=0.6)
    after = before.after_flights(silence_miss(before.hypotheses, Readings.of(time_s, xy_m, 40, np.nan)), None, 0)
    assert 0.5 < odds(after).pod[0] <= 0.6


def test_a_located_phone_may_have_been_dropped():
    before = even_map()
    certain = np.zeros(before.hypotheses.count)
    certain[0] = 1e30
    after = before.after_flights(np.ones_like(before.weights), certain, 0)
    assert after.chance_of_contact(certain) == pytest.approx(1 / 1.1)


@given(st.floats(10, 200_000), st.floats(10, 200_000))
def test_the_grid_holds_any_search_within_its_cell_budget(width_m, height_m):
    grid = grid_holding([(-1, -1, width_m, height_m)])
    assert grid.size <= MAX_CELLS
    assert (grid.index(np.array([[-1, -1], [width_m, height_m]])) >= 0).all()
