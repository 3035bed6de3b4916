"""Of a column's type, only what programs ask for is followed: its classes."""

from typing import Any

import _native


class Feature:
    """Any but the two below."""

    _is_frozen = True


class Image:
    _is_frozen = True

    def __init__(self) -> None:
        self.decode = True


class ClassLabel:
    _is_frozen = True

    def __init__(self, num_classes: int | None = None, names: Any = None) -> None:
        if names is None and num_classes is None:
            raise ValueError("ClassLabel needs num_classes or names")
        self.names = [str(number) for number in range(num_classes or 0)] if names is None else names
        self.num_classes = len(self.names)
        if num_classes is not None and num_classes != self.num_classes:
            raise ValueError(f"ClassLabel has {self.num_classes} names for {num_classes} classes")

    def int2str(self, values: Any) -> Any:
        if not isinstance(values, int):
            return [self.int2str(value) for value in values]
        if not 0 <= values < self.num_classes:
            raise ValueError(f"there is no class {values}")
        return self.names[values]

    def str2int(self, values: Any) -> Any:
        if not isinstance(values, str):
            return [self.str2int(value) for value in values]
        return self.names.index(values) if values in self.names else _native.give_up("a class by its number as text")
