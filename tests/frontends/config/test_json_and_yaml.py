"""Reading JSON and YAML, against json and PyYAML."""

import json
import random

import pytest
import yaml

from tests.support.configs import (
    SEED,
    UNKNOWN,
    assert_same,
    at,
    dump,
    dump_texts,
    plain,
    python_yaml,
    random_value,
)

pytestmark = [pytest.mark.usefixtures("in_scratch_folder"), pytest.mark.filterwarnings("ignore::UserWarning")]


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
