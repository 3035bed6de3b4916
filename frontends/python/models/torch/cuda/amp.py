"""The older spellings of `torch.amp`, which name no device."""
# ruff: noqa: RUF012

from .. import amp
from ..amp import custom_bwd as custom_bwd
from ..amp import custom_fwd as custom_fwd


class autocast(amp.autocast):
    _is_frozen = True
    _parameters = {"enabled": True, "dtype": None, "cache_enabled": True}


class GradScaler(amp.GradScaler):
    _is_frozen = True
    _parameters = amp._SCALING
