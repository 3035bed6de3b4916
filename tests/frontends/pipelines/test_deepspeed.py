"""DeepSpeed's batch arithmetic. tools/compare/frameworks.py compares it with the real package."""

import json

import pytest

from tools.checker import ROOT, evaluate, report

TOTAL, MICRO, STEPS = "train_batch_size", "train_micro_batch_size_per_gpu", "gradient_accumulation_steps"
ZERO = {"zero_optimization": {"stage": 2}}
EVERY_COUNT = list(range(1, 17))


@pytest.fixture
def write(tmp_path):
    def write(config, name="ds_config.json"):
        (tmp_path / name).write_text(json.dumps(config))
        return tmp_path / name

    return write


def check(path, **dims):
    return report("check", path, {name: (size, size) for name, size in dims.items()})


@pytest.mark.parametrize(
    ("config", "counts"),
    [
        ({TOTAL: 24, MICRO: 2, STEPS: 3}, [4]),
        ({TOTAL: 24, MICRO: 4}, [1, 2, 3, 6]),
        ({TOTAL: 24.0, MICRO: None, STEPS: 3}, [1, 2, 4, 8]),
        ({TOTAL: 10}, [1, 2, 5, 10]),
        ({MICRO: 3, STEPS: 5}, EVERY_COUNT),
        ({MICRO: 3}, EVERY_COUNT),
        ({STEPS: 2}, []),
        ({TOTAL: 24, MICRO: 0}, []),
        ({MICRO: -1, STEPS: -1}, []),
        ({MICRO: "8"}, []),
        ({TOTAL: "auto", MICRO: "auto", STEPS: "auto"}, EVERY_COUNT),
        ({TOTAL: "auto", MICRO: 3, STEPS: "auto"}, EVERY_COUNT),
        ({TOTAL: 24, MICRO: "auto", STEPS: 4}, [1, 2, 3, 6]),
        ({TOTAL: 10, MICRO: "auto", STEPS: "auto"}, [1, 2, 5, 10]),
        ({TOTAL: 24, MICRO: 2, STEPS: 3, "sequence_parallel_size": 2}, [8]),
    ],
)
def test_the_gpu_counts_that_work(write, config, counts):
    path = write(config | {"zero_optimization": {"stage": 2}, "steps_per_print": 1})
    condition = report("explain", path, {"gpus": (1, 16)}, "--vary=steps_per_print")["works_when"]
    assert [gpus for gpus in EVERY_COUNT if evaluate(condition, {"gpus": gpus, "steps_per_print": 1})] == counts


def test_a_config_for_a_cluster_is_no_error_until_gpus_is_declared(write):
    path = write({TOTAL: 2048, MICRO: 4, STEPS: 2})
    (limit,) = check(path)["diagnostics"]
    assert limit["severity"] == "warning"
    assert "gpus == 256" in limit["help"][-1]
    assert check(path, gpus=8)["diagnostics"][0]["severity"] == "error"


def test_the_trainers_sizes_pin_auto(write):
    path = write(ZERO | {TOTAL: 24, MICRO: "auto", STEPS: 2})
    assert check(path, gpus=4, micro_batch=3)["verdict"] == "proved"
    assert check(path, gpus=4, micro_batch=2)["verdict"] == "breaks"
    (error,) = check(path, gpus=4, accumulation=3)["diagnostics"]
    assert error["message"] == f"{STEPS} is 2, but the Trainer has 3"
    assert check(write(ZERO | {TOTAL: 24, MICRO: 2}), gpus=4, accumulation=2)["verdict"] == "breaks"


@pytest.mark.parametrize(
    ("config", "severities"),
    [
        (ZERO | {TOTAL: 32, MICRO: "auto"}, ["error"]),
        (ZERO | {TOTAL: "auto", MICRO: "auto"}, ["error"]),
        (ZERO | {TOTAL: "auto", MICRO: 4}, ["error"]),
        (ZERO | {TOTAL: 16, MICRO: 4}, ["error"]),
        (ZERO | {MICRO: "auto"}, ["warning"]),
        (ZERO | {TOTAL: 32}, ["warning"]),
        (ZERO | {TOTAL: 32, MICRO: "auto", STEPS: "auto"}, []),
        ({TOTAL: 32, MICRO: "auto", STEPS: "auto"}, ["error"]),
    ],
)
def test_the_trainer_makes_absent_steps_one_and_needs_zero(write, config, severities):
    result = check(write(config), gpus=4, micro_batch=4, accumulation=2)
    assert [found["severity"] for found in result["diagnostics"]] == severities


