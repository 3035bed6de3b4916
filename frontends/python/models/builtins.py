"""Python's builtins. The methods of the builtin types are in _builtin_types/, and load on first use."""

import _native

if False:  # Annotations are never evaluated, and `typing` itself needs this module.
    from typing import Any

object, type, bool, int, float, str, list, tuple, dict, set, _TensorBase, _Iterator, bytes, frozenset = (
    _native.builtin_types()
)
callable, chr, delattr, getattr, hasattr = (
    _native.callable,
    _native.chr,
    _native.delattr,
    _native.getattr,
    _native.hasattr,
)
id, isinstance, issubclass, iter, len = (
    _native.identity,
    _native.isinstance,
    _native.issubclass,
    _native.iter,
    _native.len,
)
ascii, eval, exec, hash, locals = _native.ascii, _native.eval, _native.exec, _native.hash, _native.locals
next, ord, repr, setattr, super = _native.next, _native.ord, _native.repr, _native.setattr, _native.super


class _Object:
    # With a space at each end. Listing what is left out tells the interpreter that nothing else exists.
    _unmodelled = (
        " __delattr__ __dir__ __doc__ __eq__ __format__ __ge__ __getstate__ __gt__ __hash__ __le__ __lt__ __module__"
        " __ne__ __reduce__ __reduce_ex__ __repr__ __sizeof__ __str__ __subclasshook__ __weakref__ "
    )

    def __new__(cls: Any, *args: Any, **kwargs: Any) -> Any:
        return _native.allocate(cls)

    def __init__(self) -> None:
        pass

    def __init_subclass__(cls) -> None:
        pass

    def __setattr__(self, name: str, value: Any) -> None:
        _native.set_own(self, name, value)

    def __getattribute__(self, name: str) -> Any:
        return _native.get_plainly(self, name)


class _None:
    _unmodelled = " "


class _IteratorMethods:
    def __iter__(self) -> Any:
        return self

    def __next__(self: Any) -> Any:
        return next(self)

    def send(self, value: Any) -> Any:
        return _native.resume(self, value, None)

    def throw(self, exception: Any, value: Any = None, traceback: Any = None) -> Any:
        given = exception if value is None else value
        return _native.resume(self, None, given() if isinstance(given, type) else given)

    def close(self) -> None:
        try:
            _native.resume(self, None, GeneratorExit())
        except (GeneratorExit, StopIteration):
            return
        raise RuntimeError("generator ignored GeneratorExit")


_native.extend(object, _Object)
_native.extend(type(None), _None)
_native.extend(_Iterator, _IteratorMethods)


class _Singleton:
    _is_frozen = True

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return self._name


class _Ellipsis(_Singleton):
    _is_frozen = True


Ellipsis, NotImplemented, _MISSING = _Ellipsis("Ellipsis"), _Singleton("NotImplemented"), _Singleton("")
_ENDLESS = 1 << 62


class property:
    _is_frozen = True
    fdel: Any = None

    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None) -> None:
        self.fget, self.fset = fget, fset
        if fdel is not None:
            self.fdel = fdel

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        return self._lack("getter") if self.fget is None else self.fget(instance)

    def __set__(self, instance: Any, value: Any) -> None:
        self._lack("setter") if self.fset is None else self.fset(instance, value)

    def __delete__(self, instance: Any) -> None:
        self._lack("deleter") if self.fdel is None else self.fdel(instance)

    def _lack(self, part: str) -> Any:
        name = getattr(self.fget, "__name__", "<lambda>")
        raise AttributeError(f"{'this property' if name == '<lambda>' else f'property {name!r}'} has no {part}")

    def getter(self, fget: Any) -> Any:
        return type(self)(fget, self.fset, self.fdel)

    def setter(self, fset: Any) -> Any:
        return type(self)(self.fget, fset, self.fdel)

    def deleter(self, fdel: Any) -> Any:
        return type(self)(self.fget, self.fset, fdel)


class _MethodWrapper:
    __name__, __wrapped__ = property(lambda self: self.__func__.__name__), property(lambda self: self.__func__)

    def __init__(self, function: Any) -> None:
        self.__func__ = function


class staticmethod(_MethodWrapper):
    _is_frozen = True

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self.__func__

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.__func__(*args, **kwargs)


class classmethod(_MethodWrapper):
    _is_frozen = True

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        function, cls = self.__func__, type(instance) if owner is None else owner
        if not _native.is_a(function, type(_handles)) and _native.defines(type(function), "__get__"):
            return function.__get__(cls, cls)
        return _native.bind(function, cls)


