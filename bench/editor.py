"""Just enough of an editor to time the language server."""

import json
import subprocess
from pathlib import Path
from typing import Any, Self

from measure import BINARY


class Editor:
    def __init__(self, path: Path) -> None:
        self.server = subprocess.Popen([BINARY, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.text, self.version = path.resolve().as_uri(), path.read_text(), 0
        self.send("initialize", {"capabilities": {}}, id=0)
        self.send("textDocument/didOpen", {"textDocument": {"uri": self.uri, "version": 0, "text": self.text}})
        self.diagnostics()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.server.communicate()

    def send(self, method: str, params: object, **more: object) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def edit(self) -> None:
        """Gives the file a text that it has not had before."""
        self.version += 1
        blanks = f"{self.version:b}".replace("0", "\n").replace("1", " ")
        document = {"uri": self.uri, "version": self.version}
        changes = [{"text": f"{self.text}{blanks}\n"}]
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def diagnostics(self) -> Any:
        """Waits for those of the latest text."""
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().removeprefix(b"Content-Length:"))
            self.server.stdout.readline()
            params = json.loads(self.server.stdout.read(length)).get("params", {})
            if params.get("version") == self.version:
                return params["diagnostics"]