@pytest.mark.parametrize(
    ("config", "key"),
    [
        ({"fp16": {"enabled": True}, "bf16": {"enabled": True}}, "bf16.enabled"),
        ({"fp16": {"enabled": "true"}, "bfloat16": {"enabled": 1}}, "fp16.enabled"),
        ({"fp16": {"enabled": "auto"}, "bf16": {"enabled": True}}, None),
        ({"fp16": {"enabled": "false"}, "bf16": {"enabled": True}}, None),
        ({"amp": {"enabled": True}, "bf16": {"enabled": True}}, "amp.enabled"),
        ({"amp": {"enabled": True}}, None),
        ({"fp16": True}, "fp16"),
        ({"bf16": {"enable": True}}, "bf16.enable"),
        ({"fp16": {"enabled": True, "min_loss_scale": 1e-4}}, "fp16.min_loss_scale"),
        ({"fp16": {"enabled": True, "loss_scale_window": 0}}, "fp16.loss_scale_window"),
        ({"fp16": {"enabled": True, "loss_scale": 128, "loss_scale_window": 0}}, None),
        ({"zero_optimization": {"stage": 4}}, "zero_optimization.stage"),
        ({"zero_optimization": {"stage": 3, "stage3_max_live_parameters": 1e9}}, None),
        ({"zero_optimization": {"stage3_prefetch_bucket_size": 0.9}}, "zero_optimization.stage3_prefetch_bucket_size"),
        ({"zero_optimization": {"offload_param": {"device": "gpu"}}}, "zero_optimization.offload_param.device"),
        ({"zero_optimization": {"stage": 2, "offload_optimizer": {"ratio": 0.5}}}, "zero_optimization.stage"),
        ({"zero_optimization": {"cpu_offload": True, "offload_optimizer": {}}}, "zero_optimization.cpu_offload"),
        ({"communication_data_type": "float16"}, "communication_data_type"),
    ],
)
def test_the_other_sections(write, config, key):
    result = check(write({MICRO: 2} | config))
    assert result["verdict"] == ("breaks" if key else "proved")
    assert all(key in [related["key"] for related in error["related"]] for error in result["diagnostics"])


def test_a_partial_sequence_group_gets_advice(write):
    result = check(write({TOTAL: 6, MICRO: 2, "sequence_parallel_size": 2}), gpus=3)
    assert (result["verdict"], [found["severity"] for found in result["diagnostics"]]) == ("proved", ["warning"])


@pytest.mark.parametrize(
    ("config", "named"),
    [({}, "template"), ({MICRO: "BATCH"}, "BATCH"), ({"elasticity": {"enabled": True}}, "elasticity")],
)
def test_what_is_not_modelled_is_named(write, config, named):
    result = check(write(config | {"zero_optimization": {"stage": 1}}))
    assert result["verdict"] == "unknown"
    assert named in result["diagnostics"][0]["message"]


def test_another_trainers_config_is_left_alone(write):
    assert check(write({TOTAL: 7, STEPS: 2, "fp16": True, "optimizer": "adam"}))["verdict"] == "skipped"
    assert check(write({TOTAL: 7, MICRO: 2}, "neox.yml"))["verdict"] == "skipped"
    assert check(write({TOTAL: 7, "fp16": {"enabled": True}}))["pipeline"] == "deepspeed"


def test_the_example():
    (error,) = check(ROOT / "examples/deepspeed/broken/ds_config.json")["diagnostics"]
    assert (error["severity"], error["counterexample"]) == ("error", {"gpus": 8})
    assert {related["key"] for related in error["related"]} == {TOTAL, MICRO, STEPS}
    assert check(ROOT / "examples/deepspeed/fixed/ds_config.json")["verdict"] == "proved"
