"""`shapeproof lsp`, spoken to over its standard streams as LSP 3.17 says."""

import json
import os
import random
import shutil
import signal
from pathlib import Path

import pytest

from checker import ROOT, report
from lsp_client import Client, encode, frame

SEED = int(os.environ.get("SHAPEPROOF_SEED", "0"))
ENCODINGS = ["utf-8", "utf-16", "utf-32"]

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED, CONTENT_MODIFIED = -32002, -32800, -32801
ERROR, WARNING = 1, 2
CREATED, CHANGED, DELETED = 1, 2, 3

PIPELINE = """\
import torch

from shapeproof import config, keep

keep(config.model.heads)
tokens = torch.zeros(config.batch, config.model.width)
split = tokens.unflatten(1, (config.model.heads, -1))
"""
BROKEN = "batch: 8\nmodel:\n  width: 96\n  heads: 7\n"
WORKING = BROKEN.replace("96", "98")
# This uses up the interpreter's whole budget of steps, which takes seconds.
SLOW = "size = 0\nfor step in range(10**9):\n    size += step\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write


@pytest.fixture
def config(write):
    """A broken config, in a project that names a pipeline for it."""
    write("shapeproof.yaml", "overrides:\n  - {files: [config.*], pipeline: pipeline.py}\n")
    write("pipeline.py", PIPELINE)
    return write("config.yaml", BROKEN)


@pytest.fixture
def group(config, write):
    """The Hydra group file that holds what is wrong with `config`."""
    config.write_text("defaults:\n  - model: small\n  - _self_\nbatch: 8\n")
    return write("model/small.yaml", "width: 96\nheads: 7\n")


@pytest.fixture
def slow_config(write):
    write("slow/shapeproof.yaml", "pipeline: pipeline.py\n")
    write("slow/pipeline.py", SLOW)
    return write("slow/slow.yaml", BROKEN)


@pytest.fixture
def connection():
    with Client() as client:
        yield client


@pytest.fixture
def client(connection, tmp_path):
    return connection.initialize(tmp_path)


