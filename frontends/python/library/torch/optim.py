"""An optimizer changes values, and never a shape."""

from typing import Any


class Optimizer:
    _is_frozen = True

    def __init__(self, params: Any, *args: Any, **options: Any) -> None:
        if not [*params]:
            raise ValueError("the optimizer got no parameters")

    def step(self) -> None:
        pass

    def zero_grad(self, set_to_none: bool = True) -> None:
        pass


SGD = Adam = AdamW = RMSprop = Optimizer
