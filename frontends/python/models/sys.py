"""The interpreter reads `path` when it looks for a module. What depends on the machine is left out."""

from typing import Any, NamedTuple, NoReturn

import _native


class _Version(NamedTuple):
    major: int
    minor: int
    micro: int
    releaselevel: str
    serial: int


class _Constants:
    _is_frozen = True

    def __init__(self, **values: object) -> None:
        for name in values:
            _native.store(self, name, values[name])


version_info = _Version(3, 12, _native.unmodelled("sys.version_info.micro"), "final", 0)
platform, byteorder, maxsize, maxunicode = "linux", "little", 9223372036854775807, 0x10FFFF
builtin_module_names = ("_io", "_thread", "builtins", "errno", "gc", "itertools", "posix", "pwd", "sys", "time")
implementation = _Constants(name="cpython", version=version_info)
hash_info = _Constants(width=64, modulus=2305843009213693951, inf=314159, nan=0)
float_info = _Constants(
    max=1.7976931348623157e308, min=2.2250738585072014e-308, epsilon=2.220446049250313e-16, mant_dig=53, dig=15, radix=2
)
executable, prefix = _native.unknown_text("the path of Python"), _native.unknown_text("the folder of Python")
version = _native.unknown_text("the text of Python's version")
warnoptions: list[str] = []
path = _native.initial_path()


def _located(entry: str) -> str:
    """A relative entry of `path` starts from the folder that the program is in at the time."""
    return f"{_native.import_module('_filesystem').working_folder()}/{entry}"


class _UnstatedArguments(list[str]):
    """`argv` where no command was given. That the script lacks its arguments is then no mistake of the script's."""

    _stands_for = list
    _unmodelled = " "
    _LACK = "the script needs arguments on its command line, and was checked without any"

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [*self][index]
        count = _native.own_len(self)
        return _native.item(self, index) if -count <= index < count else _native.give_up(self._LACK)

    def __len__(self) -> int:
        _native.guess(self._LACK)
        return _native.own_len(self)


argv = _native.argv() if _native.has_command() else _UnstatedArguments(_native.argv())


class _Output:
    """What is written to it goes nowhere."""

    _is_frozen = _is_console = True
    closed, encoding = False, "utf-8"

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def write(self, text: str, /) -> int:
        if not _native.is_known(text):
            return _native.any_int(0, 1 << 30)
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        return len(text)

    def writelines(self, lines: list[str], /) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        pass

    def reconfigure(self, **options: object) -> None:
        pass

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return _native.any_int(0, 1) == 1


stdout = __stdout__ = _Output(1)
stderr = __stderr__ = _Output(2)


def exit(status: Any = None, /) -> NoReturn:
    raise SystemExit(*status if _native.is_a(status, tuple) else (status,))


def exception() -> Any:
    return _native.handled_exception()


def exc_info() -> tuple[Any, Any, Any]:
    handled = exception()
    return (None, None, None) if handled is None else (type(handled), handled, _native.unmodelled("a traceback"))


def getdefaultencoding() -> str:
    return "utf-8"


getfilesystemencoding = getdefaultencoding


def getfilesystemencodeerrors() -> str:
    return "surrogateescape"


def intern(text: str, /) -> str:
    return text


def audit(event: str, /, *details: object) -> None:
    pass


def getsizeof(value: object, default: object = None, /) -> int:
    return _native.any_int(16, 1 << 40)


_recursion_limit = 1000


def getrecursionlimit() -> int:
    return _recursion_limit


def setrecursionlimit(limit: int, /) -> None:
    global _recursion_limit
    if _native.index(limit) < 1000:
        _native.give_up("a lower limit on recursion is not modelled")
    _recursion_limit = limit


class _Modules:
    """A module that we have not met may still have been imported, by PyTorch or by a module that was not read."""

    _is_frozen = True

    def __contains__(self, name: str) -> Any:
        if _native.is_imported(name):
            return True
        if not _native.is_lacking_for_library(name):
            _native.give_up(f"whether {name} has been imported is not followed")
        return False

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        return _native.import_module(name)

    def __setitem__(self, name: str, module: Any) -> None:
        if not _native.is_known(name):
            _native.give_up(_native.unmodelled("_Modules.__setitem__"))
        _native.set_module(name, module)

    def setdefault(self, name: str, module: Any) -> Any:
        if not _native.is_imported(name):
            self[name] = module
        return self[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401


class _Finders:
    """Only those that were added."""

    def __init__(self) -> None:
        self._added: list[Any] = []

    def __iter__(self) -> Any:
        return iter(self._added)

    def append(self, finder: Any) -> None:
        # It serves only names that the library has retired.
        if not type(finder).__module__.startswith("transformers."):
            _native.give_up("a finder in sys.meta_path is not modelled")
        self._added.append(finder)


meta_path, modules = _Finders(), _Modules()
