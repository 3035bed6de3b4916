from collections.abc import Callable
from enum import Enum
from typing import Any

TaskFunction = Callable[[Any], Any]


class RunMode(Enum):
    RUN = 1
    MULTIRUN = 2


class ConvertMode(Enum):
    NONE = "none"
    PARTIAL = "partial"
    OBJECT = "object"
    ALL = "all"
