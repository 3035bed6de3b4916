from typing import Any

import _native


class RemovableHandle:
    """A hook of a module. The module lists the handles of each stage in one attribute."""

    _owner: Any
    _stage: str
    _hook: Any
    _with_kwargs: bool

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        _native.give_up("making a RemovableHandle is not modelled")

    @classmethod
    def _nn_register(cls, owner: Any, stage: str, hook: Any, prepend: bool, with_kwargs: bool) -> Any:
        handle, others = _native.allocate(cls), getattr(owner, stage)
        handle._owner, handle._stage, handle._hook, handle._with_kwargs = owner, stage, hook, with_kwargs
        _native.set_own(owner, stage, (handle, *others) if prepend else (*others, handle))
        return handle

    def _nn_change_arguments(self, module: Any, args: Any, kwargs: Any) -> Any:
        changed = self._hook(module, args, kwargs) if self._with_kwargs else self._hook(module, args)
        if changed is None:
            return args, kwargs
        if not self._with_kwargs:
            return changed if isinstance(changed, tuple) else (changed,), kwargs
        if not isinstance(changed, tuple) or len(changed) != 2:
            raise RuntimeError("a hook that takes the keyword arguments must return None or (args, kwargs)")
        return changed

    def _nn_change_output(self, module: Any, args: Any, kwargs: Any, output: Any) -> Any:
        changed = self._hook(module, args, kwargs, output) if self._with_kwargs else self._hook(module, args, output)
        return output if changed is None else changed

    def remove(self) -> None:
        others = [handle for handle in getattr(self._owner, self._stage) if handle is not self]
        _native.set_own(self._owner, self._stage, tuple(others))

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        self.remove()
