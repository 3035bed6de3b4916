"""OmegaConf 2.3. A container holds its values as they are, without nodes around them, so each keeps its origin."""

from ._api import II, SI, OmegaConf, flag_override, open_dict, read_write
from .base import MISSING, Container, SCMode
from .dictconfig import DictConfig
from .errors import (
    KeyValidationError,
    MissingMandatoryValue,
    ReadonlyConfigError,
    UnsupportedValueType,
    ValidationError,
)
from .listconfig import ListConfig

__version__ = "2.3.0"
__all__ = [
    "II",
    "MISSING",
    "SI",
    "Container",
    "DictConfig",
    "KeyValidationError",
    "ListConfig",
    "MissingMandatoryValue",
    "OmegaConf",
    "ReadonlyConfigError",
    "SCMode",
    "UnsupportedValueType",
    "ValidationError",
    "flag_override",
    "open_dict",
    "read_write",
]
