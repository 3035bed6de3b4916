"""What `os` has in C, over _filesystem.py. Permissions, owners and times are not kept."""

import errno
from typing import Any

import _filesystem as _files
import _native
from _contents import Content

O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0, 1, 2, 0o100, 0o200, 0o1000, 0o2000
O_NONBLOCK, O_DIRECTORY, O_NOFOLLOW, O_CLOEXEC = 0o4000, 0o200000, 0o400000, 0o2000000
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
EX_OK = 0
TMP_MAX = 10000
error = OSError
fspath = _files.fspath
_have_functions: list[str] = []
_REGULAR, _FOLDER, _LINK = 0o100644, 0o040755, 0o120777

# The functions of the standard library that expect a file to be missing, by whether the program learns of it.
_ASKING = (
    " genericpath.exists genericpath.isfile genericpath.isdir genericpath.islink posixpath.lexists posix.access"
    " pathlib.exists pathlib.is_file pathlib.is_dir pathlib.is_symlink "
)
_PREPARING = (
    " os.makedirs pathlib.mkdir posixpath.realpath pathlib.resolve genericpath.islink pathlib.is_symlink"
    " shutil.copy shutil.copy2 shutil.copyfile shutil.move shutil.which glob._lexists "
)
_TIDYING = " shutil.rmtree pathlib.unlink "
_COPYING = " shutil.rmtree shutil.copytree "
_GLOBBING = " pathlib.select_from glob._glob2 "
_WANTING_FOLDER = " genericpath.isdir pathlib.is_dir "


def _is_among(calls: list[str], names: str) -> bool:
    return any([f" {call} " in names for call in calls])


def _is_sample(path: Any) -> bool:
    """Whether it is made of the name of one of a dataset's files, and the program does not take it for a folder."""
    is_described = _native.description_of(fspath(path)) is not None
    return is_described and not _is_among(_native.library_calls(), _WANTING_FOLDER + _PREPARING)


def _look_up(path: Any, wants_folder: Any = None) -> Any:
    """For what is absent, the library call that the program has made decides what is assumed."""
    place = _files.place_of(path)
    node = None if place is None else _files.find(place)
    if not _files.is_missing(node):
        return node
    calls = _native.library_calls()
    if _is_sample(path):
        return _files.require(path)
    if _is_among(calls, _PREPARING + _TIDYING) and not _files.is_assumed(path):
        if place is None:
            raise _files.error(errno.ENOENT)
        return _files.look_for(path, False, _is_among(calls, _TIDYING))
    is_needed = not _is_among(calls, _ASKING) or _is_among(calls, _GLOBBING) or _native.is_required()
    if not is_needed and not _files.is_assumed(path):
        return _files.look_for(path)
    if wants_folder is None:
        has_suffix = place is None or "." in place.rpartition("/")[2]
        wants_file = _is_among(calls, " genericpath.isfile pathlib.is_file genericpath.getsize ")
        wants_folder = _is_among(calls, _WANTING_FOLDER) or not (has_suffix or wants_file)
    return _files.require(path, wants_folder)


def _stream(descriptor: Any) -> Any:
    return _native.import_module("_io").stream_at(descriptor)


def _refuse_descriptors(options: dict[str, Any]) -> None:
    if any([value is not None for name, value in options.items() if name.endswith("dir_fd")]):
        _native.give_up("a path from a folder's descriptor is not modelled")


class stat_result:
    _is_frozen = True
    st_dev = st_nlink = 1
    st_uid = st_gid = 1000
    st_blksize = 4096
    st_size = property(lambda self: 4096 if _files.is_folder(self._node) else self._node.size())
    st_mtime = st_atime = st_ctime = property(lambda self: _native.any_float())
    st_mtime_ns = st_atime_ns = st_ctime_ns = property(lambda self: _native.any_int(0, 1 << 62))
    st_ino = property(lambda self: _native.identity(self._node) if self._place is None else _inode(self._place))
    _unmodelled = " st_blocks st_rdev count index n_fields "

    def __init__(self, node: Any, place: Any, is_link: bool = False) -> None:
        self._node, self._place = node, place
        self.st_mode = _LINK if is_link else _FOLDER if _files.is_folder(node) else _REGULAR


_inodes = _files.Table()


def _inode(place: str) -> Any:
    if not _native.has_own(_inodes, place):
        _native.remember(_inodes, place, _native.count_own(_inodes) + 1)
    return getattr(_inodes, place)