def rules(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def is_empty(diagnostics):
    return not diagnostics


def error_of(client, id):
    return client.response(id)["error"]["code"]


def preferred(actions):
    [action] = [action for action in actions if action.get("isPreferred")]
    return action


def labels(document, hints):
    """Each hint's label, by the text of its line up to where the hint stands."""
    return {document.text[: document.offset(h["position"])].splitlines()[-1].strip(): h["label"] for h in hints}


def tell_of(client, path, kind):
    client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": kind}]})


def assert_serves(client, config):
    assert rules(client.diagnostics(client.open(config))) == ["reshape-mismatch"]


# Life cycle


def test_announces_what_it_does(client):
    capabilities = client.server["capabilities"]
    assert client.server["serverInfo"]["name"] == "shapeproof"
    assert capabilities["textDocumentSync"]["change"] == 2
    assert capabilities["codeActionProvider"]["codeActionKinds"] == ["quickfix"]
    assert all(capabilities[f"{feature}Provider"] for feature in ("hover", "inlayHint", "definition"))


@pytest.mark.parametrize(
    ("offered", "chosen"), [(None, "utf-16"), (["ebcdic"], "utf-16"), *(([name], name) for name in ENCODINGS)]
)
def test_chooses_an_encoding_that_the_client_has(connection, tmp_path, offered, chosen):
    assert connection.initialize(tmp_path, offered).encoding == chosen


def test_accepts_the_stdio_flag(config):
    with Client("--stdio") as client:
        assert_serves(client.initialize(config.parent), config)


def test_a_client_with_no_root_and_no_capabilities_is_asked_nothing(connection, config):
    assert_serves(connection.initialize(None, capabilities={}), config)
    assert connection.request("shutdown") is None
    assert [message for message in connection.unread if "id" in message] == []


def test_refuses_requests_before_initialize_and_a_second_initialize(connection, tmp_path):
    assert error_of(connection, connection.ask("shutdown")) == NOT_INITIALIZED
    connection.initialize(tmp_path)
    assert error_of(connection, connection.ask("initialize", {"capabilities": {}})) == INVALID_REQUEST


def test_exit_after_shutdown_is_status_0(client, config):
    document = client.open(config)
    assert client.request("shutdown") is None
    assert error_of(client, client.ask("textDocument/hover", document.at("|96"))) == INVALID_REQUEST
    client.write(encode(method="exit"))
    assert client.process.wait(30) == 0


def test_exit_without_shutdown_is_status_1(client):
    client.write(encode(method="exit"))
    assert client.process.wait(30) == 1


def test_ends_when_its_input_does_in_mid_frame(client):
    client.write(b"Content-Length: 100\r\n\r\n{")
    client.process.stdin.close()
    assert client.process.wait(30) == 1


# Diagnostics


@pytest.mark.parametrize("example", ["styletts2/broken.yml", "stable-audio/broken.json", "own-pipeline/config.yaml"])
def test_reports_what_check_does(client, tmp_path, write, example):
    write("shapeproof.yaml", "overrides:\n  - {files: [styletts2/], dims: {gpus: 4}}\n")
    path = tmp_path / example
    shutil.copytree((ROOT / "examples" / example).parent, path.parent)
    [expected] = report("check", path)["diagnostics"]

    document = client.open(path)
    [found] = client.diagnostics(document)

    assert (found["source"], found["code"], found["severity"]) == ("shapeproof", expected["rule"], ERROR)
    assert found["message"].startswith(expected["message"])
    starts = [found["range"]["start"]]
    starts += [
        r["location"]["range"]["start"] for r in found["relatedInformation"] if r["location"]["uri"] == document.uri
    ]
    places = [expected["location"], *expected["related"]]
    assert {(s["line"] + 1, s["character"] + 1) for s in starts} == {(p["line"], p["column"]) for p in places}


def test_related_locations_lead_to_the_other_value_and_the_operation(client, config):
    [found] = client.diagnostics(client.open(config))
    locations = [related["location"] for related in found["relatedInformation"]]
    lines = {(location["uri"], location["range"]["start"]["line"]) for location in locations}
    assert lines >= {(config.as_uri(), 3), (config.with_name("pipeline.py").as_uri(), 6)}


def test_every_related_location_is_a_file_that_an_editor_can_open(client):
    [found] = client.diagnostics(client.open(ROOT / "examples/stable-audio/broken.json"))
    assert {r["location"]["uri"] for r in found["relatedInformation"]} == set(client.documents)


def test_follows_the_buffer_and_not_the_disk(client, config):
    document = client.open(config, WORKING)
    assert client.diagnostics(document) == []
    client.replace(document, "98", "99")
    assert document.quote(client.diagnostics(document)[0]["range"]) == "99"
    client.change(document, {"text": WORKING})
    assert client.diagnostics(document) == []
    assert config.read_text() == BROKEN


def test_checks_a_buffer_that_was_never_saved(client, config):
    config.unlink()
    assert rules(client.diagnostics(client.open(config, BROKEN))) == ["reshape-mismatch"]


def test_closing_clears(client, config):
    document = client.open(config)
    assert client.diagnostics(document)
    client.close(document)
    assert client.published(document, lambda _: True) == []


def test_dims_and_rules_come_from_the_project_file(client, write):
    project = write("shapeproof.yaml", "dims: {gpus: 2}\n")
    document = client.open(write("ft.yml", (ROOT / "examples/styletts2/broken.yml").read_text()))
    assert client.diagnostics(document) == []
    for text, severity in [("dims: {gpus: 4}", ERROR), ("dims: {gpus: 4}\nrules: {rank-mismatch: warning}", WARNING)]:
        project.write_text(text)
        tell_of(client, project, CHANGED)
        assert [d["severity"] for d in client.diagnostics(document, until=bool)] == [severity]


def test_a_mistake_in_the_project_file_is_shown_on_its_line(client, write):
    document = client.open(write("shapeproof.yaml", ""), "version: 1\ndimz: {gpus: 4}\n")
    [found] = client.diagnostics(document)
    assert "dimz" in found["message"]
    assert found["range"]["start"]["line"] == 1
    assert client.diagnostics(client.open(write("package.json", "{}"))) == []


def test_a_config_that_a_broken_project_file_names_does_not_look_proved(client, config, write):
    write("shapeproof.yaml", "dimz: 1\noverrides: [{files: config.yaml, pipeline: pipeline.py}]\n")
    [found] = client.diagnostics(client.open(config))
    assert "shapeproof.yaml: line 1: unknown key 'dimz'" in found["message"]


def test_says_nothing_of_an_excluded_file(client, config, write):
    write("shapeproof.yaml", "pipeline: pipeline.py\nexclude: [old/]\n")
    document = client.open(write("old/config.yaml", BROKEN + "copy: ${batch}\n"))
    assert client.diagnostics(document) == []
    assert client.hints(document) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package.json", '{"name": "left-pad"}'),
        ("package.json", '{"name": '),
        ("ci.yaml", "jobs: [build\n"),
        ("empty.yaml", ""),
        ("script.py", "import sys\nprint(sys.argv[1])\n"),
        ("script.py", "def half_typed(\n"),
        ("notes.txt", "batch: 8\n"),
    ],
)
def test_says_nothing_of_other_files(client, write, name, text):
    document = client.open(write(name, text))
    assert client.diagnostics(document) == []
    assert client.request("textDocument/hover", {"textDocument": document.id, "position": document.position(0)}) is None
    assert client.hints(document) == []


