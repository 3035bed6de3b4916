"""The layers, in the files where PyTorch has them. Each file is read when one of its layers is first named."""

from typing import Any

import _native

from ... import nn
from ..containers import ModuleDict, ModuleList, ParameterList, Sequential  # noqa: F401
from ..module import Module  # noqa: F401

# fmt: off
_HOMES = {
    "Conv": "conv", "ConvTranspose": "conv",
    "BatchNorm": "batchnorm", "SyncBatchNorm": "batchnorm", "InstanceNorm": "instancenorm",
    "GroupNorm": "normalization", "LayerNorm": "normalization", "RMSNorm": "normalization",
    "Identity": "linear", "Linear": "linear", "Embedding": "sparse",
    "AlphaDropout": "dropout", "Dropout": "dropout",
    "MultiheadAttention": "activation", "PReLU": "activation",
    "GRU": "rnn", "GRUCell": "rnn", "LSTM": "rnn", "LSTMCell": "rnn", "RNN": "rnn", "RNNBase": "rnn", "RNNCell": "rnn",
    "Transformer": "transformer", "TransformerDecoder": "transformer", "TransformerDecoderLayer": "transformer",
    "TransformerEncoder": "transformer", "TransformerEncoderLayer": "transformer",
}
# fmt: on


def _layer(name: str) -> Any:
    stem = name[:-2] if name[-2:] in ("1d", "2d", "3d") else name
    if name == "DataParallel":
        found = nn.parallel.DataParallel  # type: ignore[attr-defined,unused-ignore]
    elif stem in _HOMES:
        found = getattr(getattr(nn.modules, _HOMES[stem]), name)
    else:
        found = nn.stateless.stateless_layer(name)
    if _native.is_known(found):
        setattr(nn, name, found)
    return found


__getattr__ = _layer
