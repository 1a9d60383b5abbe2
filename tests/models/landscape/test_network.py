import numpy as np
import pytest
from scipy.sparse import csgraph

from spana_models.errors import InputError
from spana_models.landscape import PROFILES, street_network
from tests.models.sketches import sketch, street

CENTRE = (0, 0)
CROSS = [street(end, CENTRE) for end in [(0, -100), (-100, 0), (0, 100), (100, 0)]]
SOUTH, WEST, NORTH, EAST = range(4)


def onward(network, *arcs):
    """The edges that may follow a run of arcs."""
    graph, state = network.turn_graph(), arcs[0]
    for arc in arcs[1:]:
        (state,) = (each for each in graph.successors[[state]].indices if graph.arcs[each] == arc)
    return set(graph.arcs[graph.successors[[state]].indices] // 2)


def test_ways_are_cut_at_junctions_and_keep_their_shape():
    network = street_network(
        sketch(street((0, 0), (30, 40), (30, 100), (30, 200), name="High"), street((30, 100), (90, 100), ref="B7")),
        "foot",
    )
    assert network.length_m.tolist() == [110, 100, 60]
    assert network.names.tolist() == ["High", "High", "B7"]
    assert list(network.lines[0].coords) == [(0, 0), (30, 40), (30, 100)]
    assert (network.junction_xy_m[network.ends[:, 0]] == network.points_m[network.offsets[:-1]]).all()
    assert network.ends[0, 1] == network.ends[1, 0] == network.ends[2, 0]


def test_a_bridge_is_no_junction_and_the_street_below_is_unreachable():
    network = street_network(sketch(street((-50, 0), (50, 0), bridge="yes"), street((0, -50), (0, 50))), "foot")
    assert network.bridge.tolist() == [True, False]
    assert network.reachable(0).tolist() == [True, False]


def test_tunnels_are_flagged_but_a_gateway_is_not():
    tagged = [{"tunnel": "yes"}, {"tunnel": "building_passage"}, {"tunnel": "no"}, {"location": "underground"}]
    network = street_network(sketch(*(street((x, 0), (x, 9), **tags) for x, tags in enumerate(tagged))), "foot")
    assert network.tunnel.tolist() == [True, False, False, True]


@pytest.mark.parametrize(
    ("tags", "users"),
    [
        ({"highway": "residential"}, "foot bike car ugv"),
        ({"highway": "steps"}, "foot"),
        ({"highway": "motorway"}, "car"),
        ({"highway": "trunk"}, "foot bike car"),
        ({"highway": "primary", "motorroad": "yes"}, "car"),
        ({"highway": "footway"}, "foot ugv"),
        ({"highway": "footway", "bicycle": "yes"}, "foot bike ugv"),
        ({"highway": "cycleway"}, "foot bike ugv"),
        ({"highway": "cycleway", "foot": "no"}, "bike"),
        ({"highway": "track", "motor_vehicle": "yes"}, "foot bike car ugv"),
        ({"highway": "service", "access": "private"}, ""),
        ({"highway": "service", "access": "no", "foot": "yes"}, "foot ugv"),
        ({"highway": "residential", "vehicle": "no", "bicycle": "designated"}, "foot bike ugv"),
    ],
)
def test_access_follows_the_most_specific_tag(tags, users):
    assert [name for name, profile in PROFILES.items() if profile.may_use(tags)] == users.split()


@pytest.mark.parametrize(
    ("tags", "car", "bike"),
    [
        ({"oneway": "yes"}, [True, False], [True, False]),
        ({"oneway": "-1"}, [False, True], [False, True]),
        ({"junction": "roundabout"}, [True, False], [True, False]),
        ({"oneway": "yes", "oneway__bicycle": "no"}, [True, False], [True, True]),
        ({"oneway": "yes", "cycleway": "opposite_lane"}, [True, False], [True, True]),
    ],
)
def test_one_way_streets_bind_vehicles_only(tags, car, bike):
    landscape = sketch(street((0, 0), (0, 100), **tags))
    allowed = {profile: street_network(landscape, profile).allowed[0].tolist() for profile in PROFILES}
    assert allowed == {"foot": [True, True], "ugv": [True, True], "car": car, "bike": bike}


def test_a_one_way_dead_end_can_be_reached_but_not_left():
    network = street_network(sketch(street((0, 0), (0, 100)), street((0, 100), (0, 200), oneway="yes")), "car")
    assert network.reachable(0).tolist() == [True, True]
    assert network.reachable(0, and_back=True).tolist() == [True, False]


@pytest.mark.parametrize(
    ("barrier", "passers"),
    [
        ({"barrier": "bollard"}, "foot bike ugv"),
        ({"barrier": "stile"}, "foot"),
        ({"barrier": "gate"}, "foot bike car ugv"),
        ({"barrier": "gate", "access": "private"}, "foot ugv"),
        ({"barrier": "gate", "locked": "yes"}, ""),
        ({"barrier": "gate", "locked": "yes", "foot": "yes", "motor_vehicle": "destination"}, "foot ugv"),
        ({"barrier": "gate", "motorcar": "no", "bicycle": "no", "vehicle": "yes"}, "foot ugv"),
        ({"barrier": "gate", "access": "military"}, ""),
        ({"barrier": "gate", "foot": "private"}, "bike car"),
    ],
)
def test_a_barrier_cuts_the_street_for_those_it_stops(barrier, passers):
    landscape = sketch(street((0, 0), (0, 50), (0, 100)), barriers={(0, 50): barrier})
    assert [name for name in PROFILES if street_network(landscape, name).reachable(0).all()] == passers.split()


def test_a_banned_turn_binds_cars_but_not_walkers_or_the_exempt():
    landscape = sketch(
        *CROSS, restrictions=[(SOUTH, CENTRE, WEST, {"restriction": "no_left_turn", "except": "bicycle"})]
    )
    assert onward(street_network(landscape, "car"), 2 * SOUTH) == {SOUTH, NORTH, EAST}
    assert onward(street_network(landscape, "car"), 2 * EAST) == {SOUTH, WEST, NORTH, EAST}
    assert street_network(landscape, "bike").banned_turns == street_network(landscape, "foot").banned_turns == []


def test_an_only_turn_bans_all_others():
    landscape = sketch(*CROSS, restrictions=[(SOUTH, CENTRE, NORTH, {"restriction": "only_straight_on"})])
    assert onward(street_network(landscape, "car"), 2 * SOUTH) == {NORTH}


def test_a_restriction_to_a_way_that_is_missing_is_ignored():
    landscape = sketch(*CROSS, restrictions=[(SOUTH, CENTRE, 99, {"restriction": "only_straight_on"})])
    assert street_network(landscape, "car").banned_turns == []


def test_a_restriction_through_a_way_binds_only_those_who_came_by_its_first_street():
    far = (100, 0)
    streets = [CROSS[SOUTH], CROSS[WEST], street(CENTRE, far), street(far, (100, -100)), street(far, (200, 0))]
    network = street_network(sketch(*streets, restrictions=[(0, [2], 3, {"restriction": "no_u_turn"})]), "car")
    assert onward(network, 0, 4) == {2, 4}
    assert onward(network, 2, 4) == {2, 3, 4}
    graph = network.turn_graph()
    # The shortest legal way goes on to the end of the road and turns there, or comes in from the west.
    assert csgraph.dijkstra(graph.successors, indices=0)[graph.arcs == 6].min() == 400


def test_a_start_snaps_past_a_tunnel_and_an_island_to_the_real_street():
    landscape = sketch(
        street((-2000, 30), (2000, 30)), street((-10, 5), (10, 5)), street((-2000, 30), (0, 1), (9, 1), tunnel="yes")
    )
    assert np.allclose(street_network(landscape, "foot").snap((0, 0)), (0, 2000, 30))


def test_a_map_with_no_usable_street_and_an_unknown_profile_are_refused():
    landscape = sketch(street((0, 0), (0, 100), highway="steps"))
    with pytest.raises(InputError, match="no streets that the car"):
        street_network(landscape, "car")
    with pytest.raises(InputError, match="foot, bike, car, ugv"):
        street_network(landscape, "horse")
