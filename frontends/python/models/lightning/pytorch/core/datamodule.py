from typing import Any

import _native
from torch.utils.data import DataLoader, Dataset, IterableDataset

from ..._subclasses import ignore
from .hooks import DataHooks
from .mixins import HyperparametersMixin


class LightningDataModule(DataHooks, HyperparametersMixin):
    _unmodelled = " load_from_checkpoint "
    _nn_package = "lightning"
    CHECKPOINT_HYPER_PARAMS_KEY = "datamodule_hyper_parameters"
    CHECKPOINT_HYPER_PARAMS_NAME = "datamodule_hparams_name"
    CHECKPOINT_HYPER_PARAMS_TYPE = "datamodule_hparams_type"
    name: str | None = None

    load_state_dict = on_exception = ignore

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        self.trainer: Any = None
        self._nn_is_made = True

    def state_dict(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_datasets(
        cls,
        train_dataset: Any = None,
        val_dataset: Any = None,
        test_dataset: Any = None,
        predict_dataset: Any = None,
        batch_size: int = 1,
        num_workers: int = 0,
    ) -> Any:
        if not _native.is_modelled(cls):
            _native.give_up("from_datasets of a subclass is not modelled")

        def hook(datasets: Any, shuffles: bool) -> Any:
            def loader(dataset: Any) -> Any:
                shuffle = shuffles and not isinstance(dataset, IterableDataset)
                return DataLoader(dataset, batch_size, shuffle, num_workers=num_workers)

            return lambda: _native.import_module("lightning_utilities").apply_to_collection(datasets, Dataset, loader)

        made = cls()
        stages = {"train": train_dataset, "val": val_dataset, "test": test_dataset, "predict": predict_dataset}
        for stage, datasets in stages.items():
            if datasets is not None:
                setattr(made, f"{stage}_dataloader", hook(datasets, stage == "train"))
        return made
