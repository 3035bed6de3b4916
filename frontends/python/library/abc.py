from typing import Any


class ABC:
    pass


class ABCMeta:
    pass


def abstractmethod(function: Any) -> Any:
    return function
