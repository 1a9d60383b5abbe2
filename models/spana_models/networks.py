"""Saves and runs the shipped neural networks. This is the only module that imports onnxruntime."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from spana_models.arrays import Floats

if TYPE_CHECKING:
    from torch.onnx import ONNXProgram


class Network:
    """An ONNX model with one output. It runs on one thread, so results repeat and other jobs keep their cores."""

    def __init__(self, path: Path) -> None:
        # onnxruntime reports usage to its makers unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def __call__(self, **inputs: NDArray[Any]) -> Floats:
        """The output for inputs given by the names and in the types that the model was exported with."""
        output: Floats = self._session.run(None, inputs)[0]
        return output


def save_network(program: ONNXProgram | None, path: Path) -> None:
    assert program is not None
    # The exporter notes the path of the source file on every node.
    for node in program.model.graph:
        node.metadata_props.clear()
    program.save(path, external_data=False)


@cache
def load_network(path: Path) -> Network:
    """The network stored at `path`, loaded once per process."""
    return Network(path)
