"""The files that a program sees: the project's, under an overlay of its own writes. Nothing reaches the disk.

A *place* is an absolute path with its links followed. What is absent here may be there when the job runs, as data is
in CI. It is assumed to be if the program counts on it, and not to be if the program only asks.
"""

from errno import EEXIST, EINVAL, EISDIR, ENOENT, ENOTDIR, ENOTEMPTY
from typing import Any

import _native
from _contents import Content

_is = _native.is_a_on_this_path

WRITTEN = "files are written"
_COMMAND = "a command runs"
HOME = "/home/user"
_ALWAYS_THERE = ("/", "/tmp", "/home", HOME, "/dev")
_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr")
_CONFIG_OR_SOURCE = (".py", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".gin")
_HANDLERS = ("FileNotFoundError", "OSError", "IOError", "EnvironmentError")
_UNNAMED = "the files whose names are not followed can be opened"
_MAX_ENTRIES = 4096
_MAX_NAMED = 8

MESSAGES = {
    ENOENT: "No such file or directory",
    EEXIST: "File exists",
    ENOTDIR: "Not a directory",
    EISDIR: "Is a directory",
    EINVAL: "Invalid argument",
    ENOTEMPTY: "Directory not empty",
}


class Folder:
    _is_frozen = True


class Link:
    """One that the program has made."""

    _is_frozen = True

    def __init__(self, target: str) -> None:
        self.target = target


# One that is `made` may have been there already where the job runs. One that is `fresh` was not.
ON_DISK, MADE, FRESH, ASSUMED = Folder(), Folder(), Folder(), Folder()


class Table:
    """Its attributes are its entries. Unlike a dict's, each of them merges by itself where two paths meet."""

    _is_frozen = True


# By place: a Content, a Folder, a Link, None for what is removed, or the Table itself where it is untouched.
_overlay = Table()
# What holds on one path is taken to hold on all.
_gaps_before, _assumed, _named_in_verdict, _looked_for = Table(), Table(), Table(), Table()
_complete_folders = Table()
_has_unnamed_files = _has_links = False
_working_folder = ""
ranks: Any = None  # The module `_ranks`, while several processes share the files.


def error(number: int, *path: Any) -> OSError:
    if number in (EEXIST, ENOTEMPTY) and _native.may_have_happened(_COMMAND):
        _native.guess("code that is not followed may have removed files")
    return OSError(number, MESSAGES[number], *[fspath(name) for name in path])


def is_path_like(value: Any) -> bool:
    return _native.is_known(value) and _native.defines(type(value), "__fspath__")


def fspath(path: Any) -> Any:
    if isinstance(path, (str, bytes)):
        return path
    if not _native.defines(type(path), "__fspath__"):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")
    text = path.__fspath__()
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"expected {type(path).__name__}.__fspath__() to return str or bytes")
    return text


def working_folder() -> str:
    return _working_folder or _native.start_folder()


def change_folder(path: Any) -> None:
    global _working_folder
    require_folder(path)
    _working_folder = place_of(path) or _native.give_up("a change to a folder of unknown name is not followed")


def place_of(path: Any, follows_link: bool = True) -> Any:
    """None if the name is not known, or holds a number that varies."""
    text = fspath(path)
    if not _native.is_known(text):
        return None
    text = text.decode() if isinstance(text, bytes) else text
    if _native.is_text(text, ""):
        raise error(ENOENT, path)
    place = _native.resolve_path(text if text.startswith("/") else f"{working_folder()}/{text}", follows_link)
    return _behind_links(place, follows_link) if _has_links and place is not None else place


def _behind_links(place: str, follows_last: bool) -> Any:
    folder, names = "", place.split("/")[1:]
    for depth, name in enumerate(names, 1):
        link = _written(f"{folder}/{name}")
        if _is(link, Link) and (follows_last or depth < len(names)):
            target = link.target if link.target.startswith("/") else f"{folder}/{link.target}"
            return place_of("/".join([target, *names[depth:]]), follows_last)
        folder = f"{folder}/{name}"
    return place


def _split(place: str) -> tuple[str, str]:
    folder, _, name = place.rpartition("/")
    return folder or "/", name


def _written(place: str) -> Any:
    return getattr(_overlay, place) if _native.has_own(_overlay, place) else _overlay


def is_in_overlay(place: str) -> bool:
    return not _is(_written(place), Table)


