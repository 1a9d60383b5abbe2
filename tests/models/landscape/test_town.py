import numpy as np
import pytest
import shapely

from spana_models.errors import InputError
from spana_models.landscape import generate_town, street_network
from spana_models.landscape.town import STYLES


@pytest.mark.parametrize(("seed", "style"), list(enumerate([None, *STYLES])))
def test_a_town_is_connected_named_and_has_every_layer(seed, style):
    town = generate_town(seed, size_m=2000, style=style)
    on_foot, by_car = street_network(town, "foot"), street_network(town, "car")
    assert on_foot.reachable(0).all()
    assert by_car.reachable(by_car.snap((0, 0)).edge, and_back=True).mean() > 0.9
    assert (by_car.names != "").all()
    assert on_foot.bridge.any()
    assert len({feature.layer for feature in town.features}) == 8
    assert shapely.is_valid([feature.shape for feature in town.features]).all()
    assert not shapely.STRtree(town.shapes("building", "water")).query(on_foot.lines, "intersects").size


def test_a_seed_always_gives_the_same_town_and_another_seed_another():
    first, again, other = (generate_town(seed, size_m=1000).ways for seed in (1, 1, 2))
    assert np.array_equal(first.node_xy_m, again.node_xy_m)
    assert first.tags == again.tags != other.tags


def test_suburbs_have_more_dead_ends_than_grids():
    def dead_ends(style):
        return (np.bincount(street_network(generate_town(0, size_m=2000, style=style), "car").arc_tails) == 1).mean()

    assert dead_ends("suburb") > 2 * dead_ends("grid")


@pytest.mark.parametrize("options", [{"size_m": 10}, {"size_m": 1e6}, {"style": "castle"}])
def test_impossible_towns_are_refused(options):
    with pytest.raises(InputError):
        generate_town(0, **options)
