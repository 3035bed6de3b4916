"""The loggers of tracking services. Their packages have rows."""

from typing import Any

import _effects
import _native

from ..._subclasses import ignore
from .logger import Silent

# The id is drawn for each run, and this stands for any.
_ID = "a1b2c3d4"


class WandbLogger(Silent):
    log_audio = log_image = log_table = log_text = log_video = watch = ignore

    def __init__(
        self,
        name: str | None = None,
        save_dir: Any = ".",
        version: str | None = None,
        offline: bool = False,
        dir: Any = None,
        id: str | None = None,
        anonymous: bool | None = None,
        project: str | None = None,
        log_model: Any = False,
        experiment: Any = None,
        **options: Any,
    ) -> None:
        if offline and log_model:
            raise _native.import_module("lightning.fabric.utilities.exceptions").MisconfigurationException(
                "an offline run cannot upload its model"
            )
        _native.assuming("wandb's calls return")
        self._name, self._version, self._save_dir = project or "lightning_logs", version or id or _ID, save_dir or dir
        self._experiment, self._options = (
            experiment,
            {"name": name, "id": self._version, "config": options.get("config")},
        )

    save_dir = property(lambda self: self._save_dir)

    @property
    def experiment(self) -> Any:
        wandb = _native.import_module("wandb")
        if self._experiment is None:
            self._experiment = wandb._current or wandb.init(**self._options)
        return self._experiment

    def save(self) -> None:
        _ = self.experiment

    def log_hyperparams(self, params: Any) -> None:
        self.experiment.config.update(params)


class _Service(Silent):
    _name, _version, _real_name = "lightning_logs", _ID, ""

    def __init__(self, *args: Any, save_dir: Any = None, **options: Any) -> None:
        _native.assuming(f"{self._real_name.partition('.')[0]}'s calls return")
        self._save_dir = save_dir

    save_dir = property(lambda self: self._save_dir)
    experiment = property(lambda self: _effects.handle(self._real_name))


class CometLogger(_Service):
    _real_name = "comet_ml.Experiment"


class MLFlowLogger(_Service):
    _real_name = "mlflow.MlflowClient"
    experiment_id = run_id = _ID


class NeptuneLogger(_Service):
    _real_name = "neptune.init_run"
