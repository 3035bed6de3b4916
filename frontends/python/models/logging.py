"""Logging keeps no state from message to message. Unless the program sets a level, any may be shown or not.

Only the program's own handlers and filters are run. The rest of the package has a row.
"""

from typing import Any

import _native

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = 0, 10, 20, 30, 40, 50
WARN, FATAL = WARNING, CRITICAL
BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"

_names = {0: "NOTSET", 10: "DEBUG", 20: "INFO", 30: "WARNING", 40: "ERROR", 50: "CRITICAL"}
_levels = {name: level for level, name in _names.items()} | {"WARN": WARN, "FATAL": FATAL}
# What a record goes through that is the program's, on whichever logger.
_listeners: list[Any] = []


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


def _any_text(*args: Any, **kwargs: Any) -> Any:
    return _native.unknown_text("the text of a log")


def _check_level(level: Any) -> None:
    if _native.is_a(level, str) and level not in _levels:
        raise ValueError(f"there is no logging level '{level}'")


def addLevelName(level: int, levelName: str) -> None:
    _names[level], _levels[levelName] = levelName, level


def getLevelName(level: Any) -> Any:
    if _native.is_a(level, int) and not _native.is_constant(level):
        return _any_text()
    return _names.get(level, _levels.get(level, f"Level {level}"))


class LogRecord:
    __init__ = _ignore
    getMessage = _any_text


class Formatter:
    _is_frozen = True
    __init__ = _ignore
    format = formatException = formatMessage = formatTime = _any_text


class Filter:
    _is_frozen = True
    __init__ = _ignore

    def filter(self, record: Any) -> Any:
        return True


class Filterer:
    _is_frozen = True
    _level: Any = None
    level = property(lambda self: _native.any_int(NOTSET, CRITICAL), lambda self, level: self.setLevel(level))
    filters = property(lambda self: [])  # Adding one again is no different.
    removeFilter = _ignore

    def setLevel(self, level: Any) -> None:
        _check_level(level)
        self._level = _levels[level] if _native.is_a(level, str) else level

    def addFilter(self, filter: Any) -> None:
        if _native.is_known(filter) and type(filter) is not Filter:
            _listeners.append(getattr(filter, "filter", filter))


class Handler(Filterer):
    _is_frozen = True
    formatter: Any = None
    acquire = close = emit = flush = handleError = release = set_name = _ignore

    def __init__(self, level: Any = NOTSET) -> None:
        self.setLevel(level)

    def setFormatter(self, fmt: Any) -> None:
        self.formatter = fmt

    def format(self, record: Any) -> Any:
        return _any_text() if self.formatter is None else self.formatter.format(record)


class StreamHandler(Handler):
    _is_frozen = True
    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        self.stream = _native.import_module("sys").stderr if _native.is_a(stream, type(None)) else stream


class FileHandler(StreamHandler):
    _is_frozen = True

    def __init__(
        self, filename: Any, mode: str = "a", encoding: Any = None, delay: bool = False, errors: Any = None
    ) -> None:
        self.baseFilename = filename
        if delay:
            _native.note_event("files are written")
        else:
            _native.import_module("_filesystem").create(filename, False).forget("what is logged is not kept")


class NullHandler(Handler):
    _is_frozen = True