@pytest.mark.parametrize(
    ("example", "whole", "half"),
    [
        ("stable-audio/fixed.json", '"depth": 12,', '"depth": ,'),
        ("styletts2/fixed.yml", "[10, 5, 3, 2]", "[10, 5,"),
        ("own-pipeline/config.yaml", "width: 96", "width: '96"),
        ("own-pipeline/pipeline.py", "3, 3)", "3,"),
    ],
)
def test_a_half_typed_file_gets_one_syntax_error_until_it_is_whole(client, example, whole, half):
    document = client.open(ROOT / "examples" / example)
    before = client.diagnostics(document)
    client.replace(document, whole, half)
    [found] = client.diagnostics(document)
    assert (found["code"], found["severity"]) == ("unreadable", ERROR)
    assert document.quote(found["range"])
    client.replace(document, half, whole)
    assert client.diagnostics(document) == before


# Dependencies


def test_a_group_file_is_checked_through_the_config_that_uses_it(client, group):
    document = client.open(group)
    [found] = client.diagnostics(document)
    assert (found["code"], document.quote(found["range"])) == ("reshape-mismatch", "96")
    client.apply(preferred(client.actions(document, found)))
    assert document.text == "width: 98\nheads: 7\n"
    assert client.diagnostics(document) == []


def test_a_pipeline_is_checked_through_the_config_that_uses_it(client, config):
    document = client.open(config.with_name("pipeline.py"))
    [found] = client.diagnostics(document)
    assert found["code"] == "reshape-mismatch"
    assert "unflatten" in document.line(found["range"]["start"])
    assert config.as_uri() in {related["location"]["uri"] for related in found["relatedInformation"]}


def test_an_unsaved_group_file_counts_until_it_is_closed(client, config, group):
    main = client.open(config)
    assert rules(client.diagnostics(main)) == ["reshape-mismatch"]
    part = client.open(group)
    client.replace(part, "96", "98")
    client.diagnostics(main, until=is_empty)
    client.unread.clear()
    client.close(part)
    assert rules(client.diagnostics(main, until=bool)) == ["reshape-mismatch"]


def test_an_unsaved_pipeline_counts(client, config):
    main = client.open(config)
    assert client.diagnostics(main)
    client.replace(client.open(config.with_name("pipeline.py")), "(config.model.heads, -1)", "(2, -1)")
    assert client.diagnostics(main, until=is_empty) == []


