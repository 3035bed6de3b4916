"""NumPy 2. An array has a shape, strides and a type of its own, and knows its elements if they are few."""

import math
from typing import Any

import _native

from . import _scalars  # noqa: F401
from ._arithmetic import *  # noqa: F403
from ._arithmetic import around
from ._array import ndarray  # noqa: F401
from ._conversion import array, asarray, ascontiguousarray, asfortranarray, astype, copy, result_type  # noqa: F401
from ._creation import *  # noqa: F403
from ._elementwise import UFUNCS
from ._floating_point import errstate, seterr  # noqa: F401
from ._handover import hand_over
from ._joining import *  # noqa: F403
from ._ordering import *  # noqa: F403
from ._picking import *  # noqa: F403
from ._products import *  # noqa: F403
from ._reductions import REDUCTIONS
from ._releases import VERSION, removed
from ._shapes import *  # noqa: F403
from ._shapes import transpose
from ._types import SCALAR_TYPES, can_cast, dtype, issubdtype, promote_types  # noqa: F401
from ._ufuncs import ufunc  # noqa: F401

pi, e, inf, nan, euler_gamma, newaxis = math.pi, math.e, math.inf, math.nan, 0.5772156649015329, None
True_, False_ = _native.as_numpy(True), _native.as_numpy(False)
asanyarray, permute_dims, round = asarray, transpose, around
__version__, little_endian = VERSION, True


# These are read only when a program asks for one.
_LATE = {
    "_files": ("frombuffer", "fromfile", "load", "memmap", "save", "savez", "savez_compressed"),
    "_tables": ("genfromtxt", "loadtxt", "savetxt"),
    "_mapping": ("apply_along_axis", "ndenumerate", "ndindex", "vectorize"),
}


def __getattr__(name: str) -> Any:
    for module, names in _LATE.items():
        if name in names:
            return getattr(_native.import_module(f"numpy.{module}"), name)
    return removed(name)


def _export(module: Any, names: dict[str, Any]) -> None:
    for name in names:
        setattr(module, name, names[name])
    hand_over(module)


_export(_native.import_module("numpy"), UFUNCS | REDUCTIONS | SCALAR_TYPES)
