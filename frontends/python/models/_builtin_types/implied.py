"""Special methods and attributes that only a program asks for, as in `super().__eq__(other)`.

The interpreter knows what the builtin types do, and would only be slowed if it found these on them.
"""

from typing import Any

import _native


def _declining(self: Any, other: Any) -> Any:
    return NotImplemented


class _Object:
    __lt__ = __le__ = __gt__ = __ge__ = _declining

    def __eq__(self, other: Any) -> Any:
        return True if self is other else NotImplemented

    def __ne__(self, other: Any) -> Any:
        is_equal = self.__eq__(other)
        return NotImplemented if is_equal is NotImplemented else not is_equal

    def __hash__(self) -> Any:
        return _native.own_hash(self)

    def __repr__(self) -> Any:
        return _native.unknown_text("the address of an object")

    def __str__(self) -> Any:
        return repr(self)

    def __format__(self, spec: str) -> Any:
        if spec:
            raise TypeError(f"the format '{spec}' does not fit a value of type '{type(self).__name__}'")
        return str(self)

    def __delattr__(self, name: str) -> None:
        _native.delete_plainly(self, name)


def _without_subclass(sequence: Any) -> Any:
    items = _native.own_iter(sequence)
    return [*items] if isinstance(sequence, list) else (*items,)


def _between_sequences(compute: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, list if isinstance(self, list) else tuple):
            return NotImplemented
        return compute(_without_subclass(self), _without_subclass(other))

    return method


class _Sequence:
    __eq__, __ne__ = _between_sequences(lambda a, b: a == b), _between_sequences(lambda a, b: a != b)
    __lt__, __le__ = _between_sequences(lambda a, b: a < b), _between_sequences(lambda a, b: a <= b)
    __gt__, __ge__ = _between_sequences(lambda a, b: a > b), _between_sequences(lambda a, b: a >= b)
    __add__ = _between_sequences(lambda a, b: a + b)

    def __mul__(self, count: int) -> Any:
        return _without_subclass(self) * count

    __rmul__ = __mul__


class _Text:
    def __mul__(self, count: int) -> Any:
        return _native.plain(self) * count

    __rmul__ = __mul__


_METHODS = {object: _Object, list: _Sequence, tuple: _Sequence, str: _Text, bytes: _Text}


def method_of_class(cls: type, name: str) -> Any:
    for base in cls.__mro__:
        if base in _METHODS and _native.has_own(_METHODS[base], name):
            return _native.own_attribute(_METHODS[base], name, None)
    return NotImplemented


# The interpreter's Parameter::Kind.
_POSITIONAL_ONLY, _ORDINARY, _KEYWORD_ONLY, _REST, _KEYWORDS = 0, 1, 2, 3, 4


class _Code:
    _is_frozen = True

    def __init__(self, function: Any, parameters: Any) -> None:
        kinds = [parameter[1] for parameter in parameters]
        self.co_posonlyargcount, self.co_kwonlyargcount = kinds.count(_POSITIONAL_ONLY), kinds.count(_KEYWORD_ONLY)
        self.co_argcount = self.co_posonlyargcount + kinds.count(_ORDINARY)
        self.co_varnames = _Variables(function, [row[0] for row in sorted(parameters, key=lambda row: row[1])])


class _Variables:
    """The parameters, after which come the other variables, which we do not list."""

    _is_frozen = True

    def __init__(self, function: Any, parameters: Any) -> None:
        self._function, self._parameters = function, tuple(parameters)

    def __contains__(self, name: str) -> Any:
        """A variable that an inner function uses is not among them."""
        return name in self._parameters or (_native.has_variable(self._function, name) and _native.any_int(0, 1) == 1)

    def index(self, name: str) -> int:
        if name in self._parameters:
            return self._parameters.index(name)
        return _native.any_int(len(self._parameters), 1 << 16)

    def __getitem__(self, index: Any) -> Any:
        start, stop = (index.start or 0, index.stop) if isinstance(index, slice) else (index, index + 1)
        if stop is None or not 0 <= start <= stop <= len(self._parameters):
            _native.give_up("the variables in co_varnames are not modelled")
        return self._parameters[index]


def attribute_of_function(function: Any, name: str) -> Any:
    if name == "__call__":
        return function
    if name == "__get__":
        return lambda instance, owner=None: function if instance is None else _native.bind(function, instance)
    if name not in ("__code__", "__defaults__", "__kwdefaults__"):
        return NotImplemented
    parameters = _native.parameters(function)
    if name == "__code__":
        return _Code(function, parameters)
    if name == "__defaults__":
        return tuple([row[2] for row in parameters if len(row) > 2 and row[1] != _KEYWORD_ONLY]) or None
    return {row[0]: row[2] for row in parameters if len(row) > 2 and row[1] == _KEYWORD_ONLY} or None
