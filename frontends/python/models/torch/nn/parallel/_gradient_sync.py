"""DistributedDataParallel waits for a gradient of each parameter, and finds at its next call that one never came."""

from typing import Any

import _native

from ..._modes import MODES

_ADVICE = "use it in the loss, freeze it, or pass find_unused_parameters=True"


class GradientSync:
    def __init__(self, module: Any) -> None:
        named = [pair for pair in module._nn_named("parameter", "", True) if _native.is_known(pair[1])]
        trained = [pair for pair in named if pair[1]._requires_grad is not False]
        self._expected = _Expected([name for name, _ in trained], [parameter for _, parameter in trained])
        self._missing: tuple[int, bool] | None = None

    def before_forward(self) -> None:
        if self._missing is not None:
            name, is_certain = self._expected.names[self._missing[0]], self._missing[1]
            if not is_certain:
                _native.give_up(f"whether each step gives a gradient to '{name}', as several processes need, is open")
            raise RuntimeError(f"the last step gave no gradient to '{name}', for which the ranks wait; {_ADVICE}")
        if self not in MODES.gradient_syncs:
            MODES.gradient_syncs = (*MODES.gradient_syncs, self)

    def before_backward(self, outputs: list[Any]) -> None:
        missing = _native.first_unreached(outputs, self._expected.parameters)
        if missing is not None:
            # Two passes may bring all the gradients between them.
            self._missing = missing if self._missing is None else (missing[0], False)

    def pause(self) -> None:
        MODES.gradient_syncs = tuple([other for other in MODES.gradient_syncs if other is not self])


class _Expected:
    _is_frozen = True

    def __init__(self, names: list[str], parameters: list[Any]) -> None:
        self.names, self.parameters = names, parameters
