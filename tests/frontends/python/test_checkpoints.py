"""Weights fit a module here just where they do in PyTorch, whether the program saved them or they are on the disk."""

import argparse

import pytest
import safetensors.torch
import torch
from torch import nn

from tests.support.repository import Repository
from tests.support.statements import disagreements, real_verdicts, reports, twins
from tools.checker import run

HEADER = """\
import torch
from torch import nn
from safetensors.torch import load_file, save_file
def net(classes=3):
    return nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8), nn.Linear(8, classes))
state = net().state_dict()
"""
SAMPLES = [
    "net({3|5}).load_state_dict(state)",
    "net({3|5}).load_state_dict(state, strict=False)",
    "del state['0.bias']; net().load_state_dict(state, strict={False|True})",
    "state['more'] = state['0.bias']; net().load_state_dict(state{, False|})",
    "state['0.bias'] = {torch.ones(8)|[1.0] * 8}; net().load_state_dict(state)",
    "net().load_state_dict({state|net()})",
    "net().load_state_dict(nn.ModuleDict(dict(module=net())){.module|}.state_dict())",
    "state.pop('0.bias'); assert net().load_state_dict(state, False).missing_keys == ['0.{bias|weight}']",
    "model = net(); model.load_state_dict(net().double().state_dict(), assign={False|True}); model(torch.ones(2, 4))",
    "save_file(state, 'own.safetensors'); net({3|5}).load_state_dict(load_file('own.safetensors'))",
    "save_file(dict(a=torch.ones(2, 3){|.t()}), 'own.safetensors')",
    "net({3|5}).load_state_dict(torch.load('plain.pt'))",
    "net({3|5}).load_state_dict(torch.load('old.pt'))",
    "net({3|5}).load_state_dict(load_file('plain.safetensors'))",
    "net().load_state_dict(torch.load('nested.pt'){['model']|})",
    "assert torch.load('nested.pt')['epoch'] == {7|8}",
    "torch.load('nested.pt')['{model|state_dict}']",
    "torch.optim.Adam(net(){|[0]}.parameters()).load_state_dict(torch.load('nested.pt')['optimizer'])",
    "torch.load('{plain|objects}.pt')",
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8), nn.Linear(8, 3))
    state = model.state_dict()
    torch.save(state, "plain.pt")
    torch.save(state, "old.pt", _use_new_zipfile_serialization=False)
    torch.save(
        {"model": state, "epoch": 7, "optimizer": torch.optim.Adam(model.parameters()).state_dict()}, "nested.pt"
    )
    torch.save({"model": state, "args": argparse.Namespace()}, "objects.pt")
    safetensors.torch.save_file(state, "plain.safetensors")
    return tmp_path


def test_verdicts_are_pytorchs(folder):
    expected = twins(SAMPLES)
    assert disagreements(HEADER, expected, folder) == {}
    assert real_verdicts(HEADER, expected) == expected


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("net(5).load_state_dict(state)", "made for 3 outputs"),
        ("net().load_state_dict(nn.DataParallel(net()).state_dict())", "each saved key starts with 'module.'"),
        ("nn.DataParallel(net()).load_state_dict(state)", "each key of the model starts with 'module.'"),
        ("net().load_state_dict(torch.load('nested.pt'))", "under the key 'model'"),
    ],
)
def test_the_message_names_the_cause(statement, cause, folder):
    [error] = reports(HEADER, [statement], folder)[statement]["diagnostics"]
    assert cause in error["message"]


def test_only_weights_that_are_not_here_are_assumed_to_fit(folder):
    (folder / "cut.pt").write_bytes((folder / "plain.pt").read_bytes()[:200])
    (folder / "lfs.pt").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
    verdicts = {"absent": "proved", "lfs": "proved", "cut": "unknown", "objects": "unknown"}
    expected = {
        f"net(5).load_state_dict(torch.load('{name}.pt', weights_only=False))": verdicts[name] for name in verdicts
    }
    assert disagreements(HEADER, expected, folder) == {}


def test_a_private_checkpoint_does_not_show_its_keys(folder):
    repo = Repository(folder / "repo")
    repo.write(".gitignore", "*.pt\n")
    repo.write("main.py", f"{HEADER}net().load_state_dict(torch.load('last.pt'))")
    torch.save({"hush": torch.ones(1)}, repo.root / "last.pt")
    repo.commit()
    done = run("check", "main.py", cwd=repo.root)
    assert done.returncode == 1
    assert "hush" not in done.stdout + done.stderr
