"""Piper: a voice config against the ONNX graph beside it.

Models rhasspy/piper at 73c04d8.

Only the graph's inputs and the tables that they index are compared. Checking the graph itself covers the rest.
"""

import torch
import torch.nn.functional as F

from shapeproof import assuming, config, graph_inputs, hint, keep, require, unknown, warn

# Every sentence becomes ^, each phoneme followed by _, then $.
MARKERS = ("^", "_", "$")


def look_up(index: int, rows: int) -> None:
    # Another id would run, and say something else.
    F.embedding(torch.full((1,), keep(index)), torch.zeros(rows, 1))


def phoneme_embedding(rows: int) -> None:
    for symbol, ids in config["phoneme_id_map"].items():
        with hint(f"the symbol '{symbol}' needs a row of the phoneme table"):
            for index in ids:
                look_up(index, rows)


def speaker_embedding(rows: int) -> None:
    for name, index in config.get("speaker_id_map", {}).items():
        with hint(f"the speaker '{name}' needs a row of the speaker table"):
            look_up(index, rows)


def read_config() -> None:
    for section, key in (("audio", "sample_rate"), ("espeak", "voice")):
        require(key in config.get(section, {}), f"Piper needs {section}.{key}")
    for marker in MARKERS:
        require(marker in config["phoneme_id_map"], f"phoneme_id_map lacks '{marker}', which every sentence has")
    for symbol in config["phoneme_id_map"]:
        warn(len(symbol) != 1, f"the C++ runtime refuses the symbol '{symbol}', which is not one code point")


def synthesize(inputs: dict[str, int | None]) -> None:
    speakers = config["num_speakers"]
    fed = {"input", "input_lengths", "scales"} | ({"sid"} if speakers > 1 else set())
    for name in sorted(fed | set(inputs)):
        require(name in inputs, f"with num_speakers {speakers}, Piper feeds '{name}', which is no input of the graph")
        require(name in fed, f"with num_speakers {speakers}, Piper does not feed '{name}', which the graph needs")

    phonemes = inputs["input"]
    if phonemes is None:
        unknown("no table that 'input' indexes was found in the graph")
    phoneme_embedding(phonemes)
    if "sid" in inputs:
        rows = inputs["sid"]
        if rows is None:
            unknown("no table that 'sid' indexes was found in the graph")
        speaker_embedding(rows)
        with hint("any speaker below num_speakers can be asked for"):
            look_up(speakers - 1, rows)


read_config()
graph = graph_inputs()
if graph is not None:
    synthesize(graph)
else:
    assuming("its graph, which is not beside it, has the tables that the config states")
    phoneme_embedding(config["num_symbols"])
    if config["num_speakers"] > 1:
        speaker_embedding(config["num_speakers"])
