"""From readings to a fix, by any of the estimators."""

from collections.abc import Callable
from functools import partial

import numpy as np

from spana_models.grid import Raster
from spana_models.homing import live
from spana_models.radio.contacts import Contact, find_contacts
from spana_models.radio.field import field_likelihood
from spana_models.radio.fix import Fix, Prior
from spana_models.radio.methods import Method, choose
from spana_models.radio.readings import Readings
from spana_models.radio.surface import Surface


def _from_raster(estimate: Callable[[Readings], Raster], contact: Contact) -> Surface:
    return Surface.of_raster(estimate(contact.readings))


ESTIMATORS: dict[str, Method[Callable[[Contact], Surface]]] = {
    "field": Method(
        "Field model", "Allows for unknown power, obstacles and drop-outs. Use it on real searches.", field_likelihood
    ),
    "field-walking": Method(
        "Field model, person walking",
        "Follows a person who is known to be on the move, at the price of a larger region.",
        partial(field_likelihood, walking_share=0.9),
    ),
    **{
        name: Method(method.label, method.summary, partial(_from_raster, method.run))
        for name, method in live.ESTIMATORS.items()
    },
}


def locate(readings: Readings, *, prior: Prior | None = None, estimator: str = "field") -> Fix | None:
    """Locate the best-supported contact in cleaned readings. Return None if nothing has been heard."""
    likelihood = choose(ESTIMATORS, estimator, "estimator")
    return next((Fix.of(contact, likelihood(contact), prior) for contact in find_contacts(readings)), None)


def locate_all(readings: Readings, *, prior: Prior | None = None, estimator: str = "field") -> list[Fix]:
    """Locate each of the far-apart places where packets were heard, the best-supported first."""
    likelihood = choose(ESTIMATORS, estimator, "estimator")
    return [Fix.of(contact, likelihood(contact), prior) for contact in find_contacts(readings)]


def warm_up(estimator: str = "field") -> None:
    """Compile the kernels, so that the first real packet does not wait for them."""
    locate(Readings.of([0, 1], [[0, 0], [10, 0]], 30, [np.nan, -80]).cleaned(), estimator=estimator)
