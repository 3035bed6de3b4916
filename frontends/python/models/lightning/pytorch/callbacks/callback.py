from typing import Any

from ..._subclasses import ignore


class Callback:
    _unmodelled = " _legacy_state_key "
    _nn_module: Any

    setup = teardown = on_fit_start = on_fit_end = on_sanity_check_start = on_sanity_check_end = on_exception = ignore
    on_train_start = on_train_epoch_start = on_train_batch_start = ignore
    on_train_end = on_train_epoch_end = on_train_batch_end = ignore
    on_validation_start = on_validation_epoch_start = on_validation_batch_start = ignore
    on_validation_end = on_validation_epoch_end = on_validation_batch_end = ignore
    on_test_start = on_test_epoch_start = on_test_batch_start = ignore
    on_test_end = on_test_epoch_end = on_test_batch_end = ignore
    on_predict_start = on_predict_epoch_start = on_predict_batch_start = ignore
    on_predict_end = on_predict_epoch_end = on_predict_batch_end = ignore
    on_before_zero_grad = on_before_backward = on_after_backward = on_before_optimizer_step = ignore
    load_state_dict = on_load_checkpoint = on_save_checkpoint = ignore

    def log(self, *args: Any, **options: Any) -> None:
        self._nn_module.log(*args, **options)

    def log_dict(self, *args: Any, **options: Any) -> None:
        self._nn_module.log_dict(*args, **options)

    @property
    def state_key(self) -> str:
        return type(self).__qualname__

    def _generate_state_key(self, **settings: Any) -> str:
        return f"{type(self).__qualname__}{settings!r}"

    def state_dict(self) -> dict[str, Any]:
        return {}