class BaseException:
    _unmodelled = " __setstate__ "
    args: Any = ()
    __cause__ = __context__ = None
    __suppress_context__ = False
    __traceback__ = _native.harmless("a traceback is not modelled")

    def __new__(cls: Any, *args: Any, **kwargs: Any) -> Any:
        exception = _native.allocate(cls)
        _native.store(exception, "args", args)
        return exception

    def __init__(self, *args: Any) -> None:
        self.args = args

    def __str__(self) -> Any:
        if len(self.args) == 1:
            return repr(self.args[0]) if isinstance(self, KeyError) else _native.str(self.args[0])
        return repr(self.args) if self.args else ""

    def __repr__(self) -> Any:
        return f"{type(self).__name__}({', '.join([repr(part) for part in self.args])})"

    def add_note(self, note: str, /) -> None:
        self.__notes__ = [*_native.own_attribute(self, "__notes__", ()), note]

    def with_traceback(self, traceback: Any, /) -> Any:
        return self


class SystemExit(BaseException):
    code = property(lambda self: self.args[0] if len(self.args) == 1 else self.args or None)


def exit(code: Any = None) -> None:
    raise SystemExit(code)


quit = exit


def _is_failing_status(code: Any) -> Any:
    """Anything but an int or None is printed, and gives the status 1."""
    return code % 256 != 0 if isinstance(code, int) else code is not None


class Exception(BaseException): ...


class _AboutName(Exception):
    """The interpreter's own errors do not fill these in."""

    _unmodelled = " msg name obj path "

    def __init__(self, *args: Any, **details: Any) -> None:
        self.args = args
        for detail in details:
            _native.store(self, detail, details[detail])


class StopIteration(Exception):
    _unmodelled = " "
    value = property(lambda self: self.args[0] if self.args else None)


class SyntaxError(Exception):
    _unmodelled = " end_lineno end_offset filename lineno msg offset text "


# fmt: off
class GeneratorExit(BaseException): ...
class KeyboardInterrupt(BaseException): ...
class ArithmeticError(Exception): ...
class ZeroDivisionError(ArithmeticError): ...
class OverflowError(ArithmeticError): ...
class AssertionError(Exception): ...
class AttributeError(_AboutName): ...
class ImportError(_AboutName): ...
class ModuleNotFoundError(ImportError): ...
class LookupError(Exception): ...
class IndexError(LookupError): ...
class KeyError(LookupError): ...
class NameError(_AboutName): ...
class UnboundLocalError(NameError): ...
class RuntimeError(Exception): ...
class NotImplementedError(RuntimeError): ...
class TypeError(Exception): ...
class ValueError(Exception): ...
class Warning(Exception): ...
class DeprecationWarning(Warning): ...
class FutureWarning(Warning): ...
class RuntimeWarning(Warning): ...
class UserWarning(Warning): ...
class _TorchError(Exception): ...
# fmt: on


def _caused(exception: Any, cause: Any) -> Any:
    """For `raise exception from cause`."""
    exception, cause = [part() if _native.is_a(part, type) else part for part in (exception, cause)]
    if _native.is_known(cause) and cause is not None and not isinstance(cause, BaseException):
        raise TypeError("the cause of an exception must be another, or None")
    if _native.is_a(exception, BaseException):
        _native.store(exception, "__cause__", cause)
        _native.store(exception, "__suppress_context__", True)
    return exception


class OSError(Exception):
    errno = strerror = filename = filename2 = None

    def __new__(cls: Any, *args: Any, **kwargs: Any) -> Any:
        if cls is OSError and len(args) > 1 and _native.is_a(args[0], int):
            cls = _native.import_module("_builtin_types.errors").BY_ERRNO.get(args[0], cls)
        return BaseException.__new__(cls, *args)

    def __init__(self, *args: Any) -> None:
        self.args = args
        if 2 <= len(args) <= 5:
            self.errno, self.strerror, self.filename = (*args, None)[:3]
            self.args = args[:2]

    def __str__(self) -> Any:
        if self.strerror is None:
            return BaseException.__str__(self)
        return f"[Errno {self.errno}] {self.strerror}" + ("" if self.filename is None else f": {self.filename!r}")


class FileNotFoundError(OSError): ...


IOError = EnvironmentError = OSError


