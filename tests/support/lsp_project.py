"""A small project for the language server's tests, as pytest fixtures, and what those tests share."""

import os

import pytest

from tests.support.lsp_client import Client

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
SLOW = "def count(depth):\n    return 1 if depth == 0 else count(depth - 1) + count(depth - 1)\ncount(40)\n"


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