def _link_target(path: Any) -> Any:
    """None unless it is a link that stays in the project."""
    own, target = _files.place_of(path, False), _files.place_of(path)
    return None if own == target else target


def stat(path: Any, *, follow_symlinks: bool = True, **options: Any) -> stat_result:
    _refuse_descriptors(options)
    if isinstance(path, int):
        return fstat(path)
    if not follow_symlinks and _link_target(path) is not None:
        return stat_result(Content(why_unknown="the text of a link is not read"), None, True)
    return stat_result(_look_up(path), _files.place_of(path))


def lstat(path: Any, **options: Any) -> stat_result:
    return stat(path, follow_symlinks=False, **options)


def fstat(fd: int) -> stat_result:
    return stat_result(_stream(fd)._content, None)


def access(path: Any, mode: int, **options: Any) -> bool:
    try:
        _look_up(path)
    except OSError:
        return False
    return True


def readlink(path: Any) -> Any:
    if _link_target(path) is None:
        _look_up(path)
        raise _files.error(errno.EINVAL, path)
    # The link's own text may tell of the machine. Where it ends serves as well to resolve a path.
    if not _is_among(_native.library_calls(), " posixpath.realpath "):
        _native.give_up("the text of a link is not read")
    return _link_target(path)


getcwd, chdir = _files.working_folder, _files.change_folder


def getcwdb() -> Any:
    return getcwd().encode()


def _names_in(path: Any) -> Any:
    if isinstance(fspath(path), bytes):
        _native.give_up("listing a folder whose name is bytes is not modelled")
    # Whatever else a folder holds goes with it.
    if _is_among(_native.library_calls(), " shutil.rmtree "):
        _files.require_folder(path)
        return _files.known_names(_files.place_of(path))
    return _files.names_in(path)


def listdir(path: Any = ".") -> Any:
    if isinstance(fspath(path), str) and not _is_among(_native.library_calls(), _COPYING) and _files.lacks_data(path):
        return _native.import_module("_file_names").listed(path)
    return _names_in(path)


class DirEntry:
    _is_frozen = True

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, folder + name if folder.endswith("/") else f"{folder}/{name}"

    def __fspath__(self) -> str:
        return self.path

    def _is_folder(self, follow_symlinks: bool) -> Any:
        """None for a link that is not followed."""
        if not follow_symlinks and self.is_symlink():
            return None
        place = _files.place_of(self.path)
        node = _files.find(place)
        return "." not in self.name if _files.is_missing(node) else _files.is_folder(node)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._is_folder(follow_symlinks) is True

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._is_folder(follow_symlinks) is False

    def is_symlink(self) -> bool:
        return _link_target(self.path) is not None

    def is_junction(self) -> bool:
        return False

    def stat(self, *, follow_symlinks: bool = True) -> stat_result:
        return stat(self.path, follow_symlinks=follow_symlinks)


class scandir:
    def __init__(self, path: Any = ".") -> None:
        self._folder, self._names = fspath(path), [*_names_in(path)][::-1]

    def __iter__(self) -> Any:
        return self

    __enter__ = __iter__

    def __next__(self) -> DirEntry:
        if not self._names:
            raise StopIteration
        return DirEntry(self._folder, self._names.pop())

    def close(self, *details: Any) -> None:
        self._names = []

    __exit__ = close


def mkdir(path: Any, mode: int = 0o777, **options: Any) -> None:
    _refuse_descriptors(options)
    calls = _native.library_calls()
    kind = _files.FRESH if _is_among(calls, " tempfile.mkdtemp ") else _files.MADE
    _files.make_folder(path, kind, _is_among(calls, _PREPARING))


def rmdir(path: Any, **options: Any) -> None:
    _refuse_descriptors(options)
    if not _files.is_folder(_look_up(path, True)):
        raise _files.error(errno.ENOTDIR, path)
    place = _files.place_of(path, False)
    if place is not None and _files.known_names(place):
        raise _files.error(errno.ENOTEMPTY, path)
    _files.put(place, None)


def unlink(path: Any, **options: Any) -> None:
    _refuse_descriptors(options)
    if _link_target(path) is None and _files.is_folder(_look_up(path, False)):
        raise _files.error(errno.EISDIR, path)
    _files.put(_files.place_of(path, False), None)


remove = unlink


def rename(src: Any, dst: Any, **options: Any) -> None:
    _refuse_descriptors(options)
    _files.rename(src, dst)


replace = rename


