"""Where the phone is thought to be, and how sure that is."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import shapely

from spana_models.arrays import Floats
from spana_models.grid import Grid
from spana_models.radio.contacts import Contact
from spana_models.radio.surface import Surface

Prior = Callable[[Floats], Floats]
"""Takes points of shape (k, 2), and returns the map's density at each before any radio evidence, in any scale."""

PINNED_DOWN_M = 75.0
"""A team can search a circle of this radius, under two hectares, in minutes."""


@dataclass(frozen=True, eq=False)
class Fix:
    """One contact, located. `evidence` is the likelihood alone, and `belief` includes the map's prior."""

    contact: Contact
    evidence: Surface
    belief: Surface

    @classmethod
    def of(cls, contact: Contact, evidence: Surface, prior: Prior | None = None) -> Fix:
        if prior is None:
            return cls(contact, evidence, evidence)
        weights = evidence.density.ravel() * prior(evidence.points_m)
        return cls(
            contact, evidence, Surface.normalised(evidence.x_m, evidence.y_m, weights) if weights.any() else evidence
        )

    @cached_property
    def xy_m(self) -> Floats:
        return self.belief.median_m()

    @cached_property
    def region50(self) -> shapely.Geometry:
        return self.belief.region(0.5)

    @cached_property
    def region95(self) -> shapely.Geometry:
        return self.belief.region(0.95)

    @property
    def radius_m(self) -> float:
        """The radius of a circle as large as the 95% region."""
        return math.sqrt(self.region95.area / math.pi)

    @property
    def pinned_down(self) -> bool:
        """Whether to send a team: the contact has lasted, and the 95% region is small."""
        return self.contact.sustained and self.radius_m <= PINNED_DOWN_M

    def bayes_factor(self, where: Floats | Grid) -> Floats:
        """How much likelier the packets are if the person's phone transmits at each point than if they are strays.

        For a grid, the factor is averaged over each cell.
        """
        density = self.evidence.cell_means(where).ravel() if isinstance(where, Grid) else self.evidence.at(where)
        return density / self.contact.false_alarms_per_m2
