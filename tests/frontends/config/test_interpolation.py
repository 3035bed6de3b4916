"""`${...}`, against OmegaConf."""

import random

import pytest
import yaml
from omegaconf import OmegaConf

from tests.support.configs import SEED, UNKNOWN, assert_same, at, dump, plain, resolved

pytestmark = [pytest.mark.usefixtures("in_scratch_folder"), pytest.mark.filterwarnings("ignore::UserWarning")]


BASE = {
    "n": 4,
    "x": 1e-5,
    "s": "m",
    "t": "[1, 2]",
    "none": None,
    "flag": True,
    "must": "???",
    "m": {"n": 6, "l": [7, 8.0, "it's"], "r": "${.n}", "up": "${..n}", 0: "zero"},
    "alias": "${m}",
}


def random_interpolation(rng, depth=2):
    def argument():
        literals = [
            "1",
            "-2.5",
            "1e3",
            "1_0",
            "010",
            "NULL",
            "True",
            "a b",
            "a:b/c",
            r"a\,b",
            "'q, r'",
            r'"\"\\"',
            "''",
        ]
        nested = [random_interpolation(rng, depth - 1)] if depth else []
        choice = rng.choice([*rng.sample(literals, 2), *nested * 2])
        return rng.choice([choice, choice, choice, f" {choice} ", f"[{choice}, 2]", f"{{k: {choice}}}"])

    def number():
        return rng.choice(["2", "0.5", "${n}", "${x}", "${m.r}", "${must}", "${sum:${n},1}"])

    paths = ["n", "x", "s", "none", "flag", "must", "absent", "m.n", "m[n]", "[m].r", "m.l.2", "m.l[0]", "m.l.3", "m.0"]
    path = rng.choice([*paths, "m.l", "m.l.-1", "m.up", "alias.r", ".k", "..n", "...n", "n.y", "${s}.n", "${n}"])
    forms = [
        lambda: f"${{{path}}}",
        lambda: f"${{ {path} }}",
        lambda: f"${{oc.select:'{path}'}}",
        lambda: f"${{oc.select:'{path}',{argument()}}}",
        lambda: f"${{oc.env:SHAPEPROOF_UNSET,{argument()}}}",
        lambda: f"${{oc.decode:{rng.choice(['${t}', '${s}', '${none}', '${n}', '${oc.env:SHAPEPROOF_UNSET,3}'])}}}",
        lambda: f"${{oc.dict.keys:{rng.choice(['m', 'alias', 'n'])}}}",
        lambda: f"${{{rng.choice(['sum', 'multiply'])}:{number()}, {number()}}}",
    ]
    return rng.choice(forms)()


def test_random_interpolations():
    rng = random.Random(SEED)
    around = ["", "", "", "", "", "a ", "$", "\\", "\\\\", "\\x", "}", "${n}"]
    texts = [rng.choice(around) + random_interpolation(rng) + rng.choice(around) for _ in range(500)]
    config = BASE | {f"case{i}": {"k": 9, "v": text} for i, text in enumerate(texts)}
    tree = dump(yaml.safe_dump(config, sort_keys=False))
    expected = resolved(OmegaConf.create(config))
    for i, text in enumerate(texts):
        node, value = at(tree, f"case{i}.v"), expected[f"case{i}"]["v"]
        # OmegaConf also fails for a default that it does not need, or for one item of it. We keep what is known.
        if value != UNKNOWN or "oc.select" not in text:
            assert_same(node, value, text)


@pytest.mark.parametrize(
    "text",
    [
        "a: {x: 1, y: '${b.x}'}\nb: ${a}",
        "a: &a {x: '${..n}'}\nn: 1\nb: {n: 2, c: *a}",
        "a: {x: 1, y: '${.x}'}\nb: ${oc.dict.values:a}\nc: ${b.1}",
        "a: 1\nb: ${oc.deprecated:a}\nc: '${oc.create:{x: ${a}}}'\nd: ${c.x}",
        "a: \\${b}\nb: ${a}",
        "a: [1.0e16, 1.0e15, 0.0001, 0.00001, .inf, -0.0]\nb: x${a}",
        "a: ${oc.env:SHAPEPROOF_UNSET}\nb: ${nobody:1}\nc: ${oc.select:a,1}\nd: ???\ne: ${d}\nf: ${oc.select:e,1}",
    ],
)
def test_interpolations_as_omegaconf_resolves_them(text):
    assert_same(dump(text), resolved(OmegaConf.create(text)))


@pytest.mark.parametrize(
    "text", ["${a", "${}", "${a b}", "${now:%H}", "${eval:'1+1'}", f"${{sum:{2**62},{2**62}}}", "${" * 1000]
)
def test_interpolations_that_stay_unknown(text):
    assert plain(dump(f"a: 1\nb: {text}")) == {"a": 1, "b": UNKNOWN}


def test_the_environment_is_never_read(monkeypatch):
    monkeypatch.setenv("SIZE", "1")
    tree = dump(
        "a: ${oc.env:SIZE, 64}\nb: ${oc.env:SIZE}\nc: ${multiply:${oc.decode:${a}},2}\n"
        "init_args:\n  d: ${a}\n  e: ${oc.env:MEAN, [0.5, 1]}\n  f: ${oc.env:NAME, vit}\n  g: '64'"
    )
    assert_same(tree, {"a": "64", "b": UNKNOWN, "c": 128, "init_args": {"d": 64, "e": [0.5, 1], "f": "vit", "g": "64"}})
    assert {at(tree, key)["assumption"] for key in ("a", "c", "init_args.d")} == {"SIZE is not set in the environment"}
    assert at(tree, "init_args.e.1")["assumption"] == "MEAN is not set in the environment"
