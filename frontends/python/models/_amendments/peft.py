"""peft runs from its source."""

from typing import Any

import _native

from . import nothing, replace
from ._hub import read_locally
from ._weights import first_parameter


def _with_quick_device_map(module: Any) -> None:
    """It is asked for at each layer, and would list all the parameters each time."""
    real = module.get_device_map

    def get_device_map(model: Any) -> Any:
        first = None if hasattr(model, "hf_device_map") else first_parameter(model)
        return _native.call_for_user(real, model) if first is None else {"": first.device}

    replace(module, get_device_map=get_device_map)


def amend(module: Any) -> None:
    if module.__name__ == "peft.tuners.tuners_utils" and _native.has_own(module, "get_device_map"):
        _with_quick_device_map(module)
    elif module.__name__ == "peft.utils.other":
        # None is its answer without a network.
        replace(module, check_file_exists_on_hf_hub=nothing)
    elif module.__name__ == "peft.config":
        read_locally(module.PeftConfigMixin)
    elif module.__name__ == "peft.peft_model":
        read_locally(module.PeftModel, position=1)
        replace(module.PeftModel, create_or_update_model_card=nothing)
