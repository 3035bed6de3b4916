"""Each operator alone, with free sizes, against ONNX Runtime at every size in a small range."""

import numpy as np
import pytest

from tests.support.graphs import dim_names, floats, ints, save, single_node
from tools.compare.onnx_runtime import compare

MS = "com.microsoft."
ONE, ZERO_U8, ZERO_I8 = np.float32(1), np.uint8(0), np.int8(0)
QUANTIZED = (ONE, ZERO_U8)


def case(op, *operands, most=4, exact=True, **options):
    """`exact` is false where some sizes are rightly unknown."""
    return pytest.param(single_node(op, *operands, **options), most, exact, id=op)


STANDARD = [
    case("Add", "a,b", "c,1,d"),
    case("Sum", "a", "b", "c"),
    case("Where", "bool:a,1", "b", "c,d"),
    case("PRelu", "a,b", "c"),
    case("Clip", "a", "b"),
    case("Reshape", "a,b,c", ints(0, -1, 2)),
    case("Reshape", "a,b", ints(2, 0, 3), opset=13, exact=False),
    case("Reshape", "a,b", ints(6, 0), allowzero=1, exact=False),
    case("Flatten", "a,b,c", axis=-1),
    case("Squeeze", "a,b,c"),
    case("Squeeze", "a,b", ints(1)),
    case("Unsqueeze", "a,b", axes=[0, -1], opset=11),
    case("Expand", "a,b", ints(2, 1, 3)),
    case("Tile", "a,b", ints(2, 0)),
    case("DepthToSpace", "1,a,b,2", blocksize=2, most=8),
    case("SpaceToDepth", "1,2,a,b", blocksize=2),
    case("Concat", "a,b", "c,d", axis=0),
    case("Concat", "a,2", "b,c", "d,1", axis=1, most=3),
    case("Slice", "a,b", ints(-3, 5), ints(3, -9), ints(0, 1), ints(2, -2), most=8),
    case("Slice", "a", starts=[2], ends=[-1], opset=9, most=6),
    case("Split", "a", outputs=4, num_outputs=4, most=14),
    case("Split", "a,b", outputs=2, axis=1, opset=13),
    case("Split", "a", ints(1, 2), outputs=2),
    *[case("Pad", "a,b", ints(1, -1, 0, -1), mode=mode) for mode in ("constant", "edge", "wrap")],
    case("Pad", "a,b", ints(1, 0), None, ints(-1), mode="reflect"),
    case("CenterCropPad", "a,b", ints(2), axes=[1]),
    case("Trilu", "a,b"),
    case("ReverseSequence", "a,b", "int64:c"),
    case("Gather", "a,b", ints(2, -4), axis=1, most=5),
    case("GatherElements", "a,b", "int64:c,d", axis=1),
    case("GatherND", "a,b,c", np.array([[1, 2], [0, -1]])),
    case("ScatterElements", "a,b", "int64:c,2", "d,2", axis=1),
    case("ScatterND", "a,b", np.array([[2], [0]]), "c,d"),
    case("OneHot", "int64:a,b", np.int64(3), floats(0, 1), axis=1),
    case("EyeLike", "a,b"),
    case("Multinomial", "a,b", sample_size=3),
    case("ReduceMean", "a,b,c", ints(0, -1)),
    case("ReduceMax", "a,b,c", axes=[-2], keepdims=0, opset=13),
    case("ReduceSum", "a,b", noop_with_empty_axes=1),
    case("ArgMax", "a,b", axis=1),
    case("ArgMin", "a,b", axis=-1, keepdims=0),
    case("CumSum", "a,b", np.int64(1)),
    case("TopK", "a,b", ints(3), outputs=2),
    case("Softmax", "a,b"),
    case("Hardmax", "a,b"),
    case("SoftmaxCrossEntropyLoss", "a,b", "int64:c", reduction="none"),
    case("NegativeLogLikelihoodLoss", "a,2,b", "int64:c,d"),
    case("MatMul", "a,2,b", "c,d,2"),
    case("MatMul", "a", "b,c,2"),
    case("MatMul", "a,1,2,b", "c,d,2", most=3),
    case("Gemm", "a,b", "2,c", "d,1", transB=1),
    case("Det", "2,a,b"),
    case("Einsum", "a,b,2", "c,d", equation="...ij,ik->...kj"),
    case("Einsum", "a,b", equation="ii"),
    case("Conv", "1,a,b", "c,2,3", group=2, strides=[2], dilations=[2], pads=[1, 0], most=6),
    case("Conv", "a,1,b", "2,1,c", strides=[2], auto_pad="SAME_UPPER"),
    case("ConvTranspose", "1,a,b", "2,1,c", strides=[2], pads=[2, 1], output_padding=[1]),
    case("ConvTranspose", "1,1,a", "1,1,b", strides=[3], auto_pad="SAME_LOWER"),
    case("ConvInteger", "uint8:1,a,b", "uint8:2,2,3"),
    case("QLinearConv", "uint8:1,a,b,3", *QUANTIZED, "uint8:2,2,3,3", *QUANTIZED, *QUANTIZED),
    case("Col2Im", "1,4,a", ints(3, 3), ints(2, 2), exact=False),
    *[
        case(pool, "1,1,a", kernel_shape=[4], strides=[stride], pads=[padding, 1], ceil_mode=ceil, most=12)
        for pool in ("MaxPool", "AveragePool", "LpPool")
        for stride, padding, ceil in [(1, 0, 0), (2, 0, 0), (3, 2, 1), (5, 0, 1)]
    ],
    case("MaxPool", "a,1,b", kernel_shape=[3], strides=[2], dilations=[2], auto_pad="SAME_LOWER", outputs=2, most=7),
    case("GlobalAveragePool", "a,b,c"),
    case("MaxUnpool", "1,1,a", "int64:1,1,b", kernel_shape=[2], strides=[2]),
    case("RoiAlign", "1,2,3,3", "a,b", "int64:c", output_height=2),
    case("BatchNormalization", "a,b,2", "c", "c", "c", "d"),
    case("InstanceNormalization", "a,b,c", "2", "d"),
    case("GroupNormalization", "1,a,2", "b", "b", num_groups=2, exact=False),
    case("LayerNormalization", "a,b", "c", "d,1", outputs=3),
    case("RMSNormalization", "a,b", "c", opset=23),
    case("LpNormalization", "a,b"),
    case("Resize", "1,1,a,b", None, floats(1, 1, 0.6, 1.5), mode="linear", most=10),
    case("Resize", "a,b,2,c", None, None, ints(2, 2, 3, 3), mode="linear"),
    case("Resize", "1,1,a,b", None, None, ints(5, 7), axes=[2, 3], keep_aspect_ratio_policy="not_larger"),
    case("Upsample", "1,1,a,b", floats(1, 1, 2, 1.5), opset=9),
    case("GridSample", "a,2,3,b", "c,2,2,d"),
    case("LSTM", "a,b,2", "1,8,2", "1,8,2", None, None, "1,c,2", "1,d,2", hidden_size=2, outputs=3),
    case("LSTM", "2,2,a", "1,8,2", "1,8,2", hidden_size=2, exact=False),
    case("GRU", "2,2,a", "1,6,2", "1,6,2", hidden_size=2),
    case("RNN", "2,2,a", "1,2,2", "1,2,2", hidden_size=2),
    case("GRU", "2,a,2", "b,6,2", "2,6,c", "2,d*4", hidden_size=2, direction="bidirectional", outputs=2),
    case("RNN", "a,b,2", "1,2,2", "1,2,2", None, "int32:c", hidden_size=2, outputs=2),
    case("DFT", "1,a,b", onesided=1, opset=17, most=6),
    case("STFT", "1,a,1", np.int64(2), "b", most=7),
    case("DequantizeLinear", "int8:a,b", "c", "int8:d"),
    case("QuantizeLinear", "2,a", "2,b", "uint8:2,b", block_size=2, most=6),
    case("DynamicQuantizeLinear", "a,b", outputs=3),
    case("MatMulInteger", "uint8:a,b", "uint8:c,d"),
    case("QLinearMatMul", "uint8:a,b", *QUANTIZED, "uint8:c,2", *QUANTIZED, *QUANTIZED),
    case("Attention", "a,4,2,2", "b,c,d,2", "b,c,3,2", opset=23),
    case("Attention", "2,2,a", "2,2,4", "2,2,b", "c,d", q_num_heads=2, kv_num_heads=2, opset=23, exact=False),
    case("Attention", "1,2,2,2", "1,2,2,2", "1,2,2,2", "2,a", "1,b,c,2", "1,2,d,2", outputs=4, opset=23),
    case("RotaryEmbedding", "a,2,b,4", "c,d,2", "c,d,2", opset=23),
    case("RotaryEmbedding", "a,b,8", "3,2", "3,2", "int64:c,d", num_heads=2, opset=23),
]

