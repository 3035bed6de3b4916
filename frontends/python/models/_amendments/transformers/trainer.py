"""The Trainer runs from its source, over our model of accelerate. What its checkpoints hold is not followed."""

import inspect
import os
from typing import Any

import _native
from torch.utils.data import IterableDataset

from .. import nothing, replace


def _save_checkpoint(self: Any, model: Any, trial: Any, *metrics: Any, **options: Any) -> None:
    folder = f"{self.args.output_dir}/checkpoint-{_native.unknown_text('the step of a checkpoint')}"
    os.makedirs(folder, exist_ok=True)
    if self.args.metric_for_best_model is not None:
        self.state.best_model_checkpoint = folder


def _is_stock(trainer: Any) -> bool:
    """Whether only the libraries' code runs in a step, none of which acts on how many steps have passed."""
    kinds = {type(part) for part in (trainer, *trainer.callback_handler.callbacks, *trainer.model.modules())}
    homes = [kind.__module__ for kind in kinds if not _native.is_modelled(kind)]
    return trainer.compute_loss_func is None and all([home.startswith(("peft.", "transformers.")) for home in homes])


def _all_epochs_as_one(run_epoch: Any) -> Any:
    def _run_epoch(self: Any, **given: Any) -> None:
        args, state, model = self.args, self.state, given["model"]
        if (
            not _is_stock(self)
            or given["resume_from_checkpoint"] is not None
            or isinstance(given["train_dataloader"].dataset, IterableDataset)
        ):
            return _native.call_for_user(run_epoch, self, **given)
        batches = iter(given["train_dataloader"])
        self.current_gradient_accumulation_steps = args.gradient_accumulation_steps
        for _ in range(min(given["steps_in_epoch"], state.max_steps * args.gradient_accumulation_steps)):
            [inputs], items = _native.call_for_user(self.get_batch_samples, batches, 1, args.device)
            _native.call_for_user(self.training_step, model, inputs, items)
            if _native.measures_memory() and state.max_steps > 1:
                self.optimizer.step()
            if _native.measures_memory() and args.gradient_accumulation_steps == 1:
                model.zero_grad()
        self.optimizer.step()
        model.zero_grad()
        state.global_step, state.epoch = state.max_steps, _native.any_float()
        for event in (self.callback_handler.on_step_end, self.callback_handler.on_epoch_end):
            self.control = _native.call_for_user(event, args, state, self.control)
        # The last step need not be one at which it evaluates.
        self.control.should_evaluate |= args.eval_strategy == "steps" and state.eval_steps <= state.max_steps
        later = [given[name] for name in ("trial", "epoch", "ignore_keys_for_eval", "start_time")]
        _native.call_for_user(self._maybe_log_save_evaluate, self._tr_loss, None, model, *later)
        self.control.should_training_stop = True
        return None

    return _run_epoch


def amend(module: Any) -> None:
    if _native.has_own(module.Trainer, "_run_epoch"):
        replace(module.Trainer, _run_epoch=_all_epochs_as_one(module.Trainer._run_epoch))
    names = ("self", "input_data", "use_gather_object")
    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
    _native.import_module("accelerate").Accelerator.gather_for_metrics.__signature__ = inspect.Signature(parameters)
    # Our model of it is there, whether or not it is installed.
    _native.store(module, "datasets", _native.import_module("datasets"))
    replace(module, is_datasets_available=lambda: True, sort_checkpoints=lambda *args, **options: [])
    replace(
        module.Trainer,
        _load_best_model=nothing,
        _save_checkpoint=_save_checkpoint,
        # It would walk through the parameters at each step, for a figure that is only logged.
        floating_point_ops=lambda self, inputs: _native.any_float(),
    )