def find(place: str) -> Any:
    """A Content, a Folder, a Link or None."""
    node = _written(place)
    if _is(node, Content) and getattr(_gaps_before, place) < _native.gap_count():
        return Content(why_unknown=f"code that is not followed may have written to {_native.shown_path(place)} too")
    if not _is(node, Table):
        return node
    entry = _native.disk_entry(place)
    if entry == "file":
        return Content(place)
    if entry == "folder":
        return ON_DISK
    return Content() if place in _DEVICES else ASSUMED if place in _ALWAYS_THERE else None


def is_folder(node: Any) -> bool:
    return _is(node, Folder)


def is_missing(node: Any) -> bool:
    return _is(node, type(None))


def put(place: Any, node: Any, is_once_only: bool = False) -> None:
    global _has_unnamed_files
    if place in _DEVICES:
        return
    if place is not None and not _native.has_own(_overlay, place):
        if is_missing(node) or _native.count_own(_overlay) < _MAX_ENTRIES:
            _native.remember(_overlay, place, _overlay)
        else:
            place = None
    if place is None:
        _has_unnamed_files = True
        _native.note_event(WRITTEN)
    else:
        _native.remember(_gaps_before, place, _native.gap_count())
        _native.set_own(_overlay, place, node)
        if ranks is not None:
            ranks.note_write(place, is_missing(node) or (is_once_only and node is MADE))


def revise(places: Table, change: Any) -> None:
    """`change` gives the overlay, or a copy from which these places are taken."""
    revised = change(_overlay)
    for place in _native.own_attributes(places) if revised is not _overlay else ():
        _native.set_own(_overlay, place, getattr(revised, place))


def error_of_repeat(place: str) -> OSError:
    """For making or removing it a second time."""
    return error(ENOENT if is_missing(find(place)) else EEXIST, place)


def _is_beyond_git(place: str) -> bool:
    return _native.disk_entry(place) == "unseen" or _native.is_ignored(place)


def _is_elsewhere(path: Any) -> bool:
    """Whether it would be found if the program were started in its own folder."""
    text = fspath(path)
    is_relative = isinstance(text, str) and not text.startswith("/") and not _working_folder
    return is_relative and not is_missing(find(place_of(f"{_native.script_folder()}/{text}")))


def _may_be_there(place: str, path: Any, is_data: bool) -> bool:
    """For what find() does not find."""
    if _native.may_have_happened(WRITTEN):
        return True
    around = find(_split(place)[0])
    # What the program writes on other paths is not data that it is given.
    if _native.has_own(_overlay, place) or _is(around, Content) or around is FRESH:
        return False
    return is_data or _is_beyond_git(place) or _is_elsewhere(path) or _is_assumed(_split(place)[0])


def _is_assumed(place: Any) -> bool:
    return place is not None and _native.has_own(_assumed, place)


def _is_data(place: str) -> bool:
    """JSON holds annotations as often as settings, so it counts as a config only in a folder that is there."""
    is_config = place.endswith(".json") and find(_split(place)[0]) is ON_DISK and not _is_placeholder(_split(place)[0])
    return not (is_config or place.endswith(_CONFIG_OR_SOURCE))


def _is_placeholder(folder: str) -> bool:
    """Git keeps a folder only with a file in it, so one for data often holds just a `.gitkeep` or a README."""
    names = _native.list_folder(folder)
    return names is None or (len(names) > 0 and all(name.startswith((".git", ".keep", "README")) for name in names))


def _say(assumption: str, for_the_rest: str) -> None:
    if _native.count_own(_named_in_verdict) < _MAX_NAMED:
        _native.remember(_named_in_verdict, assumption, True)
    _native.assuming(assumption if _native.has_own(_named_in_verdict, assumption) else for_the_rest)


def _assume(place: str, is_said: bool = True) -> None:
    """The verdict names the outermost folder of the project that is absent."""
    named = place
    while is_missing(find(place)):
        _native.remember(_assumed, place, True)
        named = named if _native.disk_entry(place) == "unseen" else place
        place = _split(place)[0]
    if is_said:
        _say(f"{_native.shown_path(named)} is there when the job runs", "the other files that it reads are there")


def _doubt(place: str, is_said: bool) -> None:
    name = _native.shown_path(place)
    _native.guess(f"{name} may be there when the job runs")
    if is_said:
        _say(f"{name} does not exist", "the other files that it looks for do not exist")


