"""Nothing is downloaded. A model's name stands for its snapshot in Hugging Face's cache, which is read as a folder."""

from typing import Any

import _filesystem
import _native

_NAME_PARAMETERS = ("pretrained_model_name_or_path", "pretrained_model_name", "model_id")


def has_file(folder: str, name: str) -> bool:
    return not _filesystem.is_missing(_filesystem.find(_filesystem.place_of(f"{folder}/{name}")))


def lack(name: str, what: str) -> Any:
    """Gives up, with the command that gets all of a model but its weights."""
    command = f"hf download {name} --include '*.json' --include '*.txt'"
    _native.give_up(f"{what} is neither in the project nor in the Hugging Face cache; `{command}` gets it")


def _in_own_cache(cache: Any, name: str, revision: str) -> Any:
    repository = f"{_filesystem.fspath(cache)}/models--{name.replace('/', '--')}"
    if not has_file(repository, f"refs/{revision}"):
        return None
    with open(f"{repository}/refs/{revision}") as reference:
        return f"{repository}/snapshots/{reference.read()}"


def location_of(name: Any, options: dict[str, Any]) -> Any:
    """A path that is there, for a path or for the name of a model."""
    text, revision = _filesystem.fspath(name), options.get("revision") or "main"
    place = _filesystem.place_of(text) or _native.give_up("a model whose name is not known is not followed")
    if _filesystem.is_missing(_filesystem.find(place)):
        if text.startswith((".", "/", "~")) or text.count("/") > 1:
            _native.give_up(f"the model in {_native.shown_path(place)} is not here")
        cache = options.get("cache_dir")
        snapshot = (cache and _in_own_cache(cache, text, revision)) or _native.hub_snapshot(text, revision)
        place = _filesystem.place_of(snapshot or lack(text, f"the model {text}"))
        _native.assuming(f"{text} is as in the Hugging Face cache")
        name = place
    _filesystem.take_as_complete(place)
    return name


def _give_name(loaded: Any, location: str, name: Any) -> None:
    """Programs choose by what a model is called."""
    for holder in loaded[:1] if _native.is_a(loaded, tuple) else [loaded]:
        is_plain = _native.is_known(holder) and _native.has_own(type(holder), "__module__")
        for owner in [holder, _native.own_attribute(holder, "config", None)] if is_plain else []:
            for attribute in ("name_or_path", "_name_or_path"):
                if owner is not None and _native.is_text(_native.own_attribute(owner, attribute, None), location):
                    _native.store(owner, attribute, name)


def read_locally(owner: Any, method: str = "from_pretrained", position: int = 0) -> None:
    """Has a class method get a folder where it is given a name, at that position among its arguments."""
    if not _native.is_known(owner) or not _native.has_own(owner, method):
        return
    load = _native.own_attribute(owner, method, None).__func__

    def from_folder(cls: Any, /, *args: Any, **options: Any) -> Any:
        keys = [key for key in _NAME_PARAMETERS if key in options]
        name = args[position] if len(args) > position else options[keys[0]] if keys else None
        if not isinstance(name, str) and not _filesystem.is_path_like(name):
            return _native.call_for_user(load, cls, *args, **options)
        location = location_of(name, options)
        if len(args) > position:
            args = (*args[:position], location, *args[position + 1 :])
        else:
            options[keys[0]] = location
        loaded = _native.call_for_user(load, cls, *args, **options)
        if location is not name:
            _give_name(loaded, location, name)
        return loaded

    from_folder.__doc__, from_folder.__name__ = None, method
    _native.store(owner, method, classmethod(from_folder))


def name_behind(location: str) -> str:
    """Of the model that a snapshot is of. Any other folder is itself."""
    return location.rpartition("/models--")[2].partition("/snapshots/")[0].replace("--", "/")