def link(src: Any, dst: Any, **options: Any) -> None:
    content = _files.require_file(src)
    content.other_uses += 1
    _files.create(dst, False, True)
    _files.put(_files.place_of(dst), content)


def symlink(src: Any, dst: Any, target_is_directory: bool = False) -> None:
    _files.make_link(dst, fspath(src))


def chmod(path: Any, *args: Any, **options: Any) -> None:
    stat(path)


utime = chown = chmod


def listxattr(path: Any, **options: Any) -> list[str]:
    return []


def _flags_for(mode: str) -> int:
    opening = {"r": 0, "w": O_CREAT | O_TRUNC, "x": O_CREAT | O_EXCL, "a": O_CREAT | O_APPEND}[mode.strip("bt+")]
    return opening | O_CLOEXEC | (O_RDWR if "+" in mode else O_RDONLY if "r" in mode else O_WRONLY)


def open(path: Any, flags: int, mode: int = 0o777, **options: Any) -> Any:
    _refuse_descriptors(options)
    if flags & O_DIRECTORY or (flags & 3 == O_RDONLY and _files.is_folder(_look_up(path, False))):
        _native.give_up("the descriptor of a folder is not modelled")
    if flags & O_CREAT:
        _files.create(path, True, flags & O_EXCL != 0)
    opening = "r" if flags & 3 == O_RDONLY else "a+" if flags & O_APPEND else "w+" if flags & O_TRUNC else "r+"
    return _native.import_module("_io").FileIO(path, opening).fileno()


def close(fd: int) -> None:
    _stream(fd).close()


def read(fd: int, length: int, /) -> Any:
    return _stream(fd).read(length)


def write(fd: int, data: Any, /) -> Any:
    return _stream(fd).write(data)


def fsync(fd: Any) -> None:
    _stream(fd)


class _Environment(dict[bytes, bytes]):
    """It holds what the command and the program set. Without a command, the verdict names what else is asked for."""

    _is_frozen = True

    def __getitem__(self, name: bytes) -> Any:
        if name in self:
            return _native.item(self, name)
        # The standard library has defaults for the terminal's size, the language and the like.
        is_asked_for = all([call.startswith(_ENVIRON_ITSELF) for call in _native.library_calls()])
        if is_asked_for and _may_be_set(name):
            _note_unset(name.decode())
        raise KeyError(name)


def _note_unset(name: str) -> None:
    """A library looks for dozens of switches, and has a default for each."""
    has_default = any([call.endswith((".get", ".__contains__")) for call in _native.library_calls()])
    if has_default and not _native.place_of_call()[0]:
        _native.assuming("no environment variable switches a library's behaviour")
    else:
        _native.assuming(f"the environment variable {name} is not set")
        _native.guess(f"the environment variable {name} may be set")


def _may_be_set(name: bytes) -> bool:
    return not _native.has_command() or name in _SET_BY_LOGIN or _has_unseen_variables


_has_unseen_variables = False  # As from a `.env` file.
_ENVIRON_ITSELF = ("posix.", "os.", "_collections_abc.", "collections.abc.", "posixpath.expandvars")
_SET_BY_LOGIN = (b"HOME", b"LANG", b"LOGNAME", b"PATH", b"PWD", b"SHELL", b"TERM", b"USER")
environ = _Environment({name.encode(): text.encode() for name, text in _native.environment().items()})


def putenv(name: Any, value: Any, /) -> None:
    pass


def unsetenv(name: Any, /) -> None:
    pass


def _exit(status: Any) -> None:
    ending: Any = SystemExit(_native.call_for_user(_native.index, status))
    ending._is_immediate = True
    raise ending


def system(command: Any) -> int:
    return _native.import_module("subprocess").call(command)  # type: ignore[no-any-return]


def strerror(code: int, /) -> Any:
    return _files.MESSAGES.get(code, _native.unknown_text("the text of this error number"))


def getpid() -> int:
    return 4242


def getuid() -> int:
    return 1000


geteuid = getgid = getuid


def umask(mask: int, /) -> int:
    return 0o022


def isatty(fd: int, /) -> bool:
    return False


def cpu_count() -> int:
    return _native.any_int(1, 1024)


def sched_getaffinity(pid: int, /) -> range:
    return range(cpu_count())


class terminal_size(tuple[int, int]):
    columns = property(lambda self: self[0])
    lines = property(lambda self: self[1])


def get_terminal_size(fd: int = 1, /) -> terminal_size:
    return terminal_size((80, 24))
