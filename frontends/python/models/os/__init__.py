"""The environment is taken to be empty, and the report says which variables that concerns."""

from typing import Any

import _native

sep = "/"
_set_by_program: Any = {}


def _exit(status: Any) -> None:
    ending: Any = SystemExit(_native.call_for_user(_native.index, status))
    ending._is_immediate = True
    raise ending


class PathLike:
    def _includes(cls: Any) -> Any:
        return _native.defines(cls, "__fspath__")


class _Environment:
    _is_frozen = True

    def __contains__(self, name: str) -> bool:
        if name not in _set_by_program:
            _native.assuming(f"the environment variable {name} is not set")
            _native.guess(f"the environment variable {name} may be set")
        return name in _set_by_program

    def __getitem__(self, name: str) -> Any:
        return _set_by_program.get(name, _native.unmodelled(f"the environment variable {name}"))

    def __setitem__(self, name: str, value: str) -> None:
        if _native.is_known(value) and not isinstance(value, str):
            raise TypeError(f"the environment variable {name} must be a str, not {type(value).__name__}")
        _set_by_program[name] = value

    def get(self, name: str, default: Any = None) -> Any:
        """Without a default, the program may count on the variable."""
        if default is None:
            return _set_by_program.get(name, _native.harmless(f"the environment variable {name} is not modelled"))
        return self[name] if name in self else default  # noqa: SIM401

    def setdefault(self, name: str, default: str) -> Any:
        self[name] = self.get(name, default)
        return self[name]


environ = _Environment()
getenv = environ.get
