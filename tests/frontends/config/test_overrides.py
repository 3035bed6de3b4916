"""`--set`, and edits to written values."""

import json

import pytest

from tests.support.configs import (
    GROUPS,
    assert_same,
    at,
    dump,
    plain,
    write,
)

pytestmark = [pytest.mark.usefixtures("in_scratch_folder"), pytest.mark.filterwarnings("ignore::UserWarning")]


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
