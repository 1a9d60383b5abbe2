"""Longitudes that have run past the antimeridian."""

from spana_models.arrays import Floats


def wrapped_lon[Degrees: (float, Floats)](degrees: Degrees) -> Degrees:
    """A longitude, or the difference of two, from -180 to 180. Both ends stay as they are, so no edge changes sides."""
    return degrees - 360 * ((degrees + 180) // 360) * (abs(degrees) > 180)
