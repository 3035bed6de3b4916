"""str.encode and bytes.decode."""

from typing import Any

import _native

_ASCII, _LATIN_1, _UNICODE = 0x80, 0x100, 0x110000
_LIMITS = {"utf8": _UNICODE, "u8": _UNICODE, "utf8sig": _UNICODE, "ascii": _ASCII, "usascii": _ASCII}
_LIMITS |= {"latin1": _LATIN_1, "latin": _LATIN_1, "l1": _LATIN_1, "iso88591": _LATIN_1}


def _codec(encoding: str) -> Any:
    """The limit of its characters, and whether it starts with a byte order mark."""
    if encoding == "utf-8":
        return _UNICODE, False
    name = encoding.lower().replace("-", "").replace("_", "")
    if name not in _LIMITS:
        _native.give_up("of the encodings, only UTF-8, ASCII and Latin-1 are modelled")
    return _LIMITS[name], name == "utf8sig"


def encode(text: Any, encoding: str, errors: str) -> Any:
    def replacement(letter: str, position: int) -> Any:
        code = ord(letter)
        if errors == "surrogateescape" and 0xDC80 <= code <= 0xDCFF:
            return bytes([code - 0xDC00])
        if errors in ("strict", "surrogateescape"):
            raise UnicodeEncodeError(encoding, text, position, position + 1, "the encoding has no such character")
        known = {
            "ignore": "",
            "replace": "?",
            "backslashreplace": ascii(letter)[1:-1],
            "xmlcharrefreplace": f"&#{code};",
        }
        return known[errors]

    limit, is_marked = _codec(encoding)
    encoded = _native.transcode(text, limit, replacement)
    return b"\xef\xbb\xbf" + encoded if is_marked else encoded


def decode(data: Any, encoding: str, errors: str) -> Any:
    def replacement(piece: bytes, position: int) -> Any:
        if errors == "strict":
            raise UnicodeDecodeError(encoding, data, position, position + len(piece), "the bytes are not valid there")
        if errors == "surrogateescape":
            return "".join([chr(0xDC00 + code) for code in piece])
        return {"ignore": "", "replace": "\ufffd", "backslashreplace": repr(piece)[2:-1]}[errors]

    limit, is_marked = _codec(encoding)
    return _native.transcode(data.removeprefix(b"\xef\xbb\xbf") if is_marked else data, limit, replacement)
