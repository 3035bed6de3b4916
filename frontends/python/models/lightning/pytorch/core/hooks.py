from typing import Any, NoReturn

from ..._subclasses import ignore
from ...fabric.utilities.apply_func import move_data_to_device
from ...fabric.utilities.exceptions import MisconfigurationException


class ModelHooks:
    _unmodelled = " "
    trainer: Any
    zero_grad: Any

    configure_model = configure_sharded_model = on_fit_start = on_fit_end = ignore
    on_train_start = on_train_epoch_start = on_train_batch_start = ignore
    on_train_end = on_train_epoch_end = on_train_batch_end = ignore
    on_validation_start = on_validation_epoch_start = on_validation_batch_start = ignore
    on_validation_end = on_validation_epoch_end = on_validation_batch_end = ignore
    on_test_start = on_test_epoch_start = on_test_batch_start = ignore
    on_test_end = on_test_epoch_end = on_test_batch_end = ignore
    on_predict_start = on_predict_epoch_start = on_predict_batch_start = ignore
    on_predict_end = on_predict_epoch_end = on_predict_batch_end = ignore
    on_before_zero_grad = on_before_backward = on_after_backward = on_before_optimizer_step = ignore

    def on_validation_model_zero_grad(self) -> None:
        self.zero_grad()

    def on_validation_model_eval(self) -> None:
        self.trainer.model.eval()

    def on_validation_model_train(self) -> None:
        self.trainer.model.train()

    on_test_model_eval = on_predict_model_eval = on_validation_model_eval
    on_test_model_train = on_validation_model_train


def _lack(owner: Any, hook: str) -> NoReturn:
    raise MisconfigurationException(f"the trainer got no loader, and {type(owner).__name__} has no {hook} method")


class DataHooks:
    _unmodelled = " "
    prepare_data_per_node = True
    allow_zero_length_dataloader_with_multiple_devices = False

    prepare_data = setup = teardown = ignore

    def train_dataloader(self) -> Any:
        _lack(self, "train_dataloader")

    def val_dataloader(self) -> Any:
        _lack(self, "val_dataloader")

    def test_dataloader(self) -> Any:
        _lack(self, "test_dataloader")

    def predict_dataloader(self) -> Any:
        _lack(self, "predict_dataloader")

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return move_data_to_device(batch, device)

    def on_before_batch_transfer(self, batch: Any, dataloader_idx: int) -> Any:
        return batch

    on_after_batch_transfer = on_before_batch_transfer


class CheckpointHooks:
    _unmodelled = " "
    on_load_checkpoint = on_save_checkpoint = ignore
