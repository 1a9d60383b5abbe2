"""The graph network that rates streets, its Deep Graph Infomax pre-training, and its export to ONNX."""

import logging
import warnings
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from spana_models.networks import save_network
from spana_models.streets.views import FEATURES

# torch 2.16 has dropped `jit.script`, which torch-geometric 2.8 calls on import, for pooling classes not used here.
vars(torch.jit).setdefault("script", lambda definition: definition)
from torch_geometric.nn import DeepGraphInfomax, SAGEConv  # noqa: E402

_WIDTH = 32
_LAYERS = 2


class Graphs(NamedTuple):
    """Views joined into one graph. `parent` is the row that each row points to; a searcher's row points to itself."""

    features: Tensor
    parent: Tensor

    @classmethod
    def join(cls, features: Tensor, parent: Tensor, rows: Tensor) -> Graphs:
        """From views of `rows` rows each, stacked in `features` and `parent`."""
        return cls(features.float(), parent + (rows.cumsum(0) - rows).repeat_interleave(rows, output_size=len(parent)))


class Layer(nn.Module):
    """Each street hears the best of the streets beyond it, and the one before it, which has heard its rivals."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.beyond = nn.LayerNorm(_WIDTH), SAGEConv(_WIDTH, _WIDTH, aggr="max")
        self.before, self.mix = nn.Linear(_WIDTH, _WIDTH, bias=False), nn.Linear(_WIDTH, _WIDTH)

    def forward(self, hidden: Tensor, edges: Tensor) -> Tensor:
        normal = self.norm(hidden)
        change: Tensor = self.mix((self.beyond(normal, edges) + self.before(normal.index_select(0, edges[1]))).relu())
        return hidden + change


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Linear(len(FEATURES), _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH))
        self.layers = nn.ModuleList(Layer() for _ in range(_LAYERS))

    def forward(self, features: Tensor, parent: Tensor) -> Tensor:
        edges = torch.stack([torch.arange(parent.shape[0]), parent])
        hidden: Tensor = self.embed(features)
        for layer in self.layers:
            hidden = layer(hidden, edges)
        return hidden


class QNetwork(nn.Module):
    """Rates every row. For a choice, that is the value of the searcher's situation plus the advantage of the street."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.value = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))
        self.advantage = nn.Sequential(nn.Linear(_WIDTH + len(FEATURES), _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))

    def forward(self, features: Tensor, parent: Tensor) -> Tensor:
        hidden = self.encoder(features, parent)
        rating: Tensor = self.value(hidden).index_select(0, parent) + self.advantage(torch.cat([hidden, features], 1))
        return rating[:, 0]


def pretrain(encoder: Encoder, batches: Iterable[Graphs]) -> None:
    """Teach the encoder to tell true graphs from ones with shuffled streets (Veličković et al., 2019)."""
    infomax = DeepGraphInfomax(
        _WIDTH,
        encoder,
        summary=lambda hidden, *_: hidden.mean(dim=0).sigmoid(),
        corruption=lambda features, parent: (features[torch.randperm(len(features))], parent),
    )
    optimiser = torch.optim.Adam(infomax.parameters(), lr=1e-3)
    for batch in batches:
        optimiser.zero_grad()
        infomax.loss(*infomax(*batch)).backward()
        optimiser.step()


def export(network: QNetwork, path: Path) -> None:
    # The exporter's remarks are about torch's own insides, and would bury the progress of training.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", ".*LeafSpec", FutureWarning)
    rows = {0: torch.export.Dim.DYNAMIC}
    program = torch.onnx.export(
        deepcopy(network).eval(),
        (torch.zeros(4, len(FEATURES)), torch.tensor([0, 0, 0, 1])),
        input_names=Graphs._fields,
        dynamic_shapes=(rows, rows),
        opset_version=18,
        verbose=False,
    )
    save_network(program, path)
