"""`shapeproof lsp`, spoken to over its standard streams as LSP 3.17 says."""

import contextlib
import json
import os
import random
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.lsp_client import PATIENCE_S, Client, encode, frame
from tests.support.lsp_project import (
    BROKEN,
    CANCELLED,
    CONTENT_MODIFIED,
    ENCODINGS,
    ERROR,
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    NOT_INITIALIZED,
    PARSE_ERROR,
    PIPELINE,
    SEED,
    WORKING,
    assert_serves,
    error_of,
    is_empty,
    labels,
    preferred,
)

pytest_plugins = ["tests.support.lsp_project"]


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


@pytest.mark.parametrize("is_option", [True, False])
def test_ends_when_the_clients_process_does(is_option):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as editor:
        client = Client("--stdio", *[f"--clientProcessId={editor.pid}"] * is_option)
        client.request("initialize", {"processId": None if is_option else editor.pid, "capabilities": {}})
    with client:
        assert client.process.wait(PATIENCE_S) == 1


def test_serves_a_client_whose_process_it_cannot_see(config):
    with Client("--clientProcessId", str(2**31 - 1)) as client:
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
        with contextlib.suppress(ProcessLookupError):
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
    # They stand for its nearer end, and it starts with a key.
    assert (client.response(hover)["result"] is not None) == (line < 0)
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
