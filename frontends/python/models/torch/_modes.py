"""The modes that operators run in: whether gradients are recorded, autocast, and where tensors are made."""

from typing import Any

import _native


class _Modes:
    """The interpreter reads these at each operator."""

    _is_frozen = True

    def __init__(self) -> None:
        self.is_grad_enabled: Any = True
        self.is_inference: Any = False
        self.may_save_copies = False
        #: The number of the set of leaves that have a gradient, and whether others may have one too.
        self.gradients, self.has_unseen_gradients = 0, False
        #: Each DistributedDataParallel that waits for the next backward pass.
        self.gradient_syncs: tuple[Any, ...] = ()
        #: The type that autocast lowers floats to, or None. `convert` takes a tensor and a type.
        self.autocast_on_cpu: Any = None
        self.autocast_on_cuda: Any = None
        self.convert: Any = None
        self.single_precision: Any = None
        self.default_type: Any = None
        #: The numbers of _devices.py, which also sets the function that gives one.
        self.default_device, self.current_gpu = -1, 0
        self.place_on: Any = None
        #: The script stands for a caller that we do not have, who may have moved any of its tensors to a GPU.
        self.places_freely = _native.has_config()


MODES = _native.register_modes(_Modes())


class Switch:
    """Sets some of the modes, as a context or around a function."""

    _is_frozen = True

    def __init__(self, **settings: Any) -> None:
        self._settings = settings

    def _set(self, settings: dict[str, Any]) -> dict[str, Any]:
        before = {name: getattr(MODES, name) for name in settings}
        for name in settings:
            setattr(MODES, name, settings[name])
        return before

    def __enter__(self) -> Any:
        self._before = self._set(self._settings)

    def __exit__(self, *details: Any) -> None:
        self._set(self._before)

    def run(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        before = self._set(self._settings)
        try:
            return _native.call_for_user(function, *args, **kwargs)
        finally:
            self._set(before)

    def __call__(self, func: Any) -> Any:
        from functools import wraps

        if not _native.is_known(func) or isinstance(func, type):
            return _native.unmodelled("a mode around this")(func)

        def decorated(*args: Any, **kwargs: Any) -> Any:
            return self.run(func, *args, **kwargs)

        def resumed(*args: Any, **kwargs: Any) -> Any:
            items, end = _native.call_for_user(func, *args, **kwargs), object()
            while (item := self.run(next, items, end)) is not end:
                yield item

        return wraps(func)(resumed if _native.is_generator_function(func) else decorated)


class _GradMode(Switch):
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        """Without brackets, a decorator gets the function itself."""
        return (
            cls()(args[0]) if args and not _native.is_a(args[0], bool) and callable(args[0]) else _native.allocate(cls)
        )


class no_grad(_GradMode):
    def __init__(self) -> None:
        super().__init__(is_grad_enabled=False)


class enable_grad(_GradMode):
    def __init__(self) -> None:
        super().__init__(is_grad_enabled=True)


class inference_mode(_GradMode):
    def __init__(self, mode: bool = True) -> None:
        is_on = _native.truth(mode)
        super().__init__(is_inference=is_on, is_grad_enabled=is_on == False)  # noqa: E712


class set_grad_enabled(Switch):
    """It takes effect at once."""

    def __init__(self, mode: bool) -> None:
        if _native.is_known(mode) and not isinstance(mode, bool):
            raise TypeError(f"set_grad_enabled() needs a bool, and got a value of type '{type(mode).__name__}'")
        super().__init__(is_grad_enabled=mode)
        self._before = self._set(self._settings)

    def __enter__(self) -> None:
        self._set(self._settings)

    def __call__(self, func: Any) -> Any:
        self._set(self._before)
        return super().__call__(func)


def is_grad_enabled() -> Any:
    return MODES.is_grad_enabled


def is_inference_mode_enabled() -> Any:
    return MODES.is_inference
