import numpy as np
import pytest

from spana_models.radio.surface import Surface, mesh_points

NODES_M = 40 * np.sinh(np.linspace(-4, 4, 25))


def surface_of(density):
    return Surface.smoothed(NODES_M, NODES_M, density(mesh_points(NODES_M, NODES_M)))


def bell(xy_m, centre_m=(20, -10), spread_m=25):
    return np.exp(-0.5 * np.sum((xy_m - centre_m) ** 2, axis=1) / spread_m**2)


@pytest.mark.parametrize("share", [0.5, 0.95])
def test_regions_of_a_gaussian_have_the_textbook_area(share):
    assert surface_of(bell).region(share).area == pytest.approx(-2 * np.pi * 25**2 * np.log(1 - share), rel=0.07)


def test_the_estimate_centres_on_the_peak():
    assert surface_of(bell).median_m() == pytest.approx([20, -10], abs=1)


def test_a_ring_has_a_hole_and_two_peaks_give_two_parts():
    ring = surface_of(lambda xy_m: np.exp(-0.5 * ((np.hypot(*xy_m.T) - 150) / 30) ** 2))
    peaks = surface_of(lambda xy_m: bell(xy_m, (-100, 0)) + bell(xy_m, (100, 0)))
    assert len(ring.region(0.95).interiors) == 1
    assert len(peaks.region(0.95).geoms) == 2
