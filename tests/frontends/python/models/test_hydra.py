"""The model of Hydra, against Hydra."""

import copy
import json
import random

import pytest
from hydra.core.config_store import ConfigStore

from tests.support.configs import GROUPS, SEED, random_project, write
from tests.support.observed import assert_agree, paragraphs
from tests.support.repository import Repository
from tools.checker import run

HEADER = """\
import os, sys, hydra
from dataclasses import dataclass, field
from typing import Any, List
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.utils import get_class, get_original_cwd, instantiate, to_absolute_path
from omegaconf import MISSING, OmegaConf
HERE, store = os.getcwd(), ConfigStore.instance().store
def show(cfg):
    see(OmegaConf.to_container(cfg, resolve=True))
def run(*words, task=show, name="main", base=None):
    sys.argv[1:] = words
    hydra.main("conf", name, base)(lambda cfg: task(cfg))()
def composed(folder, *words, name="main", base="1.1"):
    with hydra.initialize(folder, version_base=base):
        return hydra.compose(name, list(words))
"""
FILES = {f"conf/{name}": text for name, text in GROUPS.items() if "head" not in name} | {
    "conf/main.yaml": "defaults: [model: small, optional local: mine, _self_]\nrate: 8\nsizes: [1, 2]\nnone: null",
    "conf/needy.yaml": "defaults: [model: '???']\nrate: 1",
    "conf/typed.yaml": "defaults: [schema, _self_]\nwidth: '3'",
    "conf/swept.yaml": "rate: 1\nhydra: {mode: MULTIRUN, sweeper: {params: {rate: '2,3'}}}",
    "conf/placed.yaml": "rate: 1\nout: ${hydra:run.dir}\nhydra: {run: {dir: 'runs/${rate}'}, searchpath: [more]}",
    "conf/twice.yaml": "a: 1\na: 2",
    "more/model/tiny.yaml": "width: 0",
}

JOBS = paragraphs("""
    run("model=big", "rate=1e-3", "sizes.0=5", "+extra={a: [1, 'b,c'], d: ${rate}}", "++none=x y", "~model.width")

    run("+experiment=wide", "+model@other=small", "~sizes", "hydra/job_logging=disabled")

    run("model.depth=3")

    run("+rate=3")

    run("~none")

    run("model=huge")

    run("model=50")

    run("data=big")

    run("rate=1,2")

    run("rate=a=b")

    run("rate")

    run("--epochs", "3")

    run(name="needy")

    run(name="absent")

    run(task=lambda cfg: cfg.model.depth)

    run(task=lambda cfg: setattr(cfg, "depth", 1))

    def task(cfg):
        node = HydraConfig.get()
        see(cfg.model, cfg.rate, node.job.num, node.job.override_dirname, node.overrides.task, node.mode.name)
    run("-m", "model=glob(*,exclude=5*)", "rate=range(0.1,0.3,0.1)", task=task)

    run("--multirun", "model=small,big", name="needy")

    run("-cn", "swept", "+n=sort(choice(2,1))")

    run("--config-dir=more", "model=tiny")

    def task(cfg):
        node = HydraConfig.get()
        see(cfg.out, os.path.relpath(os.getcwd(), HERE), get_original_cwd() == HERE, node.runtime.choices.model)
        see(os.path.relpath(to_absolute_path("a"), HERE), node.job.config_name, "id" in node.job, "hydra" in cfg)
        see(OmegaConf.load(f"{node.runtime.output_dir}/.hydra/config.yaml"), os.environ.get("MODE", ""))
    run("+model=tiny", "+hydra.job.env_set.MODE=1", task=task, name="placed", base="1.1")
    see(os.getcwd() == HERE, HydraConfig.initialized())
    run("+model=tiny", "+hydra.job.env_set.MODE=2", task=task, name="placed")

    @dataclass
    class Net:
        depth: int = 2
    @dataclass
    class Deep(Net):
        skip: bool = True
    @dataclass
    class Schema:
        defaults: List[Any] = field(default_factory=lambda: ["_self_", {"net": "plain"}])
        width: int = MISSING
        net: Net = MISSING
    store("schema", Schema)
    store("plain", Net, "net")
    store("deep", Deep(depth=9), "net")
    run("net=deep", "net.skip=0", name="typed", task=lambda cfg: see(cfg, type(OmegaConf.to_object(cfg.net)).__name__))
    run("width=wide", name="typed")

    see(hydra.main(version_base=None)(lambda cfg: cfg + 1)(2))
    run("+a.b=1", name=None)
""")

INSTANCES = paragraphs("""
    pair = {"_target_": "builtins.dict", "a": [1, {"b": "${n}"}], "c": {"_target_": "builtins.int", "_args_": ["3"]}}
    cfg = OmegaConf.create({"n": 2, "pair": pair})
    for convert in ("none", "partial", "object", "all"):
        made = instantiate(cfg.pair, _convert_=convert, d=(4,))
        see(made, [type(value).__name__ for value in made.values()])
    see(instantiate(cfg.pair, _recursive_=False), instantiate(cfg.pair, a=None, _partial_=True)(e=5), instantiate(cfg))
    see(instantiate(cfg.pair.c, "4"), instantiate([pair["c"]]), instantiate(None), get_class("builtins.int"), cfg)

    @dataclass
    class Size:
        n: int = 1
    for convert in ("none", "partial", "object", "all"):
        see(type(instantiate({"_target_": "builtins.dict"}, size=Size(), _convert_=convert)["size"]).__name__)

    see(instantiate({"_target_": "builtins.dict", "_partial_": True, "a": "???"})())
    instantiate({"_target_": "builtins.dict", "a": "???"})

    instantiate({"_target_": "os.sep"})

    instantiate({"_target_": "builtins.dict", "a": "${b}"})

    get_class("os.sep")
""")

