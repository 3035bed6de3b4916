"""The config reader's trees, and the readers that frameworks use: json, PyYAML, OmegaConf and Hydra."""

import json
import os
import subprocess
from pathlib import Path

import yaml
from hydra import compose, initialize_config_dir
from omegaconf import DictConfig, ListConfig, OmegaConf
from omegaconf._utils import get_yaml_loader
from omegaconf.errors import OmegaConfBaseException

from tools.checker import BINARY

SEED = int(os.environ.get("SHAPEPROOF_SEED", "0"))
UNKNOWN = "<unknown>"
OPEN = {"<rest>": UNKNOWN}
GROUPS = {
    "model/small.yaml": "width: 1\nrate: ${rate}",
    "model/big.yaml": "defaults: [small]\nwidth: 2",
    "model/50.yaml": "width: 50",
    "model/head/linear.yaml": "# @package _group_\nsize: 3",
    "data/small.yaml": "",
    "data/big.yaml": "- 1\n- 2",
    "experiment/wide.yaml": "# @package _global_\ndefaults:\n- override /model: big\nrate: 9",
}

OmegaConf.register_new_resolver("multiply", lambda x, y: x * y)
OmegaConf.register_new_resolver("sum", lambda x, y: x + y)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def dump_each(jobs):
    """The tree, or the error, for each list of a file and its overrides."""
    arguments = [argument for job in jobs for argument in (*job, "--")]
    done = subprocess.run([BINARY.with_name("config_dump"), *arguments], capture_output=True, timeout=60, check=False)
    assert done.returncode in (0, 2), done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def dump_texts(texts, extension="yaml"):
    files = {f"{i}.{extension}": text for i, text in enumerate(texts)}
    write(files)
    return dump_each([name] for name in files)


def dump(content, *overrides, name="c.yaml"):
    write({name: content})
    return dump_each([[name, *overrides]])[0]


def plain(node):
    assert "error" not in node, node["error"]
    if "entries" in node:
        return {plain(key): plain(value) for key, value in node["entries"]} | (OPEN if "rest" in node else {})
    if "items" in node:
        return [plain(item) for item in node["items"]]
    return float(node["float"]) if "float" in node else node.get("value", UNKNOWN)


def at(node, key):
    for name in key.split("."):
        node = node["items"][int(name)] if "items" in node else {k["value"]: v for k, v in node["entries"]}[name]
    return node


def assert_same(node, expected, source=""):
    """Unlike ==, this tells 1 from 1.0 and True, and minds the order of keys."""
    assert repr(plain(node)) == repr(expected), source


def python_yaml(text):
    """OmegaConf's scalars, with PyYAML's tolerance of duplicate keys."""
    loader = get_yaml_loader()
    loader.construct_mapping = yaml.SafeLoader.construct_mapping
    return yaml.load(text, loader)


def resolved(config):
    """Each value as OmegaConf gives it, or UNKNOWN where reading it fails."""
    if not isinstance(config, DictConfig | ListConfig):
        return config

    def read(key):
        try:
            return resolved(config[key])
        except OmegaConfBaseException:
            return UNKNOWN

    return {key: read(key) for key in config} if OmegaConf.is_dict(config) else [read(i) for i in range(len(config))]


def hydra(folder, *overrides):
    with initialize_config_dir(str(Path(folder).resolve()), version_base="1.1"):
        return resolved(compose("main", list(overrides)))


def random_value(rng, depth=3):
    if depth and rng.random() < 0.6:
        values = [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
        return values if rng.random() < 0.5 else {rng.choice(["a", "b c", "é", "1", "", "x.y"]): v for v in values}
    words = ["", "no", "0x1", "a: b", "// c", "/*", 'q"\\', "it's", "é😀", "NaN", "two\nlines\n", " x ", "#", "[", "~"]
    numbers = [0, -7, 2**63 - 1, -(2**63), 1.0, -0.0, 1e-5, 1e22, float("inf"), -float("inf"), float("nan")]
    return rng.choice([None, True, False, rng.random(), *words, *numbers])


def random_project(rng, folder):
    """Groups that bring in only later ones, so that there is no circle."""
    groups = ["a", "a/b", "c", "c/d"]

    def content(depth=2):
        values = [rng.randrange(100), rng.randrange(100), "???", None, "${top}"]
        return {
            key: content(depth - 1) if depth and key in "abc" else rng.choice(values)
            for key in rng.sample("abcxyz", rng.randrange(4))
        }

    def defaults(home, later):
        entries, overrides = ["_self_"] * rng.randrange(2), []
        for group in rng.sample(later, rng.randint(0, min(2, len(later)))):
            name = group.removeprefix(f"{home}/") if not home or group.startswith(f"{home}/") else f"/{group}"
            package = rng.choice(["", "", "", "@p", "@_here_", "@_global_", "@_global_.q.r", "@_group_"])
            option = rng.choice(["one", "two", "one", "two", None, ["one", "two"]])
            forms = [{name + package: option}] * 3 + [f"{name}/one{package}", {f"optional {name}": "absent"}]
            entries.append(rng.choice(forms))
        if home and later and rng.random() < 0.1:
            overrides.append({f"override /{rng.choice(later)}": "two"})
        rng.shuffle(entries)
        return {"defaults": entries + overrides}

    write({f"{folder}/main.yaml": yaml.safe_dump(defaults("", groups) | content() | {"top": 1})})
    for i, group in enumerate(groups):
        for option in ("one", "two"):
            header = rng.choice(["", "", "", "# @package _global_\n", "# @package h.i\n", "# hi\n# @package h\n"])
            write(
                {
                    f"{folder}/{group}/{option}.yaml": header
                    + yaml.safe_dump(defaults(group, groups[i + 1 :]) | content())
                }
            )
    group = rng.choice(groups)
    return rng.choice([[], [], [f"{group}=two"], [f"~{group}"], [f"+{group}@n=one"], [f"{group}=[two,one]", "top=2"]])
