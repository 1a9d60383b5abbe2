import numpy as np

from spana.geo.longitudes import wrapped_lon


def test_only_longitudes_beyond_the_antimeridian_change():
    given, expected = [15.63, 180, -180, 181, -181, 730], [15.63, 180, -180, -179, 179, 10]
    assert [*map(wrapped_lon, given)] == wrapped_lon(np.array(given)).tolist() == expected
