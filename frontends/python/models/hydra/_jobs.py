"""`hydra.main`: its command line, sweeps, and what surrounds each job."""

import functools
import os
import sys
from typing import Any

import _filesystem as files
import _native
from omegaconf import OmegaConf

from . import conf
from ._composition import UNSTATED, Session, version_for
from ._grammar import parse
from ._releases import RELEASE
from ._sources import folder_of, is_file
from ._sweeps import MAX_JOBS, TOO_MANY
from .core.global_hydra import GlobalHydra
from .core.hydra_config import HydraConfig
from .errors import ConfigCompositionException, HydraException, MissingConfigException, SearchPathException
from .types import RunMode

_SWITCHES = (
    "--help -h",
    "--hydra-help",
    "--version",
    "--resolve",
    "--run -r",
    "--multirun -m",
    "--shell-completion -sc",
)
_OPTIONS = ("--package -p", "--config-path -cp", "--config-name -cn", "--config-dir -cd", "--experimental-rerun")
_REPORTS = ("help", "hydra_help", "version", "resolve", "shell_completion", "experimental_rerun", "cfg", "info")


def _command_line() -> dict[str, Any]:
    words = sys.argv[1:]
    if not any([word.startswith("-") for word in words]):
        return {"overrides": words}
    parser = _native.import_module("argparse").ArgumentParser(add_help=False)
    for names in _SWITCHES + _OPTIONS:
        parser.add_argument(*names.split(), action="store_true" if names in _SWITCHES else "store")
    parser.add_argument("--cfg", "-c", choices=["job", "hydra", "all"])
    parser.add_argument("--info", "-i", nargs="?", const="all")
    parser.add_argument("overrides", nargs="*")
    given = vars(parser.parse_args(words))
    if any([given[name] for name in _REPORTS]):
        _native.halt("with these options Hydra prints a report, and runs no job")
    return given  # type: ignore[no-any-return]


def job_name_of(module: Any) -> str:
    return os.path.splitext(os.path.basename(module.__file__))[0]  # type: ignore[no-any-return]


def folder_beside(module: Any, config_path: Any) -> list[Any]:
    """The start of the search path."""
    if config_path is None:
        return []
    if config_path.endswith((".yaml", ".yml")):
        if RELEASE is None:
            _native.guess("config_path names a file, as it did before Hydra 1.1, and your release is not known")
        raise ValueError("config_path names a folder, and config_name the file in it")
    if config_path.startswith("pkg://"):
        return [folder_of(config_path)]
    folder = os.path.normpath(os.path.join(os.path.dirname(files.place_of(module.__file__)), config_path))
    place = files.place_of(folder)
    if not files.is_folder(files.find(place)):
        if files._is_beyond_git(place):
            _native.give_up(f"Hydra's configs are in {_native.shown_path(place)}, which is not here")
        raise MissingConfigException(f"the folder of Hydra's configs, {_native.shown_path(place)}, does not exist")
    return [folder]


def _home_of(task: Any) -> Any:
    while _native.has_own(task, "__wrapped__"):
        task = task.__wrapped__
    return _native.module_of(task) or _native.callers_module()


def _folders_for(module: Any, config_path: Any, extra: Any) -> list[Any]:
    folders = folder_beside(module, config_path)
    # Outside the script, a relative path names a package.
    is_package = folders and module.__name__ != "__main__" and not config_path.startswith(("/", "pkg://"))
    if is_package and not is_file(f"{folders[0]}/__init__.py"):
        raise MissingConfigException(f"Hydra imports '{config_path}' from {module.__name__}, and it has no __init__.py")
    if extra is not None and not os.path.isdir(extra):
        raise SearchPathException(f"the folder '{extra}' of --config-dir does not exist")
    return folders if extra is None else [*folders, os.path.abspath(extra)]


def refuse_sweeps(overrides: list[Any]) -> None:
    for override in overrides:
        if override.is_sweep():
            raise ConfigCompositionException(
                f"'{override.word}' is a sweep, which needs --multirun; a list takes brackets, and text quotes"
            )


def _make_folder(path: str) -> None:
    """Unlike os.makedirs, it raises no doubt about what else may be there."""
    place = files.place_of(path)
    if place is None or files.is_missing(files.find(place)):
        if place is not None:
            _make_folder(os.path.dirname(place))
        files.put(place, files.MADE)


def _set_up_logging(settings: Any) -> None:
    settings = None if settings is None else OmegaConf.to_container(settings, resolve=True)
    if settings is None or settings["root"] is None:
        return
    logging = _native.import_module("logging")
    logging.getLogger().setLevel(settings["root"].get("level", "WARNING"))
    for handler in settings.get("handlers", {}).values():
        if "filename" in handler:
            open(handler["filename"], "a").close()