class _Speaker:
    """What a logger and an adapter share."""

    _is_frozen = True
    log: Any

    def debug(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(DEBUG, msg, *args, **kwargs)

    def info(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(INFO, msg, *args, **kwargs)

    def warning(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(WARNING, msg, *args, **kwargs)

    def error(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(ERROR, msg, *args, **kwargs)

    def critical(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(CRITICAL, msg, *args, **kwargs)

    warn, exception, fatal = warning, error, critical

    def _known_level(self) -> Any:
        return None

    def getEffectiveLevel(self) -> Any:
        return self._known_level() or _native.any_int(NOTSET, CRITICAL)

    def isEnabledFor(self, level: int) -> Any:
        least = self._known_level()
        return _native.any_int(0, 1) == 1 if least is None else level >= least


class Logger(_Speaker, Filterer):
    _is_frozen = True
    propagate, disabled = True, False

    def __init__(self, name: Any, level: Any = NOTSET) -> None:
        self.name = name
        self._handlers: Any = []

    def _known_level(self) -> Any:
        """The nearest that the program has set, unless it has called on a library, which may set others."""
        if self.disabled or _native.may_have_happened("files are written") or not _native.is_known(self.name):
            return None
        logger, name = self, self.name
        while not logger._level and logger is not root:
            name = name.rpartition(".")[0]
            logger = _manager.loggerDict.get(name, logger) if name else root
        return logger._level or None

    @property
    def handlers(self) -> Any:
        _native.guess("a library may have given this logger a handler")
        return self._handlers

    @handlers.setter
    def handlers(self, handlers: Any) -> None:
        self._handlers = []
        for handler in handlers:
            self.addHandler(handler)

    def addHandler(self, hdlr: Any) -> None:
        if _native.is_known(self._handlers):
            self._handlers.append(hdlr)
        if (
            _native.is_known(hdlr)
            and isinstance(hdlr, Handler)
            and type(hdlr).emit is not _native.own_attribute(Handler, "emit", None)
        ):
            _listeners.append(hdlr.emit)

    def removeHandler(self, hdlr: Any) -> None:
        if _native.is_known(self._handlers) and _native.is_known(hdlr):
            self._handlers[:] = [other for other in self._handlers if not _native.is_known(other) or other is not hdlr]

    def hasHandlers(self) -> bool:
        return bool(self.handlers or root.handlers)

    def getChild(self, suffix: str) -> Any:
        return getLogger(f"{self.name}.{suffix}")

    def log(self, level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
        self._log(level, msg, args, **kwargs)

    def _log(self, level: int, msg: Any, args: Any, **options: Any) -> None:
        for name in options:
            if name not in ("exc_info", "extra", "stack_info", "stacklevel"):
                _native.give_up(f"a logger takes no argument '{name}', and raises if it shows the message")
        if _listeners and self.isEnabledFor(level):
            record = LogRecord()
            vars(record).update(name=self.name, levelno=level, levelname=getLevelName(level), msg=msg, args=args)
            for listener in _listeners:
                _native.call_for_user(listener, record)


class LoggerAdapter(_Speaker):
    _is_frozen = True
    name = property(lambda self: self.logger.name)

    def __init__(self, logger: Any, extra: Any = None) -> None:
        self.logger, self.extra = logger, extra

    def process(self, msg: Any, kwargs: Any) -> Any:
        return msg, kwargs

    def log(self, level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
        msg, kwargs = self.process(msg, kwargs)
        self.logger.log(level, msg, *args, **kwargs)

    def setLevel(self, level: Any) -> None:
        self.logger.setLevel(level)


class Manager:
    def __init__(self) -> None:
        self.loggerClass: Any = Logger
        self.loggerDict: Any = {}


root, _manager = Logger("root"), Manager()
Logger.manager, Logger.root = _manager, root  # type: ignore[attr-defined]
debug, info, warning, error, critical, log = root.debug, root.info, root.warning, root.error, root.critical, root.log
warn, exception, fatal = warning, error, critical


def getLogger(name: Any = None) -> Any:
    if not _native.is_known(name) or not _native.is_known(_manager.loggerDict):
        return Logger(name)
    if not name or name == "root":
        return root
    if name not in _manager.loggerDict:
        _manager.loggerDict[name] = _native.call_for_user(_manager.loggerClass, name)
    return _manager.loggerDict[name]


def getLoggerClass() -> Any:
    return _manager.loggerClass


def setLoggerClass(klass: Any) -> None:
    _manager.loggerClass = klass


def basicConfig(*, level: Any = None, filename: Any = None, handlers: Any = None, **options: Any) -> None:
    if not _native.is_known(root._handlers) or (root._handlers and not options.get("force")):
        return
    if _native.is_a(handlers, type(None)):
        handlers = [StreamHandler() if _native.is_a(filename, type(None)) else FileHandler(filename)]
    root.handlers = handlers
    if not _native.is_a(level, type(None)):
        root.setLevel(level)
