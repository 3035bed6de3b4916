"""The settings of a config.pbtxt that the server validates as it loads a model, by its source."""

import pytest

from tests.frontends.triton.test_models import OPEN, RELU, assert_clean, check, config, model, only_error, runs
from tests.support.repository import Repository

HALVES = """(float[n, w] x) => (float[n, w] y) {
  a, b = Split <axis = 1, num_outputs = 2> (x)
  c = Add(a, b)
  y = Concat <axis = 1> (c, c)
}"""
STARTED = "(float[n, 4] x, float[n, 1] start) => (float[n, 4] y) { y = Add(x, start) }"
START = 'control_input { name: "start" control { fp32_false_true: [0, 1] } }'
DELAY = "timeout_action: DELAY default_timeout_microseconds: 5"


def tensor(name="x", dims="[4]", kind="FP32", data="zero_data: true"):
    return f'inputs {{ key: "{name}" value {{ data_type: TYPE_{kind} dims: {dims} {data} }} }}'


def warmup(*inputs, batch=1):
    return f'model_warmup [{{ name: "w" batch_size: {batch} {" ".join(inputs)} }}]'


def batcher(text):
    return f"dynamic_batching {{ {text} }}"


def sequences(text):
    return f"sequence_batching {{ {text} }}"


def state(initial):
    return sequences(f'state {{ input_name: "s" data_type: TYPE_FP32 dims: [2] initial_state {{ {initial} }} }}')


@pytest.mark.parametrize(
    "more",
    [
        warmup(tensor(), batch=8),
        warmup(tensor(dims="[5]"), batch=0),
        warmup(tensor(dims="[5]")) + " instance_group { passive: true }",
        warmup(tensor(dims="[5]"), tensor(data="random_data: true")),
        batcher("priority_levels: 2 default_priority_level: 2 priority_queue_policy { key: 1 value {} }"),
        batcher("priority_levels: 18446744073709551615 default_priority_level: 18446744073709551615"),
        batcher("default_priority_level: 3"),
        batcher("preserve_ordering: true default_queue_policy { timeout_action: DELAY }"),
        batcher(f"default_queue_policy {{ {DELAY} }}"),
        "instance_group [{ kind: KIND_GPU gpus: [0, 1] count: 0 rate_limiter { priority: 1 } }, { kind: KIND_CPU }]",
        "response_cache { enable: true }",
    ],
)
def test_settings_that_load(tmp_path, more):
    assert_clean(check(model(tmp_path, config(more=more))))


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (warmup(tensor(dims="[5]")), "is [5], but the model takes [4]"),
        (warmup(tensor(dims="[1, 4]")), "is [1, 4], but the model takes [4]"),
        (warmup(tensor(dims="[-1]")), "needs a number for each size"),
        (warmup(tensor(kind="FP16")), "is TYPE_FP16, but the model takes TYPE_FP32"),
        (warmup(tensor(data="")), "needs zero_data"),
        (warmup(tensor(data='input_data_file: "x.bin"')), "there is no file"),
        (warmup(tensor(), tensor("z")), "input 'z', which the model lacks"),
        (warmup(), "leaves out input 'x'"),
        (warmup(tensor(), batch=9), "batch_size of 9, but max_batch_size is 8"),
        (batcher("priority_levels: 2"), "default_priority_level must be from 1"),
        (batcher("priority_levels: 2 default_priority_level: 3"), "which is 2, and is 3"),
        (batcher("priority_levels: 2 default_priority_level: 1 priority_queue_policy { key: 3 }"), "the key of"),
        (batcher("priority_levels: 2 default_priority_level: 1 preserve_ordering: true"), "only one priority"),
        (batcher(f"preserve_ordering: true default_queue_policy {{ {DELAY} }}"), "DELAY"),
        ("instance_group { kind: KIND_CPU gpus: 0 }", "KIND_CPU cannot list gpus"),
        ("instance_group { kind: KIND_MODEL gpus: 0 }", "KIND_MODEL cannot list gpus"),
        ("instance_group { gpus: -1 }", "no GPU -1"),
        ('instance_group { profile: "0" }', "only a TensorRT"),
        ('optimization { execution_accelerators { cpu_execution_accelerator { name: "cuda" } } }', "has no cpu_"),
        (sequences("") + " response_cache { enable: true }", "does not go with sequence_batching"),
        ("model_transaction_policy { decoupled: true } response_cache { enable: true }", "decoupled"),
        (sequences("direct { minimum_slot_utilization: 1.5 }"), "from 0 to 1"),
        (sequences(START + START.replace("start", "again")), "two controls"),
        (sequences('control_input { name: "c" control { kind: 3 data_type: TYPE_FP32 } }'), "not TYPE_FP32"),
        ("model_metrics { metric_control {} }", "metric_control needs"),
    ],
)
def test_settings_that_the_server_refuses(tmp_path, more, words):
    error = only_error(check(model(tmp_path, config(more=more))))
    assert words in error["message"]
    assert error["location"]["line"] == 5


@pytest.mark.parametrize(
    ("initial", "words"),
    [
        ('name: "i" data_type: TYPE_FP32 dims: 3 zero_data: true', "is [3], but the model takes [2]"),
        ("data_type: TYPE_FP32 dims: 2 zero_data: true", "needs a name"),
        ('name: "i" data_type: TYPE_FP32 dims: 2', "needs zero_data"),
    ],
)
def test_an_initial_state_fits_its_state(tmp_path, initial, words):
    path = model(tmp_path, config(more=state(initial), start='backend: "python"'), None)
    assert words in only_error(check(path))["message"]


def test_a_warmup_brings_the_controls_itself(tmp_path):
    path = model(tmp_path, config(more=sequences(START) + warmup(tensor())), STARTED)
    assert "leaves out input 'start'" in only_error(check(path))["message"]
    path.write_text(config(more=sequences(START) + warmup(tensor(), tensor("start", "[1]"))))
    assert_clean(check(path))


@pytest.mark.parametrize("width", [6, 7])
def test_a_warmup_runs_the_graph_at_its_own_sizes(tmp_path, width):
    path = model(tmp_path, config(x="[-1]", y="[-1]", more=warmup(tensor(dims=f"[{width}]"), batch=2)), HALVES)
    result = check(path, "--dim=w=4", "--confirm")
    assert (result["verdict"] == "proved") == runs(path, x=(2, width))
    for error in result["diagnostics"]:
        assert (error["location"]["line"], error["confirmation"]["status"]) == (5, "confirmed")


def test_the_files_that_a_config_names(tmp_path):
    repository = Repository(tmp_path)
    more = warmup(tensor(dims="[3]", data='input_data_file: "x"'))
    path = model(tmp_path, config(x="[-1]", y='[-1] label_filename: "labels.txt"', more=more), OPEN)
    repository.write("model/warmup/x", "." * 12)
    assert "labels.txt" in only_error(check(path))["message"]
    repository.write(".gitignore", "*.txt")
    assert_clean(check(path))
    assert any("labels.txt" in text for text in check(path)["assumptions"])
    repository.write("model/warmup/x", "." * 11)
    assert "has 11 bytes, but its tensor needs 12" in only_error(check(path))["message"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_server_reads_plain_utf8_only(tmp_path, encoding):
    path = model(tmp_path, None, RELU)
    path.write_text(config(), encoding=encoding)
    assert "the server refuses a config" in only_error(check(path))["message"]
