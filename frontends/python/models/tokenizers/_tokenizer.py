import json
import re
from typing import Any

import _native
import _stored

from . import decoders, normalizers, pre_tokenizers, processors
from ._encoding import Encoding, Tokens, truncated
from ._files import document_in, model_from
from ._parts import Unfollowed, stage_from

_MOST_TOKENS = 1 << 20


class _Followed:
    """The texts that get their real tokens. Each letter costs steps."""

    _is_frozen = True
    letters_left = 8000

    def admits(self, text: str) -> bool:
        if not _native.has_own(self, f" {text}") and len(text) <= self.letters_left:
            _native.remember(self, f" {text}", True)
            _native.remember(self, "letters_left", self.letters_left - len(text))
        return _native.has_own(self, f" {text}")


_followed = _Followed()


class AddedToken:
    _unmodelled = " "

    def __init__(
        self,
        content: str = "",
        single_word: bool = False,
        lstrip: bool = False,
        rstrip: bool = False,
        normalized: bool | None = None,
        special: bool = False,
        **ignored: Any,
    ) -> None:
        self.content, self.single_word, self.lstrip, self.rstrip = content, single_word, lstrip, rstrip
        self.normalized, self.special = not special if normalized is None else normalized, special

    def __str__(self) -> str:
        return self.content

    def __repr__(self) -> str:
        return f"AddedToken({self.__getstate__()})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AddedToken) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.content)

    def __deepcopy__(self, memo: Any) -> "AddedToken":
        return AddedToken(**vars(self))


