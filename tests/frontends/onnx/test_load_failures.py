"""What ONNX Runtime refuses before it runs anything, and the near misses that it takes."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from tests.support.graphs import parse, save
from tests.support.repository import Repository
from tools.checker import report, run
from tools.compare.onnx_runtime import load_errors, run_at


def graph(body, inputs="float[n] x", stored="", opset=21, functions=""):
    return parse(f"({inputs}) => (y) {f'<{stored}>' if stored else ''} {{ {body} }}", opset, functions)


def dead(body, output="p"):
    """In the branch of an If that is never taken."""
    arms = f"then_branch = t () => ({output}) {{ {body} }}, else_branch = e () => (q) {{ q = Identity(x) }}"
    return graph(f"y = If (no) <{arms}>", "float[2] x, float[3] z", "bool no = {0}, int64[1] zero = {0}")


def called(body, opset=21, model_opset=21):
    function = f'<domain: "local", opset_import: ["": {opset}]> F (a) => (b) {{ {body} }}'
    return graph("y = local.F(x)", opset=model_opset, functions=function)


def looped(carried, body):
    signature = f"(int64 i, bool c, {carried} s) => (d, t)"
    return graph(
        f"y = Loop (n, , x) <body = b {signature} {{ d = Identity(c)  {body} }}>", "float[2] x", "int64 n = {0}"
    )


def without_input(model, index):
    """Of the first node of the branch that is never taken."""
    model.graph.node[0].attribute[0].g.node[0].input[index] = ""
    return model


def counting_grams(**changes):
    attributes = {"min_gram_length": 1, "max_gram_length": 2, "max_skip_count": 0, "ngram_counts": [0, 1]}
    attributes |= {"ngram_indexes": [0, 1], "pool_int64s": [3, 4, 5], **changes}
    listed = ", ".join(f"{name} = {value}" for name, value in attributes.items())
    return graph(f'y = TfIdfVectorizer <mode = "TF", {listed}> (x)', "int64[n] x")


def edited(model, edit):
    edit(model)
    return model


def with_weight(**fields):
    weight = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[1000], **fields)
    return edited(graph("y = Add(x, w)", "float[1000] x"), lambda model: model.graph.initializer.append(weight))


def naming_all(model):
    for node in model.graph.node:
        node.name = "twin"


def stating(name, element):
    return lambda model: model.graph.value_info.append(helper.make_tensor_value_info(name, element, None))


IMAGE = "i = Constant <value = float[1, 1, 1, 1] {0}> ()"
TWO_NODES = "a = Relu(x)  y = Neg(a)"
WRONG_TYPES = {
    "the input X of Not takes bool": graph("a = Relu(x)  y = Not(a)"),
    "'x' is int64, but at opset 13": graph("y = Relu(x)", "int64[n] x", opset=13),
    "one input is float32 and another is int64": graph("y = Clip(x, k)", stored="int64 k = {0}"),
    "one input is int32 and another is int64": graph("y = Slice(x, a, b)", stored="int32[1] a = {0}, int64[1] b = {1}"),
    "says that 'a' is float16, but it is float32": edited(graph(TWO_NODES), stating("a", TensorProto.FLOAT16)),
    "'c' is bool": graph("w = Conv(x, k)  c = Less(w, w)  y = Sqrt(c)", "float[1, 1, n] x, float[1, 1, 5] k"),
}
REFUSED = WRONG_TYPES | {
    "Gelu needs opset 20": graph("y = Gelu(x)", opset=17),
    "ONNX has no operator 'Relu6'": graph("y = Relu6(x)"),
    "Scatter was removed in opset 11": graph("y = Scatter(x, i, x)", "float[n] x, int64[n] i"),
    "Relu has no attribute 'alpha'": graph("y = Relu <alpha = 0.5> (x)"),
    "'alpha' is an integer, and must be a float": graph("y = Elu <alpha = 1> (x)"),
    "the attribute 'alpha' twice": graph("y = Elu <alpha = 1.0, alpha = 2.0> (x)"),
    "lacks its attribute 'hidden_size'": graph("y = RNN(x, x, x)", "float[1, 1, 1] x"),
    "Cast cannot give that type": graph("y = Cast <to = 0> (x)"),
    "both pads and an auto_pad": graph('y = Conv <auto_pad = "VALID", pads = [0, 0]> (x, x)', "float[1, 1, 1] x"),
    "one input is float16 and another is float32": graph(
        "y = com.microsoft.BiasGelu(x, b)", "float16[n, 2] x, float[2] b"
    ),
    "'g' is float32": graph("g = com.microsoft.Gelu(x)  y = Not(g)"),
    "size is even": graph("y = LRN <size = 2> (x)", "float[1, 1, 1, 1] x"),
    "lacks its attribute 'axis'": graph("y = Concat(x, x)"),
    "its mode is 'circular'": graph('y = Pad <mode = "circular"> (x, p)', stored="int64[2] p = {1, 1}"),
    "it has 1 input, but Add has 2": graph("y = Add(x)"),
    "it has 2 inputs, but ReduceMean has 1 at opset 17": graph(
        "y = ReduceMean(x, a)", "float[n] x, int64[1] a", opset=17
    ),
    "its fmod is 2": graph("y = Mod <fmod = 2> (x, x)"),
    "its dtype is 99": graph("y = EyeLike <dtype = 99> (x)", "float[2, 2] x"),
    "the time axis are both 1": graph("y = ReverseSequence <time_axis = 1> (x, k)", "float[2, 2] x, int64[2] k"),
    "an axis is named twice": graph("y = Resize <axes = [1, -1]> (x, , s)", "float[2, 2] x", "float[2] s = {2, 2}"),
    "it lacks its input 'data_0'": without_input(dead("p = Sum(x, x)"), 0),
    "it lacks its input 'v_initial'": without_input(
        dead("p = Loop (, no, x) <body = b (int64 i, bool c, float[2] s) => (d, t) { d = Not(c)  t = Neg(s) }>"), 2
    ),
    "it lacks its input 'initial_state_and_scan_inputs'": without_input(
        dead("p = Scan (x) <num_scan_inputs = 1, body = b (float s) => (t) { t = Neg(s) }>"), 0
    ),
    "its size is -1, and must be at least 1": dead(f"{IMAGE}  l = LRN <size = -1> (i)  p = Relu(x)"),
    "its beta is 0, and must be positive": dead(f"{IMAGE}  l = LRN <size = 1, beta = 0.0> (i)  p = Relu(x)"),
    "as large as the window of 1": dead(
        f"{IMAGE}  l = MaxPool <kernel_shape = [1, 1], pads = [0, 0, 0, 1]> (i)  p = Relu(x)"
    ),
    "its nearest_mode is 'simple'": graph('y = Resize <nearest_mode = "simple"> (x, , s)', stored="float[1] s = {2}"),
    "its output_datatype is -1": graph("y = HannWindow <output_datatype = -1> (k)", stored="int64 k = {4}"),
    "not the uint8 of its zero point": graph(
        "y = QuantizeLinear <output_dtype = 3> (x, s, z)", "float[n] x, float s, uint8 z"
    ),
    "its ngram_indexes holds -1": counting_grams(ngram_indexes=[0, -1]),
    "its max_gram_length is 3, and must lie in 1..2": counting_grams(max_gram_length=3),
    "stay within the pool": counting_grams(ngram_counts=[0, 4]),
    "3 items for 2-grams": counting_grams(ngram_counts=[0, 0]),
    "a 1-gram twice": counting_grams(ngram_counts=[0, 2], pool_int64s=[3, 3]),
    "1 weights for 2": counting_grams(weights=[0.5]),
    "the attribute 'transA' twice": graph(
        "y = com.microsoft.FusedMatMul <transA = 0, transA = 1> (x, x)", "float[2, 2] x"
    ),
    "'value_float' is an integer": called("b = Constant <value_float = 1> ()"),
    "Cast cannot give uint4 at opset 19": called("b = Cast <to = 21> (a)", opset=19, model_opset=19),
    "it has 2 outputs": graph("y, z = Relu(x)"),
    "another node has the same name": edited(graph(TWO_NODES), naming_all),
    "it has no ir_version": edited(graph(TWO_NODES), lambda model: model.ClearField("ir_version")),
    "it holds 3996 bytes, but its shape needs 4000": with_weight(raw_data=bytes(3996)),
    "it holds 0 values": with_weight(),
    "'x' is float32, but at opset 21": dead("p = Not(x)"),
    "output 0 is int64 and float32 in the two branches": dead("p = Cast <to = 7> (x)"),
    "must go through an Identity": dead("", output="x"),
    "'z' has the name of a value in the graph around it": dead("z = Relu(x)  p = Relu(z)"),
    "Add 'p' fails": dead("p = Add(x, z)"),
    "Squeeze 'p' fails": dead("p = Squeeze(x, zero)"),
    "takes 's' as float64, but gets float32": looped("double[2]", "t = Relu(s)"),
    "in successive iterations": looped("float[2]", "t = Cast <to = 7> (s)"),
    "'a' is float32, but": called("b = Not(a)"),
    "ReduceMean has no attribute 'axes' at opset 21": called("b = ReduceMean <axes = [0]> (a)", opset=13),
    "does not import the domain": edited(called("b = Relu(a)"), lambda model: model.opset_import.__delitem__(2)),
}
LOADED = {
    "a type that a later opset allows": graph("y = Relu(x)", "int32[n] x", opset=14),
    "the runtime's own LayerNormalization": graph("y = LayerNormalization(x, x)", opset=11),
    "the first GroupNormalization": graph(
        "y = GroupNormalization <num_groups = 2> (x, s, s)", "float[1, 2, 3] x, float[2] s", opset=18
    ),
    "a whole pool of n-grams": counting_grams(),
    "a repeated attribute in a function": called("b = Concat <axis = 7, axis = 0> (a, a)"),
    "a nearest_mode that is not read": graph(
        'y = Resize <mode = "linear", nearest_mode = "simple"> (x, , s)', "float[2, 2] x", "float[2] s = {2, 2}"
    ),
    "a Constant's attribute of another kind, outside a function": graph("y = Constant <value_float = 1> ()"),
    "a private attribute": graph("y = Relu <__note = 1> (x)"),
    "a stale type of an input": edited(graph(TWO_NODES), stating("x", TensorProto.INT64)),
    "a stale type of a weight": edited(graph("y = Add(x, w)", stored="float w = {1}"), stating("w", TensorProto.INT64)),
    "a stale shape": edited(
        dead("p = Relu(x)"), lambda m: m.graph.value_info.append(helper.make_tensor_value_info("y", 1, [7]))
    ),
    "an unused weight without data": edited(
        graph(TWO_NODES), lambda m: m.graph.initializer.add(name="u", data_type=1, dims=[9])
    ),
    "a failure that only a run would show": dead("s = Shape(z)  o = ConstantOfShape(s)  n = Neg(s)  p = Expand(x, n)"),
    "an operator that ONNX expands": dead("m = MeanVarianceNormalization(z)  p = Relu(x)"),
    "an unused function": edited(
        called("b = Not(a)"), lambda m: m.graph.node[0].CopyFrom(helper.make_node("Relu", ["x"], ["y"]))
    ),
}


def errors_of(result):
    return [diagnostic for diagnostic in result["diagnostics"] if diagnostic["severity"] == "error"]


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_is_an_error(cause, tmp_path):
    path = save(REFUSED[cause], tmp_path)
    assert load_errors([path]) != [""]
    result = report("explain", path)
    (error,) = errors_of(result)
    assert cause in error["message"]
    assert result["works_when"] == "False"


@pytest.mark.parametrize("name", LOADED)
def test_a_near_miss_is_proved(name, tmp_path):
    path = save(LOADED[name], tmp_path)
    assert load_errors([path]) == [""]
    assert report("check", path)["verdict"] == "proved"


@pytest.mark.parametrize(
    ("cause", "status"),
    [
        *((cause, "confirmed") for cause in list(WRONG_TYPES)[2:]),
        ("Relu has no attribute 'alpha'", "nothing-to-replay"),
        ("'x' is float32, but at opset 21", "nothing-to-replay"),
    ],
)
def test_the_runner_checks_the_types_that_it_computes(cause, status, tmp_path):
    (error,) = errors_of(report("check", save(REFUSED[cause], tmp_path), None, "--confirm"))
    assert error["confirmation"]["status"] == status


@pytest.mark.parametrize("body", ["y = Pad(x, p, , a)", "y, z = Split(x)", "y = Dropout(x, x)"])
def test_a_refusal_that_depends_on_what_the_runtime_infers_is_not_proved(body, tmp_path):
    path = save(graph(body, "float[2] x", "int64[4] p = {1, 1, 1, 1}, int64[2] a = {0, -1}"), tmp_path)
    assert (load_errors([path]) != [""], report("check", path)["verdict"]) == (True, "unknown")


@pytest.mark.parametrize(
    "model",
    [
        graph("y = Flatten <axis = -1> (x)", opset=9),
        graph("y = DFT <axis = -1> (x)", "float[1, 4, 2] x", opset=17),
        graph("y = CenterCropPad <axes = [0, -1]> (x, k)", "float[4] x", "int64[2] k = {2, 2}"),
        graph("y = CenterCropPad(x, k)", stored="int32[1] k = {2}"),
        graph("y = MeanVarianceNormalization(x)", "double[2, 2, 2, 2] x"),
        graph("y = SoftmaxCrossEntropyLoss(x, k)", "bfloat16[2, 3] x, int64[2] k"),
        graph("y = Clip(x, k, k)", "bfloat16[2] x, bfloat16 k"),
        graph("y = Attention(x, x, v)", "float[1, 1, 2, 2] x, double[1, 1, 2, 2] v", opset=23),
        dead("s = Shape(z)  c = CenterCropPad <axes = [3]> (x, s)  p = Relu(x)"),
        called("b = SimplifiedLayerNormalization(a, a)"),
    ],
    ids=lambda model: model.graph.node[0].op_type,
)
def test_a_refusal_that_another_provider_may_not_make_is_not_proved(model, tmp_path):
    path = save(model, tmp_path)
    assert (load_errors([path]) != [""], report("check", path)["verdict"]) == (True, "unknown")


def test_what_only_a_later_inference_refuses_is_no_error(tmp_path):
    path = save(dead("m = Constant <value = float[1, 2] {0, 0}> ()  g = Gemm(m, m)  p = Relu(x)"), tmp_path)
    assert (load_errors([path]), report("check", path)["verdict"]) == ([""], "unknown")


def test_a_remainder_of_floats_needs_fmod(tmp_path):
    path = save(graph("y = Mod(x, x)"), tmp_path)
    assert "fmod" in run_at(path, [{"n": 1}])[0]
    assert "fmod" in errors_of(report("check", path))[0]["message"]


def test_what_only_a_later_runtime_loads(tmp_path):
    newer = report("check", save(graph(TWO_NODES, opset=26), tmp_path))
    assert (newer["verdict"], "opset 26" in newer["assumptions"][0]) == ("proved", True)
    assert report("check", save(graph(TWO_NODES, opset=99), tmp_path))["verdict"] == "unknown"
    model = edited(graph(TWO_NODES), lambda model: setattr(model, "ir_version", 99))
    assert report("check", save(model, tmp_path))["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("body", "element", "opset"),
    [
        ("Conv(x, x)", "double", 21),
        ("Relu(x)", "int64", 14),
        ("Trilu(x)", "int32", 21),
        ("MatMul(x, x)", "bfloat16", 21),
    ],
)
def test_a_kernel_that_the_cpu_lacks_is_a_stated_assumption(body, element, opset, tmp_path):
    paths = [
        save(graph(f"y = {body}", f"{name}[1, 1, 1] x", opset=opset), tmp_path, f"{name}.onnx")
        for name in (element, "float")
    ]
    assert ["NOT_IMPLEMENTED" in error for error in load_errors(paths)] == [True, False]
    lacking, usual = (report("check", path) for path in paths)
    assert (lacking["verdict"], usual["assumptions"]) == ("proved", [])
    assert f"has {body.partition('(')[0]} for" in lacking["assumptions"][0]


def external(folder, location="weights.bin", **entries):
    model = with_weight(data_location=TensorProto.EXTERNAL)
    for key, value in {"location": location, **entries}.items():
        model.graph.initializer[0].external_data.add(key=key, value=str(value))
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return folder / "model.onnx"


@pytest.mark.parametrize(
    ("size", "entries", "cause"),
    [
        (4000, {}, None),
        (4100, {"offset": 100, "length": 4000}, None),
        (3999, {}, "runs to byte 4000 of 'weights.bin', which has only 3999"),
        (4000, {"offset": 4}, "runs to byte 4004"),
        (4100, {"length": 4100}, "is said to have 4100 bytes"),
        (4000, {"location": "other.bin"}, "'other.bin', which is missing"),
        (4000, {"location": "../weights.bin"}, "outside the model's folder"),
    ],
)
def test_external_weights(size, entries, cause, tmp_path):
    (folder := tmp_path / "inner").mkdir()
    for place in (folder, tmp_path):
        (place / "weights.bin").write_bytes(bytes(size))
    path = external(folder, **entries)
    assert (load_errors([path]) == [""]) == (cause is None)
    result = report("check", path)
    assert (result["verdict"], result["assumptions"]) == ("breaks" if cause else "proved", [])
    assert all(cause in error["message"] for error in errors_of(result))


def test_weights_that_a_checkout_leaves_out_are_assumed(tmp_path):
    repository = Repository(tmp_path)
    path = external(tmp_path)
    repository.write("weights.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4000\n")
    pointer = report("check", path)
    (tmp_path / "weights.bin").unlink()
    repository.write(".gitignore", "*.bin\n")
    ignored = report("check", path)
    assert (pointer["verdict"], ignored["verdict"]) == ("proved", "proved")
    assert "'weights.bin' (it is a Git LFS pointer)" in pointer["assumptions"][0]
    assert "'weights.bin' (git ignores it)" in ignored["assumptions"][0]
    repository.write("weights.bin", "short")
    assert report("check", path)["verdict"] == "breaks"


def test_an_ignored_file_gives_sizes_but_never_text(tmp_path):
    Repository(tmp_path).write(".gitignore", "*.bin\n")
    model = graph("y = Reshape(x, target)", "float[6] x")
    model.graph.initializer.append(numpy_helper.from_array(np.array([5]), "target"))
    onnx.save(model, tmp_path / "model.onnx", save_as_external_data=True, location="weights.bin", size_threshold=0)
    assert "cannot reshape [6] to [5]" in run("check", tmp_path / "model.onnx").stdout
    (tmp_path / "weights.bin").write_bytes(b"token=42")
    said = run("check", tmp_path / "model.onnx").stdout
    assert "unknown" in said
    assert str(int.from_bytes(b"token=42", "little")) not in said


@pytest.mark.parametrize(
    "body",
    [
        "y = Add <broadcast = 1, axis = 1> (x, w)",
        "a = Relu(x)  y = PRelu(a, w)",
        "a = Mul <broadcast = 1> (x, k)  y = Relu(a)",
    ],
)
def test_an_old_opset_is_converted(body, tmp_path):
    path = save(graph(body, "float[n, 3, 4, 5] x, float[3] w, float[5] k", opset=6), tmp_path)
    result = report("check", path)
    assert (result["verdict"], result["assumptions"]) == (
        "proved",
        ["ONNX's version converter takes it from opset 6 to 7"],
    )
    assert report("shapes", path)["cases"][0]["tensors"][-1]["shape"] == ["n", 3, 4, 5]


def test_an_old_opset_keeps_its_limits(tmp_path):
    path = save(graph("y = Conv(x, w)", "float[1, 1, n] x, float[1, 1, 3] w", opset=4), tmp_path)
    assert report("explain", path)["works_when"] == "n >= 3"
    assert [isinstance(outcome, str) for outcome in run_at(path, [{"n": 2}, {"n": 3}])] == [True, False]


def test_what_the_converter_lacks_is_unknown(tmp_path):
    result = report("check", save(graph("y = Less(x, x)", opset=6), tmp_path))
    assert result["verdict"] == "unknown"
    assert "version converter cannot take it to opset 7" in result["diagnostics"][0]["message"]
