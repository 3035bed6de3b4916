"""What ONNX Runtime's own optimiser and quantiser make of a small encoder keeps the encoder's limit."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import numpy_helper
from onnxruntime import quantization

from tests.support.graphs import parse, save
from tools.compare.onnx_runtime import compare

ENCODER = """(float[b, n, 16] x) => (float[b, n, 16] y) <int64 zero = {0}, int64 one = {1}, float scale = {0.25}> {
    shape = Shape(x)  n = Gather(shape, one)  ids = Range(zero, n, one)  rows = Gather(table, ids)  h = Add(x, rows)
    q = MatMul(h, w)  biased = Add(q, bias)  k = Transpose <perm = [0, 2, 1]> (h)
    raw = MatMul(biased, k)  scores = Mul(raw, scale)  weights = Softmax(scores)  mixed = MatMul(weights, h)
    gate = Sigmoid(mixed)  active = Mul(mixed, gate)  skip = Add(active, h)  y = LayerNormalization(skip, bias, bias)
}"""


@pytest.fixture
def encoder(tmp_path):
    model = parse(ENCODER, opset=18)
    del model.opset_import[1:]
    random = np.random.default_rng(0)
    for name, shape in {"table": (6, 16), "w": (16, 16), "bias": (16,)}.items():
        model.graph.initializer.append(numpy_helper.from_array(random.random(shape, np.float32), name))
    return save(model, tmp_path, "encoder.onnx")


class Calibration(quantization.CalibrationDataReader):
    def __init__(self):
        self.batches = [{"x": np.ones((1, 4, 16), np.float32)}]

    def get_next(self):
        return self.batches.pop() if self.batches else None


def optimise(source, target):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    onnxruntime.InferenceSession(str(source), options)


def quantize_statically(form):
    return lambda source, target: quantization.quantize_static(
        source, target, Calibration(), quant_format=form, activation_type=quantization.QuantType.QUInt8
    )


@pytest.mark.parametrize(
    ("transform", "emitted"),
    [
        (optimise, "FusedMatMul"),
        (quantization.quantize_dynamic, "MatMulInteger"),
        (quantize_statically(quantization.QuantFormat.QDQ), "DequantizeLinear"),
        (quantize_statically(quantization.QuantFormat.QOperator), "QLinearAdd"),
    ],
)
def test_the_limit_survives(encoder, transform, emitted):
    target = encoder.with_name("transformed.onnx")
    transform(encoder, target)
    assert emitted in {node.op_type for node in onnx.load(target).graph.node}
    result = compare(target, {"b": (1, 3), "n": (1, 9)})
    assert (result.works_when, result.disagreements) == ("n <= 6", [])
