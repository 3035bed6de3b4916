"""What ends a command early."""

from typing import Any


class ClickException(Exception):
    exit_code = 1

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message

    def format_message(self) -> str:
        return self.message


class UsageError(ClickException):
    exit_code = 2

    def __init__(self, message: str, ctx: Any = None) -> None:
        super().__init__(message)


class BadParameter(UsageError):
    def __init__(self, message: str, ctx: Any = None, param: Any = None, param_hint: Any = None) -> None:
        name = param_hint if param is None else param.opts[0]
        super().__init__(message if name is None else f"invalid value for {name}: {message}")


class Abort(RuntimeError):
    pass


class Exit(SystemExit):
    """The real one is caught around the command, where a handler would cost each failure a case of its own."""

    def __init__(self, code: int = 0) -> None:
        super().__init__(code)
        self.exit_code = code
