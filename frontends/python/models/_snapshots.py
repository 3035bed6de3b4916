"""What a pickle keeps of a value: a deep copy, in which an object that reduces itself is the call that rebuilds it."""

from typing import Any

import _native

_SCALARS = (type(None), int, float, str, bytes)
_CONTAINERS = (list, tuple, dict, set)
_FUNCTION = type(_native.identity)
_MODULE = type(_native)
_ITERATOR = type(_native.zipped())


class PickleError(Exception):
    pass


class PicklingError(PickleError):
    pass


class UnpicklingError(PickleError):
    pass


class _Reduced:
    def __init__(self, maker: Any, arguments: Any, state: Any = None, items: Any = None, pairs: Any = None) -> None:
        self.maker, self.arguments, self.state, self.items, self.pairs = maker, arguments, state, items, pairs


def _has_own_hook(kind: Any, name: str) -> bool:
    return _native.defines(kind, name) and not _native.is_modelled(getattr(kind, name))


def _items_of(value: Any) -> tuple[Any, Any]:
    """Of a container, passing over the methods of a subclass."""
    if _native.is_a(value, (dict, set)):
        is_set = _native.is_a(value, set)
        return None, [(key, None if is_set else _native.item(value, key)) for key in _native.own_iter(value)]
    return (value if _native.is_a(value, (list, tuple)) else None), None


class _Copies:
    """Its attributes are named by identities. Unlike a dict's keys, they may differ between paths that meet."""

    _is_frozen = True


class Copier:
    def __init__(self) -> None:
        self._made = _Copies()

    def _remember(self, original: Any, made: Any) -> Any:
        # An identity is only unique while its object lives.
        _native.set_own(self._made, str(id(original)), (original, made))
        return made

    def of(self, value: Any) -> Any:
        if not _native.is_known(value) or type(value) in _SCALARS or type(value) is bool:
            return self._of_scalar(value)
        key = str(id(value))
        return getattr(self._made, key)[1] if _native.has_own(self._made, key) else self._of_object(value)

    def _of_scalar(self, value: Any) -> Any:
        return value

    def _named(self, definition: Any) -> Any:
        """For a class or a function."""
        return definition

    def _count(self, repeats: int) -> int:
        return repeats

    def _of_object(self, value: Any) -> Any:
        kind = type(value)
        if _native.is_method(value):
            return _native.bind(self._named(value.__func__), self.of(value.__self__))
        if kind is _FUNCTION or _native.is_a(value, type):
            return self._named(value)
        if _native.defines(kind, "_is_frozen"):
            return value
        if _native.is_modelled(kind) and _native.defines(kind, "__deepcopy__"):
            return self._remember(value, value.__deepcopy__({}))
        made = self._remember(value, self._blank(value))
        self._fill(made, *_items_of(value))
        return self._with_attributes(made, value)

    def _blank(self, value: Any) -> Any:
        if _native.is_a(value, (str, bytes)):
            return _native.new_str(type(value), value)
        if _native.is_a(value, (int, float)):
            return _native.new_number(type(value), _native.plain(value))
        made = _native.allocate(self._named(type(value)))
        if _native.defines(type(value), "_is_tensor"):
            # Only the values that are followed need memory of their own.
            is_data = value.is_floating_point() and _native.holds_data(value)
            _native.rebind(made, value if is_data else value.clone())
        return made

    def _fill(self, made: Any, items: Any, pairs: Any) -> None:
        if items is not None:
            copies: list[Any] = []
            for item, count in _native.runs(items):
                if _native.is_constant(count):
                    copies.extend([self.of(item)] * count)
                else:
                    copies = copies + [self.of(item)] * self._count(count)
            _native.fill(made, copies)
        for key, item in pairs or []:
            _native.set_item(made, self.of(key), self.of(item))

    def _with_attributes(self, made: Any, value: Any) -> Any:
        for name, attribute in _native.own_attributes(value).items():
            _native.set_own(made, name, self.of(attribute))
        return made