def _prepare_job(config: Any, folder: str, changes_folder: bool) -> Any:
    """Gives the config that the task gets."""
    node = config.hydra
    node.runtime._content["output_dir"] = output = os.path.abspath(folder)
    HydraConfig().set_config(config)
    task_config = config.copy()
    task_config._remove("hydra")
    _make_folder(output)
    if changes_folder:
        os.chdir(output)
    _set_up_logging(node.job_logging)
    if node.output_subdir is not None:
        _make_folder(os.path.join(output, node.output_subdir))
        for name, saved in (("config", task_config), ("hydra", HydraConfig().cfg), ("overrides", node.overrides.task)):
            OmegaConf.save(saved, os.path.join(output, node.output_subdir, f"{name}.yaml"))
    if node.callbacks:
        _native.unmodelled("a callback of Hydra's")()
    return task_config


def _run_job(task: Any, session: Session, config: Any, *folder_keys: str) -> None:
    HydraConfig().set_config(config)
    job, start = config.hydra.job, os.getcwd()
    changes_folder = session.is_legacy if job.chdir is None else job.chdir
    folder = os.path.join(*[str(OmegaConf.select(config, key)) for key in folder_keys])
    task_config = _prepare_job(config, folder, changes_folder)
    os.environ.update(job.env_set)
    _native.call_for_user(task, task_config)
    HydraConfig().cfg = None
    if changes_folder:
        os.chdir(start)


def _alternatives(override: Any, session: Session, name: Any) -> list[Any]:
    if not override.is_sweep():
        return [override]
    choices = override.value.choices
    if override.is_hydras():
        raise ConfigCompositionException(f"'{override.word}' sweeps over a setting of Hydra's own")
    if choices is None:
        raise HydraException(f"'{override.word}' sweeps over an interval, which the basic sweeper cannot")
    if callable(choices):
        choices = choices(session.sources_for(name, []).options_of(override.key))
    return [override.with_value(choice) for choice in choices]


def _combinations(session: Session, name: Any, overrides: list[Any], node: Any) -> list[Any]:
    if node.sweeper._target_ != conf.BASIC_SWEEPER:
        _native.give_up(f"the jobs that {node.sweeper._target_} chooses are not modelled")
    if node.launcher._target_ != conf.BASIC_LAUNCHER:
        _native.assuming(f"{node.launcher._target_} runs each job as Hydra's basic launcher does")
    listed = [parse(f"{key}={value}") for key, value in (node.sweeper.params or {}).items()]
    combinations: list[Any] = [[]]
    for override in {one.prefix + one.target: one for one in listed + overrides}.values():
        combinations = [[*start, one] for start in combinations for one in _alternatives(override, session, name)]
        if len(combinations) > MAX_JOBS:
            _native.give_up(TOO_MANY)
    return combinations


def _sweep_configs(session: Session, name: Any, overrides: list[Any], node: Any) -> list[Any]:
    configs = [session.compose(name, chosen) for chosen in _combinations(session, name, overrides, node)]
    for number, config in enumerate(configs):
        config.hydra.job.id = config.hydra.job.num = number
    return configs


def _start(task: Any, config_path: Any, name: Any, version: tuple[int, int]) -> tuple[Session, list[Any], bool]:
    """The config of each job, and whether they are those of a sweep."""
    given, module = _command_line(), _home_of(task)
    folders = _folders_for(module, given.get("config_path") or config_path, given.get("config_dir"))
    session, name = Session(folders, job_name_of(module), version), given.get("config_name") or name
    GlobalHydra().initialize(session)
    overrides = [parse(word) for word in given["overrides"]]
    if given.get("multirun"):
        overrides.append(parse("hydra.mode=MULTIRUN"))
    config = session.compose(name, overrides, True)
    if config.hydra.mode is RunMode.MULTIRUN:
        return session, _sweep_configs(session, name, overrides, config.hydra), True
    refuse_sweeps(overrides)
    if config.hydra.mode is None:
        config.hydra.mode = RunMode.RUN
        config.hydra.overrides.hydra.append("hydra.mode=RUN")
    return session, [config], False


def _run(task: Any, config_path: Any, name: Any, version: tuple[int, int]) -> None:
    session, configs, is_sweep = _start(task, config_path, name, version)
    for config in configs:
        _run_job(
            task, session, config, *(("hydra.sweep.dir", "hydra.sweep.subdir") if is_sweep else ("hydra.run.dir",))
        )
    GlobalHydra().clear()


def _run_for_handler(*args: Any) -> None:
    """Hydra prints an exception and exits. That matters only to a handler, and the exception says more."""
    try:
        _run(*args)
    except Exception as error:
        GlobalHydra().clear()
        if "HYDRA_FULL_ERROR" in [*os.environ] and os.environ["HYDRA_FULL_ERROR"] == "1":
            raise
        _native.raise_in_place_of(SystemExit(1), error)


def main(config_path: Any = UNSTATED, config_name: Any = None, version_base: Any = UNSTATED) -> Any:
    version = version_for(version_base)
    if config_path is UNSTATED:
        config_path = "." if version < (1, 2) else None

    def decorate(task: Any) -> Any:
        @functools.wraps(task)
        def run(cfg_passthrough: Any = None) -> Any:
            if cfg_passthrough is not None:
                return _native.call_for_user(task, cfg_passthrough)
            return (_run_for_handler if _native.is_catching() else _run)(task, config_path, config_name, version)

        return run

    return decorate