def test_typing_in_an_unrelated_file_rechecks_nothing(client, config, write):
    main, other = client.open(config), client.open(write("other.yaml", "epochs: 1\n"))
    client.diagnostics(main)
    # A hover takes at least as long as a check that started before it.
    client.hover(main, "|96")
    client.unread.clear()
    client.replace(other, "1", "2")
    client.diagnostics(other)
    client.hover(main, "|96")
    assert main.uri not in str(client.unread)


def test_a_save_rereads_the_disk(client, config, group):
    main = client.open(config)
    assert client.diagnostics(main)
    group.write_text("width: 98\nheads: 7\n")
    client.notify("textDocument/didSave", {"textDocument": {"uri": group.as_uri()}})
    assert client.diagnostics(main, until=is_empty) == []


def test_looks_at_the_disk_itself_for_a_client_that_watches_nothing(connection, config, group):
    client = connection.initialize(config.parent, capabilities={})
    main = client.open(config)
    assert client.diagnostics(main)
    group.write_text("width: 98\nheads: 7\n")
    assert client.diagnostics(main, until=is_empty) == []


def test_watches_files_and_follows_a_group_file_that_goes_and_comes_back(client, config, group):
    [registration] = client.received("client/registerCapability")["registrations"]
    assert registration["method"] == "workspace/didChangeWatchedFiles"
    patterns = " ".join(watcher["globPattern"] for watcher in registration["registerOptions"]["watchers"])
    assert all(extension in patterns for extension in ("json", "py", "yaml", "yml"))

    main = client.open(config)
    assert rules(client.diagnostics(main)) == ["reshape-mismatch"]
    group.unlink()
    tell_of(client, group, DELETED)
    client.diagnostics(main, until=lambda found: "reshape-mismatch" not in rules(found))
    group.write_text("width: 95\nheads: 7\n")
    tell_of(client, group, CREATED)
    assert rules(client.diagnostics(main, until=lambda found: "[95]" in str(found))) == ["reshape-mismatch"]


def test_asks_for_hints_again_when_a_dependency_changes(client, config):
    pipeline = client.open(config.with_name("pipeline.py"))
    assert "[8, 96]" in labels(pipeline, client.hints(pipeline))["tokens"]
    assert client.diagnostics(pipeline)
    config.write_text(WORKING)
    tell_of(client, config, CHANGED)
    client.received("workspace/inlayHint/refresh")
    assert "[8, 98]" in labels(pipeline, client.hints(pipeline))["tokens"]


# Hover, hints, fixes and definitions


@pytest.mark.parametrize("text", [BROKEN, WORKING])
def test_hover_gives_the_values_that_work_and_the_tensors_sized(client, config, text):
    hover = client.hover(client.open(config, text), "width: |9")
    assert "width % 7 == 0" in hover
    assert "tokens" in hover


def test_hover_on_an_alias_is_about_its_anchor(client, config):
    document = client.open(config, "size: &size 96\n" + BROKEN.replace("96", "*size"))
    assert "size % 7 == 0" in client.hover(document, "*si|ze")


def test_hover_on_a_list_gives_the_lengths_that_work(client, config, write):
    write(
        "pipeline.py",
        """\
import torch
from shapeproof import config

total = 0
for stage, rate in enumerate(config.rates):
    later = config.rates[stage + 1 :]
    total += rate
frames = torch.zeros(len(config.rates), total).reshape(3, 18)
""",
    )
    document = client.open(config, "rates: [10, 5, 3]\n")
    assert client.diagnostics(document) == []
    assert "length == 3" in client.hover(document, "|rates")


def test_no_hover_on_a_comment(client, config):
    assert client.hover(client.open(config, "# A small model\n" + BROKEN), "sm|all") is None


