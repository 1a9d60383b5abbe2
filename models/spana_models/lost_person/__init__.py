"""Where a missing person goes: published distances, simulated walkers, and the map of where they are found."""

from spana_models.lost_person.categories import Category, CategoryTable, default_table
from spana_models.lost_person.distances import RING_SHARES, Rings, ring_probability, rings

__all__ = ["RING_SHARES", "Category", "CategoryTable", "Rings", "default_table", "ring_probability", "rings"]
