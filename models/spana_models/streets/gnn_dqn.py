"""The planner that follows the trained network, junction by junction."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from spana_models.arrays import Floats
from spana_models.networks import load_network
from spana_models.progress import Progress, unwatched
from spana_models.streets.field import Field
from spana_models.streets.patrol import Patrol
from spana_models.streets.views import Lookout, View, network_inputs

WEIGHTS = Path(__file__).with_name("gnn_dqn.onnx")

Policy = Callable[[View], Floats]
"""Rates each of a view's streets."""


def network_policy(weights: Path = WEIGHTS) -> Policy:
    network = load_network(weights)
    return lambda view: network(**network_inputs(view.features, view.parent, np.array([len(view.parent)])))


def follow_policy(field: Field, policy: Policy, progress: Progress = unwatched) -> Patrol:
    """Every searcher takes the best-rated street at each junction, knowing whom all of them have seen so far."""
    patrol = Patrol(field)
    lookout = Lookout(patrol)
    for searcher in patrol.turns(progress):
        if view := lookout.view(searcher):
            patrol.move(searcher, view.streets[int(np.argmax(policy(view)))])
        else:
            patrol.finish(searcher)
    return patrol