def test_hints_give_the_values_of_references_in_the_range_asked(client, config):
    text = "base: 49\nbatch: ${base}\nmodel:\n  width: ${multiply:${base},2}\n  heads: 7\n"
    document = client.open(config, text)
    found = labels(document, client.hints(document))
    assert (found["batch: ${base}"], found["width: ${multiply:${base},2}"]) == ("= 49", "= 98")
    second_line = document.range(text.index("batch"), text.index("\nmodel"))
    assert list(labels(document, client.hints(document, second_line))) == ["batch: ${base}"]


def test_a_hint_shows_a_tensor_that_a_value_sizes(client, config):
    document = client.open(config, WORKING)
    assert labels(document, client.hints(document))["width: 98"] == "→ split [8, 7, 14]"


def test_hints_give_the_shapes_in_a_pipeline(client, config):
    config.write_text(WORKING)
    document = client.open(config.with_name("pipeline.py"))
    found = labels(document, client.hints(document))
    assert list(found) == ["tokens", "split"]
    assert "[8, 98]" in found["tokens"]
    assert "[8, 7, 14]" in found["split"]


def test_the_preferred_fix_changes_only_the_value(client, config):
    text = BROKEN.replace("96", "96   # as in the paper")
    document = client.open(config, text)
    [found] = client.diagnostics(document)
    action = preferred(client.actions(document, found))
    assert (action["kind"], rules(action["diagnostics"])) == ("quickfix", ["reshape-mismatch"])
    client.apply(action)
    assert document.text == text.replace("96", "98")
    assert client.diagnostics(document) == []


@pytest.mark.parametrize(
    "text", [BROKEN, BROKEN.replace("96", "96  # as in the paper"), BROKEN.replace("\n", "\r\n"), BROKEN.rstrip()]
)
def test_a_fix_adds_a_comment_that_check_obeys_too(client, config, text):
    document = client.open(config, text)
    [found] = client.diagnostics(document)
    comment = "# shapeproof: ignore[reshape-mismatch]"
    [action] = [action for action in client.actions(document, found) if comment in json.dumps(action["edit"])]
    client.apply(action)
    assert client.diagnostics(document) == []
    assert document.text.count("\r\n") in (0, document.text.count("\n"))
    config.write_bytes(document.text.encode())
    assert report("check", config)["diagnostics"] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pipeline.py", PIPELINE.replace("split = ", "split = \\\n    ")),
        ("config.yaml", None),
        ("config.yaml", 'batch: 8\nmodel: {about: "two\n  lines", width: 96, heads: 7}\n'),
    ],
    ids=["continued line", "value in a group file", "inside a string"],
)
def test_no_ignore_comment_where_it_would_not_work(client, config, group, name, text):
    document = client.open(config.with_name(name), text)
    actions = client.actions(document, *client.diagnostics(document))
    assert [action["title"].partition(",")[0] for action in actions] == ["Set model.width to 98"]


def test_json_is_offered_no_comment(client):
    document = client.open(ROOT / "examples/stable-audio/broken.json")
    actions = client.actions(document, *client.diagnostics(document))
    assert "ignore[" not in json.dumps(actions)
    client.apply(preferred(actions))
    assert document.text == (ROOT / "examples/stable-audio/fixed.json").read_text()


def test_no_fix_for_another_line_or_another_kind(client, config):
    document = client.open(config, "# A small model\n" + BROKEN)
    [found] = client.diagnostics(document)
    assert client.actions(document, found, only=["source.organizeImports"]) == []
    assert client.actions(document, {"range": document.range(0, 0)}, diagnostics=[]) == []


@pytest.mark.parametrize(
    ("place", "name", "line"),
    [
        ("${sizes.ba|tch}", "config.yaml", 4),
        ("${.ba|tch}", "config.yaml", 4),
        ("run-${model.he|ads}", "model/small.yaml", 1),
        ("*ei|ght", "config.yaml", 4),
        ("model: sm|all", "model/small.yaml", 0),
    ],
)
def test_goes_to_a_definition(client, config, group, place, name, line):
    text = """\
defaults:
  - model: small
  - _self_
sizes:
  batch: &eight 8
  validation: ${.batch}
batch: ${sizes.batch}
workers: *eight
name: run-${model.heads}
"""
    [found] = client.definitions(client.open(config, text), place)
    assert (found["uri"], found["range"]["start"]["line"]) == ((config.parent / name).as_uri(), line)


