"""No command is run or followed."""

from typing import Any

import _native
from _filesystem import note_command
from _opaque_text import OpaqueBytes, OpaqueText

PIPE, STDOUT, DEVNULL = -1, -2, -3


# fmt: off
class SubprocessError(Exception): ...
class CalledProcessError(SubprocessError): ...
class TimeoutExpired(SubprocessError): ...
# fmt: on


class _Pipe:
    _is_frozen = True

    def __init__(self, kind: Any) -> None:
        self._kind = kind

    def read(self, size: int = -1) -> Any:
        return self._kind()

    readline = read

    def readlines(self) -> Any:
        return self._kind().splitlines()

    def __iter__(self) -> Any:
        return iter(self.readlines())

    def write(self, data: Any) -> Any:
        return _native.unmodelled("how much was written")

    def close(self) -> None:
        pass

    flush = close


class Popen:
    returncode = 0

    def __init__(
        self,
        args: Any,
        bufsize: int = -1,
        executable: Any = None,
        stdin: Any = None,
        stdout: Any = None,
        stderr: Any = None,
        **options: Any,
    ) -> None:
        _native.assuming("the commands that the program starts succeed, and print what it expects")
        note_command(args)
        is_text = any([options.get(name) for name in ("text", "universal_newlines", "encoding", "errors")])
        pipe = _Pipe(OpaqueText if is_text else OpaqueBytes)
        self.args, self.pid = args, 4243
        self.stdin, self.stdout, self.stderr = [
            pipe if isinstance(end, int) and end == PIPE else None for end in (stdin, stdout, stderr)
        ]
        for end in (stdout, stderr):
            if _native.defines(type(end), "writelines"):
                end.write(_native.unknown_text("the output of a command") if "b" not in end.mode else OpaqueBytes())

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    terminate = kill = send_signal = __exit__

    def wait(self, timeout: Any = None) -> int:
        return 0

    poll = wait

    def communicate(self, input: Any = None, timeout: Any = None) -> tuple[Any, Any]:
        return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()


class CompletedProcess:
    def __init__(self, args: Any, returncode: int, stdout: Any = None, stderr: Any = None) -> None:
        self.args, self.returncode, self.stdout, self.stderr = args, returncode, stdout, stderr

    def check_returncode(self) -> None:
        if self.returncode:
            raise CalledProcessError(self.returncode, self.args)


def run(*args: Any, capture_output: bool = False, **options: Any) -> CompletedProcess:
    process = Popen(*args, **options | ({"stdout": PIPE, "stderr": PIPE} if capture_output else {}))
    return CompletedProcess(process.args, 0, *process.communicate())


def call(*args: Any, **options: Any) -> int:
    return Popen(*args, **options).wait()


check_call = call


def check_output(*args: Any, **options: Any) -> Any:
    return run(*args, stdout=PIPE, **options).stdout


def getoutput(cmd: Any, **options: Any) -> Any:
    return check_output(cmd, text=True)


def getstatusoutput(cmd: Any, **options: Any) -> tuple[int, Any]:
    return 0, getoutput(cmd)
