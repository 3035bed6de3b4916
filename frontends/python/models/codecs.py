"""`open`, and the marks by which `json` tells the encoding of bytes. Codecs are the methods of str and bytes."""

import _io
from typing import Any

BOM_UTF8 = b"\xef\xbb\xbf"
BOM_UTF16_LE, BOM_UTF16_BE = b"\xff\xfe", b"\xfe\xff"
BOM_UTF32_LE, BOM_UTF32_BE = b"\xff\xfe\0\0", b"\0\0\xfe\xff"


def open(filename: Any, mode: str = "r", encoding: Any = None, errors: str = "strict", buffering: int = -1) -> Any:
    if encoding is None:
        return _io.open(filename, mode, buffering)
    # It leaves the ends of lines as they are.
    return _io.open(filename, mode.replace("b", ""), buffering, encoding, errors, "")
