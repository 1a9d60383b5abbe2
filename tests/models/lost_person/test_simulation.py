import numpy as np
import pytest
import shapely

from spana_models.errors import InputError
from spana_models.grid import Grid, Raster
from spana_models.landscape import Feature, generate_town
from spana_models.lost_person import RING_SHARES, branch, simulate, simulation
from spana_models.lost_person.behaviours import BEHAVIOURS, PLACES
from spana_models.lost_person.fitted import shipped_fits
from spana_models.lost_person.fitting import fit_behaviours
from tests.models.sketches import area, sketch, street

START = (-100, 50)
FIELD = area("open", "meadow", -3000, -3000, 3000, 3000)


@pytest.fixture(scope="module")
def town():
    return generate_town(50, size_m=3000)


@pytest.fixture(scope="module")
def walked(town):
    return simulate(town, START, "dementia", "urban", hours=3, count=4000)


def ring_errors(result, start_m):
    within = [(np.hypot(*(result.end_m - start_m).T) < ring_m).mean() for ring_m in result.rings.quantiles_m]
    return np.abs(np.diff([0, *within, 1]) - np.diff([0, *RING_SHARES, 1]))


@pytest.mark.parametrize(
    ("category", "terrain"),
    [("despondent", "urban"), ("child-1-3", "temperate-flat"), ("hiker", "dry-mountain"), ("runner", "urban")],
)
@pytest.mark.parametrize("mapped", [True, False])
def test_each_ring_holds_its_published_share(town, mapped, category, terrain):
    result = simulate(town if mapped else None, START, category, terrain, hours=0, count=2000)
    assert ring_errors(result, START).max() < 0.04


def test_walkers_stop_in_the_published_kinds_of_place(walked):
    published = dict(zip(PLACES, np.divide(BEHAVIOURS["dementia"].places_in_town, 100), strict=True))
    assert walked.place_shares() == pytest.approx(published, abs=0.07)


def test_tracks_begin_at_the_start_keep_a_human_pace_and_stay_put_at_the_end(walked):
    tracks = walked.walkers
    assert tracks.xy_m.dtype == np.float32
    assert np.allclose(tracks.at(0), START)
    assert (np.linalg.norm(np.diff(tracks.xy_m, axis=0), axis=2) / np.diff(tracks.time_s)[:, None]).max() < 1.3
    stopped = walked.stop_s < 7200
    assert 0.3 < stopped.mean() < 0.9
    assert np.allclose(tracks.at(7200)[stopped], walked.end_m[stopped], atol=0.01)


def test_in_town_most_of_those_still_walking_are_on_a_street(town, walked):
    points = shapely.points(walked.walkers.at(600)[walked.stop_s > 900])
    assert len(set(shapely.STRtree(town.ways.lines).query(points, "dwithin", 3)[0])) > 0.6 * len(points)


def test_a_seed_gives_the_same_people_however_long_they_are_recorded(town, walked):
    longer, other = (simulate(town, START, "dementia", "urban", hours=5, count=4000, seed=seed) for seed in (0, 1))
    assert np.array_equal(longer.end_m, walked.end_m)
    assert np.array_equal(walked.replay([3600]).xy_m[0], longer.walkers.xy_m[60])
    assert not np.array_equal(other.end_m, walked.end_m)


def test_two_days_are_recorded_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(simulation, "MAX_POSITIONS", 50_000)
    tracks = simulate(None, START, "hiker", "temperate-flat", hours=48, count=1000).walkers
    assert tracks.xy_m.shape == (50, 1000, 2)
    assert tracks.time_s[-1] == 48 * 3600


@pytest.mark.parametrize("bridged", [False, True])
def test_a_river_is_crossed_only_by_its_bridge(bridged):
    river = Feature("waterway", "river", "", shapely.LineString([(100, -3000), (130, 3000)]))
    roads = [street((0, 0), (80, 0)), street((150, 0), (900, 0)), street((80, 0), (150, 0), bridge="yes")]
    landscape = sketch(*roads[: 2 + bridged], features=[FIELD, river])
    result = simulate(landscape, (0, 0), "child-1-3", "urban", hours=0, count=2000)
    across = (result.end_m[:, 0] > 150).mean()
    assert across > 0.05 if bridged else across < 0.002


def test_water_draws_walkers_and_ends_their_tracks_at_the_bank():
    lake = area("water", "water", 200, -400, 900, 400)
    result = simulate(sketch(features=[FIELD, lake]), (0, 0), "despondent", "temperate-flat", hours=2, count=3000)
    assert result.place_shares()["water"] > 0.08
    assert not shapely.contains_xy(lake.shape.buffer(-15), result.walkers.xy_m.reshape(-1, 2)).any()


