from abc import ABC, abstractmethod
from typing import Any

from ..._subclasses import ignore


class Logger(ABC):
    _unmodelled = " "
    log_dir = root_dir = save_dir = property(lambda self: None)
    group_separator = "/"
    after_save_checkpoint = log_graph = save = ignore

    @property
    @abstractmethod
    def name(self) -> Any: ...

    @property
    @abstractmethod
    def version(self) -> Any: ...

    @abstractmethod
    def log_metrics(self, metrics: Any, step: int | None = None) -> None: ...

    @abstractmethod
    def log_hyperparams(self, params: Any, *args: Any, **kwargs: Any) -> None: ...

    def finalize(self, status: str) -> None:
        self.save()


class Silent(Logger):
    """What it is told changes nothing in the program."""

    _unmodelled = " "
    log_metrics = log_hyperparams = ignore
    name: Any = property(lambda self: self._name)
    version: Any = property(lambda self: self._version)


class _DummyExperiment:
    _is_frozen = True
    _unmodelled = " "
    __setitem__ = ignore

    def __getattr__(self, name: str) -> Any:
        return ignore

    def __getitem__(self, index: Any) -> Any:
        return self


class DummyLogger(Silent):
    _unmodelled = " "
    _name = _version = ""
    experiment = _DummyExperiment()

    def __getattr__(self, name: str) -> Any:
        return ignore


def rank_zero_experiment(fn: Any) -> Any:
    return fn
