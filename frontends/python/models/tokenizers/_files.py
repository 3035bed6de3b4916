"""`tokenizer.json`."""

import json
from typing import Any

import _native
import _stored

from . import models


class _Documents:
    """By their places. A file is asked for several times as a tokenizer loads."""

    _is_frozen = _shields_items = True


_read = _Documents()


def document_in(file: Any) -> Any:
    """Without its merges, which a BPE finds by its vocabulary. The caller may change the outer levels."""
    stored = _stored.load(file)
    if stored is not None:
        _native.give_up("a tokenizer.json that the program has saved is not read again")
    place = _stored.place_on_disk(file)
    if not place:
        with open(file, encoding="utf-8") as stream:
            return json.load(stream)
    if not _native.has_own(_read, place):
        whole = _native.read_json(place)
        if whole["model"].get("merges"):
            _native.remember(models.set_aside, str(id(whole["model"]["vocab"])), whole["model"]["merges"])
            whole["model"]["merges"] = []
        _native.remember(_read, place, whole)
    document = getattr(_read, place)
    return {
        **document,
        "model": {**document["model"]},
        "added_tokens": [{**token} for token in document["added_tokens"]],
    }


def model_from(described: dict[str, Any]) -> Any:
    """Older files do not name the type."""
    guessed = "Unigram" if isinstance(described["vocab"], list) else "WordLevel"
    guessed = "BPE" if "merges" in described else "WordPiece" if "max_input_chars_per_word" in described else guessed
    options = {key: value for key, value in described.items() if key != "type"}
    return getattr(models, described.get("type", guessed))(**options)
