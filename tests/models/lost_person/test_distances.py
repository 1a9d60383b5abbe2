import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spana_models.errors import InputError
from spana_models.grid import Grid
from spana_models.lost_person import RING_SHARES, Category, default_table, prediction_grid, ring_probability, rings

TABLE = default_table()


def test_every_distribution_passes_through_its_quantiles_and_peaks_at_the_start():
    assert (len(TABLE.categories), len(TABLE.terrains)) == (16, 5)
    for category in TABLE.categories:
        for terrain in TABLE.terrains:
            its = rings(category, terrain)
            assert its.cdf(its.quantiles_m) == pytest.approx(RING_SHARES)
            assert its.quantile(RING_SHARES) == pytest.approx(its.quantiles_m, rel=1e-3)
            density = its.density_per_m2(np.geomspace(1, 2e5, 200))
            assert density.min() > 0
            assert density[0] > 0.5 * density.max()


def test_published_rows_are_read_with_their_repeats_and_gaps():
    assert rings("dementia", "urban").quantiles_m == (300, 1100, 3200, 12_600)
    assert rings("Child 4–6", "Dry mountain").quantiles_m == (600, 1900, 3200, 8200)
    stand_in = rings("hiker", "urban")
    assert stand_in.quantiles_m == rings("hiker", "temperate-flat").quantiles_m
    assert "no urban figures" in stand_in.note
    assert "medians" in rings("unknown", "urban").note


def test_a_misspelt_category_is_refused_with_a_suggestion():
    with pytest.raises(InputError, match="Did you mean dementia"):
        rings("dimentia", "urban")


@pytest.mark.parametrize("quantiles_m", [(300, 200, 900, 2000), (0, 1, 2, 3), (100, 200, 300), (100, 200, 300, 1e6)])
def test_impossible_distances_are_refused(quantiles_m):
    with pytest.raises(InputError, match="four rising distances"):
        Category("mine", "adult", {"urban": quantiles_m})


@given(st.sampled_from([0, 25, 1e-6]) | st.floats(-60, 60), st.sampled_from([0, 25]) | st.floats(-60, 60))
def test_the_mass_of_a_grid_does_not_depend_on_its_cells_wherever_the_start_lies(x_m, y_m):
    fine, coarse = (Grid(-1000, -1000, 2000 / cells, cells, cells) for cells in (200, 8))
    masses = [ring_probability(grid, (x_m, y_m), "despondent", "urban").values for grid in (fine, coarse)]
    assert masses[0].reshape(8, 25, 8, 25).sum(axis=(1, 3)) == pytest.approx(masses[1], abs=2e-3)
    assert masses[0].min() > 0


def test_what_is_missing_from_one_lies_off_the_grid():
    its = rings("dementia", "urban")
    grid = prediction_grid(its, (50, 50), radius_m=4000)
    values, distance_m = its.probability(grid, (50, 50)).values.ravel(), np.hypot(*(grid.centres_m() - 50).T)
    assert [values[distance_m < ring_m].sum() for ring_m in its.quantiles_m[:3]] == pytest.approx(
        RING_SHARES[:3], abs=0.003
    )
    assert its.cdf(4000) < values.sum() < its.cdf(4000 * 2**0.5)


@pytest.mark.parametrize("options", [{"radius_m": 0}, {"radius_m": np.nan}, {"radius_m": 1e6}, {"cell_m": 0.1}])
def test_a_grid_past_the_limits_is_refused(options):
    with pytest.raises(InputError):
        prediction_grid(rings("hiker", "dry-flat"), (0, 0), **options)
