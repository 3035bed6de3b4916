from contextlib import nullcontext
from typing import Any


def warn(*args: Any, **kwargs: Any) -> None:
    pass


filterwarnings = simplefilter = warn


def catch_warnings() -> Any:
    return nullcontext()
