"""Where a missing person goes: published distances, simulated walkers, and the map of where they are found."""

from spana_models.lost_person.categories import Category, CategoryTable, default_table
from spana_models.lost_person.distances import RING_SHARES, Rings, ring_probability, rings
from spana_models.lost_person.found import contours, where_found
from spana_models.lost_person.hazards import Hazard, hazards_near
from spana_models.lost_person.prediction import predict, prediction_grid
from spana_models.lost_person.simulation import Simulation, branch, simulate, warm_up

__all__ = [
    "RING_SHARES",
    "Category",
    "CategoryTable",
    "Hazard",
    "Rings",
    "Simulation",
    "branch",
    "contours",
    "default_table",
    "hazards_near",
    "predict",
    "prediction_grid",
    "ring_probability",
    "rings",
    "simulate",
    "warm_up",
    "where_found",
]
