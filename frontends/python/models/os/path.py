"""The functions that only look at a path's text."""

from typing import Any

sep = "/"


def join(path: Any, *parts: Any) -> Any:
    for part in parts:
        path = part if part.startswith("/") else path + part if not path or path.endswith("/") else f"{path}/{part}"
    return path


def split(path: Any) -> Any:
    folder, slash, name = path.rpartition("/")
    return (folder + slash).rstrip("/") or folder + slash, name


def dirname(path: Any) -> Any:
    return split(path)[0]


def basename(path: Any) -> Any:
    return split(path)[1]


def splitext(path: Any) -> Any:
    if "." not in basename(path).lstrip("."):
        return path, ""
    return path[: path.rfind(".")], path[path.rfind(".") :]
