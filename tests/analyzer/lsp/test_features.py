"""What `shapeproof lsp` tells an editor, and when it tells it again."""

import json
import shutil

import pytest

from tests.support.lsp_project import (
    BROKEN,
    CHANGED,
    CREATED,
    DELETED,
    ERROR,
    PIPELINE,
    WARNING,
    WORKING,
    is_empty,
    labels,
    preferred,
    rules,
    tell_of,
)
from tools.checker import ROOT, report

pytest_plugins = ["tests.support.lsp_project"]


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


def test_hover_gives_the_largest_value_that_fits_in_memory(connection, config, write):
    write("shapeproof.yaml", "memory: 4MiB\noverrides:\n  - {files: [config.*], pipeline: pipeline.py}\n")
    write("pipeline.py", "import torch\nfrom shapeproof import config\nrows = torch.zeros(config.batch, 100_000)\n")
    client = connection.initialize(config.parent)
    hover = client.hover(client.open(config, "batch: 8\n"), "batch: |8")
    assert f"batch {4 * 2**20 // (100_000 * 4)} is the largest that runs and probably fits" in hover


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


@pytest.mark.parametrize("through", ["config", "script"])
def test_a_model_file_has_shapes_and_findings(client, tmp_path, through):
    project = shutil.copytree(ROOT / "examples/segmenter", tmp_path / "segmenter")
    if through == "script":
        (project / "shapeproof.yaml").write_text("scripts: check_shapes.py\n")
        (project / "check_shapes.py").write_text("import model, torch\nmodel.UNet()(torch.zeros(1, 3, 100, 100))\n")
    document = client.open(project / "model.py")
    [found] = client.diagnostics(document)
    assert (found["code"], found["range"]["start"]["line"]) == ("size-mismatch", 17)
    size = 200 if through == "config" else 100
    assert any(f"32, {size}, {size}]" in hint["label"] for hint in client.hints(document))
    hover = client.hover(document, "stem(im|age)")
    assert f"3, {size}, {size}]" in hover
    assert ("crop = 200" in hover) == (through == "config")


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
