from typing import Any

import _native

from ..module import Module
from ..parameter import is_lazy


class LazyModuleMixin:
    """A module that takes the shapes of its tensors from its first input, and may then become another class."""

    _unmodelled = " _infer_parameters _initialize_hook _lazy_load_hook _load_hook _save_to_state_dict "
    cls_to_become: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _native.set_own(self, "_nn_awaits_input", True)

    def __call__(self: Any, *args: Any, **kwargs: Any) -> Any:
        if _native.has_own(self, "_nn_awaits_input"):
            self.initialize_parameters(*args, **kwargs)
            if self.has_uninitialized_params():
                raise RuntimeError(f"initialize_parameters() of {type(self).__name__} left a tensor without a shape")
            _native.delete_own(self, "_nn_awaits_input")
            if self.cls_to_become is not None:
                if type(self).forward is not self.cls_to_become.forward:
                    _native.give_up("a lazy module that loses its forward method with its class is not modelled")
                _native.set_class(self, self.cls_to_become)
        return Module.__call__(self, *args, **kwargs)

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} has no initialize_parameters method")

    def has_uninitialized_params(self: Any) -> bool:
        return any([is_lazy(tensor) for tensor in (*self._parameters.values(), *self._buffers.values())])
