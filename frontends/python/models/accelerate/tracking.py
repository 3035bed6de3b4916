"""Trackers. The program's own are called. Those of other packages have rows in the table of effects."""

from typing import Any

import _native
import torch
from _effects import handle

from .state import Process

_NAMES = ("aim", "clearml", "comet_ml", "dvclive", "mlflow", "swanlab", "tensorboard", "trackio", "wandb")
_RUNS = {"tensorboard": "tensorboard.SummaryWriter", "wandb": "wandb.run", "comet_ml": "comet_ml.Experiment"}


def on_main_process(method: Any) -> Any:
    def on_main(self: Any, *args: Any, **kwargs: Any) -> Any:
        is_skipped = self.main_process_only and Process.current.process_index != 0
        return None if is_skipped else _native.call_for_user(method, self, *args, **kwargs)

    return on_main


class GeneralTracker:
    main_process_only = True

    def __init__(self, _blank: bool = False) -> None:
        pass

    def _ignore(self, *args: Any, **kwargs: Any) -> None:
        pass

    start = store_init_configuration = log = finish = _ignore


class _Packaged(GeneralTracker):
    _is_frozen = True
    tracker = writer = run = property(lambda self: handle(_RUNS.get(self.name, self.name)))
    log_images = log_table = GeneralTracker._ignore

    def __init__(self, name: str) -> None:
        self.name = name

    def complain(self, problem: str) -> None:
        """Accelerate passes over a tracker that is not installed."""
        if _native.installed_version(self.name) is None:
            _native.guess(f"{problem}, if {self.name} is installed")
        raise ValueError(problem)

    def store_init_configuration(self, values: Any) -> None:
        for key, value in values.items() if self.name == "tensorboard" and _native.is_known(values) else ():
            if _native.is_known(value) and not isinstance(value, (int, float, str, torch.Tensor, type(None))):
                self.complain(f"TensorBoard cannot store '{key}' of the config, which is a {type(value).__name__}")


def chosen_trackers(log_with: Any, logging_dir: Any) -> list[GeneralTracker]:
    chosen: list[GeneralTracker] = []
    for entry in [] if log_with is None else log_with if isinstance(log_with, (list, tuple)) else [log_with]:
        if isinstance(entry, GeneralTracker):
            chosen.append(entry)
        elif entry == "all":
            chosen += [_Packaged(name) for name in _NAMES if _native.installed_version(name) is not None]
        elif entry not in _NAMES:
            raise ValueError(f"accelerate has no tracker called {entry!r}")
        else:
            tracker = _Packaged(entry)
            if entry in ("aim", "tensorboard") and logging_dir is None:
                tracker.complain(f"logging with {entry} needs a project_dir or a logging_dir")
            chosen.append(tracker)
    return chosen


class Tracking:
    """The part of Accelerator that talks to them. Only the main process has any."""

    log_with: list[GeneralTracker]
    is_main_process: Any
    _nn_is_tracking = False

    @property
    def trackers(self) -> list[GeneralTracker]:
        return self.log_with if self._nn_is_tracking and self.is_main_process else []

    def _nn_own_trackers(self) -> list[Any]:
        """Asks for the rank only where that matters."""
        own = [tracker for tracker in self.log_with if not isinstance(tracker, _Packaged)]
        return own if own and self.trackers else []

    def init_trackers(self, project_name: str, config: Any = None, init_kwargs: Any = None) -> None:
        self._nn_is_tracking = True
        for tracker in self._nn_own_trackers():
            tracker.start()
        if not _native.is_a(config, type(None)):
            for tracker in self.trackers:
                tracker.store_init_configuration(config)

    def get_tracker(self, name: str, unwrap: bool = False) -> Any:
        trackers: list[Any] = self.trackers
        for tracker in trackers:
            if tracker.name == name:
                return tracker.tracker if unwrap else tracker
        if trackers:
            raise ValueError(f"the accelerator has no tracker called {name!r}")
        return GeneralTracker()

    def log(self, values: Any, step: int | None = None, log_kwargs: Any = None) -> None:
        for tracker in self._nn_own_trackers():
            _native.call_for_user(tracker.log, values, step=step, **(log_kwargs or {}).get(tracker.name, {}))
