"""Writes the example graphs from their text form: python make_examples.py [FOLDER]."""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

HERE = Path(__file__).resolve().parent


def build(source: Path) -> onnx.ModelProto:
    """Inputs named `*.weight` become weights, which would be too long to spell out."""
    model = onnx.parser.parse_model(source.read_text())
    for value in [value for value in model.graph.input if value.name.endswith(".weight")]:
        shape = [dim.dim_value for dim in value.type.tensor_type.shape.dim]
        model.graph.initializer.append(numpy_helper.from_array(np.zeros(shape, np.float32), value.name))
        model.graph.input.remove(value)
    return model


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE
    for path in sorted((HERE / "source").glob("*.onnxtxt")):
        onnx.save(build(path), folder / f"{path.stem}.onnx")
