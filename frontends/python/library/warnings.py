from typing import Any


def warn(*args: Any, **kwargs: Any) -> None:
    pass
