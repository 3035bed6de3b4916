"""Progress bars show nothing here. What a subclass adds to them is run."""

from typing import Any

import _native

from ..._subclasses import ignore
from .callback import Callback


class ProgressBar(Callback):
    is_enabled = True
    disable = enable = print = ignore
    trainer = property(lambda self: self._nn_module.trainer)
    total_train_batches = property(lambda self: self.trainer.num_training_batches)

    def get_metrics(self, trainer: Any, pl_module: Any) -> Any:
        versions = [logger.version for logger in trainer.loggers if logger.version not in ("", None)]
        return {**({"v_num": versions[0]} if versions else {}), **trainer.progress_bar_metrics}


class _Shown(ProgressBar):
    def on_train_epoch_end(self, trainer: Any, pl_module: Any) -> None:
        if not _native.is_modelled(type(self).get_metrics):
            _native.call_for_user(self.get_metrics, trainer, pl_module)


class TQDMProgressBar(_Shown):
    def __init__(self, refresh_rate: int = 1, process_position: int = 0, leave: bool = False) -> None:
        self.refresh_rate, self.process_position = refresh_rate, process_position

    def init_train_tqdm(self) -> Any:
        return _native.import_module("tqdm").tqdm()

    init_predict_tqdm = init_sanity_tqdm = init_test_tqdm = init_validation_tqdm = init_train_tqdm

    def on_train_start(self, trainer: Any, pl_module: Any) -> None:
        if not _native.is_modelled(type(self)):
            self.train_progress_bar = _native.call_for_user(self.init_train_tqdm)

    def on_validation_start(self, trainer: Any, pl_module: Any) -> None:
        if not _native.is_modelled(type(self)):
            start = self.init_sanity_tqdm if trainer.sanity_checking else self.init_validation_tqdm
            self.val_progress_bar = _native.call_for_user(start)

    def on_test_start(self, trainer: Any, pl_module: Any) -> None:
        if not _native.is_modelled(type(self)):
            self.test_progress_bar = _native.call_for_user(self.init_test_tqdm)


class RichProgressBarTheme:
    def __init__(self, *args: Any, **styles: Any) -> None:
        pass


class RichProgressBar(_Shown):
    def __init__(
        self, refresh_rate: int = 100, leave: bool = False, theme: Any = None, console_kwargs: Any = None
    ) -> None:
        self.refresh_rate, self.theme = refresh_rate, theme


progress_bar = rich_progress = tqdm_progress = _native.import_module(__name__)
