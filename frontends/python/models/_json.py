"""The parts of `json` that CPython writes in C for speed. Its own Python takes over where these stop."""

from typing import Any

import _native


def make_scanner(decoder: Any) -> Any:
    scan = _native.import_module("json.scanner").py_make_scanner(decoder)
    is_plain = decoder.object_hook is None and decoder.object_pairs_hook is None
    if not is_plain or decoder.parse_float is not float or decoder.parse_int is not int:
        return scan

    def scan_once(text: str, start: int) -> Any:
        rest = text[start:] if start else text
        parsed = None if rest.startswith((" ", "\t", "\n", "\r")) else _native.parse_json(rest)
        if parsed is None:
            return scan(text, start)
        traced = _native.parse_json_config(rest)
        return parsed[0] if traced is None else traced, len(text.rstrip())

    return scan_once


def encode_basestring(text: str) -> Any:
    return _native.quote_json(text, False) or _native.import_module("json.encoder").py_encode_basestring(text)


def encode_basestring_ascii(text: str) -> Any:
    return _native.quote_json(text, True) or _native.import_module("json.encoder").py_encode_basestring_ascii(text)