def test_a_reference_to_nothing_has_no_definition(client, config):
    document = client.open(config, BROKEN + "a: ${missing}\n")
    assert client.definitions(document, "${mis|sing}") == []


# Text


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("config.yaml", '# 🎧\nbatch: 8\nmodel: {name: "🎧é語", heads: 7, by: 🎤, width: 96}\n'),
        ("config.json", '{"batch": 8,\n"model": {"🎧é語": "\\ud83c\\udfa7", "heads": 7,\t"width": 96}}\n'),
    ],
    ids=["yaml", "json"],
)
def test_positions_after_wide_characters(connection, config, write, encoding, line_end, name, text):
    text = text.replace("\n", line_end)
    client = connection.initialize(config.parent, [encoding])
    document = client.open(write(name, text))
    [found] = client.diagnostics(document)
    assert document.quote(found["range"]) == "96"
    related = [r["location"] for r in found["relatedInformation"]]
    assert "7" in [document.quote(location["range"]) for location in related if location["uri"] == document.uri]
    assert "width % 7 == 0" in client.hover(document, "|96")
    client.apply(preferred(client.actions(document, found)))
    assert document.text == text.replace("96", "98")
    assert client.diagnostics(document) == []


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_hints_and_definitions_after_wide_characters(connection, config, encoding):
    client = connection.initialize(config.parent, [encoding])
    document = client.open(config, WORKING + 'more: {a: 🎧é, size: 5, b: 🎧, copy: "${.size}"}\n')
    hint = client.hints(document, document.range(document.text.index("more"), len(document.text)))[0]
    assert document.text[document.offset(hint["position"]) :] == "}\n"
    [found] = client.definitions(document, "${.siz|e}")
    assert document.quote(found["range"]) in ("size", "5")

    pipeline = client.open(config.with_name("pipeline.py"), PIPELINE + '"🎧é"; größe = tokens.T\n')
    assert "[98, 8]" in labels(pipeline, client.hints(pipeline))['"🎧é"; größe']


@pytest.mark.parametrize("text", ["\ufeff{batch: 8, model: {width: 96, heads: 7}}", BROKEN.replace("\n", "\r")])
def test_a_byte_order_mark_or_old_line_ends(client, config, text):
    document = client.open(config, text)
    assert [document.quote(found["range"]) for found in client.diagnostics(document)] == ["96"]


def test_a_position_past_the_end_of_a_line_means_its_end(client, config):
    document = client.open(config, BROKEN.replace("\n", "\r\n"))
    span = {"start": {"line": 2, "character": 10}, "end": {"line": 2, "character": 999}}
    client.change(document, {"range": span, "text": "8"})
    assert client.diagnostics(document) == []


@pytest.mark.parametrize("spell", [str, lambda uri: uri.replace("%C3%A9", "%c3%a9").replace("%28", "(")])
def test_a_uri_with_spaces_and_accents_comes_back_as_it_was_sent(client, config, write, spell):
    path = write("voix d'été (#2) 100%/config.yaml", BROKEN)
    document = client.open(path, uri=spell(path.as_uri()))
    client.apply(preferred(client.actions(document, *client.diagnostics(document))))
    assert client.diagnostics(document) == []


def test_a_project_that_is_opened_through_a_link(connection, config, group, tmp_path_factory):
    link = tmp_path_factory.mktemp("links") / "project"
    link.symlink_to(config.parent)
    client = connection.initialize(link)
    main, part = client.open(link / "config.yaml"), client.open(link / "model/small.yaml")
    assert client.diagnostics(main)
    client.apply(preferred(client.actions(part, *client.diagnostics(part))))
    assert client.diagnostics(main, until=is_empty) == []


