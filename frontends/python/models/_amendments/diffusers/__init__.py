"""diffusers runs from its source, but for its lazy modules, its docstrings, the Hub, and its files of weights."""

from typing import Any

import _native

from .. import documenting, replace
from .._lazy_modules import lazy_module

IS_LARGE = IS_LAZY = True

# The classes that load what a model's name stands for, and their methods.
_LOADERS = {
    "configuration_utils": ("ConfigMixin", "load_config"),
    "pipelines.pipeline_utils": ("DiffusionPipeline", "from_pretrained"),
}


def amend(module: Any) -> None:
    name = module.__name__.removeprefix("diffusers.")
    if name == "utils.import_utils":
        replace(module, _LazyModule=lazy_module)
    elif name == "utils.doc_utils":
        replace(module, replace_example_docstring=documenting)
    elif name == "utils.hub_utils":
        replace(module, http_user_agent=lambda user_agent=None: "")
    elif name == "models.modeling_utils":
        _native.import_module(f"{__name__}.models").amend(module)
    elif name in _LOADERS:
        _native.import_module("_amendments._hub").read_locally(getattr(module, _LOADERS[name][0]), _LOADERS[name][1])
