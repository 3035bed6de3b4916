"""The loops of `generate`, whose length the data decides. Their first steps run, and then any later ones."""

import copy
from functools import wraps
from typing import Any

import _native
import torch

from .. import replace

_FOLLOWED_STEPS = 3
# What has an entry for each token so far.
_PER_TOKEN = ("attention_mask", "position_ids", "token_type_ids", "mm_token_type_ids")


class _Stopper(list[Any]):
    """Asks the real criteria, and then stops at a length whatever they say."""

    def __init__(self, criteria: Any, max_length: int) -> None:
        super().__init__(criteria)
        self.criteria, self.max_length = criteria, max_length

    def __call__(self, input_ids: Any, scores: Any, **options: Any) -> Any:
        _native.call_for_user(self.criteria, input_ids, scores, **options)
        return torch.full((len(input_ids),), input_ids.shape[1] >= self.max_length, device=input_ids.device)


def _lengthened(tensor: Any, count: int, is_counting: bool = False) -> Any:
    more = tensor[..., -1:].expand(*tensor.shape[:-1], count)
    return torch.cat([tensor, more + torch.arange(1, count + 1, device=tensor.device) if is_counting else more], -1)


def _after_more_tokens(options: dict[str, Any], count: int, prefix: str) -> dict[str, Any]:
    names = [prefix + name for name in _PER_TOKEN if options.get(prefix + name) is not None]
    return options | {name: _lengthened(options[name], count, name.endswith("position_ids")) for name in names}


def _is_cache(value: Any) -> bool:
    return _native.defines(type(value), "reorder_cache")


def _with_own_caches(options: dict[str, Any]) -> dict[str, Any]:
    return {name: copy.deepcopy(value) if _is_cache(value) else value for name, value in options.items()}


def _with_sequences(output: Any, prompt: Any, count: int) -> Any:
    is_plain = isinstance(output, torch.Tensor)
    sequences = torch.cat([prompt, (output if is_plain else output.sequences)[:, -1:].expand(-1, count)], 1)
    if is_plain:
        return sequences
    for name in [*output.keys()]:
        if name in ("scores", "logits"):
            output[name] = output[name][:1] * count
        elif not name.startswith("encoder_"):
            output[name] = sequences if name == "sequences" else _native.unmodelled(f"the {name} of a long generation")
    return output


def _in_few_steps(sample: Any) -> Any:
    @wraps(sample)
    def _sample(self: Any, input_ids: Any, *, stopping_criteria: Any, generation_config: Any, **options: Any) -> Any:
        def run(ids: Any, criteria: Any, given: dict[str, Any]) -> Any:
            settings = {"stopping_criteria": criteria, "generation_config": generation_config}
            return _native.call_for_user(sample, self, ids, **settings, **given)

        start = input_ids.shape[1]
        most = generation_config.max_length - start
        if options.get("inputs_embeds") is not None:
            return run(input_ids, stopping_criteria, options)
        kinds = {type(criterion).__name__ for criterion in stopping_criteria} - {"MaxLengthCriteria"}
        least = min(max((generation_config.min_length or 0) - start, 1), most) if kinds <= {"EosTokenCriteria"} else 1
        is_certain = not kinds or _native.holds(least == most)

        def run_after(skipped: int, given: dict[str, Any]) -> None:
            given = _after_more_tokens(given, skipped, "decoder_" if self.config.is_encoder_decoder else "")
            # A token of 0 stands for no image.
            longer = torch.cat([input_ids, input_ids.new_zeros(len(input_ids), skipped)], 1)
            run(longer, _Stopper(stopping_criteria, start + skipped + _FOLLOWED_STEPS), given)

        for_last, for_any = _with_own_caches(options), _with_own_caches(options)
        output = run(input_ids, _Stopper(stopping_criteria, start + min(most, _FOLLOWED_STEPS)), options)
        if most > _FOLLOWED_STEPS:
            if is_certain:
                run_after(most - _FOLLOWED_STEPS, for_last)
            run_after(_native.any_int(1, most - _FOLLOWED_STEPS), for_any)
        return _with_sequences(output, input_ids, most if is_certain else _native.any_int(least, most))

    return _sample


def _by_sampling(search: Any) -> Any:
    @wraps(search)
    def _beam_search(self: Any, input_ids: Any, *, generation_config: Any, **options: Any) -> Any:
        """The model sees what it does in sampling with a row for each beam, and may stop at the same lengths."""
        if generation_config.return_dict_in_generate or generation_config.low_memory or hasattr(self, "_reorder_cache"):
            _native.give_up("beam search that gives its scores, or reorders a cache of its own, is not modelled")
        sequences = _native.call_for_user(self._sample, input_ids, generation_config=generation_config, **options)
        for cache in filter(_is_cache, options.values()):
            _native.call_for_user(cache.reorder_cache, torch.arange(len(sequences), device=sequences.device))
        beams = sequences.unflatten(0, (-1, generation_config.num_beams))
        return beams[:, : generation_config.num_return_sequences].flatten(0, 1)

    return _beam_search


def amend(module: Any) -> None:
    owner = module.GenerationMixin
    replace(owner, _beam_search=_by_sampling(owner._beam_search), _sample=_in_few_steps(owner._sample))
