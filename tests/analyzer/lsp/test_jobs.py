"""In a file that a job reads, the editor's answers come from that job."""

import pytest

from tests.support.jobs import FILES, listing
from tests.support.lsp_project import ERROR, is_empty, labels, rules

pytest_plugins = ["tests.support.lsp_project"]


@pytest.fixture
def paths(write):
    files = {**FILES, "shapeproof.yaml": listing("python train.py --batch 3", "python train.py --batch 5")}
    return {name: write(name, text) for name, text in files.items()}


def test_an_unsaved_config_breaks_the_model_once_for_both_jobs(client, paths):
    model, config = client.open(paths["model.py"]), client.open(paths["small.yaml"])
    assert client.diagnostics(model) == []
    client.replace(config, "width: 16", "width: 12")

    [found] = client.diagnostics(model, until=bool)
    assert (found["code"], found["severity"]) == ("size-mismatch", ERROR)
    assert model.line(found["range"]["start"]).strip() == "return self.head(hidden)"
    assert "job: python train.py --batch 3" in found["message"]
    assert "also in: python train.py --batch 5" in found["message"]
    blamed = client.diagnostics(config)
    assert [config.quote(one["range"]) for one in blamed] == ["12"]

    client.replace(model, "Linear(16, 2)", "Linear(width, 2)")
    client.diagnostics(config, until=is_empty)


def test_shapes_follow_the_buffers(client, paths):
    model, config = client.open(paths["model.py"]), client.open(paths["small.yaml"])
    assert labels(model, client.hints(model))["hidden"] == ": [3, 16] | [5, 16]"
    assert labels(config, client.hints(config))["width: 16"].endswith("16]")
    client.replace(config, "width: 16", "width: 12")
    hover = client.hover(model, "hid|den = self.stem")
    assert "hidden: float32 [3, 12]" in hover
    assert "width = 12" in hover
    assert "python train.py --batch 3" in hover
    assert "[3, 12]" in client.hover(config, "wi|dth")
    assert client.hover(config, "sm|all") is None


def test_each_entry_shows_what_its_job_finds(client, paths):
    text = listing("python train.py", "python train.py --features 9", "python missing.py")
    found = client.diagnostics(client.open(paths["shapeproof.yaml"], text))
    assert sorted((one["range"]["start"]["line"] + 1, one["code"]) for one in found) == [
        (3, "size-mismatch"),
        (4, "unreadable"),
    ]


@pytest.mark.parametrize(("name", "rule"), [("train.py", "unreadable"), ("model.py", "exception")])
def test_a_half_typed_line_gets_one_error(client, paths, name, rule):
    document = client.open(paths[name], FILES[name].replace("import torch\n", "import torch\nx = = 1\n"))
    [found] = client.diagnostics(document)
    assert (found["code"], document.line(found["range"]["start"])) == (rule, "x = = 1")


def test_a_file_that_no_job_reads_is_quiet_until_one_does(client, paths, write):
    paths["model.py"].write_text(FILES["model.py"].replace("16, 2", "17, 2"))
    extra = client.open(write("extra.py", "import torch\ntorch.zeros(2) + torch.zeros(3)\n"))
    assert client.diagnostics(extra) == []
    train = client.open(paths["train.py"])
    client.replace(train, "import yaml", "import yaml, extra")
    assert rules(client.diagnostics(extra, until=bool)) == ["broadcast-mismatch"]