CONTRIB = [
    case(MS + "Attention", "a,b,4", "4,12", "12", "int32:c,d", num_heads=2),
    case(MS + "Attention", "a,2,b", "4,12", "12", "int32:c", num_heads=2, most=5),
    case(MS + "Attention", "2,2,4", "4,12", "12", None, None, "a,b,c,d", num_heads=2, most=3),
    case(MS + "Attention", "a,2,4", "4,12", "12", "int32:a,d", "2,b,2,c,2", num_heads=2, outputs=2),
    case(
        MS + "Attention",
        "a,2,4",
        "4,14",
        "14",
        None,
        "2,a,2,1,2",
        num_heads=2,
        qkv_hidden_sizes=[4, 4, 6],
        outputs=2,
        exact=False,
    ),
    case(MS + "QAttention", "uint8:a,b,4", "int8:4,12", "12", ONE, ONE, "int32:c,d", num_heads=2),
    case(MS + "MultiHeadAttention", "a,2,4", "b,c,4", "b,d,6", num_heads=2),
    case(MS + "MultiHeadAttention", "a,2,4", "a,b,4", "a,b,4", "12", "int32:c,d", num_heads=2),
    case(MS + "MultiHeadAttention", "2,2,4", "2,a,b,2", "2,2,c,d", num_heads=2),
    case(
        MS + "MultiHeadAttention", *["1,2,4"] * 3, *[None] * 2, "1,a,2,b", "1,2,c,2", "1,2,d,2", num_heads=2, outputs=3
    ),
    case(
        MS + "GroupQueryAttention",
        *("2,b,16", "a,c,8", "a,c,8", "2,1,d,8", "2,1,d,8", ints(3, 3, dtype=np.int32), ints(4, dtype=np.int32)),
        num_heads=2,
        kv_num_heads=1,
        outputs=3,
    ),
    case(MS + "RotaryEmbedding", "a,b,8", "int64:c,d", "3,2", "3,2"),
    case(MS + "RotaryEmbedding", "a,2,b,4", ints(0), "c,2", "d,2"),
    case(
        MS + "EmbedLayerNormalization", "int32:a,b", "int32:c,b", "5,2", "3,2", "2,2", "2", "2", "int32:a,d", outputs=2
    ),
    case(MS + "EmbedLayerNormalization", "int32:a,b", None, "5,2", "3,2", None, "2", "2", None, "int32:c,d", outputs=2),
    case(MS + "SkipLayerNormalization", "a,b,2", "1,c,d", "2", "2"),
    case(MS + "SkipLayerNormalization", "a,2,2", "b,2,2", "2", "2", exact=False),
    case(MS + "SkipSimplifiedLayerNormalization", "a,2,b", "c,b", "d"),
    case("SimplifiedLayerNormalization", "a,b", "c"),
    case(MS + "BiasGelu", "a,b", "c"),
    case(MS + "FastGelu", "a,b", "c"),
    case(MS + "QuickGelu", "a,b"),
    case(MS + "FusedMatMul", "a,b,2", "c,3,d", transA=1, transB=1),
    case(MS + "FusedMatMul", "2,a,b", "c,d,3", transBatchA=1),
    case(MS + "FusedConv", "1,a,b", "2,2,3", "2", "1,2,c", activation="Relu"),
    case(MS + "FusedGemm", "a,b", "c,2", "d", activation="Relu"),
    case(MS + "MatMulNBits", "a,b*8", "uint8:2,1,8", "2", K=16, N=2, bits=4, block_size=16),
    case(MS + "MatMulBnb4", "a,b*8", "uint8:16", "2", K=16, N=2, block_size=16, quant_type=1),
    case(MS + "DynamicQuantizeMatMul", "a,b", "int8:c,2", ONE, ZERO_I8),
    case(MS + "MatMulIntegerToFloat", "uint8:a,b", "uint8:c,2", ONE, ONE),
    case(MS + "QGemm", "uint8:a,b", *QUANTIZED, "uint8:c,2", *QUANTIZED, "int32:d"),
    case(MS + "QLinearAdd", "uint8:a,b", *QUANTIZED, "uint8:c", *QUANTIZED, *QUANTIZED),
    case(MS + "QLinearConcat", *QUANTIZED, "uint8:a,b", *QUANTIZED, "uint8:c,d", *QUANTIZED, axis=0),
    case(MS + "QLinearGlobalAveragePool", "uint8:a,b,2,c", *QUANTIZED, *QUANTIZED, channels_last=1),
    case(MS + "QLinearAveragePool", "uint8:1,2,a", *QUANTIZED, *QUANTIZED, kernel_shape=[2], exact=False),
    case(
        MS + "DynamicQuantizeLSTM",
        "2,2,a",
        "int8:1,2,8",
        "int8:1,2,8",
        *[None] * 5,
        *[floats(1), ints(0, dtype=np.int8)] * 2,
        hidden_size=2,
        exact=False,
    ),
    case(MS + "GatherBlockQuantized", "uint8:a,16", ints(2), "a,1", bits=4, block_size=32, quantize_axis=1),
]


@pytest.mark.parametrize(("model", "most", "exact"), STANDARD + CONTRIB)
def test_agrees_with_the_runtime(model, most, exact, tmp_path):
    result = compare(save(model, tmp_path), dict.fromkeys(dim_names(model), (1, most)), fill=0)
    assert result.disagreements == []
    assert result.works_when is not None or not exact
    assert result.failures < result.runs or not exact, "the case never runs, so it tests little"


@pytest.mark.parametrize(("model", "most", "exact"), STANDARD + CONTRIB)
def test_is_never_wrong_on_empty_tensors(model, most, exact, tmp_path):
    assert compare(save(model, tmp_path), dict.fromkeys(dim_names(model), (0, 2)), fill=0).disagreements == []