def _stand_in(name: str, wants_folder: bool) -> Any:
    return ASSUMED if wants_folder else Content(why_unknown=f"the content of {name} is not known, as it is not here")


def require(path: Any, wants_folder: bool = False) -> Any:
    """What the program counts on, unless it has a handler for that."""
    place = place_of(path)
    if place is None:
        if _native.description_of(fspath(path)) is None:
            _native.assuming(_UNNAMED)
        return _stand_in("a file whose name is not followed", wants_folder)
    node = find(place)
    if not is_missing(node):
        return node
    if ranks is not None:
        ranks.note_missing(place)
    if not _is_assumed(place) or is_in_overlay(place):
        if not _may_be_there(place, path, _is_data(place)):
            raise error(ENOTDIR if _is(find(_split(place)[0]), Content) else ENOENT, path)
        if _native.has_handler_for(_HANDLERS):
            _doubt(place, True)
            raise error(ENOENT, path)
        _assume(place)
    return _stand_in(_native.shown_path(place), wants_folder)


def require_file(path: Any) -> Any:
    node = require(path)
    if is_folder(node):
        raise error(EISDIR, path)
    return node


def require_folder(path: Any) -> Any:
    node = require(path, True)
    if not is_folder(node):
        raise error(ENOTDIR, path)
    return node


def look_for(path: Any, is_said: bool = True, is_doubted: bool = True) -> Any:
    """What the program can do without. It raises FileNotFoundError."""
    place = place_of(path)
    if place is None:
        _native.give_up("whether a file exists whose name is not followed is unknown")
    node = find(place)
    if not is_missing(node):
        return node
    if ranks is not None:
        _native.remember(_looked_for, place, True)
    is_closed = any([place.startswith(f"{folder}/") for folder in _native.own_attributes(_complete_folders)])
    if is_doubted and not is_closed and _may_be_there(place, path, _is_data(place)):
        _doubt(place, is_said)
    raise error(ENOENT, path)


def take_as_complete(folder: str) -> None:
    """What the program looks for in it, and does not find, is not there when the job runs either."""
    _native.remember(_complete_folders, folder, True)


def is_assumed(path: Any) -> bool:
    return _is_assumed(place_of(path))


def expect_folder(path: Any) -> None:
    """For one that a library would make."""
    place = place_of(path)
    if place is not None and is_missing(find(place)) and not is_in_overlay(place):
        _assume(place, False)


def has_writes_in(folder: str) -> bool:
    return any([place.startswith(f"{folder}/") for place in _native.own_attributes(_overlay)])


def lacks_data(path: Any, is_said: bool = True) -> bool:
    """Whether it is a folder that is absent or only holds a place. It is then assumed to hold the job's data."""
    place = place_of(path)
    if place is None or is_in_overlay(place) or has_writes_in(place):
        return False
    node = find(place)
    if not is_missing(node):
        return node is ON_DISK and _native.list_folder(place) is not None and _is_placeholder(place)
    if not _may_be_there(place, path, True) or (not _is_assumed(place) and _native.has_handler_for(_HANDLERS)):
        return False
    _assume(place, is_said)
    return True


def _require_folder_around(place: str, path: Any, is_said: bool) -> None:
    folder = _split(place)[0]
    around = find(folder)
    if _is(around, Content):
        raise error(ENOTDIR, path)
    if not is_missing(around) or _is_assumed(folder):
        return
    if ranks is not None and is_said:
        ranks.note_missing(folder)
    if not _may_be_there(folder, _split(fspath(path))[0] if isinstance(fspath(path), str) else path, False):
        raise error(ENOENT, path)
    if is_said:
        _say(f"the folder {_native.shown_path(folder)} exists", "the other folders that it writes to exist")
    while is_missing(find(folder)):
        put(folder, ASSUMED if is_said else MADE)
        if not is_in_overlay(folder):
            return
        folder = _split(folder)[0]


def _require_folder_of_unnamed(path: Any) -> None:
    text = fspath(path)
    folder = (
        place_of(f"{text.rpartition('/')[0] or '.'}/") if _native.is_known(text) and isinstance(text, str) else None
    )
    if folder is None:
        _native.assuming(_UNNAMED)
    else:
        _require_folder_around(f"{folder}/file", path, True)


