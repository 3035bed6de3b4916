"""The config reader against the readers that frameworks use: json, PyYAML, OmegaConf and Hydra."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import DictConfig, ListConfig, OmegaConf
from omegaconf._utils import get_yaml_loader
from omegaconf.errors import OmegaConfBaseException

from checker import BINARY

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SEED = int(os.environ.get("SHAPEPROOF_SEED", "0"))
UNKNOWN = "<unknown>"
OPEN = {"<rest>": UNKNOWN}

OmegaConf.register_new_resolver("multiply", lambda x, y: x * y)
OmegaConf.register_new_resolver("sum", lambda x, y: x + y)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def dump_each(jobs):
    """The tree, or the error, for each list of a file and its overrides."""
    arguments = [argument for job in jobs for argument in (*job, "--")]
    done = subprocess.run([BINARY.with_name("config_dump"), *arguments], capture_output=True, timeout=60, check=False)
    assert done.returncode in (0, 2), done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def dump_texts(texts, extension="yaml"):
    files = {f"{i}.{extension}": text for i, text in enumerate(texts)}
    write(files)
    return dump_each([name] for name in files)


def dump(content, *overrides, name="c.yaml"):
    write({name: content})
    return dump_each([[name, *overrides]])[0]


def plain(node):
    assert "error" not in node, node["error"]
    if "entries" in node:
        return {plain(key): plain(value) for key, value in node["entries"]} | (OPEN if "rest" in node else {})
    if "items" in node:
        return [plain(item) for item in node["items"]]
    return float(node["float"]) if "float" in node else node.get("value", UNKNOWN)


def at(node, key):
    for name in key.split("."):
        node = node["items"][int(name)] if "items" in node else {k["value"]: v for k, v in node["entries"]}[name]
    return node


def assert_same(node, expected, source=""):
    """Unlike ==, this tells 1 from 1.0 and True, and minds the order of keys."""
    assert repr(plain(node)) == repr(expected), source


def python_yaml(text):
    """OmegaConf's scalars, with PyYAML's tolerance of duplicate keys."""
    loader = get_yaml_loader()
    loader.construct_mapping = yaml.SafeLoader.construct_mapping
    return yaml.load(text, loader)


def resolved(config):
    """Each value as OmegaConf gives it, or UNKNOWN where reading it fails."""
    if not isinstance(config, DictConfig | ListConfig):
        return config

    def read(key):
        try:
            return resolved(config[key])
        except OmegaConfBaseException:
            return UNKNOWN

    return {key: read(key) for key in config} if OmegaConf.is_dict(config) else [read(i) for i in range(len(config))]


def hydra(folder, *overrides):
    with initialize_config_dir(str(Path(folder).resolve()), version_base="1.1"):
        return resolved(compose("main", list(overrides)))


def random_value(rng, depth=3):
    if depth and rng.random() < 0.6:
        values = [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
        return values if rng.random() < 0.5 else {rng.choice(["a", "b c", "é", "1", "", "x.y"]): v for v in values}
    words = ["", "no", "0x1", "a: b", "// c", "/*", 'q"\\', "it's", "é😀", "NaN", "two\nlines\n", " x ", "#", "[", "~"]
    numbers = [0, -7, 2**63 - 1, -(2**63), 1.0, -0.0, 1e-5, 1e22, float("inf"), -float("inf"), float("nan")]
    return rng.choice([None, True, False, rng.random(), *words, *numbers])


# JSON and YAML


def test_random_json():
    rng = random.Random(SEED)
    styles = [{}, {"indent": 2}, {"ensure_ascii": False}, {"separators": (",", ":")}]
    texts = [json.dumps(random_value(rng), **rng.choice(styles)) for _ in range(300)]
    for text, tree in zip(texts, dump_texts(texts, "json"), strict=True):
        assert_same(tree, json.loads(text), text)


def test_random_yaml():
    rng = random.Random(SEED)
    texts = []
    for _ in range(300):
        shared = random_value(rng)
        style = {"default_flow_style": rng.choice([None, True, False]), "default_style": rng.choice([None, *"'\""])}
        texts.append(yaml.safe_dump([shared, random_value(rng), {"again": shared}], allow_unicode=True, **style))
    for text, tree in zip(texts, dump_texts(texts), strict=True):
        assert_same(tree, python_yaml(text), text)


def test_random_scalars():
    rng = random.Random(SEED)
    pieces = [*"0011789__..::eE+-", "0x", "0b", "0o", "f", "30", "e-5", ".inf", ".NaN"]
    words = {"".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(4000)}
    words |= {"yes", "No", "ON", "oFF", "y", "True", "tRUE", "~", "Null", "None", "2001-01-02", "nan", "1e999"}
    expected = {}
    for word in sorted(words):
        try:
            expected[f"a: {word}"] = python_yaml(f"a: {word}")
        except (yaml.YAMLError, ValueError):
            continue
    tree = dump("".join(f"- {line}\n" for line in expected))
    for (line, value), node in zip(expected.items(), tree["items"], strict=True):
        assert_same(node, value, line)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# nothing",
        "---\na: 1\n...\n",
        "a: 1\nb: 2\na: 3",
        "{1: a, true: b, 1.0: c, '1': d, null: e, on: f}",
        "a: ['1', \"yes\", !!str 2, !!float 3, !!int '4', !!null '', !!bool yes, 'null', !!str null]",
        "a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a, z: 4}",
        "a: &a {x: 1}\nb: &b {<<: {z: 3}, x: 2, y: 2}\nc: {<<: [*a, *b]}\nd: {<<: [*b, *a], '<<': 1}",
        "a:\n  <<: &base\n    x: 1\n  y: 2\nb: *base",
        "a: &n\nb: *n\n&k c: 1\nd: *k",
        "a: |\n  one\n   two\nb: >-\n  one\n  two\n\n  three\nc: one\n  two\n",
        'a: "\\u00e9\\x41\\t\\_\\N"',
        "? a\nb: {c, d: }\ne:\nnull:",
        "defaults: {a: 1}",
        "defaults: [{a: 1, b: 2}]",
        "defaults: [1, 2]",
    ],
)
def test_yaml_as_python_reads_it(text):
    assert_same(dump(text), python_yaml(text))


@pytest.mark.parametrize(
    "value", ["!include x", "!Foo {a: 1}", "!!python/tuple [1]", "!!binary aGk=", str(2**63), "{<<: !x y}", "{!x k: 1}"]
)
def test_yaml_that_stays_unknown(value):
    assert plain(dump(f"a: {value}\nb: 1")) == {"a": UNKNOWN, "b": 1}


def test_json_beyond_the_standard():
    text = '// "x\n{"a": 1, /* [ */ "b": 99999999999999999999, "a": "${b}", "c": "???", "defaults": ["x"]} // end'
    assert plain(dump(text, name="c.json")) == {"a": "${b}", "b": UNKNOWN, "c": "???", "defaults": ["x"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["c.json", "c.yaml"])
def test_spans(name, newline, encoding):
    tree = dump('{"é😀": 1,\n  "b": [2,\n {"c": null}]}'.replace("\n", newline).encode(encoding), name=name)
    spans = {key: at(tree, key)["span"][1:] for key in ("é😀", "b", "b.0", "b.1", "b.1.c")}
    assert spans == {"é😀": [1, 8], "b": [2, 3], "b.0": [2, 9], "b.1": [3, 2], "b.1.c": [3, 8]}
    assert all(at(tree, key)["key"] == key for key in spans)


def test_blame_lands_where_the_value_is_written():
    tree = dump("a: &a !!int 4\nb: *a\nc: ${b}\nd:\n  <<: {e: 5}\nf:\ng: ${multiply:${c},2}")
    assert [(at(tree, key)["key"], *at(tree, key)["span"][1:]) for key in ("b", "c", "d.e", "f", "g")] == [
        ("a", 1, 13),
        ("a", 1, 13),
        ("d.e", 5, 11),
        ("f", 6, 1),
        ("g", 7, 4),
    ]
    assert at(tree, "g")["resolver"] == "multiply"
    assert [operand["key"] for operand in at(tree, "g")["operands"]] == ["a", "g"]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("c.json", '{\n"a": 1,\n}', 3),
        ("c.json", '{\n"a": 1\n"b": 2}', 3),
        ("c.json", '{\n"a": "x\n}', 2),
        ("c.json", '{\n"a": 1\n\n', 2),
        ("c.json", "{}\n{}", 2),
        ("c.yaml", "a: 1\nb: c: d\n", 2),
        ("c.yaml", "a:\n  b: 1\n c: 2\n", 3),
        ("c.yaml", "a:\n\tb: 1\n", 2),
        ("c.yaml", "a: 1\nb: [1, 2\n", 2),
        ("c.yaml", "a: 1\nb: 'x\nc: 2\n", 2),
        ("c.yaml", "a: 1\nb: *nothing\n", 2),
        ("c.yaml", "a: 1\nb: {{ template }}\n", 2),
        ("c.yaml", "a: 1\n<<: 2\n", 2),
        ("c.yaml", "a: 1\n---\nb: 2\n", 2),
        ("c.yaml", "a: 1\nb\n", 2),
        ("c.yaml", "a: 1\nb:2\nc: 3\n", 3),
        ("c.yaml", ",\n", 1),
        ("c.yaml", "defaults:\n- _self_\n- a: 1\n", 3),
    ],
)
def test_a_syntax_error_names_its_line(name, text, line):
    assert dump(text, name=name).get("error", "").startswith(f"line {line}: ")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("c.json", " \n", "it is empty"),
        ("c.json", "[1,\n]", "comma"),
        ("c.json", "[1e999]", "too large"),
        ("c.json", "```json\n{}\n```", "code fence"),
        ("c.yaml", "```yaml\na: 1\n```", "code fence"),
        ("c.yaml", "a:\n\tb: 1", "tabs"),
        ("c.yaml", "a:\u00a01\nb: 2", "line 1 has a no-break space"),
    ],
)
def test_a_common_slip_is_named(name, text, cause):
    assert cause in dump(text, name=name)["error"]


def doubling(first, following):
    return f"a0: &a0 {first}\n" + "".join(f"a{i + 1}: &a{i + 1} {following.replace('N', str(i))}\n" for i in range(60))


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("c.json", " " * (9 << 20), "8 MiB"),
        ("c.yaml", " " * (2 << 20), "1 MiB"),
        ("c.json", "[" * 100_000, "100 levels"),
        ("c.json", "[" + "1," * 600_000 + "1]", "500,000 values"),
        ("c.json", '{"' + "k" * 1_000_000 + '": [' + "1," * 1000 + "1]}", "64 MiB"),
        ("c.yaml", "[" * 100_000, "100 levels"),
        ("c.yaml", "- " * 100_000, "100 levels"),
        ("c.yaml", "a0: &a0 1\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(200)), "100 levels"),
        ("c.yaml", doubling("1", "[*aN, *aN]"), "500,000 values"),
        ("c.yaml", doubling("1", "['${aN}', '${aN}']"), "500,000 values"),
        ("c.yaml", doubling("1", "${multiply:${aN},${aN}}"), "500,000 values"),
        ("c.yaml", doubling("x" * 10_000, "${aN}${aN}"), "64 MiB"),
        ("c.yaml", "".join(f"a{i}: ${{a{i + 1}}}\n" for i in range(10_000)), "500 steps"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(name, text, limit):
    assert limit in dump(text, name=name)["error"]


def test_circles_are_unknown():
    tree = dump("a: &a [*a]\nb: ${c}\nc: ${b}\nd: {e: '${d}'}\nf: x${f}\ng: ${g.h}\ni: 1")
    assert plain(tree) == {"a": [UNKNOWN], "d": {"e": UNKNOWN}, "i": 1} | dict.fromkeys("bcfg", UNKNOWN)


def test_mangled_files_never_crash():
    rng = random.Random(SEED)
    sample = "defaults: [_self_, {g: x}]\na: &a {b: [1, '${.0}']}\nc:\n  <<: *a\n  d: ${oc.decode:'[${a.b[0]}]'} # é\n"
    texts = []
    for _ in range(500):
        text = bytearray(sample.encode())
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(text))
            text[start : start + rng.randrange(3)] = rng.choices(b"${}[]:,.&*!?'\"\\\n -@/\xff", k=rng.randrange(3))
        texts.append(bytes(text))
    assert len(dump_texts(texts)) == len(dump_texts(texts, "json")) == len(texts)


# OmegaConf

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


# Hydra


def random_project(rng, folder):
    """Groups that bring in only later ones, so that there is no circle."""
    groups = ["a", "a/b", "c", "c/d"]

    def content(depth=2):
        values = [rng.randrange(100), rng.randrange(100), "???", None, "${top}"]
        return {
            key: content(depth - 1) if depth and key in "abc" else rng.choice(values)
            for key in rng.sample("abcxyz", rng.randrange(4))
        }

    def defaults(home, later):
        entries, overrides = ["_self_"] * rng.randrange(2), []
        for group in rng.sample(later, rng.randint(0, min(2, len(later)))):
            name = group.removeprefix(f"{home}/") if not home or group.startswith(f"{home}/") else f"/{group}"
            package = rng.choice(["", "", "", "@p", "@_here_", "@_global_", "@_global_.q.r", "@_group_"])
            option = rng.choice(["one", "two", "one", "two", None, ["one", "two"]])
            forms = [{name + package: option}] * 3 + [f"{name}/one{package}", {f"optional {name}": "absent"}]
            entries.append(rng.choice(forms))
        if home and later and rng.random() < 0.1:
            overrides.append({f"override /{rng.choice(later)}": "two"})
        rng.shuffle(entries)
        return {"defaults": entries + overrides}

    write({f"{folder}/main.yaml": yaml.safe_dump(defaults("", groups) | content() | {"top": 1})})
    for i, group in enumerate(groups):
        for option in ("one", "two"):
            header = rng.choice(["", "", "", "# @package _global_\n", "# @package h.i\n", "# hi\n# @package h\n"])
            write(
                {
                    f"{folder}/{group}/{option}.yaml": header
                    + yaml.safe_dump(defaults(group, groups[i + 1 :]) | content())
                }
            )
    group = rng.choice(groups)
    return rng.choice([[], [], [f"{group}=two"], [f"~{group}"], [f"+{group}@n=one"], [f"{group}=[two,one]", "top=2"]])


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
        assert_same(tree, expected, f"p{i} {overrides}")
        compared += 1
    assert compared > 30


GROUPS = {
    "model/small.yaml": "width: 1\nrate: ${rate}",
    "model/big.yaml": "defaults: [small]\nwidth: 2",
    "model/50.yaml": "width: 50",
    "model/head/linear.yaml": "# @package _group_\nsize: 3",
    "data/small.yaml": "",
    "data/big.yaml": "- 1\n- 2",
    "experiment/wide.yaml": "# @package _global_\ndefaults:\n- override /model: big\nrate: 9",
}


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


# Overrides and edits


@pytest.mark.parametrize("name", ["c.json", "c.yaml"])
@pytest.mark.parametrize(
    ("override", "changed"),
    [
        ("n=null", {"n": None}),
        ("n=1e-5", {"n": 1e-5}),
        ('n="4"', {"n": "4"}),
        ("n=", {"n": ""}),
        ("n=*.wav", {"n": "*.wav"}),
        ("n=a=b", {"n": "a=b"}),
        ('n="\\ud83d\\ude00"', {"n": "😀"}),
        ("n=[a, {b: yes}]", {"n": ["a", {"b": True}]}),
        ('m={"y":2}', {"m": {"y": 2}}),
        ("m.y.z=2", {"m": {"x.y": 1, "y": {"z": 2}}}),
        ("m.x.y=2", {"m": {"x.y": 2}}),
        ("l.1=7", {"l": [1, 7]}),
        ("l[-2]=7", {"l": [7, 2]}),
        ("+l.2=7", {"l": [1, 2, 7]}),
        ("~l.0", {"l": [2]}),
        ("++new=1", {"new": 1}),
    ],
)
def test_overrides(name, override, changed):
    config = {"n": 1, "m": {"x.y": 1}, "l": [1, 2]}
    assert_same(dump(json.dumps(config), override, name=name), config | changed)


@pytest.mark.parametrize(
    "override",
    [
        *["n", "=1", "a..b=1", "n=1,2", "n=[1", "n={a:1}", "n='a' b", "n.x=1", "l.3=1", "l.x=1", "r.0=1", "~x", "~n=2"],
        *["model=absent", "model/haed=linear", "model/head=linear", "a." * 200 + "a=1"],
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_override_is_quoted(override):
    write(GROUPS)
    assert f"'{override}'" in dump("defaults: [model: small]\nn: 1\nl: [1]\nr: ${l}", override)["error"]


def test_a_key_that_shares_its_name_with_a_folder_is_a_value():
    write(GROUPS)
    assert plain(dump("model: x", "model=big", "+data=other")) == {"model": "big", "data": "other"}


ALIASED = "a: &a {n: &n 1}\nb: *a\nc: *n\nd: ${a.n}"


def test_an_override_changes_one_place():
    assert plain(dump(ALIASED, "b.n=2")) == {"a": {"n": 1}, "b": {"n": 2}, "c": 1, "d": 1}
    tree = dump(ALIASED, "a.n=[2]")
    assert plain(tree) == {"a": {"n": [2]}, "b": {"n": 1}, "c": 1, "d": [2]}
    assert (at(tree, "d.0")["key"], at(tree, "d.0")["span"]) == ("a.n.0", None)


def test_aliases_follow_an_edit():
    tree = dump(ALIASED, "--edit", "c", "2")
    assert plain(tree) == {"a": {"n": 2}, "b": {"n": 2}, "c": 2, "d": 2}
    assert at(tree, "c")["span"] == ["c.yaml", 1, 14]
    assert plain(dump("a: 1", "a=[2]", "--edit", "a.0", "3")) == {"a": [3]}
    assert "'b.x'" in dump(ALIASED, "--edit", "b.x", "2")["error"]


def test_an_edit_changes_one_file():
    write({"base.yaml": "a: &a 1\nb: *a"})
    assert plain(dump("defaults: [base]\na: 2", "--edit", "a", "3")) == {"a": 3, "b": 1}
