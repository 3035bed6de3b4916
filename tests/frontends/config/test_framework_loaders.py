"""A config that its framework's loader refuses is an error. Python's json, PyYAML and Hydra are the oracles."""

import json
import random
from pathlib import Path

import pytest
import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from tests.support.configs import GROUPS, SEED, write
from tests.support.repository import EXAMPLES, Repository
from tools.checker import report, run

pytestmark = [pytest.mark.usefixtures("in_scratch_folder"), pytest.mark.filterwarnings("ignore::UserWarning")]

TALKNET = (EXAMPLES / "nemo-talknet/fixed/config.yaml").read_text()
TRANSFORMS = (EXAMPLES / "image-transforms/fixed.yaml").read_text()
VOICE = {
    "audio": {"sample_rate": 22050},
    "espeak": {"voice": "en"},
    "num_symbols": 4,
    "num_speakers": 1,
    "phoneme_id_map": {"_": [0], "^": [1], "$": [2]},
}
JSON_CONFIGS = {
    "transformers": (EXAMPLES / "transformers/fixed/config.json").read_text(),
    "stable-audio-tools": (EXAMPLES / "stable-audio/fixed.json").read_text(),
    "Piper": json.dumps(VOICE),
    "the Trainer": json.dumps({"train_micro_batch_size_per_gpu": "auto", "zero_optimization": {"stage": 1}}),
}
SAVED = {
    "comment": lambda text: f"{text.rstrip()}\n/* last */".encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}
PROGRAM = "import hydra\n\n@hydra.main(config_path='conf', config_name='main')\ndef main(cfg): ...\n"
STORE = "from hydra.core.config_store import ConfigStore\ncs = ConfigStore.instance()\n"


def check(name, content, *options):
    write({name: content})
    return report("check", name, None, *options)


def errors(result):
    found = [one for one in result["diagnostics"] if one["severity"] == "error"]
    return [(one["location"]["path"], one["location"]["line"], one["message"]) for one in found]


def raises(function, *errors):
    try:
        function()
    except errors:
        return True
    return False


def composed():
    with initialize_config_dir(str(Path("conf").resolve()), version_base="1.1"):
        return compose("main")


def hydra_project(main, more=None):
    write({f"conf/{name}": text for name, text in GROUPS.items()} | (more or {}))
    return check("conf/main.yaml", main)


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("framework", JSON_CONFIGS)
def test_json_that_python_refuses(framework, way):
    ((path, _, message),) = errors(check("config.json", SAVED[way](JSON_CONFIGS[framework])))
    assert raises(lambda: json.loads(Path(path).read_text(encoding="utf-8")), ValueError)
    assert message.startswith(f"{framework} refuses")
    assert way in message


def test_json_that_python_takes():
    text = JSON_CONFIGS["transformers"].replace("{", '{"url": "a//b/*", "url": NaN,', 1).replace("\n", "\r\n")
    assert json.loads(text)
    assert check("config.json", text)["verdict"] == "proved"
    assert check("config.jsonc", f"// To be converted.\n{text}")["verdict"] == "proved"


def test_a_refusal_has_its_place_and_nothing_to_replay():
    text = JSON_CONFIGS["transformers"].replace("{", '{\n"é": 1, // why', 1)
    (error,) = check("config.json", text, "--confirm")["diagnostics"]
    assert (error["location"]["line"], error["location"]["column"]) == (2, 9)
    assert error["confirmation"]["status"] == "nothing-to-replay"


def test_deepspeed_by_itself_reads_hjson():
    plain = '{"train_micro_batch_size_per_gpu": 2, "zero_optimization": {"stage": 1}}'
    twice = plain.replace('"stage": 1', '"stage": 1, "stage": 2')
    assert check("ds.json", f"// Notes\n{plain}".encode("utf-8-sig"))["verdict"] == "proved"
    assert errors(check("ds.json", twice)) == [("ds.json", 1, "DeepSpeed refuses the duplicate key 'stage'")]
    assert check("ds.json", twice, "--dim=micro_batch=2")["verdict"] == "proved"
    assert check("ds.json", f"// Notes\n{plain}", "--dim=micro_batch=2")["verdict"] == "breaks"


@pytest.mark.parametrize(
    "more",
    [
        b"a: 1\na: 2",
        b"a: {b: 1, 'b': 2}",
        b"a: {1: x, 1: y}",
        b"a: &a {b: 1}\nc: {<<: *a, b: 2}",
        b"a: 1\t# why",
        b"a:\t1",
        b"a: [1,\t2]",
        b"a: 'x\ty' # z\t",
        b'a: "x\n  \ty"',
        b"a: |\n  x\ty\nb: 1",
        "# réglé".encode("cp1252"),
        "# réglé".encode(),
    ],
)
def test_yaml_as_omegaconf_loads_it(more):
    result = check("c.yaml", TALKNET.encode() + more, "--dim=samples=165900")
    assert bool(errors(result)) == raises(lambda: OmegaConf.load("c.yaml"), yaml.YAMLError, UnicodeError)