@pytest.mark.parametrize("around", [("building", "yes"), ("water", "water")])
def test_someone_last_seen_indoors_or_afloat_gets_out(around):
    landscape = sketch(features=[FIELD, area(*around, -40, -40, 40, 40)])
    assert ring_errors(simulate(landscape, (0, 0), "dementia", "urban", hours=0, count=1000), (0, 0)).max() < 0.04


def test_a_runner_gets_out_of_paths_that_only_lead_round():
    loop = street((0, 0), (200, 0), (200, 200), (0, 200), (0, 0))
    assert (
        ring_errors(simulate(sketch(loop, features=[FIELD]), (0, 0), "runner", "urban", hours=0, count=1000), 0).max()
        < 0.04
    )


def test_nobody_leaves_an_island():
    sea = Feature("water", "sea", "", FIELD.shape - shapely.box(-200, -200, 200, 200))
    result = simulate(sketch(features=[sea]), (0, 0), "child-1-3", "urban", hours=0, count=300)
    assert np.abs(result.end_m).max() < 215


def test_a_slope_slows_those_who_climb_it():
    grid = Grid.covering((-3000, -3000, 3000, 3000), 100)
    hillside = Raster(grid, np.tile(0.25 * grid.axes_m()[0], (grid.rows, 1)))

    def eastward_m(elevation):
        result = simulate(None, (0, 0), "hiker", "dry-flat", hours=0.2, count=1000, elevation=elevation, heading_deg=90)
        return np.median(result.walkers.at(720)[:, 0])

    assert 0 < eastward_m(hillside) < 0.6 * eastward_m(None)


def test_a_known_heading_sends_most_walkers_that_way():
    east_m, north_m = simulate(None, (0, 0), "dementia", "temperate-flat", hours=0, count=2000, heading_deg=180).end_m.T
    assert 15 < np.median(np.abs(np.degrees(np.arctan2(east_m, -north_m)))) < 40


def test_branches_share_their_parents_past_and_then_part(walked):
    weights = np.zeros(4000)
    weights[np.flatnonzero(walked.stop_s > 7200)[:5]] = [4, 1, 1, 1, 1]
    children, parents = branch(walked, weights, 1800, count=800, seed=0)
    assert np.bincount(parents)[weights[: parents.max() + 1] > 0].tolist() == [400, 100, 100, 100, 100]
    assert np.array_equal(children.walkers.xy_m[:31], walked.walkers.xy_m[:31, parents])
    assert len(np.unique(children.end_m[:, 0])) > 700

    again, its_parents = branch(children, np.ones(800), 3600, count=800, seed=0, hours=4)
    assert np.array_equal(again.walkers.xy_m[:61], children.walkers.xy_m[:61, its_parents])
    assert again.walkers.time_s[-1] == 4 * 3600


def test_branching_with_no_evidence_leaves_the_distances_alone(walked):
    children, _ = branch(walked, np.ones(4000), 1200, count=4000, seed=3)
    assert ring_errors(children, START).max() < 0.03


def test_fitting_covers_every_shipped_behaviour():
    fits = fit_behaviours(towns=1, walkers=60, rounds=1)
    assert fits.keys() == shipped_fits().keys()
    assert all(0.5 < stretch < 2 for fit in fits.values() for stretch in fit.stretch)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hours": -1}, "hours"),
        ({"hours": np.nan}, "hours"),
        ({"hours": 1, "count": 10**8}, "walkers"),
        ({"hours": 1, "seed": -1}, "seed"),
        ({"hours": 1, "start_m": (50_000, 0)}, "outside the map"),
    ],
)
def test_impossible_requests_are_refused(town, options, cause):
    with pytest.raises(InputError, match=cause):
        simulate(town, category="hiker", terrain="urban", **({"start_m": START} | options))


def test_branching_needs_a_survivor(walked):
    with pytest.raises(InputError, match="No walker"):
        branch(walked, np.zeros(4000), 60, count=10, seed=0)


def test_a_street_of_no_length_does_no_harm():
    landscape = sketch(street((-500, 0), (0, 0), (500, 0)), street((0, 0), (0, 0)), features=[FIELD])
    assert ring_errors(simulate(landscape, START, "child-1-3", "urban", hours=0, count=1000), START).max() < 0.05
