from typing import Any

import _effects
import _native

from ._labels import require_same_shape, require_tensors
from .metric import Stateless


class _Distance(Stateless):
    num_outputs = 1

    def _nn_check(self, preds: Any, target: Any) -> None:
        require_tensors(preds, target)
        require_same_shape(preds, target)

    def compute(self) -> Any:
        return _effects.tensor() if self.num_outputs == 1 else _effects.tensor(self.num_outputs)


class MeanAbsolutePercentageError(_Distance):
    pass


class MeanAbsoluteError(_Distance):
    def __init__(self, num_outputs: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not isinstance(num_outputs, int) or num_outputs < 1:
            raise ValueError(f"num_outputs is {num_outputs}, and must be a positive int")
        self.num_outputs = num_outputs

    def _nn_check(self, preds: Any, target: Any) -> None:
        super()._nn_check(preds, target)
        if self.num_outputs == 1:
            preds.view(-1) - target.view(-1)
        else:
            self.compute().add_((preds - target).sum(0))


class MeanSquaredError(MeanAbsoluteError):
    def __init__(self, squared: bool = True, num_outputs: int = 1, **kwargs: Any) -> None:
        super().__init__(num_outputs, **kwargs)


class R2Score(_Distance):
    def __init__(self, **kwargs: Any) -> None:
        if "multioutput" in kwargs or "adjusted" in kwargs:
            _native.give_up("the options of R2Score are not modelled")
        super().__init__(**kwargs)
        self._nn_has_one = self._nn_has_two = False

    def _nn_check(self, preds: Any, target: Any) -> None:
        super()._nn_check(preds, target)
        if preds.ndim > 2:
            raise ValueError(f"R2Score takes one or two axes, and gets the shape {[*preds.shape]}")
        self._nn_has_two |= self._nn_has_one | (preds.size(0) > 1)
        self._nn_has_one = True

    def forward(self, preds: Any, target: Any) -> Any:
        self._nn_check(preds, target)
        if preds.size(0) < 2:
            raise ValueError(f"R2Score needs at least 2 samples, and the batch has {preds.size(0)}")
        return super().forward(preds, target)

    def compute(self) -> Any:
        if not self._nn_has_two:
            raise ValueError("R2Score needs at least 2 samples")
        return super().compute()

    def reset(self) -> None:
        super().reset()
        self._nn_has_one = self._nn_has_two = False


mae = mape = mse = r2 = _native.import_module(__name__)
