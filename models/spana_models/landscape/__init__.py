"""Streets, paths, buildings, water and land cover, and the networks that searchers travel on."""

from spana_models.landscape.access import PROFILES
from spana_models.landscape.model import Feature, Landscape
from spana_models.landscape.network import StreetNetwork, street_network

__all__ = ["PROFILES", "Feature", "Landscape", "StreetNetwork", "street_network"]
