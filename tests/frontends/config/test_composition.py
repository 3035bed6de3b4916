"""`defaults:`, against Hydra."""

import json
import random
from pathlib import Path

import pytest
from hydra.errors import HydraException

from tests.support.configs import (
    GROUPS,
    OPEN,
    SEED,
    UNKNOWN,
    assert_same,
    at,
    dump,
    dump_each,
    hydra,
    plain,
    random_project,
    write,
)

pytestmark = [pytest.mark.usefixtures("in_scratch_folder"), pytest.mark.filterwarnings("ignore::UserWarning")]


def test_random_compositions():
    rng = random.Random(SEED)
    compared = 0
    for i in range(80):
        overrides = random_project(rng, f"p{i}")
        (tree,) = dump_each([[f"p{i}/main.yaml", *overrides]])
        try:
            expected = hydra(f"p{i}", *overrides)
        except HydraException:
            continue
        if "bring its file in twice" in json.dumps(tree):
            continue
        assert_same(tree, expected, f"p{i} {overrides}")
        compared += 1
    assert compared > 30


@pytest.mark.parametrize(
    ("defaults", "overrides"),
    [
        ("[model: small, model/head: linear]", ["model.width=7", "model=big", "+model.x=[1,2]", "model.x.0=${rate}"]),
        ("[model: small, _self_, experiment: null]", ["experiment=wide"]),
        ("[model: small]", ["+experiment=wide", "++rate=3", "~model.width"]),
        ("[model: small, experiment: wide]", ["model='50'", "~rate=8"]),
        ("[model: big, data: '${model}']", []),
        ("[data: '${model}', model: big]", ["model=small"]),
        ("[model@one: small, model@two: small]", ["model@two=big"]),
        ("[{model: absent, optional: true}, override hydra/job_logging: disabled]", []),
        ("[]", ["+model/head=linear"]),
    ],
)
def test_compositions_as_hydra_makes_them(defaults, overrides):
    write(GROUPS)
    tree = dump(f"defaults: {defaults}\nrate: 8\nhydra: {{verbose: true}}", *overrides, name="main.yaml")
    assert_same(tree, hydra(".", *overrides))


def test_a_map_that_changes_between_two_copies_of_its_file_is_unknown():
    write({"base.yaml": "changed: {n: 1}\nkept: {n: 1}", "between.yaml": "defaults: [base]\nchanged: {n: 2}"})
    tree = dump("defaults: [between, base]", name="main.yaml")
    assert hydra(".") == {"changed": {"n": 2}, "kept": {"n": 1}}
    assert plain(tree) == {"changed": UNKNOWN, "kept": {"n": 1}}


def test_a_map_merges_into_what_a_reference_names():
    write({"base.yaml": "a: {x: 1}\nb: ${a}"})
    assert_same(dump("defaults: [base]\nb: {y: 2}", name="main.yaml"), hydra("."))


def test_a_composed_value_keeps_its_file():
    write(GROUPS)
    width = at(dump("defaults: [model: big]"), "model.width")
    assert (width["key"], width["span"]) == ("model.width", ["model/big.yaml", 2, 8])
    write({"model/small.yaml": "a: 1\nb: c: d"})
    assert dump("defaults: [model: big]")["error"].startswith("in model/small.yaml: line 2: ")


@pytest.mark.parametrize(
    ("defaults", "expected"),
    [
        ("[model: absent]", {"model": {"a": {"b": 1} | OPEN} | OPEN, "n": 2, "r": UNKNOWN}),
        ("[model: '???']", {"model": {"a": {"b": 1} | OPEN} | OPEN, "n": 2, "r": UNKNOWN}),
        ("[override /model: big]", {"model": {"a": {"b": 1} | OPEN} | OPEN, "n": 2, "r": UNKNOWN}),
        ("[_self_, model: absent]", {"model": UNKNOWN, "n": 2, "r": UNKNOWN}),
        ("[schema, _self_]", {"model": {"a": {"b": 1} | OPEN} | OPEN, "n": 2, "r": UNKNOWN} | OPEN),
        ("[_self_, experiment: absent]", UNKNOWN),
    ],
)
def test_what_an_absent_file_could_set_is_unknown(defaults, expected):
    write(GROUPS)
    assert plain(dump(f"defaults: {defaults}\nmodel: {{a: {{b: 1}}}}\nn: 2\nr: ${{oc.select:model.c,3}}")) == expected


@pytest.mark.parametrize("entry", ["../shared@x", "link@x"])
def test_defaults_stay_inside_the_project(entry):
    write({"shared.yaml": "a: 1", "conf/main.yaml": f"defaults: [{entry}]"})
    Path("conf/link.yaml").symlink_to("../shared.yaml")
    assert "outside the project" in at(dump_each([["conf/main.yaml"]])[0], "x")["unknown"]
    Path(".git").mkdir()
    assert plain(dump_each([["conf/main.yaml"]])[0]) == {"x": {"a": 1}}


def test_defaults_that_never_end_are_refused():
    assert "circle" in dump("defaults: [c]")["error"]
    write({f"f{i}.yaml": f"defaults: [f{i + 1}, f{i + 1}]" for i in range(40)})
    assert "1,000 files" in dump("defaults: [f0]")["error"]