def test_pyyaml_takes_duplicates_and_leaves_references_as_text():
    path, text = "c.yml", (EXAMPLES / "styletts2/fixed.yml").read_text()
    assert check(path, text + "log: ${HOME}/a\nlog: ${nowhere}\nsame: ${log}\n", "--dim=gpus=4")["verdict"] == "proved"
    assert check(path, text + "size: 8\nbatch_size: ${size}\n", "--dim=gpus=4")["verdict"] != "proved"
    assert "PyYAML refuses a tab" in errors(check(path, text + "log:\ta\n"))[0][2]


@pytest.mark.parametrize(
    ("main", "more", "place", "words"),
    [
        ("defaults:\n- model: smal", {}, ("conf/main.yaml", 2), "cannot find conf/model/smal.yaml"),
        ("defaults: [model: x]", {"conf/model/x.yml": "a: 1"}, ("conf/main.yaml", 1), "cannot find"),
        ("defaults: [model: big]", {"conf/model/big.yaml": "\ndefaults: [head: x]"}, ("conf/model/big.yaml", 2), "x."),
        ("defaults: [_self_, modle: small]", {"train.py": PROGRAM}, ("conf/main.yaml", 1), "cannot find"),
        ("defaults: [_self_, modle: small]", {"train.py": "import lib\n" + PROGRAM}, ("conf/main.yaml", 1), "find"),
        (
            "defaults: [_self_, comon]",
            {"a.py": "import lib\n" + PROGRAM, "conf/common.yaml": ""},
            ("conf/main.yaml", 1),
            "comon",
        ),
        ("defaults: [_self_, schema]", {"a.py": "import os, b\n" + PROGRAM, "b.py": ""}, ("conf/main.yaml", 1), "find"),
        ("optimiser: {_target_: torch.optim.SGD}\nlr: 1\nlr: 2", {}, ("conf/main.yaml", 3), "duplicate key 'lr'"),
        ("defaults: [model: x]", {"a.py": STORE + "cs.store(name='y', node=Y)"}, ("conf/main.yaml", 1), "cannot find"),
        ("defaults: [model: small]", {"conf/model/small.yaml": "a: 1\na: 2"}, ("conf/model/small.yaml", 2), "key 'a'"),
        ("defaults: [model: small, data: big]\ndata: {a: 1}", {}, ("conf/main.yaml", 2), "a list with a map"),
        ("defaults:\n- model: small\n- model: '50'", {}, ("conf/main.yaml", 2), "two options"),
    ],
)
def test_what_hydra_cannot_compose(main, more, place, words):
    ((path, line, message),) = errors(hydra_project(main, more))
    assert raises(composed, HydraException, yaml.YAMLError)
    assert (path, line) == place
    assert words in message
    assert run("check", ".").returncode == 1


@pytest.mark.parametrize(
    ("main", "more"),
    [
        ("defaults: [model: x]", {"src/a.py": STORE + "cs.store(group='model', name='x', node=X)"}),
        ("defaults: [model: x]", {"a.py": STORE + "for name in NAMES:\n    cs.store(name, node=dict(name='y'))"}),
        ("defaults: [model: x]", {"a.py": "from hydra_zen import store"}),
        ("defaults: [model: x]", {"hydra_plugins/a.py": "class Mine(SearchPathPlugin): ..."}),
        ("defaults: [model: x]\nhydra: {searchpath: ['pkg://more']}", {}),
        ("defaults: [model: x]", {".gitignore": "conf/model/x.yaml"}),
        ("defaults: [optional model: x]", {}),
        ("defaults: [model: '???']", {}),
        ("defaults: [_self_, schema]", {}),
        ("defaults: [_self_, schema]", {"train.py": "import os, lib.configs\n" + PROGRAM}),
        ("defaults: [_self_, _main, optim: adam]", {"train.py": PROGRAM, "own.py": "if 1:\n  from lib import Model"}),
        ("defaults: [model: small, ../../shared]", {"train.py": PROGRAM}),
        ("defaults: [red, green]", {"train.py": PROGRAM}),
        ("defaults: [_self_, /trainer: gpu]", {"train.py": PROGRAM}),
    ],
)
def test_an_absent_file_that_may_come_from_elsewhere(tmp_path, main, more):
    Repository(tmp_path)
    assert hydra_project(main, more)["verdict"] == "skipped"


def test_mending_a_hydra_config_is_no_news(tmp_path):
    repository = Repository(tmp_path)
    hydra_project("defaults: [model: smal]", {"other.yaml": TRANSFORMS})
    repository.branch()
    repository.replace("conf/main.yaml", "smal", "small")
    assert repository.news() == []
    repository.commit()
    repository.git("branch", "--force", "main")
    Path("conf/model/small.yaml").unlink()
    assert ["cannot find" in found["message"] for found in repository.news()] == [True]