def random_edit(document, rng):
    """Makes an edit that keeps CRLF whole. Returns its change, and the arguments of `splice` that undo it."""
    stops = [i for i in range(len(document.text) + 1) if document.text[i - 1 : i + 1] != "\r\n"]
    first = rng.randrange(len(stops))
    start, end = stops[first], stops[min(first + rng.choice([0, 0, 1, 3, 20]), len(stops) - 1)]
    new = "".join(rng.choices(["🎧", "é", "語", "\n", "\r\n", " ", ": ", "[", '"', "${", "#", "7"], k=rng.randrange(4)))
    undo = (start, start + len(new), document.text[start:end])
    return document.splice(start, end, new), undo


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_rapid_edits_end_as_a_fresh_open_does(connection, config, encoding):
    rng = random.Random(f"{SEED} {encoding}")
    client = connection.initialize(config.parent, [encoding])
    text = "# 🎧 é\r\nbatch: 8\nmodel: {name: 語🎧, width: 96, heads: 7}\r\n"
    document = client.open(config, text)

    def compare():
        edited = client.diagnostics(document)
        with Client() as fresh:
            fresh.initialize(config.parent, [encoding])
            assert edited == fresh.diagnostics(fresh.open(config, document.text))
        return edited

    undos, hovers = [], []
    for step in range(1, 121):
        changes, undo = zip(*(random_edit(document, rng) for _ in range(rng.randint(1, 3))), strict=True)
        undos += undo
        client.change(document, *changes)
        position = document.position(rng.randint(0, len(document.text)))
        hovers.append(client.ask("textDocument/hover", {"textDocument": document.id, "position": position}))
        if step % 40 == 0:
            compare()
    # Mangled text says little. Taking every edit back shows that none was off by a character.
    for undo in reversed(undos):
        client.change(document, document.splice(*undo))
    assert document.text == text
    assert [document.quote(found["range"]) for found in compare()] == ["96"]
    assert {client.response(id).get("error", {}).get("code") for id in hovers} <= {None, CONTENT_MODIFIED}


# Slow proofs


def children(process):
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    return [int(child) for task in tasks for child in (task / "children").read_text().split()]


def test_a_slow_proof_holds_up_no_other_document(client, config, slow_config):
    slow = client.open(slow_config)
    hover = client.ask("textDocument/hover", slow.at("|96"))
    document = client.open(config)
    assert client.diagnostics(document)
    assert "width % 7 == 0" in client.hover(document, "|96")
    assert slow.uri not in str(client.unread)
    client.notify("$/cancelRequest", {"id": hover})
    assert error_of(client, hover) == CANCELLED


def test_an_edit_overtakes_a_request_and_its_proof(client, slow_config):
    document = client.open(slow_config)
    hover = client.ask("textDocument/hover", document.at("|96"))
    client.replace(document, "96", "[")
    assert error_of(client, hover) == CONTENT_MODIFIED
    assert client.published(document, lambda _: True)[0]["severity"] == ERROR


def test_closing_answers_the_requests_that_wait(client, slow_config):
    document = client.open(slow_config)
    hover = client.ask("textDocument/hover", document.at("|96"))
    client.close(document)
    assert client.response(hover).get("result") is None


def test_leaving_ends_a_slow_proof(client, config, slow_config):
    client.open(slow_config)
    assert_serves(client, config)
    running = children(client.process)
    assert running
    client.request("shutdown")
    client.write(encode(method="exit"))
    assert client.process.wait(30) == 0
    assert [child for child in running if Path(f"/proc/{child}").exists()] == []


def test_survives_an_analysis_that_is_killed(client, config, slow_config):
    slow = client.open(slow_config)
    document = client.open(config)
    assert client.diagnostics(document)
    for child in children(client.process):
        os.kill(child, signal.SIGKILL)
    assert len(client.diagnostics(slow)) == 1
    client.replace(document, "96", "98")
    assert client.diagnostics(document) == []