def _handles(exception: Any, kinds: Any) -> Any:
    if isinstance(exception, kinds):
        return True
    candidates = (NotImplementedError, IndexError, ValueError, TypeError)
    if type(exception) is _TorchError and any([issubclass(candidate, kinds) for candidate in candidates]):
        _native.give_up("which class of exception PyTorch raises here is not modelled")
    return False


class slice:
    _is_frozen = True

    def __init__(self, start: Any, stop: Any = _MISSING, step: Any = None) -> None:
        self.start, self.stop, self.step = (None, start, None) if stop is _MISSING else (start, stop, step)

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, slice) and (self.start, self.stop, self.step) == (other.start, other.stop, other.step)

    def __hash__(self) -> Any:
        return hash((self.start, self.stop, self.step))

    def __repr__(self) -> Any:
        return f"slice({self.start!r}, {self.stop!r}, {self.step!r})"

    def indices(self, length: int) -> Any:
        step = 1 if self.step is None else _native.index(self.step)
        if step == 0:
            raise ValueError("slice step cannot be zero")
        first, last = (0, length) if step > 0 else (-1, length - 1)

        def bound(stated: Any, default: int) -> Any:
            if stated is None:
                return default
            stated = _native.index(stated)
            return max(stated + length, first) if stated < 0 else min(stated, last)

        return bound(self.start, first if step > 0 else last), bound(self.stop, last if step > 0 else first), step