pytestmark = pytest.mark.usefixtures("in_project")


@pytest.fixture
def in_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ConfigStore.instance(), "repo", copy.copy(ConfigStore.instance().repo))
    write(FILES)


def test_jobs(tmp_path):
    assert_agree(HEADER, JOBS, tmp_path)


def test_instances(tmp_path):
    assert_agree(HEADER, INSTANCES, tmp_path)


def test_random_defaults_lists(tmp_path):
    rng = random.Random(SEED)
    programs = [f"see(composed('r{at}', *{random_project(rng, f'r{at}')}, base='1.3'))" for at in range(20)]
    assert_agree(HEADER, programs, tmp_path)


def random_override(rng):
    def value(depth=2):
        words = ["1", "-2", "1_0", "010", "1e3", ".5", "TRUE", "null", "a", "a b", "a/b.c", "x:y", "${rate}", "???", ""]
        words += ["'a,b'", '"it\\"s"', "'\\\\'", "a\\,b", "int(2.5)", "str(1)", "big", "small", "$a", "a\\b"]
        if not depth or rng.random() < 0.7:
            return rng.choice(words)
        items = [value(depth - 1) for _ in range(rng.randrange(3))]
        pairs = [f"{rng.choice(['width', 'b', '1'])}{rng.choice([':', ' : '])}{item}" for item in items]
        return rng.choice([f"[{','.join(items)}]", f"[ {' , '.join(items)} ]", f"{{{','.join(pairs)}}}"])

    key = rng.choice(["rate", "rate", "none", "sizes", "sizes.1", "model", "model.width", "new", "new.a", "model@x"])
    word = f"{rng.choice(['', '', '', '+', '++', '++', '~'])}{key}={value()}"
    at = rng.randrange(len(word))
    return word[:at] + rng.choice(" ,'=]}\\(é") + word[at:] if rng.random() < 0.15 else word


def test_random_overrides(tmp_path):
    rng = random.Random(SEED)
    step = "try:\n    result = composed('conf', {!r})\nexcept Exception:\n    result = 'raises'\nsee(result)"
    assert_agree(HEADER, [step.format(random_override(rng)) for _ in range(50)], tmp_path)


TRAIN = """\
import hydra, rootutils, torch
rootutils.setup_root(__file__, indicator=".root", pythonpath=True)
from source import nets
@hydra.main(version_base="1.3", config_path="../conf", config_name="train")
def main(cfg):
    hydra.utils.instantiate(cfg.net)(torch.ones(cfg.batch, cfg.width)).view(-1, 2, 10)
    cfg.data
main()
"""


@pytest.fixture
def check(tmp_path):
    repo = Repository(tmp_path / "repo")
    files = {
        ".root": "",
        ".gitignore": "conf/local/\n",
        "source/train.py": TRAIN,
        "source/nets.py": "from torch.nn import Linear",
        "conf/train.yaml": "defaults: [net: flat, optional local: mine, _self_]\nbatch: 8\nwidth: 6\ndata: here",
        "conf/net/flat.yaml": "_target_: source.nets.Linear\nin_features: 6\nout_features: 10",
    }
    write({repo.root / name: text for name, text in files.items()})
    repo.commit()

    def check(*words, command="check", dims=()):
        options = [f"--dim={dim}" for dim in dims]
        done = run(command, "--format=json", *options, "--", "python", "source/train.py", *words, cwd=repo.root)
        return json.loads(done.stdout)["files"][0] if command == "check" else json.loads(done.stdout)

    return check


@pytest.mark.parametrize("words", [["batch={n}"], ["-m", "batch=4,{n}"], ["+sizes=[1,{n}]", "batch=${sizes.1}"]])
def test_a_dim_in_an_override_stays_symbolic(check, words):
    assert check(*words, command="explain", dims=["n=1..100000"])["works_when"] == "n % 2 == 0"


def test_a_value_is_blamed_on_its_line(check):
    assert check()["verdict"] == "proved"
    (error,) = check("width=7")["diagnostics"]
    assert "conf/net/flat.yaml" in json.dumps(error)


@pytest.mark.parametrize(
    ("word", "verdict"),
    [
        ("net=deep", "breaks"),
        ("depth=3", "breaks"),
        ("data=${oc.env:PROJECT_ROOT}", "proved"),
        ("data=${oc.env:MAYBE_IN_DOTENV}", "unknown"),
        ("hydra/job_logging=of_a_plugin", "unknown"),
        ("--cfg=job", "unknown"),
    ],
)
def test_what_may_come_from_elsewhere_is_no_error(check, word, verdict):
    assert check(word)["verdict"] == verdict
