from typing import Any


class Number:
    def _includes(cls: Any) -> bool:
        return issubclass(cls, (int, float))


class Real(Number):
    _includes = Number._includes


class Integral(Real):
    def _includes(cls: Any) -> bool:
        return issubclass(cls, int)
