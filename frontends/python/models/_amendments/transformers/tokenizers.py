"""The tokenizers run from their source, over our model of the Rust library. They would read and copy its whole file."""

import json
from typing import Any

import _native

from .. import replace
from .._hub import lack, name_behind


class _Json:
    """In place of that module."""

    _is_frozen = True
    dump, dumps, loads = staticmethod(json.dump), staticmethod(json.dumps), staticmethod(json.loads)

    @staticmethod
    def load(stream: Any) -> Any:
        if not stream.name.endswith("tokenizer.json"):
            return json.load(stream)
        return _native.import_module("tokenizers._files").document_in(stream.name)


def _require_files(base: Any) -> None:
    """Without them it would make do with a few tokens, while the job gets the real ones."""
    load = _native.own_attribute(base, "_from_pretrained", None).__func__

    def _from_pretrained(cls: Any, files: dict[str, Any], location: str, /, *args: Any, **options: Any) -> Any:
        needed = [key for key in (*cls.vocab_files_names, "tokenizer_file") if key != "tokenizer_config_file"]
        if cls.vocab_files_names and not any([files.get(key) for key in needed]):
            lack(name_behind(location), f"the vocabulary of {name_behind(location)}")
        return _native.call_for_user(load, cls, files, location, *args, **options)

    replace(base, _from_pretrained=classmethod(_from_pretrained))


def _rendered_chats(conversations: Any, **options: Any) -> Any:
    _native.unmodelled("whether the chat template takes the messages")()
    return [_native.unknown_text("the text of a chat") for _ in conversations], []


def amend(module: Any) -> None:
    replace(module, json=_Json)
    if module.__name__.endswith("_base"):
        replace(module, render_jinja_template=_rendered_chats)
        _require_files(module.PreTrainedTokenizerBase)
