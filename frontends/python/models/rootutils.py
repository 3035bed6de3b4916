"""rootutils, which finds a project's root by a file in it."""

import os
import sys
from pathlib import Path
from typing import Any

import _filesystem as files
import _native

_USUAL = (".project-root", "setup.cfg", "setup.py", ".git", "pyproject.toml")


def _has(folder: Path, pattern: str) -> bool:
    if any([wildcard in pattern for wildcard in "*?["]):
        return len([*folder.glob(pattern)]) > 0
    return not files.is_missing(files.find(files.place_of(f"{folder}/{pattern}")))


def find_root(search_from: Any = ".", indicator: Any = _USUAL) -> Path:
    start, patterns = Path(files.place_of(search_from)), [indicator] if isinstance(indicator, str) else indicator
    for folder in (start, *start.parents):
        if any([_has(folder, pattern) for pattern in patterns]):
            return folder
    # A copy of the files may lack `.git`, and nothing above the project is seen.
    _native.guess(f"a folder around {_native.shown_path(str(start))} may have {' or '.join(patterns)}")
    raise FileNotFoundError(f"no folder around {search_from} has {' or '.join(patterns)}")


def set_root(
    path: Any, project_root_env_var: bool = True, dotenv: bool = True, pythonpath: bool = False, cwd: bool = False
) -> None:
    files.require_folder(path)
    if project_root_env_var:
        os.environ["PROJECT_ROOT"] = str(path)
    if dotenv:
        _native.import_module("dotenv").load_dotenv(f"{path}/.env")
    if pythonpath:
        sys.path.insert(0, str(path))
    if cwd:
        os.chdir(path)


def setup_root(search_from: Any, indicator: Any = _USUAL, *args: bool, **options: bool) -> Path:
    root = find_root(search_from, indicator)
    set_root(root, *args, **options)
    return root


def autosetup(indicator: Any = ".project-root", *, pythonpath: bool = True, **options: bool) -> Path:
    return setup_root(sys.argv[0], indicator, pythonpath=pythonpath, **options)
