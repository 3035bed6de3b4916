"""transformers replaces each of its packages by a lazy module. Only the names that its parser needs are followed."""

from typing import Any

import _native

# For each package, the module in it that has a name.
_FOLLOWED = {
    "transformers": {"HfArgumentParser": "hf_argparser", "TrainingArguments": "training_args"},
    "transformers.integrations": {"is_kubeflow_available": "integration_utils"},
}


def _lazy_module(package: str, *args: Any, **options: Any) -> Any:
    def member(name: str) -> Any:
        if name not in _FOLLOWED[package]:
            return _native.unmodelled(f"{package}.{name}")
        return getattr(_native.import_module(f"{package}.{_FOLLOWED[package][name]}"), name)

    if package not in _FOLLOWED:
        _native.give_up(f"the lazy module {package} is not modelled")
    module = _native.import_module(package)
    _native.set_own(module, "__getattr__", member)
    return module


def amend(module: Any) -> None:
    if module.__name__ == "transformers.utils.import_utils":
        _native.set_own(module, "_LazyModule", _lazy_module)
