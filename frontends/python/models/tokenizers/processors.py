"""Each says which special tokens stand around one text, or a pair."""

from typing import Any

from ._parts import Stage

#: The ids of a special token, or else 0 or 1 for the first or the second text; and its type.
Template = tuple[tuple[tuple[int, ...] | int, int], ...]


class PostProcessor(Stage):
    _is_frozen = True
    _single: Template = ((0, 0),)
    _pair: Template = ((0, 0), (1, 1))

    def num_special_tokens_to_add(self, is_pair: bool) -> int:
        return sum([len(part) for part, _ in (self._pair if is_pair else self._single) if isinstance(part, tuple)])


ByteLevel = PostProcessor


class BertProcessing(PostProcessor):
    _is_frozen = True

    def __init__(self, sep: tuple[str, int], cls: tuple[str, int]) -> None:
        self._single = (((cls[1],), 0), (0, 0), ((sep[1],), 0))
        self._pair = (*self._single, (1, 1), ((sep[1],), 1))


class RobertaProcessing(PostProcessor):
    _is_frozen = True

    def __init__(
        self, sep: tuple[str, int], cls: tuple[str, int], trim_offsets: bool = True, add_prefix_space: bool = True
    ) -> None:
        self._single = (((cls[1],), 0), (0, 0), ((sep[1],), 0))
        self._pair = (*self._single, ((sep[1],), 0), (1, 0), ((sep[1],), 0))


def _piece(written: Any, special: dict[str, tuple[int, ...]]) -> tuple[tuple[int, ...] | int, int]:
    if isinstance(written, dict):  # As `tokenizer.json` has it.
        [(kind, piece)] = written.items()
        return "AB".index(piece["id"]) if kind == "Sequence" else special[piece["id"]], piece["type_id"]
    name, _, kind = written.partition(":")
    if name.startswith("$"):
        return int(name in ("$B", "$b")), int(kind or (name[1:] if name[1:].isdigit() else 0))
    if name not in special:
        raise ValueError(f"Missing SpecialToken(s) with id(s) `{name}`")
    return special[name], int(kind or 0)


class TemplateProcessing(PostProcessor):
    _is_frozen = True

    def __init__(self, single: Any = "$A:0", pair: Any = "$A:0 $B:1", special_tokens: Any = None) -> None:
        special = {}
        for token in special_tokens.values() if isinstance(special_tokens, dict) else special_tokens or ():
            if isinstance(token, dict):
                special[token["id"]] = tuple(token["ids"])
            else:
                name, number = token if isinstance(token[0], str) else token[::-1]
                if not isinstance(number, int):
                    raise TypeError("a special token is a pair of its text and its id")
                special[name] = (number,)
        self._single, self._pair = [
            tuple([_piece(piece, special) for piece in (template.split() if isinstance(template, str) else template)])
            for template in (single, pair or "$A:0 $B:1")
        ]


class Sequence(PostProcessor):
    _is_frozen = True

    def __init__(self, processors: list[PostProcessor]) -> None:
        for processor in processors:
            if type(processor) is not PostProcessor:
                self._single, self._pair = processor._single, processor._pair
