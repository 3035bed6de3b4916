"""A run gives back the job's own settings. The rest of the package has rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import _native
from _effects import Handle

# The name and the id are drawn for each run, and these stand for any.
_NAME, _ID = "quiet-river-1", "a1b2c3d4"
_current: "Run | None" = None


def _as_stored(value: Any) -> Any:
    if not _native.is_known(value) or value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, dict):
        return {key: _as_stored(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_as_stored(item) for item in value]
    return _native.unmodelled(f"what wandb's config makes of a {type(value).__name__}")


def _settings_in(source: Any) -> Any:
    """None where they are not followed: in a file, or in a mapping that is no dict."""
    if not _native.is_known(source) or (isinstance(source, (Mapping, Sequence, str)) and not isinstance(source, dict)):
        return None
    settings = source._items if isinstance(source, Config) else source if isinstance(source, dict) else vars(source)
    return {key: _as_stored(value) for key, value in settings.items()} if _native.is_known(settings) else None


class Config:
    _unmodelled = " merge_locked persist update_locked "
    _items: Any

    def __init__(self) -> None:
        _native.set_own(self, "_items", {})

    def update(self, d: Any, allow_val_change: bool | None = None) -> None:
        settings = _settings_in(d)
        if settings is None:
            _native.set_own(self, "_items", _native.unmodelled("wandb's config of these settings"))
        elif _native.is_known(self._items):
            self._items.update(settings)

    def setdefaults(self, d: Any) -> None:
        self.update({key: value for key, value in _settings_in(d).items() if key not in self._items})

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    __setattr__ = __setitem__

    def __getitem__(self, key: str) -> Any:
        if key not in self._items:
            _native.give_up(f"wandb's config has no '{key}', unless a sweep or config-defaults.yaml gives it")
        return self._items[key]

    __getattr__ = __getitem__

    def __contains__(self, key: str) -> Any:
        return key in self._items

    def __iter__(self) -> Any:
        return iter(self._items)

    def get(self, key: str, default: Any = None) -> Any:
        return self._items.get(key, default)

    def keys(self) -> Any:
        return [key for key in self._items if not key.startswith("_")]

    def items(self) -> Any:
        return [(key, self._items[key]) for key in self.keys()]

    def as_dict(self) -> Any:
        return dict(self.items())


class Run(Handle):  # type: ignore[misc]
    _is_frozen = True
    _real_name = "wandb.Run"

    def finish(self, *args: Any, **options: Any) -> None:
        global _current
        _current = None

    __exit__ = finish


def init(entity: Any = None, project: Any = None, *args: Any, config: Any = None, **options: Any) -> Run:
    global _current
    _native.assuming("wandb's calls return")
    _native.note_event("files are written")
    _current, settings = Run(), Config()
    if not _native.is_a(config, type(None)):
        settings.update(config)
    _native.set_own(_current, "config", settings)
    for name, default in (("name", _NAME), ("id", _ID)):
        _native.set_own(_current, name, default if _native.is_a(options.get(name), type(None)) else options[name])
    return _current


def finish(*args: Any, **options: Any) -> None:
    if _current is not None:
        _current.finish()


def __getattr__(name: str) -> Any:
    # No model notes that event, so only code that was passed over can have caused it.
    if name == "run" and (_current is not None or not _native.may_have_happened("wandb starts a run")):
        return _current
    return _current.config if name == "config" and _current is not None else _native.unmodelled(f"wandb.{name}")
