"""transformers runs from its source, but for its lazy modules, its docstrings, the Hub, and its files of weights."""

from collections.abc import Callable
from typing import Any

import _native

from .. import documenting, nothing, replace, unchanged
from .._lazy_modules import Scan, lazy_module

IS_LARGE = IS_LAZY = True


def _imports(module: Any) -> None:
    replace(
        module,
        _LazyModule=lazy_module,
        define_import_structure=lambda module_path, prefix=None: Scan(prefix),
        # A kernel from the Hub computes what the layer that it replaces does.
        is_kernels_available=lambda *versions: False,
    )


def _docstrings(module: Any) -> None:
    names = (
        "add_start_docstrings add_start_docstrings_to_model_forward add_end_docstrings add_code_sample_docstrings"
        " replace_return_docstrings"
    )
    replace(module, **dict.fromkeys(names.split(), documenting), copy_func=_copy_of_function)


def _copy_of_function(function: Any) -> Any:
    def copy(*args: Any, **kwargs: Any) -> Any:
        return _native.call_for_user(function.__func__ if _native.is_method(function) else function, *args, **kwargs)

    copy.__doc__ = None
    return copy


def _auto_docstring(module: Any) -> None:
    replace(module, auto_docstring=lambda obj=None, **options: unchanged if obj is None else obj)


def _generic(module: Any) -> None:
    replace(module, _register_model_output_pytree_node=nothing)


def _initialization(module: Any) -> None:
    from contextlib import contextmanager

    @contextmanager
    def unguarded() -> Any:
        """The guard keeps weights that were loaded, whose values are not followed anyway."""
        yield

    replace(module, guard_torch_init_functions=unguarded)


def _logging(module: Any) -> None:
    """Their caches would need to know each message."""
    module.logging.Logger.warning_once = module.logging.Logger.info_once = nothing


def _auto_factory(module: Any) -> None:
    """Each of some fifty mappings would invert the same long table."""
    initialize, inverses = module._LazyAutoMapping.__init__, {}

    def __init__(self: Any, config_mapping: Any, model_mapping: Any) -> None:
        if id(config_mapping) not in inverses:
            inverses[id(config_mapping)] = {name: kind for kind, name in _native.entries(config_mapping)}
        initialize(self, {}, model_mapping)
        self._config_mapping, self._reverse_config_mapping = config_mapping, inverses[id(config_mapping)]

    replace(module._LazyAutoMapping, __init__=__init__)
    replace(module, auto_class_update=lambda cls, *args, **options: cls)


def _collators(module: Any) -> None:
    for kind in ("ForLanguageModeling", "ForSeq2Seq", "ForTokenClassification", "WithPadding"):
        getattr(module, f"DataCollator{kind}")._nn_treats_rows_alike = lambda self: True
    module.DefaultDataCollator._nn_treats_rows_alike = lambda self: True
    module.default_data_collator._nn_treats_rows_alike = True


def _speeds(
    split: str, start_time: float, num_samples: Any = None, num_steps: Any = None, num_tokens: Any = None
) -> Any:
    """The real one has fewer keys if no time has passed."""
    counts = {"samples": num_samples, "steps": num_steps, "tokens": num_tokens}
    names = ["runtime", *[f"{unit}_per_second" for unit, count in counts.items() if count is not None]]
    return {f"{split}_{name}": _native.any_float() for name in names}


def _trainer_utils(module: Any) -> None:
    def treats_rows_alike(self: Any) -> Any:
        return _native.import_module("torch.utils.data._batches").treats_rows_alike(self.data_collator)

    module.RemoveColumnsCollator._nn_treats_rows_alike = treats_rows_alike
    replace(module, speed_metrics=_speeds)


_AMENDERS: dict[str, Callable[[Any], None]] = {
    "initialization": _initialization,
    "data.data_collator": _collators,
    "models.auto.auto_factory": _auto_factory,
    "trainer_optimizer": lambda module: replace(module, has_mixed_dtensor=lambda tensors: False),
    "trainer_utils": _trainer_utils,
    "utils.auto_docstring": _auto_docstring,
    "utils.doc": _docstrings,
    "utils.generic": _generic,
    "utils.import_utils": _imports,
    "utils.logging": _logging,
    "utils.versions": lambda module: replace(module, require_version=nothing, require_version_core=nothing),
}
# For each module, the file here that has an `amend` for it.
_FILES = {
    "conversion_mapping": "conversions",
    "generation.utils": "generation",
    "integrations.moe": "experts",
    "modeling_utils": "models",
    "tokenization_utils_base": "tokenizers",
    "tokenization_utils_tokenizers": "tokenizers",
    "trainer": "trainer",
}
# The classes that load what a model's name stands for.
_LOADERS = {
    "configuration_utils": "PretrainedConfig",
    "feature_extraction_utils": "FeatureExtractionMixin",
    "generation.configuration_utils": "GenerationConfig",
    "image_processing_base": "ImageProcessingMixin",
    "models.auto.auto_factory": "_BaseAutoModelClass",
    "models.auto.configuration_auto": "AutoConfig",
    "models.auto.feature_extraction_auto": "AutoFeatureExtractor",
    "models.auto.image_processing_auto": "AutoImageProcessor",
    "models.auto.processing_auto": "AutoProcessor",
    "models.auto.tokenization_auto": "AutoTokenizer",
    "processing_utils": "ProcessorMixin",
    "tokenization_utils_base": "PreTrainedTokenizerBase",
}


def amend(module: Any) -> None:
    name = module.__name__.removeprefix("transformers.")
    if name in _LOADERS:
        _native.import_module("_amendments._hub").read_locally(getattr(module, _LOADERS[name]))
    if name in _AMENDERS:
        _AMENDERS[name](module)
    elif name in _FILES:
        _native.import_module(f"{__name__}.{_FILES[name]}").amend(module)
