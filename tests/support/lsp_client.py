"""A language client for the tests, written from the LSP 3.17 specification. It waits for messages, never for time."""

import itertools
import json
import queue
import re
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from tools.checker import BINARY

PATIENCE_S = 30
LINE_END = re.compile(r"\r\n|\r|\n")
LANGUAGES = {".json": "json", ".py": "python", ".yaml": "yaml", ".yml": "yaml"}
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}

CAPABILITIES = {
    "textDocument": {
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}},
            "isPreferredSupport": True,
        },
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "inlayHint": {},
        "publishDiagnostics": {"relatedInformation": True, "versionSupport": True},
    },
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}, "inlayHint": {"refreshSupport": True}},
}


def frame(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def encode(**message):
    return frame(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode())


@dataclass
class Document:
    """The editor's copy of a text. Offsets are Python's, and positions are in the negotiated encoding."""

    path: Path
    text: str
    encoding: str
    uri: str
    version: int = 1

    @property
    def id(self):
        return {"uri": self.uri}

    def position(self, offset):
        *above, line = LINE_END.split(self.text[:offset])
        codec, unit = CODECS[self.encoding]
        return {"line": len(above), "character": len(line.encode(codec)) // unit}

    def offset(self, position):
        """Fails on a position that is past the end of its line, or inside a character."""
        start = [0, *(end.end() for end in LINE_END.finditer(self.text))][position["line"]]
        codec, unit = CODECS[self.encoding]
        line = LINE_END.split(self.text[start:], maxsplit=1)[0].encode(codec)
        assert position["character"] * unit <= len(line), f"{position} is past the end of its line"
        return start + len(line[: position["character"] * unit].decode(codec))

    def range(self, start, end):
        return {"start": self.position(start), "end": self.position(end)}

    def at(self, place):
        """The parameters of a request at the `|` in `place`, which is otherwise a quotation from the text."""
        offset = self.text.index(place.replace("|", "")) + place.index("|")
        return {"textDocument": self.id, "position": self.position(offset)}

    def quote(self, span):
        return self.text[self.offset(span["start"]) : self.offset(span["end"])]

    def line(self, position):
        return LINE_END.split(self.text)[position["line"]]

    def splice(self, start, end, text):
        """Edits this copy, and returns the change that tells a server so."""
        change = {"range": self.range(start, end), "text": text}
        self.text = self.text[:start] + text + self.text[end:]
        return change


class Client:
    def __init__(self, *options):
        self.process = subprocess.Popen([BINARY, "lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.encoding = "utf-16"
        self.documents = {}
        self.unread = []
        self._ids = itertools.count(1)
        self._incoming = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.stdin.close()
            try:
                self.process.wait(PATIENCE_S)
            finally:
                self.process.kill()

    # Messages

    def _read(self):
        try:
            while header := self.process.stdout.readline():
                length = re.fullmatch(rb"Content-Length: (\d+)\r\n", header)
                assert length, f"the server wrote {header!r} outside a frame"
                assert self.process.stdout.readline() == b"\r\n"
                self._incoming.put(json.loads(self.process.stdout.read(int(length[1])).decode()))
            self._incoming.put(EOFError("the server closed its output"))
        except (AssertionError, ValueError) as error:
            self._incoming.put(error)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def notify(self, method, params):
        self.write(encode(method=method, params=params))

    def ask(self, method, params=None):
        """Sends a request, and returns its id."""
        id = next(self._ids)
        self.write(encode(id=id, method=method, **({} if params is None else {"params": params})))
        return id

    def take(self, wanted):
        """The oldest message that is `wanted`. The others stay in `unread`."""
        while (found := next(filter(wanted, self.unread), None)) is None:
            try:
                message = self._incoming.get(timeout=PATIENCE_S)
            except queue.Empty:
                raise TimeoutError(f"the server sent only {self.unread}") from None
            if isinstance(message, Exception):
                raise message
            if "method" in message and "id" in message:
                self.write(encode(id=message["id"], result=None))
            self.unread.append(message)
        self.unread.remove(found)
        return found

    def response(self, id):
        return self.take(lambda message: "method" not in message and message["id"] == id)

    def request(self, method, params=None):
        response = self.response(self.ask(method, params))
        assert "error" not in response, response
        return response["result"]

    def received(self, method):
        return self.take(lambda message: message.get("method") == method).get("params")

    def initialize(self, root, encodings=None, capabilities=CAPABILITIES):
        if encodings:
            capabilities = {**capabilities, "general": {"positionEncodings": encodings}}
        params = {"processId": None, "rootUri": root and root.as_uri(), "capabilities": capabilities}
        self.server = self.request("initialize", params)
        self.encoding = self.server["capabilities"].get("positionEncoding", "utf-16")
        self.notify("initialized", {})
        return self

    # Documents

    def open(self, path, text=None, uri=None):
        text = path.read_bytes().decode() if text is None else text
        document = Document(path, text, self.encoding, uri or path.as_uri())
        self.documents[document.uri] = document
        item = {**document.id, "languageId": LANGUAGES.get(path.suffix, "plaintext"), "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return document

    def change(self, document, *changes):
        document.version += 1
        versioned = {**document.id, "version": document.version}
        self.notify("textDocument/didChange", {"textDocument": versioned, "contentChanges": changes})

    def replace(self, document, old, new):
        start = document.text.index(old)
        self.change(document, document.splice(start, start + len(old), new))

    def close(self, document):
        del self.documents[document.uri]
        self.notify("textDocument/didClose", {"textDocument": document.id})

    def apply(self, action):
        """Applies a code action's edits, all of which refer to the text as it was before any of them."""
        for uri, edits in action["edit"]["changes"].items():
            document = self.documents[uri]
            spans = [(*(document.offset(e["range"][end]) for end in ("start", "end")), e["newText"]) for e in edits]
            self.change(document, *(document.splice(*span) for span in sorted(spans, reverse=True)))

    def published(self, document, wanted):
        def matches(message):
            if message.get("method") != "textDocument/publishDiagnostics":
                return False
            return message["params"]["uri"] == document.uri and wanted(message["params"])

        return self.take(matches)["params"]["diagnostics"]

    def diagnostics(self, document, until=lambda _: True):
        """The next diagnostics for the document's present version, of which `until` holds."""
        return self.published(document, lambda p: p.get("version") == document.version and until(p["diagnostics"]))

    # Features

    def hover(self, document, place):
        result = self.request("textDocument/hover", document.at(place))
        return result and result["contents"]["value"]

    def definitions(self, document, place):
        result = self.request("textDocument/definition", document.at(place)) or []
        return [result] if isinstance(result, dict) else result

    def hints(self, document, span=None):
        params = {"textDocument": document.id, "range": span or document.range(0, len(document.text))}
        return self.request("textDocument/inlayHint", params) or []

    def actions(self, document, diagnostic, **context):
        context = {"diagnostics": [diagnostic], **context}
        params = {"textDocument": document.id, "range": diagnostic["range"], "context": context}
        return self.request("textDocument/codeAction", params) or []