# Bad messages


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"{not json", PARSE_ERROR),
        (b"", PARSE_ERROR),
        (b'{"method": "\xff"}', PARSE_ERROR),
        (b"[" * 200_000, PARSE_ERROR),
        (b"[]", INVALID_REQUEST),
        (b"7", INVALID_REQUEST),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_body_that_is_no_message_gets_an_error(client, config, body, code):
    client.write(frame(body))
    assert error_of(client, None) == code
    assert_serves(client, config)


@pytest.mark.parametrize(
    "junk",
    [
        b"\r\n",
        b"Content-Type: text/plain\r\n\r\n",
        b"Content-Length: many\r\n\r\n",
        b"Content-Length: -1\r\n\r\n",
        b"Content-Length: 99999999999999999999999\r\n\r\n",
        b"Content-Length: 2\r\n\r\n{} and more",
        b"\x00\xff\xfe stray output\n",
        frame(b"[" * 200_000 + b"]" * 200_000),
        frame(b'{"id": 99, "method": 5}'),
        frame(b'{"id": 99, "method": "shutdow", "params": %s}' % (b"[" * 200_000 + b"]" * 200_000)),
        encode(id="never asked", result=None),
        encode(method="$/unheardOf"),
        encode(method="$/cancelRequest", params={"id": 12345}),
        encode(method="$/cancelRequest"),
        encode(method="textDocument/didOpen", params={"textDocument": 5}),
        encode(method="textDocument/didClose", params={"textDocument": {"uri": "file:///never/opened.yaml"}}),
        encode(method="workspace/didChangeWatchedFiles", params={"changes": [None, {"uri": "file://%"}]}),
    ],
    ids=lambda junk: repr(junk)[-40:],
)
def test_carries_on_after_junk(client, config, junk):
    client.write(junk)
    assert_serves(client, config)


def test_reads_a_frame_that_comes_a_byte_at_a_time_with_another_header(client):
    for byte in b"Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n" + encode(id="é", method="unheard/of"):
        client.write(bytes([byte]))
    assert error_of(client, "é") == METHOD_NOT_FOUND


@pytest.mark.parametrize("method", ["hover", "definition", "inlayHint", "codeAction"])
def test_a_request_with_bad_parameters_gets_an_error(client, config, method):
    document = client.open(config)
    for params in [None, [], {"textDocument": document.id}, {"textDocument": document.id, "position": "x", "range": 1}]:
        assert error_of(client, client.ask(f"textDocument/{method}", params)) == INVALID_PARAMS


@pytest.mark.parametrize("line", [-1, 999, 2**63])
def test_positions_outside_the_text_do_no_harm(client, config, line):
    document = client.open(config)
    position = {"line": line, "character": line}
    hover = client.ask("textDocument/hover", {"textDocument": document.id, "position": position})
    assert client.response(hover).get("result") is None
    client.change(document, {"range": {"start": position, "end": document.position(3)}, "text": "x"})
    client.change(document, {"text": WORKING})
    assert client.diagnostics(document) == []


def test_a_lone_surrogate_in_an_edit_keeps_the_text_in_step(client, config):
    """A JavaScript editor can hold half of a pair, and sends it as an escape."""
    document = client.open(config, "batch: 8\nmodel: {a: x, width: 96, heads: 7}\n")
    start = document.text.index("x")
    change = {**document.splice(start, start, "?"), "text": "\ud83c"}
    document.version += 1
    params = {"textDocument": {**document.id, "version": document.version}, "contentChanges": [change]}
    client.write(frame(json.dumps({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}).encode()))
    client.replace(document, "96", "95")
    assert [document.quote(found["range"]) for found in client.diagnostics(document)] == ["95"]


def test_a_document_that_is_no_file_does_no_harm(client, config):
    document = client.open(config, uri="untitled:Untitled-1")
    assert client.response(client.ask("textDocument/hover", document.at("|96"))).get("result") is None
    assert_serves(client, config)
