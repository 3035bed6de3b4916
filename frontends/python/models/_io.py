"""Streams over a Content. Nothing is buffered, but what another stream would see before a flush is unknown."""

import errno
from typing import Any, NoReturn

import _filesystem
import _native
from _contents import Content, Stored

DEFAULT_BUFFER_SIZE = 8192
BlockingIOError = BlockingIOError
_FIRST_DESCRIPTOR = 3
_descriptors: dict[int, Any] = {}


class UnsupportedOperation(OSError, ValueError):
    pass


class _IOBase:
    __doc__ = ""
    _unmodelled = " __del__ __getstate__ __setstate__ detach read readline seek tell truncate write "
    _is_closed = False
    closed = property(lambda self: self._is_closed)

    def _require_open(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file.")

    def __enter__(self) -> Any:
        self._require_open()
        return self

    def __exit__(self, *details: Any) -> None:
        self.close()

    def __iter__(self) -> Any:
        self._require_open()
        return self

    def __next__(self: Any) -> Any:
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def close(self) -> None:
        if not self.closed:
            self.flush()
            self._is_closed = True

    def flush(self) -> None:
        self._require_open()

    def fileno(self) -> int:
        raise UnsupportedOperation("fileno")

    def isatty(self) -> bool:
        return False

    readable = writable = seekable = isatty

    def readlines(self, hint: Any = -1, /) -> Any:
        return [*self] if hint is None or hint <= 0 else _native.give_up("readlines() with a hint is not modelled")

    def writelines(self: Any, lines: Any, /) -> None:
        for line in lines:
            self.write(line)


class _RawIOBase(_IOBase):
    _unmodelled = " readall readinto "


class _BufferedIOBase(_IOBase):
    _unmodelled = " read1 readinto readinto1 "


class _TextIOBase(_IOBase):
    _unmodelled = " encoding errors newlines "


class _Cursor(_IOBase):
    """A position of None is the end, which so need not be worked out while a file is written."""

    _unmodelled = " "
    _can_read = _can_write = True
    _appends = _holds_back = False
    _descriptor: Any = None

    def _start(self, content: Any) -> None:
        self._content = content
        self._move_to(0)

    def _move_to(self, position: Any) -> None:
        self._position: Any = position
        self._lines: Any = None  # The rest of them, last first.
        self._values_taken = 0

    def readable(self) -> bool:
        return self._can_read

    def writable(self) -> bool:
        return self._can_write

    def seekable(self) -> bool:
        return True

    def _source(self) -> Any:
        self._require_open()
        if not self._can_read:
            raise UnsupportedOperation("not readable")
        if self._content.is_flushed or self._can_write:
            return self._content
        return Content(why_unknown="this file is read while what was written to it may not be flushed")

    def read(self, size: Any = -1, /) -> Any:
        content, count = self._source(), -1 if size is None else size
        if self._position is None:
            return b""
        if self._values_taken:
            _native.give_up("the bytes after a value that was saved are not modelled")
        data = content.read(self._position, count)
        if count < 0 or _native.is_known(data):
            self._move_to(None if count < 0 else self._position + len(data))
        return data

    read1 = readall = read

    def _next_line(self, ending: bytes) -> Any:
        """Without an ending, a line ends in any of the three."""
        content = self._source()
        if self._position is None:
            return b""
        if self._lines is None:
            rest = content.read(self._position)
            if not _native.is_a(rest, bytes):
                return rest._text() if _native.is_known(rest) else rest
            *ended, last = rest.split(ending) if ending else [b""]
            self._lines = ([last] + [line + ending for line in ended[::-1]]) if ending else rest.splitlines(True)[::-1]
        line = self._lines.pop() if self._lines else b""
        self._position += len(line)
        return line

    def readline(self, size: Any = -1, /) -> Any:
        line = self._next_line(b"\n")
        if size is None or size < 0 or len(line) <= size:
            return line
        self._move_to(self._position - len(line) + size)
        return line[:size]

    def _next_value(self) -> Any:
        """A Stored, if one comes next."""
        content = self._source()
        is_next = content.has_stored and self._position is not None and self._position == 0 and not content.place
        if not is_next or not all([_native.is_a(piece, Stored) for piece in content.pieces]):
            return None
        value = content.pieces[self._values_taken]
        self._values_taken += 1
        if self._values_taken == len(content.pieces):
            self._move_to(None)
        return value

    def _put(self, data: Any) -> None:
        self._require_open()
        if not self._can_write:
            raise UnsupportedOperation("not writable")
        content, start = self._content, self._position
        if start is None or self._appends or (not content.pieces and not content.place and start == 0):
            content.append(data)
            self._move_to(None)
        else:
            content.overwrite(start, data)
            self._move_to(None if content.why_unknown else start + len(data))
        content.is_flushed = not self._holds_back

    def write(self, data: Any, /) -> Any:
        if not isinstance(data, (bytes, bytearray)):
            if isinstance(data, (str, int, float, list, tuple, dict)) or data is None:
                raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
            data = _native.unmodelled(f"the bytes of a {type(data).__name__}")
        self._put(bytes(data) if _native.is_a(data, bytearray) else data)
        return _count(data)

    def tell(self) -> Any:
        self._require_open()
        if self._values_taken:
            return _native.any_int(1, 1 << 48)
        return self._content.size() if self._position is None else self._position

    def seek(self, offset: int, whence: int = 0, /) -> Any:
        self._require_open()
        position = offset + (0 if whence == 0 else self.tell() if whence == 1 else self._content.size())
        if position < 0:
            self._refuse_position(position)
        self._move_to(None if whence == 2 and offset == 0 else position)
        return position

    def _refuse_position(self, position: int) -> NoReturn:
        raise _filesystem.error(errno.EINVAL)

    def truncate(self, size: Any = None, /) -> Any:
        if not self._can_write:
            raise UnsupportedOperation("truncate")
        position = self.tell()
        self._content.truncate(position if size is None else size)
        self._move_to(position)
        return position if size is None else size

    def flush(self) -> None:
        self._require_open()
        if self._can_write:
            self._content.is_flushed = True


def _count(data: Any) -> Any:
    is_counted = _native.is_a(data, (str, bytes, bytearray))
    return len(data) if is_counted else _native.unmodelled("how much was written")


class FileIO(_Cursor, _RawIOBase):
    _unmodelled = " "
    raw = property(lambda self: self)

    def __init__(self, file: Any, mode: str = "r", closefd: bool = True, opener: Any = None) -> None:
        self.name = file if isinstance(file, int) else _filesystem.fspath(file)
        self.mode = mode.replace("+", "").replace("b", "").replace("t", "") + ("b+" if "+" in mode else "b")
        self._can_read, self._can_write = "r" in mode or "+" in mode, "r" not in mode or "+" in mode
        self._appends, self.closefd = "a" in mode, closefd
        if opener is not None:
            file = opener(self.name, _native.import_module("posix")._flags_for(mode))
        if isinstance(file, int):
            self._descriptor = file
            self._start(stream_at(file)._content)
            self._position = stream_at(file)._position
        elif "r" in mode and "+" not in mode:
            self._start(_filesystem.require_file(file))
        else:
            if "r" in mode:
                _filesystem.put(_filesystem.place_of(file), _filesystem.require_file(file))
            self._start(_filesystem.create(file, "w" not in mode, "x" in mode))
        if self._appends:
            self._move_to(None)
        self._count_use(1)

    def _count_use(self, change: int) -> None:
        if _native.is_known(self._content):
            self._content.other_uses += change

    def fileno(self) -> int:
        self._require_open()
        if self._descriptor is None:
            self._descriptor = _FIRST_DESCRIPTOR
            while self._descriptor in _descriptors:
                self._descriptor += 1
            _descriptors[self._descriptor] = self
        return self._descriptor  # type: ignore[no-any-return]

    def close(self) -> None:
        if self.closed:
            return
        if self._descriptor is not None and self.closefd:
            _descriptors.pop(self._descriptor, None)
        self._count_use(-1)
        _IOBase.close(self)


def stream_at(descriptor: Any) -> Any:
    descriptor = descriptor if isinstance(descriptor, int) else descriptor.fileno()
    if descriptor in (1, 2):
        return FileIO("/dev/null", "w")
    if descriptor not in _descriptors:
        _native.give_up("this file descriptor is not followed")
    return _descriptors[descriptor]


class _Buffered(FileIO, _BufferedIOBase):
    _unmodelled = " peek "

    def __new__(cls, *args: Any, **options: Any) -> Any:
        return _native.give_up("a buffer around a stream of your own is not modelled")


# fmt: off
class BufferedReader(_Buffered): ...
class BufferedWriter(_Buffered): ...
class BufferedRandom(_Buffered): ...
class BufferedRWPair(_Buffered): ...
# fmt: on


class BytesIO(_Cursor, _BufferedIOBase):
    _unmodelled = " getbuffer "

    def __init__(self, initial_bytes: Any = b"") -> None:
        self._start(Content())
        if not _native.is_known(initial_bytes):
            self._put(initial_bytes)
        elif initial_bytes is not None and not (_native.is_a(initial_bytes, bytes) and len(initial_bytes) == 0):
            self.write(initial_bytes)
        self._move_to(0)

    def _refuse_position(self, position: int) -> NoReturn:
        raise ValueError(f"negative seek value {position}")

    def getvalue(self) -> Any:
        return self._source().read()


class TextIOWrapper(_TextIOBase):
    _unmodelled = " reconfigure write_through "
    closed = property(lambda self: self._stream.closed)
    buffer = property(lambda self: self._stream)
    name = property(lambda self: self._stream.name)

    def __init__(
        self,
        buffer: Any,
        encoding: Any = None,
        errors: Any = None,
        newline: Any = None,
        line_buffering: bool = False,
        write_through: bool = False,
    ) -> None:
        if newline not in (None, "", "\n", "\r", "\r\n"):
            raise ValueError(f"illegal newline value: {newline}")
        if not isinstance(buffer, _Cursor):
            _native.give_up("text over this kind of stream is not modelled")
        self._stream, self._newline, self.line_buffering = buffer, newline, line_buffering
        self.encoding, self.errors = "utf-8" if encoding in (None, "locale") else encoding, errors or "strict"
        self._is_marked = self.encoding.lower().replace("_", "-") == "utf-8-sig"
        if not self._is_marked and len("a".encode(self.encoding)) != 1:
            _native.give_up(f"files in {self.encoding} are not modelled")

    def _decoded(self, data: Any) -> Any:
        if not _native.is_known(data):
            return _native.unknown_text(data)
        text = data.decode(self.encoding, self.errors)
        is_translated = self._newline is None and _native.is_a(data, bytes) and b"\r" in data
        return text.replace("\r\n", "\n").replace("\r", "\n") if is_translated else text

    def _encoded(self, text: Any) -> Any:
        return text.encode("utf-8" if self._is_marked else self.encoding, self.errors)

    def _line(self, size: int) -> Any:
        data = self._stream._next_line((self._newline or "").encode())
        line = self._decoded(data)
        if size < 0 or len(line) <= size:
            return line
        has_lost_return = self._newline is None and data.endswith(b"\r\n")
        self._stream.seek(-len(self._encoded(line[size:])) - has_lost_return, 1)
        return line[:size]

    def readline(self, size: Any = -1, /) -> Any:
        return self._line(-1 if size is None else size)

    def read(self, size: Any = -1, /) -> Any:
        if size is None or size < 0:
            return self._decoded(self._stream.read())
        lines = []
        while size > 0 and (line := self._line(size)):
            lines.append(line)
            size -= len(line)
        return "".join(lines)

    def write(self, text: Any, /) -> Any:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self._is_marked and self._stream.tell() == 0:
            self._stream._put(b"\xef\xbb\xbf")
        written = text.replace("\n", self._newline) if self._newline in ("\r", "\r\n") else text
        self._stream._put(self._encoded(written) if _native.is_known(text) else text)
        if self.line_buffering and _native.is_a(text, str) and text.endswith("\n"):
            self.flush()
        return _count(text)

    def seek(self, offset: int, whence: int = 0, /) -> Any:
        if whence != 0 and offset != 0:
            raise UnsupportedOperation("can't do nonzero relative seeks in text")
        return self._stream.seek(offset, whence)

    def tell(self) -> Any:
        return self._stream.tell()

    def truncate(self, size: Any = None, /) -> Any:
        return self._stream.truncate(size)

    def flush(self) -> None:
        self._stream.flush()

    def close(self) -> None:
        self._stream.close()

    def fileno(self) -> int:
        return self._stream.fileno()

    def readable(self) -> bool:
        return self._stream.readable()

    def writable(self) -> bool:
        return self._stream.writable()

    def seekable(self) -> bool:
        return True


class StringIO(TextIOWrapper):
    """Its positions count bytes of UTF-8, so they are given out only for ASCII."""

    def __new__(cls, *args: Any, **options: Any) -> Any:
        """A subclass need not call `__init__`."""
        stream = _native.allocate(cls)
        TextIOWrapper.__init__(stream, BytesIO(), newline="\n")
        return stream

    def __init__(self, initial_value: Any = "", newline: Any = "\n") -> None:
        TextIOWrapper.__init__(self, BytesIO(), newline=newline)
        if not _native.is_a(initial_value, type(None)) and not _native.is_text(initial_value, ""):
            StringIO.write(self, initial_value)
            self._stream.seek(0)

    def _require_ascii(self) -> None:
        if not self.getvalue().isascii():
            _native.give_up("a position in a StringIO is modelled only for ASCII")

    def seek(self, offset: int, whence: int = 0, /) -> Any:
        if offset != 0:
            self._require_ascii()
        return TextIOWrapper.seek(self, offset, whence)

    def tell(self) -> Any:
        self._require_ascii()
        return self._stream.tell()

    def getvalue(self) -> Any:
        return self._decoded(self._stream._source().read())


IncrementalNewlineDecoder = _native.unmodelled("io.IncrementalNewlineDecoder")


def _check_mode(mode: Any, buffering: int, text_options: dict[str, Any]) -> None:
    if not isinstance(mode, str):
        raise TypeError(f"open() argument 'mode' must be str, not {type(mode).__name__}")
    if mode.strip("rwxabt+") or len(set(mode)) < len(mode) or ("b" in mode and "t" in mode):
        raise ValueError(f"invalid mode: {mode!r}")
    if len([letter for letter in mode if letter in "rwxa"]) != 1:
        raise ValueError("must have exactly one of create/read/write/append mode")
    for name, value in text_options.items():
        if "b" in mode and value is not None:
            raise ValueError(f"binary mode doesn't take an {name} argument")
    if "b" not in mode and buffering == 0:
        raise ValueError("can't have unbuffered text I/O")


def open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
    closefd: bool = True,
    opener: Any = None,
) -> Any:
    _check_mode(mode, buffering, {"encoding": encoding, "errors": errors, "newline": newline})
    kind = BufferedRandom if "+" in mode else BufferedReader if "r" in mode else BufferedWriter
    stream = _native.allocate(FileIO if buffering == 0 else kind)
    FileIO.__init__(stream, file, mode, closefd, opener)
    # Python closes a stream that nothing keeps, as in `json.dump(config, open(path, "w"))`.
    stream._holds_back = buffering != 0 and stream._can_write and _native.is_kept()
    if "b" in mode:
        return stream
    text: Any = TextIOWrapper(stream, encoding, errors, newline, buffering == 1)
    text.mode = mode
    return text


def open_code(path: str) -> Any:
    return open(path, "rb")


def text_encoding(encoding: Any, stacklevel: int = 2) -> Any:
    return "locale" if encoding is None else encoding