class range:
    _is_frozen = True
    _unmodelled = " __bool__ __reversed__ "

    def __init__(self, start: Any, stop: Any = None, step: Any = 1, /) -> None:
        start, stop = (0, start) if stop is None else (start, stop)
        if isinstance(start, float) or isinstance(stop, float):
            raise TypeError("range() needs integers, and got a float")
        self.start, self.stop, self.step = _native.index(start), _native.index(stop), _native.index(step)
        if self.step == 0:
            raise ValueError("the step of a range must not be zero")

    def __len__(self) -> Any:
        count = -((self.start - self.stop) // self.step)
        quick = _native.max(count, 0)
        return max(count, 0) if quick is None else quick

    def __iter__(self) -> Any:
        return _native.count(self.start, self.step, len(self))

    def __contains__(self, item: Any) -> Any:
        if not _native.is_a(item, int) and not _native.defines(type(item), "__index__"):
            return any(item == member for member in self)
        offset = _native.index(item) - self.start
        return (offset % self.step == 0) & (offset // self.step >= 0) & (offset // self.step < len(self))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            start, stop, step = index.indices(len(self))
            return range(self.start + start * self.step, self.start + stop * self.step, step * self.step)
        if not -len(self) <= index < len(self):
            raise IndexError("range index out of range")
        return self.start + index % len(self) * self.step

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, range) and list(self) == list(other)

    def __repr__(self) -> Any:
        return f"range({self.start}, {self.stop}{'' if self.step == 1 else f', {self.step}'})"

    def count(self, item: Any, /) -> int:
        return int(item in self)

    def index(self, item: Any, /) -> Any:
        if item not in self:
            raise ValueError(f"{item!r} is not in range")
        return (int(item) - self.start) // self.step


def _is_implicit(name: Any) -> Any:
    """Whether Python defines it in a module or in a class."""
    names = " annotations builtins doc file import loader module package path qualname spec "
    return name.startswith("__") and name.endswith("__") and f" {name[2:-2]} " in names


# The builtins that few programs use, by their modules in _builtin_types/.
_LATE = {
    "binary": " bytearray memoryview ",
    "errors": (
        " BufferError BytesWarning EOFError EncodingWarning FloatingPointError ImportWarning IndentationError"
        " MemoryError PendingDeprecationWarning RecursionError ReferenceError ResourceWarning StopAsyncIteration"
        " SyntaxWarning SystemError TabError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeWarning"
        " BlockingIOError BrokenPipeError ChildProcessError ConnectionError FileExistsError InterruptedError"
        " IsADirectoryError NotADirectoryError PermissionError TimeoutError "
    ),
    "numbers": " bin complex hex oct ",
    "reflection": " compile dir ",
}


def _load_builtin(name: str) -> Any:
    if name == "__debug__":
        return True
    for module in _LATE:
        if f" {name} " in _LATE[module]:
            found = getattr(_native.import_module(f"_builtin_types.{module}"), name)
            _native.remember(_native.import_module("builtins"), name, found)
            return found
    return None


def __getattr__(name: str) -> Any:
    return _load_builtin(name) or _native.unmodelled(f"builtins.{name}")


def _method_of_unknown_text(text: Any, name: str) -> Any:
    return _native.import_module("_builtin_types.text").method_of_unknown(text, name)


def _listed(iterator: Any) -> Any:
    return [item for item in iterator]


def _iterate_by_index(container: Any) -> Any:
    index = 0
    while True:
        try:
            item = container[index]
        except IndexError:
            return
        yield item
        index += 1


def _iterate_until(function: Any, sentinel: Any) -> Any:
    while (value := function()) not in (sentinel,):
        yield value


def _union(a: Any, b: Any) -> Any:
    return _native.import_module("types").union_of(a, b)


class _Generic:
    """The last base of a class with type parameters."""


_type_parameter = _native.harmless("the value of a type parameter or alias is not modelled")


def _alias(origin: Any, arguments: Any) -> Any:
    return _native.import_module("types").GenericAlias(origin, arguments)


def vars(owner: Any = _MISSING, /) -> Any:
    if _native.is_known(owner):
        if owner is _MISSING:
            return _native.call_for_user(locals)
        if type(owner) in (bool, int, float, str, bytes, list, tuple, dict, set, type(None)):
            raise TypeError(f"a value of type '{type(owner).__name__}' has no __dict__")
        if _native.defines(type(owner), "_nn_vars"):
            return owner._nn_vars()
        if _native.has_own(owner, "__dict__") and not isinstance(owner, type):
            return _native.own_attribute(owner, "__dict__", None)
    return _native.import_module("types").AttributeView(owner)


def __import__(*args: Any, **options: Any) -> Any:
    return _native.import_module("importlib").__import__(*args, **options)


def globals() -> Any:
    return vars(_native.callers_module())


def _patterns() -> Any:
    return _native.import_module("_builtin_types.patterns")


def print(*values: Any, sep: Any = " ", end: Any = "\n", file: Any = None, flush: bool = False) -> None:
    """What goes to the terminal is not even made."""
    for mark in (sep, end):
        if _native.is_known(mark) and not isinstance(mark, (str, type(None))):
            raise TypeError(f"sep and end must be None or strings, not {type(mark).__name__}")
    if _native.is_imported("sys"):
        sys = _native.import_module("sys")
        file = sys.stdout if _native.is_a(file, type(None)) else file
        if _native.is_a(file, type(sys.__stdout__)):
            return
    if file is not None:
        text = (" " if sep is None else sep).join([str(value) for value in values]) + ("\n" if end is None else end)
        _native.call_for_user(_native.call_for_user(getattr, file, "write"), text)
        if flush:
            _native.call_for_user(_native.call_for_user(getattr, file, "flush"))


def open(*args: Any, **options: Any) -> Any:
    return _native.import_module("_io").open(*args, **options)


def format(value: Any, spec: str = "", /) -> Any:
    return _native.format(value, spec)


def abs(x: Any, /) -> Any:
    if _native.is_float(x) and not _native.is_known(x):
        return _native.magnitude_of_unknown(x)
    if _native.is_a(x, (str, list, tuple, dict, type(None))) and not _native.defines(type(x), "__abs__"):
        raise TypeError(f"a value of type '{type(x).__name__}' has no absolute value")
    return x.__abs__()


def _refuse_tensor(value: Any, function: str) -> None:
    if _native.is_known(value) and _native.defines(type(value), "_is_tensor"):
        raise TypeError(f"{function}() takes no tensor; call item() on it first")


def round(number: Any, ndigits: Any = None) -> Any:
    _refuse_tensor(number, "round")
    if not _native.is_known(number):
        return _native.any_float() if ndigits is not None and _native.is_float(number) else _native.round(number)
    if _native.is_a(number, (str, list, tuple, type(None))):
        raise TypeError(f"a value of type '{type(number).__name__}' cannot be rounded")
    return number.__round__() if ndigits is None else number.__round__(ndigits)


def divmod(a: Any, b: Any, /) -> Any:
    _refuse_tensor(a, "divmod")
    _refuse_tensor(b, "divmod")
    is_own = _native.is_known(a) and _native.defines(type(a), "__divmod__")
    result = a.__divmod__(b) if is_own else NotImplemented
    return (a // b, a % b) if result is NotImplemented else result


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if mod == 0:
        raise ValueError("the modulus of pow() cannot be 0")
    power = _native.power_modulo(_native.index(base), _native.index(exp), _native.index(mod))
    if power is None:
        raise ValueError("the base has no inverse for this modulus")
    return power


def _are_floats_of_data(a: Any, b: Any) -> bool:
    """Whichever of these is chosen, it is a float that is not followed."""
    is_plain = _native.is_float(a) and _native.is_float(b) and not (_native.is_numpy(a) or _native.is_numpy(b))
    return is_plain and not (_native.is_known(a) and _native.is_known(b))


def _extreme(values: Any, key: Any, default: Any, is_max: bool) -> Any:
    if not values:
        raise TypeError("max() and min() need an argument")
    best = best_key = _MISSING
    for value in values[0] if len(values) == 1 else values:
        rank = value if key is None else key(value)
        merged = (_native.max if is_max else _native.min)(best, value) if key is None else None
        if merged is not None:
            best = best_key = merged
        elif key is None and _are_floats_of_data(best, value):
            best = best_key = _native.extreme_of_unknown(best, value, is_max)
        elif best is _MISSING or (rank > best_key if is_max else rank < best_key):
            best, best_key = value, rank
    if _native.is_float(best) or best is not _MISSING:
        return best
    if default is _MISSING:
        raise ValueError("there is no greatest or least of nothing")
    return default


def max(*values: Any, key: Any = None, default: Any = _MISSING) -> Any:
    return _extreme(values, key, default, True)


def min(*values: Any, key: Any = None, default: Any = _MISSING) -> Any:
    return _extreme(values, key, default, False)


def _lost_in_sum(lost: Any, a: Any, b: Any, total: Any) -> Any:
    if lost is None or not _native.is_float(total) or not _native.is_constant(total) or _native.is_numpy(total):
        return None
    return lost + ((a - total) + b if abs(a) >= abs(b) else (b - total) + a)


def _are_floats_of_a_loop(values: Any) -> bool:
    """Whether it is one run of Python's floats that are not followed, which may add up to anything."""
    (item, count), *others = _native.runs(values)
    is_unfollowed = _native.is_float(item) and not _native.is_known(item) and not _native.is_numpy(item)
    return is_unfollowed and not others and _native.holds(count > 0)


def sum(values: Any, /, start: Any = 0) -> Any:
    if _native.is_a(start, (str, bytes)):
        raise TypeError("sum() cannot add up text; use join()")
    if _native.has_runs(values) and _native.is_a(start, (int, float)) and _are_floats_of_a_loop(values):
        return start + _native.any_float()
    floats, lost = 0, 0.0
    for value in values:
        total = start + value
        if _native.is_float(value):
            floats, lost = floats + 1, _lost_in_sum(lost, start, value, total)
        start = total
    # Python 3.12 makes up for what rounding lost, and earlier versions do not.
    is_certain = floats <= 2 or not _native.is_float(start) or (lost is not None and start + lost == start)
    return start if is_certain else _native.any_float()


def any(values: Any, /) -> bool:
    for value in values:
        if value:
            return True
    return False


def all(values: Any, /) -> bool:
    for value in values:
        if not value:
            return False
    return True


def enumerate(iterable: Any, start: int = 0) -> Any:
    return _native.zipped(_native.count(start, 1, _ENDLESS), iterable)


def zip(*iterables: Any, strict: bool = False) -> Any:
    return _zip_strictly([iter(iterable) for iterable in iterables]) if strict else _native.zipped(*iterables)


def _zip_strictly(iterators: Any) -> Any:
    while iterators:
        row = [next(iterator, _MISSING) for iterator in iterators]
        ended = [_native.is_known(value) and value is _MISSING for value in row]
        if all(ended):
            return
        if any(ended):
            raise ValueError("the arguments of zip() differ in length")
        yield tuple(row)


def map(function: Any, *iterables: Any) -> Any:
    return _native.mapped(lambda row: function(*row), zip(*iterables))


def filter(function: Any, iterable: Any) -> Any:
    if _native.has_runs(iterable) and _native.import_module("_file_names").are_in_any_order(iterable, None):
        return iter([value for value in iterable if function is None or function(value)])
    return (value for value in iterable if (value if function is None else function(value)))


def reversed(sequence: Any) -> Any:
    if _native.defines(type(sequence), "__reversed__"):
        return sequence.__reversed__()
    if isinstance(sequence, (set, frozenset, _Iterator)):
        raise TypeError(f"a value of type '{type(sequence).__name__}' cannot be reversed")
    return _native.mapped(lambda index: sequence[index], range(len(sequence) - 1, -1, -1))


def sorted(iterable: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    values = list(iterable)
    if _native.has_runs(values) and _native.import_module("_file_names").are_in_any_order(values, key):
        return values
    return _native.sort(values, values if key is None else [key(value) for value in values], reverse)