class Snapshot(Copier):
    """`named` has the classes and functions that the pickle names, and `tensors` those that it has copied."""

    def __init__(self, value: Any) -> None:
        super().__init__()
        self.named: list[Any] = []
        self.tensors: list[Any] = []
        self.has_numpy_scalar = False
        self._root = self.of(value)
        self._made = _Copies()

    def _name(self, named: Any) -> None:
        if any([named is earlier for earlier in self.named]):
            return
        name = "" if _native.is_modelled(named) else named.__qualname__
        if "<locals>" in name:
            raise AttributeError(f"Can't get local object '{name}'")
        if "<lambda>" in name:
            raise PicklingError("Can't pickle a lambda, which has no name")
        self.named.append(named)

    def _of_scalar(self, value: Any) -> Any:
        self.has_numpy_scalar = self.has_numpy_scalar or _native.is_numpy(value)
        return value

    def _of_object(self, value: Any) -> Any:
        kind = type(value)
        if kind is _ITERATOR:
            _native.give_up("pickling an iterator is not modelled")
        if kind is _MODULE or (kind.__name__ in _UNPICKLABLE and _native.is_modelled(kind)):
            raise TypeError(f"cannot pickle '{kind.__name__}' object")
        if not _native.is_method(value):
            self._name(value if kind is _FUNCTION or _native.is_a(value, type) else kind)
        if _native.is_a(value, type) or _native.defines(kind, "_value2member_map_") or _native.has_own(value, "_name_"):
            return value
        for hook, arguments in (("__reduce_ex__", (4,)), ("__reduce__", ())):
            if _has_own_hook(kind, hook):
                return self._of_reduction(value, _native.call_for_user(getattr(value, hook), *arguments))
        if _native.defines(kind, "_is_tensor"):
            self.tensors.append(value)
        return super()._of_object(value)

    def _of_reduction(self, value: Any, reduction: Any) -> Any:
        if isinstance(reduction, str):
            return value
        maker, arguments, state, items, pairs = (*reduction, None, None, None)[:5]
        made = self._remember(value, _Reduced(self.of(maker), self.of(arguments)))
        made.state, made.items, made.pairs = self.of((state, [*(items or ())], [*(pairs or ())]))
        return made

    def _with_attributes(self, made: Any, value: Any) -> Any:
        kind = type(value)
        if _has_own_hook(kind, "__getstate__"):
            _native.set_own(made, _STATE, self.of(_native.call_for_user(value.__getstate__)))
        elif _has_own_hook(kind, "__setstate__"):
            _native.set_own(made, _STATE, self.of(vars(value).copy() or None))
        else:
            super()._with_attributes(made, value)
        return made

    def restored(self, restorer: "Restorer | None" = None) -> Any:
        return (restorer or Restorer()).of(self._root)


_STATE = "<state>"
_UNPICKLABLE = ("TextIOWrapper", "BufferedReader", "BufferedWriter", "BufferedRandom", "FileIO", "lock", "RLock")


class Restorer(Copier):
    def _of_object(self, value: Any) -> Any:
        if type(value) is not _Reduced:
            is_named = _native.has_own(value, "_name_") or _native.defines(type(value), "_value2member_map_")
            if is_named and self._named(type(value)) is not type(value):
                return getattr(self._named(type(value)), value._name_)
            return value if is_named else super()._of_object(value)
        made = self._remember(value, _native.call_for_user(self.of(value.maker), *self.of(value.arguments)))
        for item in self.of(value.items):
            made.append(item)
        for key, item in self.of(value.pairs):
            made[key] = item
        return _with_state(made, self.of(value.state))

    def _with_attributes(self, made: Any, value: Any) -> Any:
        if _native.has_own(value, _STATE):
            return _with_state(made, self.of(_native.own_attribute(value, _STATE, None)))
        if _native.own_attributes(value):
            _setter_of(made)
        return super()._with_attributes(made, value)


def _setter_of(blank: Any) -> Any:
    """Python asks the instance, whose `__getattr__` may not expect to be called before it has any attributes."""
    if _has_own_hook(type(blank), "__setstate__"):
        return blank.__setstate__
    if _has_own_hook(type(blank), "__getattr__") and not _native.defines(type(blank), "_nn_kinds"):
        try:
            found = _native.call_for_user(type(blank).__getattr__, blank, "__setstate__")
        except AttributeError:
            return None
        _native.give_up(f"a __setstate__ of {found} that comes from __getattr__ is not modelled")
    return None


def _with_state(made: Any, state: Any) -> Any:
    if state is None:
        return made
    setter = _setter_of(made)
    if setter is not None:
        _native.call_for_user(setter, state)
    elif not isinstance(state, dict):
        _native.give_up("this state of a pickled object is not modelled")
    else:
        for name, attribute in state.items():
            _native.set_own(made, name, attribute)
    return made
