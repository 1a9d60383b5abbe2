"""The graph network that rates streets, its Deep Graph Infomax pre-training, and its export to ONNX."""

import logging
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import torch
from torch import Tensor, nn
from torch_geometric.nn import DeepGraphInfomax, SAGEConv

from spana_models.arrays import Floats, Ints
from spana_models.streets.views import FEATURES

_WIDTH = 32
_LAYERS = 2

Inputs = Mapping[str, Floats | Ints]


class Encoder(nn.Module):
    """Passes messages from each street to the one before it. Taking the maximum suits a choice of the best way on."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(len(FEATURES), _WIDTH)
        self.layers = nn.ModuleList(SAGEConv(_WIDTH, _WIDTH, aggr="max") for _ in range(_LAYERS))

    def forward(self, features: Tensor, edges: Tensor) -> Tensor:
        hidden: Tensor = self.embed(features).relu()
        for layer in self.layers:
            hidden = hidden + layer(hidden, edges).relu()
        return hidden


class QNetwork(nn.Module):
    """The value of each choice: that of the searcher's situation plus the advantage of the street."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.value = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))
        self.advantage = nn.Sequential(nn.Linear(_WIDTH + len(FEATURES), _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))

    def forward(self, features: Tensor, edges: Tensor, choices: Tensor) -> Tensor:
        hidden = self.encoder(features, edges)
        street = torch.cat([hidden[choices[0]], features[choices[0]]], dim=1)
        rating: Tensor = self.value(hidden[choices[1]]) + self.advantage(street)
        return rating[:, 0]

    def rate(self, inputs: Inputs) -> Tensor:
        rating: Tensor = self(**{name: torch.from_numpy(array) for name, array in inputs.items()})
        return rating


def pretrain(encoder: Encoder, batches: Iterable[Inputs]) -> None:
    """Teach the encoder to tell true graphs from ones with shuffled streets (Veličković et al., 2019)."""
    infomax = DeepGraphInfomax(
        _WIDTH,
        encoder,
        summary=lambda hidden, *_: hidden.mean(dim=0).sigmoid(),
        corruption=lambda features, edges: (features[torch.randperm(len(features))], edges),
    )
    optimiser = torch.optim.Adam(infomax.parameters(), lr=1e-3)
    for batch in batches:
        optimiser.zero_grad()
        infomax.loss(*infomax(torch.from_numpy(batch["features"]), torch.from_numpy(batch["edges"]))).backward()
        optimiser.step()


def export(network: QNetwork, path: Path) -> None:
    # The exporter's remarks are about torch's own insides, and would bury the progress of training.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", ".*LeafSpec", FutureWarning)
    names, free = ("features", "edges", "choices"), torch.export.Dim.DYNAMIC
    edges = torch.tensor([[1, 2, 3], [0, 0, 1]])
    program = torch.onnx.export(
        network.eval(),
        (torch.zeros(4, len(FEATURES)), edges, edges[:, :2].clone()),
        input_names=names,
        dynamic_shapes=({0: free}, {1: free}, {1: free}),
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    # The exporter notes the path of the source file on every node.
    for node in program.model.graph:
        node.metadata_props.clear()
    program.save(path, external_data=False)