def test_hydra_overlooks_a_header_after_a_byte_order_mark():
    marked = "# @package _global_\nwidth: 5".encode("utf-8-sig")
    write({"conf/model/a.yaml": marked, "p.py": "from shapeproof import config\nassert config.model.width == 5"})
    result = check("conf/main.yaml", "defaults: [model: a]", "--pipeline=p.py")
    assert composed() == {"model": {"width": 5}}
    assert (result["verdict"], [one["severity"] for one in result["diagnostics"]]) == ("proved", ["warning"])


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (TALKNET.replace("${model.d_char}", "${model.d_chars}"), "model.encoder.feat_in"),
        (TALKNET.replace("activation: relu", "activation: ${act}"), "model.encoder.activation"),
        (TALKNET + "unread: ${nowhere}", None),
        (TALKNET.replace("activation: relu", "activation: ${mine:act}"), None),
        (TRANSFORMS.replace("[0.5]", "['${mean}']", 1), "data.transform.transforms.4.mean.0"),
        (TRANSFORMS.replace("batch_size: 4", "batch_size: ${batch}"), "data.batch_size"),
        (TRANSFORMS.replace("root: photos", "root: ${folder}"), None),
        ("# @package train\n" + TRANSFORMS.replace("size: 512", "size: ${side}"), None),
    ],
)
def test_a_reference_that_the_framework_reads(text, key):
    found = errors(check("c.yaml", text, "--dim=samples=165900"))
    assert [message.partition(":")[0] for _, _, message in found] == [f"OmegaConf cannot read {key}"] * bool(key)


def test_another_file_may_bring_what_a_reference_needs():
    part = TRANSFORMS.replace("size: 512", "size: ${side}")
    assert check("conf/data/photos.yaml", part)["verdict"] == "breaks"
    write({"conf/main.yaml": "defaults: [_self_]\nside: 512"})
    assert check("conf/data/photos.yaml", part)["verdict"] == "unknown"
    write({"conf/main.yaml": "defaults: [base]\nside: 512"})
    assert check("conf/base.yaml", part)["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("x = config.fine", "proved"),
        ("x = config.bad", "breaks"),
        ("x = config.get('chain', 1)", "breaks"),
        ("assert 'bad' in config and config.sizes[0] == 1", "proved"),
        ("x = config.sizes[1] + 1", "breaks"),
        ("(lambda bad, **more: bad + 1)(**config)", "breaks"),
        ("try:\n    x = config.bad\nexcept Exception:\n    pass", "proved"),
        ("from omegaconf import OmegaConf\nx = OmegaConf.create(config).fine", "proved"),
        ("from omegaconf import OmegaConf\nx = OmegaConf.create(config)['bad']", "breaks"),
        ("from omegaconf import OmegaConf\nx = OmegaConf.create(config).bad + 1", "breaks"),
        ("from hydra.utils import instantiate\ninstantiate(config.made)", "breaks"),
    ],
)
def test_a_reference_raises_when_a_pipeline_reads_it(code, verdict):
    write({"p.py": f"from shapeproof import config\n{code}"})
    text = (
        "bad: ${no}\nchain: ${bad}\nsizes: [1, '${no}']\nfine: ${sizes.0}\nmade: {_target_: builtins.dict, a: '${no}'}"
    )
    assert check("c.yaml", text, "--pipeline=p.py")["verdict"] == verdict


def test_a_reference_in_a_file_of_no_known_loader_is_unknown():
    write({"p.py": "from shapeproof import config\nassert config.root.endswith('data')"})
    assert check("c.yaml", "root: a\nroot: ${HOME}/data", "--pipeline=p.py")["verdict"] == "unknown"


def test_random_references_fail_as_in_omegaconf():
    rng = random.Random(SEED)
    paths = ["a", "b", "c", "m.x", "m.y", "l.0", "l.2", "l.x", "a.x", ".a", "..a", "no"]
    forms = ["${%s}", "${%s}", "x${%s}", "${oc.select:%s,1}", "${oc.select:l,${%s}}", "${oc.env:UNSET_NAME,${%s}}"]
    write({"p.py": "from shapeproof import config\nx = config.a"})
    verdicts = set()
    for _ in range(40):
        config = {key: rng.choice(forms) % rng.choice(paths) for key in "abc"} | {"m": {"x": 1}, "l": [1]}
        text = yaml.safe_dump(config | {"sign": "${m}"})
        verdict = check("c.yaml", text, "--pipeline=p.py")["verdict"]
        fails = raises(lambda text=text: OmegaConf.create(text).a, OmegaConfBaseException, RecursionError)
        assert (verdict == "breaks") == fails, text
        verdicts.add(verdict)
    assert verdicts == {"breaks", "proved"}
