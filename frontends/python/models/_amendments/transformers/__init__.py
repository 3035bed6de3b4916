"""transformers runs from its source, but for its lazy modules, its docstrings, the Hub, and its files of weights."""

from typing import Any

import _native

from .. import documenting, nothing, replace, unchanged
from .._lazy_modules import Scan, lazy_module

IS_LAZY = True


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


_AMENDERS = {
    "initialization": _initialization,
    "models.auto.auto_factory": lambda module: replace(module, auto_class_update=lambda cls, *args, **options: cls),
    "utils.auto_docstring": _auto_docstring,
    "utils.doc": _docstrings,
    "utils.generic": _generic,
    "utils.import_utils": _imports,
}
# For each module, the file here that has an `amend` for it.
_FILES = {
    "modeling_utils": "models",
    "tokenization_utils_base": "tokenizers",
    "tokenization_utils_tokenizers": "tokenizers",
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
