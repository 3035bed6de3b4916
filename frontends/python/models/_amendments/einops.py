"""einops runs from its source, but for how it finds a tensor's framework, and for a cache that is keyed by shapes."""

from typing import Any

import _native

from . import replace


def amend(module: Any) -> None:
    def get_backend(tensor: Any) -> Any:
        if _native.defines(type(tensor), "_is_tensor"):
            return module.TorchBackend()
        if not _native.defines(type(tensor), "_shares_memory"):
            _native.give_up(f"einops on a {type(tensor).__name__} is not modelled")
        return module.NumpyBackend()

    if module.__name__ == "einops._backends":
        replace(module, get_backend=get_backend)
    elif module.__name__ == "einops._torch_specific":
        replace(module, allow_ops_in_compiled_graph=lambda: None)
    elif module.__name__ == "einops.einops":
        replace(module, _reconstruct_from_shape=module._reconstruct_from_shape_uncached)
