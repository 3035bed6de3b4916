"""Writes the table of the names and keywords that exist, from the installed packages.

    ./dev python -m tools.generate.known_names [WHEEL...]
    ./dev python -m tools.generate.known_names --check

The wheels are the other series of PyTorch, one each, for any platform but Windows. Without any, what the table says
about them is kept. `--check` lists where the table and the installed PyTorch differ.
"""

import importlib
import inspect
import itertools
import pkgutil
import sys
import textwrap
import warnings
import zipfile
from collections import defaultdict
from pathlib import Path

import torch

from tools.checker import ROOT
from tools.generate.torch_release import ANY_KEYWORD, Release

TABLE = ROOT / "frontends/python/imports/catalogue.tsv"
# fmt: off
WITH_KEYWORDS = [
    "torch", "torch.Tensor", "torch.amp", "torch.autograd", "torch.cuda.amp", "torch.fft", "torch.linalg", "torch.nn",
    "torch.nn.functional", "torch.nn.init", "torch.nn.parallel", "torch.nn.utils", "torch.nn.utils.parametrizations",
    "torch.nn.utils.rnn", "torch.optim", "torch.optim.lr_scheduler", "torch.special", "torch.utils.checkpoint",
    "torch.utils.data",
]
TORCH_NAMESPACES = [
    *WITH_KEYWORDS, "torch.backends", "torch.cuda", "torch.distributions", "torch.hub", "torch.jit", "torch.nn.modules",
    "torch.nn.parameter", "torch.utils",
]
# Only one release of each is known.
OTHER_NAMESPACES = [
    "abc", "argparse", "bisect", "builtins", "collections", "collections.abc", "configparser", "contextlib", "copy",
    "csv", "dataclasses", "datetime", "einops", "enum", "functools", "glob", "heapq", "inspect", "itertools", "json",
    "logging", "math", "numpy", "numpy.random", "operator", "os", "os.path", "pathlib", "random", "re", "shutil",
    "statistics", "string", "sys", "textwrap", "time", "types", "typing", "warnings",
]
# fmt: on

Table = dict[str, set[str]]


def is_public(name: str) -> bool:
    return name.isidentifier() and not name.startswith("_")


def imported(namespace: str) -> object:
    return torch.Tensor if namespace == "torch.Tensor" else importlib.import_module(namespace)


def names_in(owner: object) -> set[str]:
    submodules = [module.name for module in pkgutil.iter_modules(getattr(owner, "__path__", []))]
    return {*dir(owner), *submodules, *vars(owner).get("_deprecated_attrs", ())}


def callables_in(namespace: str) -> dict[str, object]:
    owner = imported(namespace)
    found = {f"{namespace}.{name}": getattr(owner, name) for name in filter(is_public, dir(owner))}
    for path, value in list(found.items()) if namespace == "torch.nn" else ():
        methods = filter(is_public, dir(value)) if value is torch.nn.Module else ["forward"]
        found |= {f"{path}.{name}": getattr(value, name) for name in methods if hasattr(value, "forward")}
    return {path: value for path, value in found.items() if "torch" in (getattr(value, "__module__", None) or "torch")}


def keywords_of(path: str, value: object, release: Release) -> set[str] | None:
    """Nothing if it may take any."""
    if inspect.isbuiltin(value) or inspect.ismethoddescriptor(value):
        is_alias = value.__name__.rpartition("_")[2] != path.rpartition(".")[2].rpartition("_")[2]
        return None if is_alias else release.native_keywords(path)
    written = release.keywords(path) if inspect.isfunction(value) or inspect.isclass(value) else None
    if written is None or ANY_KEYWORD in written or not callable(value):
        return None
    parameters = inspect.signature(value).parameters.values()
    return written | {one.name for one in parameters if one.kind == one.POSITIONAL_OR_KEYWORD} - {"self"}


def installed_torch(release: Release) -> Table:
    table = {name: set(filter(is_public, names_in(imported(name)))) for name in TORCH_NAMESPACES}
    for namespace in WITH_KEYWORDS:
        for path, value in callables_in(namespace).items():
            keywords = keywords_of(path, value, release)
            if keywords is not None:
                table[f"{path}()"] = keywords
    return table


def installed_others() -> Table:
    table = {name: set(filter(is_public, names_in(imported(name)))) for name in OTHER_NAMESPACES}
    return table | {"<standard>": set(filter(is_public, sys.stdlib_module_names))}


def other_torch(release: Release, ours: Release, table: Table) -> Table:
    """What it has, and the installed release lacks."""
    natives = release.parsed_keywords.keys() - ours.parsed_keywords.keys()
    found = {}
    for namespace in TORCH_NAMESPACES:
        names = release.names(namespace) | (natives if namespace in ("torch", "torch.Tensor") else set())
        private = release.submodules(namespace) - ours.submodules(namespace) - {"__pycache__"}
        found[namespace] = set(filter(is_public, names)) | set(filter(str.isidentifier, private))
    for key in table.keys() - found.keys():
        path = key.removesuffix("()")
        keywords = release.keywords(path)
        found[key] = (release.native_keywords(path) or set()) if keywords is None else keywords
    return {key: words - table[key] for key, words in found.items()}


def history(wheels: list[str], ours: Release, table: Table) -> Table:
    """Each word with the first and the last series that has it."""
    seen: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for wheel in wheels:
        release = Release(zipfile.Path(wheel, "torch/"))
        for key, words in other_torch(release, ours, table).items():
            for word in words:
                seen[key, word].append(release.series)
        seen["<series>", "known"].append(release.series)
    found: Table = defaultdict(set)
    for (key, word), series in seen.items():
        found[key].add("{}:{}.{}-{}.{}".format(word, *min(series), *max(series)))
    return found


def read_table() -> Table:
    table: Table = defaultdict(set)
    for line in TABLE.read_text().splitlines():
        key, _, words = line.partition("\t")
        table[key] |= set(words.split())
    return table


def lines_of(table: Table) -> list[str]:
    return [
        f"{key}\t{line}\n"
        for key in sorted(table)
        for line in textwrap.wrap(" ".join(sorted(table[key])), 240, break_on_hyphens=False) or [""]
    ]


def differences(ours: Release) -> list[str]:
    stored = {key: {word for word in words if ":" not in word} for key, words in read_table().items()}
    installed = installed_torch(ours)
    keys = {key for key in stored if key.startswith("torch")} | installed.keys()
    return sorted(key for key in keys if stored.get(key) != installed.get(key))


def write_table(ours: Release, wheels: list[str]) -> None:
    table = installed_torch(ours)
    kept = {key: {word for word in words if ":" in word} for key, words in read_table().items() if not wheels}
    others = history(wheels, ours, table) if wheels else kept
    for key, words in itertools.chain(others.items(), installed_others().items()):
        if words:
            table[key] = table.get(key, set()) | words
    TABLE.write_text("".join(lines_of(table)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    installed = Release(Path(torch.__file__).parent)
    if sys.argv[1:] == ["--check"]:
        sys.exit("\n".join(differences(installed)) or None)
    write_table(installed, sys.argv[1:])
