"""Inputs of any size."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from measure import ROOT

BLOCK = """
block (float[batch, seq, 64] x) => (y) <
    int64 zero = {0}, int64 one = {1}, int64[1] first = {0}, int64[2] heads = {4, 16}
> {
    shape = Shape(x)
    b = Gather(shape, zero)
    s = Gather(shape, one)
    b1 = Unsqueeze(b, first)
    s1 = Unsqueeze(s, first)
    split_shape = Concat<axis = 0>(b1, s1, heads)
    projected = MatMul(x, weight)
    split = Reshape(projected, split_shape)
    q = Transpose<perm = [0, 2, 1, 3]>(split)
    k = Transpose<perm = [0, 2, 3, 1]>(split)
    scores = MatMul(q, k)
    attention = Softmax(scores)
    mixed = MatMul(attention, q)
    back = Transpose<perm = [0, 2, 1, 3]>(mixed)
    merged = Reshape(back, shape)
    wide = MatMul(merged, up)
    active = Relu(wide)
    narrow = MatMul(active, down)
    scaled = Tanh(narrow)
    y = Add(x, scaled)
}
"""
SHARED_WEIGHTS = "weights.bin"
NODES_IN_A_BLOCK = 20

ENCODER = """
import torch
from torch import nn
from shapeproof import dim

class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.qkv = nn.LayerNorm(64), nn.Linear(64, 192)
        self.mlp = nn.Sequential(nn.Linear(64, 256), nn.GELU(), nn.Linear(256, 64))

    def forward(self, x):
        batch, seq, _ = x.shape
        q, k, v = self.qkv(self.norm(x)).view(batch, seq, 3, 4, 16).permute(2, 0, 3, 1, 4).unbind(0)
        mixed = (q @ k.transpose(-1, -2)).softmax(-1) @ v
        return x + self.mlp(mixed.transpose(1, 2).reshape(batch, seq, 64))

nn.Sequential(*[Block() for _ in range({layers})])(torch.zeros(dim("batch"), dim("seq"), 64))
"""


def weights(prefix: str, inner: int, is_inline: bool) -> Iterator[onnx.TensorProto]:
    for name, shape in (("weight", (64, 64)), ("up", (64, inner)), ("down", (inner, 64))):
        if is_inline:
            yield numpy_helper.from_array(np.ones(shape, np.float32), prefix + name)
        else:
            tensor = onnx.TensorProto(name=prefix + name, dims=shape, data_type=onnx.TensorProto.FLOAT)
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value=SHARED_WEIGHTS)
            yield tensor


def transformer_graph(path: Path, nodes: int, weight_bytes: float = 0) -> Path:
    """Attention blocks whose reshapes compute their shapes, as an exporter's do."""
    block, count = onnx.parser.parse_graph(BLOCK), nodes // NODES_IN_A_BLOCK
    shared = {constant.name for constant in block.initializer}
    inner = int(weight_bytes / count / (2 * 64 * 4)) or 256

    def renamed(name: str, index: int) -> str:
        return name if name in shared else f"/layers.{index - 1}/y" if name == "x" else f"/layers.{index}/{name}"

    def end(index: int) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(renamed("y", index), onnx.TensorProto.FLOAT, ["batch", "seq", 64])

    model = helper.make_model(
        helper.make_graph([], "transformer", [end(-1)], [end(count - 1)], block.initializer),
        opset_imports=[helper.make_opsetid("", 18)],
    )
    for index in range(count):
        model.graph.initializer.extend(weights(renamed("", index), inner, weight_bytes > 0))
        for node in block.node:
            inputs, outputs = ([renamed(name, index) for name in names] for names in (node.input, node.output))
            model.graph.node.add(op_type=node.op_type, input=inputs, output=outputs, attribute=node.attribute)
    path.write_bytes(model.SerializeToString())
    path.with_name(SHARED_WEIGHTS).write_bytes(bytes(64 * 256 * 4))
    return path


def encoder_script(path: Path, layers: int) -> Path:
    path.write_text(ENCODER.format(layers=layers))
    return path


def config_folder(folder: Path, count: int) -> Path:
    """Llama configs that differ in their vocabulary, each in a folder of its own."""
    config = json.loads((ROOT / "examples/transformers/fixed/config.json").read_text())
    for index in range(count):
        (folder / f"{index:04}").mkdir(parents=True)
        (folder / f"{index:04}/config.json").write_text(json.dumps(config | {"vocab_size": 32000 + 64 * index}))
    return folder
