"""The installed transformers: building the model of a config.json, and one forward pass."""

from typing import Any

import _native
import torch
import transformers
from transformers.models.auto import modeling_auto as auto
from transformers.models.auto.configuration_auto import CONFIG_MAPPING
from transformers_checkpoint import and_others, doubt_if_damaged, in_layer, report_faults
from transformers_layers import FAMILIES

from shapeproof import assuming, config, dim, stored_weights, unknown, warn

# The first that has the model type gives the class, if the config names none.
TASKS = ("SPEECH_SEQ_2_SEQ", "SEQ_TO_SEQ_CAUSAL_LM", "MASKED_LM", "CAUSAL_LM", "IMAGE_CLASSIFICATION")
COMPLAINTS = (AssertionError, AttributeError, TypeError, ValueError)

loading = _native.import_module("_amendments.transformers.models")


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: plain(value[key]) for key in value}
    return _native.with_origin([plain(item) for item in value], value) if isinstance(value, list) else value


def class_for(family: str) -> Any:
    tables = [getattr(auto, f"MODEL_FOR_{task}_MAPPING_NAMES") for task in TASKS] + [auto.MODEL_MAPPING_NAMES]
    names = [*(config.get("architectures") or ())[:1], *[table[family] for table in tables if family in table]]
    for name in names:
        found = getattr(transformers, name if isinstance(name, str) else name[0], None)
        if found is not None and found.config_class.model_type == family:
            return found
    return unknown(f"the installed transformers has no model for the type {family}")


def inputs_for(model: Any) -> dict[str, Any]:
    settings, kind = model.config, model.main_input_name
    batch = dim("batch", 1, 4096)
    if kind == "pixel_values":
        settings = getattr(settings, "vision_config", settings)
        side, channels = dim("image", optional=True), dim("channels", optional=True)
        size = getattr(settings, "image_size", 224) if side is None else side
        sides = size if isinstance(size, (list, tuple)) else (size, size)
        return {kind: torch.rand(batch, getattr(settings, "num_channels", 3) if channels is None else channels, *sides)}
    ids = torch.zeros(batch, dim("seq", 1, 1_048_576), dtype=torch.long)
    if kind == "input_features" and hasattr(settings, "max_source_positions") and hasattr(settings, "num_mel_bins"):
        bins, frames = dim("mel_bins", optional=True), dim("frames", optional=True)
        frames = 2 * settings.max_source_positions if frames is None else frames
        given = torch.rand(batch, settings.num_mel_bins if bins is None else bins, frames, dtype=model.dtype)
    elif kind == "input_ids":
        given = ids
    else:
        return unknown(f"the model is built, but which {kind} it takes is not modelled")
    has_head = model.base_model is not model or model.get_output_embeddings() is not None
    return {kind: given} | ({"labels" if has_head else "decoder_input_ids": ids} if settings.is_encoder_decoder else {})


def compare_weights(model: Any, checkpoint: str, groups: list[Any], faults: list[Any]) -> None:
    if config.get("transformers_weights") not in (None, checkpoint):
        assuming("the weights fit (the file that transformers_weights names was not compared)")
        return
    is_whole = report_faults(faults)
    stored = {
        in_layer(pattern, layer).replace("*", "0"): (None, tuple(shape))
        for pattern, _, shape, _, files in groups
        for layer in files
    }
    absent = loading.compare(model, stored)
    if is_whole and absent and config.get("architectures"):
        warn(True, f"{checkpoint} lacks {and_others(absent)}, which from_pretrained initialises at random")


def takes_plain_inputs(kind: Any) -> bool:
    """Some classes need more than ids or pixels, whatever their config says."""
    model = loading.build(kind, kind.config_class(), torch.float32, (), {})
    try:
        model(**inputs_for(model))
    except COMPLAINTS:
        return False
    return True


family = config["model_type"]
if family not in CONFIG_MAPPING:
    unknown(f"the installed transformers does not have the model type {family}")
kind = class_for(family)
values = plain(config)
is_quantised = values.pop("quantization_config", None) is not None
settings = kind.config_class.from_dict(values)
model = loading.build(kind, settings, loading.type_for("auto", settings, {}), (), {})
weights = None if is_quantised else stored_weights()
if weights is not None:
    compare_weights(model, *weights)
with torch.no_grad():
    try:
        model(**inputs_for(model))
    except Exception as error:
        if _native.is_a(error, COMPLAINTS) and family not in FAMILIES and not takes_plain_inputs(kind):
            unknown(f"the model is built, but a {kind.__name__} needs more than its {model.main_input_name}")
        raise
if is_quantised:
    unknown("quantization_config is not modelled; without it, the model runs")
if weights is not None:
    doubt_if_damaged(weights[0], weights[2])