class Tokenizer:
    normalizer: Any = None
    pre_tokenizer: Any = None
    post_processor: Any = None
    decoder: Any = None
    truncation: Any = None
    padding: Any = None
    encode_special_tokens = False

    def __init__(self, model: Any) -> None:
        self.model = model
        self._added: dict[str, tuple[int, AddedToken]] = {}
        self._beyond = 0  # How many of those are not in the model's vocabulary.
        self._greatest = model._greatest_id()

    @staticmethod
    def _from_document(document: dict[str, Any]) -> "Tokenizer":
        made = Tokenizer(model_from(document["model"]))
        made.normalizer = stage_from(normalizers, document.get("normalizer"))
        made.pre_tokenizer = stage_from(pre_tokenizers, document.get("pre_tokenizer"))
        made.post_processor = stage_from(processors, document.get("post_processor"))
        made.decoder = decoders.Decoder()
        made.add_tokens([AddedToken(**token) for token in document.get("added_tokens", ())])
        if cut := document.get("truncation"):
            strategy = re.sub("(?<=.)([A-Z])", r"_\1", cut["strategy"]).lower()
            made.enable_truncation(cut["max_length"], cut["stride"], strategy, cut.get("direction", "right").lower())
        if padding := document.get("padding"):
            length = padding["strategy"]["Fixed"] if isinstance(padding["strategy"], dict) else None
            kept = {key: value for key, value in padding.items() if key.startswith("pad_")}
            made.enable_padding(padding["direction"].lower(), length=length, **kept)
        return made

    @staticmethod
    def from_file(path: str) -> "Tokenizer":
        return Tokenizer._from_document(document_in(path))

    @staticmethod
    def from_str(json_text: str) -> "Tokenizer":
        return Tokenizer._from_document(json.loads(json_text))

    def save(self, path: str, pretty: bool = True) -> None:
        _stored.save(path, "tokenizer", None)

    def add_tokens(self, tokens: Any, is_special: bool = False) -> int:
        count = 0
        for given in tokens:
            token = AddedToken(given, special=is_special) if isinstance(given, str) else AddedToken(**vars(given))
            token.special = token.special or is_special
            number, earlier = self._added.get(token.content, (self.model.token_to_id(token.content), None))
            if token.content and token != earlier:
                if number is None:
                    number = self.get_vocab_size()
                    self._beyond, self._greatest = self._beyond + 1, max(self._greatest, number)
                self._added[token.content] = (number, token)
                count += 1
        return count

    def add_special_tokens(self, tokens: Any) -> int:
        return self.add_tokens(tokens, True)

    def get_added_tokens_decoder(self) -> dict[int, AddedToken]:
        return dict(sorted(self._added.values(), key=lambda entry: entry[0]))

    def get_vocab(self, with_added_tokens: bool = True) -> dict[str, int]:
        added = {content: entry[0] for content, entry in self._added.items()}
        return {**self.model._vocab, **(added if with_added_tokens else {})}

    def get_vocab_size(self, with_added_tokens: bool = True) -> Any:
        return self.model._size() + (self._beyond if with_added_tokens else 0)

    def token_to_id(self, token: str) -> Any:
        return self._added[token][0] if token in self._added else self.model.token_to_id(token)

    def id_to_token(self, id: int) -> Any:
        if not _native.is_constant(id):
            return _native.unknown_text("the token of an id")
        added = [content for content, entry in self._added.items() if entry[0] == id]
        return added[0] if added else self.model.id_to_token(id)

    def num_special_tokens_to_add(self, is_pair: bool) -> Any:
        return 0 if self.post_processor is None else self.post_processor.num_special_tokens_to_add(is_pair)

    def enable_truncation(
        self, max_length: int, stride: int = 0, strategy: str = "longest_first", direction: str = "right"
    ) -> None:
        self.truncation = {"max_length": max_length, "stride": stride, "strategy": strategy, "direction": direction}

    def enable_padding(
        self,
        direction: str = "right",
        pad_id: int = 0,
        pad_type_id: int = 0,
        pad_token: str = "[PAD]",
        length: int | None = None,
        pad_to_multiple_of: int | None = None,
    ) -> None:
        self.padding = {"length": length, "pad_to_multiple_of": pad_to_multiple_of, "direction": direction}
        self.padding |= {"pad_id": pad_id, "pad_token": pad_token, "pad_type_id": pad_type_id}

    def no_truncation(self) -> None:
        self.truncation = None

    def no_padding(self) -> None:
        self.padding = None

    def _known_ids(self, text: str, starts_text: bool = True) -> list[int]:
        found = [(text.find(content), -len(content), content) for content in self._added if content in text]
        if found:
            at, _, content = min(found)
            number, token = self._added[content]
            if token.single_word or self.encode_special_tokens or (token.normalized and self.normalizer is not None):
                raise Unfollowed
            before, after = text[:at], text[at + len(content) :]
            before, after = before.rstrip() if token.lstrip else before, after.lstrip() if token.rstrip else after
            return [*self._known_ids(before, starts_text), number, *self._known_ids(after, False)]
        text = text if self.normalizer is None else self.normalizer._apply(text)
        if any([token.normalized and content in text for content, (_, token) in self._added.items()]):
            raise Unfollowed
        words = [text] if text else []
        words = words if self.pre_tokenizer is None else self.pre_tokenizer._words(words, starts_text)
        return [number for word in words for number in self.model._ids(word)]

    def _tokens(self, text: Any, is_pretokenized: bool) -> Tokens:
        if not isinstance(text, (list, tuple) if is_pretokenized else str):
            raise TypeError("TextEncodeInput must be Union[TextInputSequence, Tuple[InputSequence, InputSequence]]")
        is_plain = _native.is_known(text) and not is_pretokenized and not _native.values_vary([text])
        if is_plain and isinstance(text, str) and re.fullmatch("[ -~\n\t]*", text) and _followed.admits(text):
            try:
                return Tokens(self._known_ids(text))
            except Unfollowed:
                pass
        return Tokens(None, _native.any_int(0, _MOST_TOKENS), self._greatest)

    def _encoded(self, item: Any, is_pretokenized: bool, is_framed: bool) -> Encoding:
        is_pair = isinstance(item, (list, tuple)) and (not is_pretokenized or (item and not isinstance(item[0], str)))
        texts = [self._tokens(text, is_pretokenized) for text in (item if is_pair else [item])]
        if cut := self.truncation:
            room = cut["max_length"] - (self.num_special_tokens_to_add(len(texts) > 1) if is_framed else 0)
            if not _native.holds(room > 0) and room <= 0:
                _native.give_up("a max_length that leaves no room beside the special tokens is not modelled")
            texts = truncated(texts, room, cut["strategy"], cut["direction"])
        encoding = Encoding(texts, self.post_processor or processors.PostProcessor(), is_framed, bool(cut))
        encoding._token_of = self.id_to_token
        return encoding

    def encode_batch(self, input: Any, is_pretokenized: bool = False, add_special_tokens: bool = True) -> Any:
        runs = []
        for item, count in _native.runs(input) if isinstance(input, (list, tuple)) else [(item, 1) for item in input]:
            first = self._encoded(item, is_pretokenized, add_special_tokens)
            if _native.holds(count == 1) or not _native.values_vary(first.ids):
                runs.append((first, count))
            else:
                # Two of the texts that a run stands for show that they may differ.
                runs += [
                    (first, min(count, 1)),
                    (self._encoded(item, is_pretokenized, add_special_tokens), count - min(count, 1)),
                ]
        if self.padding is not None and runs:
            options = {**self.padding}
            length, multiple = options.pop("length"), options.pop("pad_to_multiple_of")
            length = max([len(encoding) for encoding, _ in runs]) if length is None else length
            for encoding, _ in runs:
                encoding.pad(-(-length // multiple) * multiple if multiple else length, **options)
        return sum([[encoding] * count for encoding, count in runs], [])  # noqa: RUF017

    encode_batch_fast = encode_batch

    def encode(
        self, sequence: Any, pair: Any = None, is_pretokenized: bool = False, add_special_tokens: bool = True
    ) -> Any:
        return self.encode_batch([sequence if pair is None else (sequence, pair)], is_pretokenized, add_special_tokens)[
            0
        ]

    def decode(self, ids: Any, skip_special_tokens: bool = True) -> Any:
        if not isinstance(ids, (list, tuple)) or any([not isinstance(item, int) for item, _ in _native.runs(ids)]):
            raise TypeError("decode() needs a list of ints")
        return _native.unknown_text("the text of some tokens")