def create(path: Any, keeps_content: bool, is_exclusive: bool = False) -> Any:
    """The content of a file that is opened for writing."""
    place = place_of(path)
    if place is None:
        _require_folder_of_unnamed(path)
    node: Any = None if place is None else find(place)
    if is_exclusive and not is_missing(node):
        raise error(EEXIST, path)
    if is_folder(node):
        raise error(EISDIR, path)
    if place is not None and is_missing(node):
        _require_folder_around(place, path, True)
    if is_missing(node) or not (keeps_content or (_native.is_known(node) and node.other_uses)):
        node = Content()
    elif not keeps_content:
        node.clear()
    put(place, node)
    return node


def _vacant_place(path: Any, needs_folder: bool) -> Any:
    place = place_of(path, False)
    if place is not None:
        if not is_missing(find(place)):
            raise error(EEXIST, path)
        _require_folder_around(place, path, needs_folder)
    return place


def make_folder(path: Any, kind: Folder, makes_parents: bool) -> None:
    place = _vacant_place(path, not makes_parents)
    is_inside_fresh = place is not None and find(_split(place)[0]) is FRESH
    put(place, FRESH if is_inside_fresh else kind, place is not None and not _native.has_own(_looked_for, place))


def make_link(path: Any, target: Any) -> None:
    global _has_links
    place = _vacant_place(path, True)
    _has_links = True
    put(place, Link(target) if _native.is_a(target, str) else Content(why_unknown="where this link leads is not known"))


def _names_written_in(folder: str) -> list[str]:
    parts = [_split(place) for place in _native.own_attributes(_overlay)]
    return [name for around, name in parts if around == folder and name]


def known_names(place: str) -> list[str]:
    on_disk, written = _native.list_folder(place) or [], _names_written_in(place)
    if not written:
        return on_disk
    gone = {name: is_missing(find(f"{place.rstrip('/')}/{name}")) for name in written}
    return [name for name in sorted({*on_disk, *written}) if not gone.get(name)]


def names_in(path: Any) -> Any:
    """In order, though the system's is arbitrary. Unknown if the folder may hold more when the job runs."""
    folder, place = require_folder(path), place_of(path)
    if folder is ON_DISK:
        is_known = len(_names_written_in(place)) > 0 or not _is_placeholder(place)
    else:
        is_known = folder is not ASSUMED and not _native.may_have_happened(WRITTEN)
    if _has_unnamed_files or not is_known or (folder is ON_DISK and _native.list_folder(place) is None):
        name = "this folder" if place is None else _native.shown_path(place)
        return _native.unknown_value(f"what {name} holds when the job runs is not known")
    names = known_names(place)
    if folder is MADE and not names:
        _native.guess(f"{_native.shown_path(place)} may hold files when the job runs")
    return names


def note_command(command: Any) -> None:
    """It may make any file, and change those that it names."""
    _native.note_event(WRITTEN)
    _native.note_event(_COMMAND)
    parts = command if _native.is_a(command, (list, tuple)) else [command]
    text = " ".join([fspath(part) for part in parts if _native.is_a(part, str) or is_path_like(part)])
    for separator in "<>|&;='\"":
        text = text.replace(separator, " ")
    for place in [place_of(word) for word in text.split()]:
        if place is not None and _is(find(place), Content):
            put(place, Content(why_unknown=f"a command may have changed {_native.shown_path(place)}"))


def move(source: str, target: str) -> None:
    node = find(source)
    for name in known_names(source) if is_folder(node) else []:
        move(f"{source}/{name}", f"{target}/{name}")
    put(target, MADE if node is ON_DISK else node)
    put(source, None)


def rename(source: Any, target: Any) -> None:
    old, new = place_of(source, False), place_of(target, False)
    node = find(old) if old is not None and _is(find(old), Link) else require(source)
    if new is not None:
        replaced = find(new)
        if not is_missing(replaced) and is_folder(replaced) != is_folder(node):
            raise error(EISDIR if is_folder(replaced) else ENOTDIR, source)
        if old != new and is_folder(replaced) and known_names(new):
            raise error(ENOTEMPTY, source)
        _require_folder_around(new, target, True)
    if old is None or new is None or is_missing(find(old)):
        put(new, node)
        put(old, None)
    elif new.startswith(f"{old}/"):
        raise error(EINVAL, source)
    elif old != new:
        move(old, new)


for _command in _native.earlier_commands():
    note_command(_command)
