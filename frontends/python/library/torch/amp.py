from typing import Any

from ._types import Mode

autocast = Mode


def custom_fwd(fwd: Any = None, *, device_type: str = "cuda") -> Any:
    return custom_fwd if fwd is None else fwd


custom_bwd = custom_fwd


class GradScaler:
    _is_frozen = True

    def scale(self, outputs: Any) -> Any:
        return outputs

    def _ignore(self, *args: Any, **kwargs: Any) -> None:
        pass

    __init__ = step = unscale_ = update = _ignore
