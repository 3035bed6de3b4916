"""The schema of the `hydra` node, and the options of its groups."""

from dataclasses import dataclass, field
from typing import Any

from omegaconf import MISSING

from .types import RunMode


@dataclass
class RunDir:
    dir: str = MISSING


@dataclass
class SweepDir:
    dir: str = MISSING
    subdir: str = MISSING


@dataclass
class OverridesConf:
    hydra: list[str] = field(default_factory=list)
    task: list[str] = field(default_factory=list)


@dataclass
class JobConf:
    name: str = MISSING
    chdir: bool | None = None
    override_dirname: str = MISSING
    id: str = MISSING
    num: int = MISSING
    config_name: str | None = MISSING
    env_set: dict[str, str] = field(default_factory=dict)
    env_copy: list[str] = field(default_factory=list)
    config: Any = field(
        default_factory=lambda: {"override_dirname": {"kv_sep": "=", "item_sep": ",", "exclude_keys": []}}
    )


@dataclass
class RuntimeConf:
    version: str = MISSING
    version_base: str = MISSING
    cwd: str = MISSING
    config_sources: list[Any] = MISSING
    output_dir: str = MISSING
    choices: dict[str, Any] = field(default_factory=dict)


def _groups() -> list[Any]:
    chosen = {"launcher": "basic", "sweeper": "basic", "callbacks": None}
    names = ("output", "launcher", "sweeper", "help", "hydra_help", "hydra_logging", "job_logging", "callbacks", "env")
    return [{name: chosen.get(name, "default")} for name in names]


@dataclass
class HydraConf:
    defaults: list[Any] = field(default_factory=_groups)
    mode: RunMode | None = None
    searchpath: list[str] = field(default_factory=list)
    run: RunDir = field(default_factory=RunDir)
    sweep: SweepDir = field(default_factory=SweepDir)
    hydra_logging: dict[str, Any] = MISSING
    job_logging: dict[str, Any] = MISSING
    sweeper: Any = MISSING
    launcher: Any = MISSING
    callbacks: dict[str, Any] = field(default_factory=dict)
    help: Any = MISSING
    hydra_help: Any = MISSING
    output_subdir: str | None = ".hydra"
    overrides: OverridesConf = field(default_factory=OverridesConf)
    job: JobConf = field(default_factory=JobConf)
    runtime: RuntimeConf = field(default_factory=RuntimeConf)
    verbose: Any = False


def _logging(*handlers: str, formatters: tuple[str, ...] = ("simple",), level: str = "INFO") -> dict[str, Any]:
    kinds = {
        "console": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout"},
        "file": {"class": "logging.FileHandler", "filename": "${hydra.runtime.output_dir}/${hydra.job.name}.log"},
    }
    return {
        "version": 1,
        "formatters": {name: {"format": "%(message)s"} for name in formatters},
        "handlers": {name: kinds[name] | {"formatter": formatters[0]} for name in handlers},
        "root": {"level": level, "handlers": [*handlers]},
        "disable_existing_loggers": False,
    }


_DAY_AND_TIME = "${now:%Y-%m-%d}/${now:%H-%M-%S}"
_PLUGINS = "hydra._internal.core_plugins"
BASIC_SWEEPER = f"{_PLUGINS}.basic_sweeper.BasicSweeper"
BASIC_LAUNCHER = f"{_PLUGINS}.basic_launcher.BasicLauncher"
_NO_LOGGING = {"version": 1, "root": None, "disable_existing_loggers": False}
_ONLY_ERRORS = {"version": 1, "root": {"level": "ERROR"}, "disable_existing_loggers": True}

# By their paths below `hydra/`, with those of hydra-colorlog. The texts of help and of log lines are not Hydra's.
OPTIONS: dict[str, Any] = {
    "config": HydraConf,
    "output/default": {
        "run": {"dir": f"outputs/{_DAY_AND_TIME}"},
        "sweep": {"dir": f"multirun/{_DAY_AND_TIME}", "subdir": "${hydra.job.num}"},
    },
    "launcher/basic": {"_target_": BASIC_LAUNCHER},
    "sweeper/basic": {"_target_": BASIC_SWEEPER, "max_batch_size": None, "params": None},
    "help/default": {"app_name": "${hydra.job.name}", "header": "", "footer": "", "template": ""},
    "hydra_help/default": {"hydra_help": MISSING, "template": ""},
    "hydra_logging/default": _logging("console"),
    "hydra_logging/hydra_debug": _logging("console", level="DEBUG"),
    "hydra_logging/colorlog": _logging("console", formatters=("colorlog",)),
    "hydra_logging/none": _NO_LOGGING,
    "hydra_logging/disabled": _ONLY_ERRORS,
    "job_logging/default": _logging("console", "file"),
    "job_logging/stdout": _logging("console"),
    "job_logging/colorlog": _logging("console", "file", formatters=("simple", "colorlog")),
    "job_logging/none": _NO_LOGGING,
    "job_logging/disabled": _ONLY_ERRORS,
    "env/default": {},
}
