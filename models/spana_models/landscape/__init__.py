"""Streets, paths, buildings, water and land cover, and the networks that searchers travel on."""

from spana_models.landscape.access import PROFILES
from spana_models.landscape.borders import propose_sectors
from spana_models.landscape.model import Feature, Landscape
from spana_models.landscape.network import StreetNetwork, street_network
from spana_models.landscape.town import generate_town

__all__ = ["PROFILES", "Feature", "Landscape", "StreetNetwork", "generate_town", "propose_sectors", "street_network"]
