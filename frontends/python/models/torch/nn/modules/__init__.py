"""The layers, in the files where PyTorch has them. Each file is read when one of its layers is first named."""

from typing import Any

import _native

from ..containers import ModuleDict, ModuleList, ParameterDict, ParameterList, Sequential  # noqa: F401
from ..module import Module  # noqa: F401

# For each file its classes, less the `1d`, `2d` or `3d` at the end of a name.
_HOMES = {
    "activation": " CELU ELU GELU GLU Hardshrink Hardsigmoid Hardswish Hardtanh LeakyReLU LogSigmoid LogSoftmax Mish"
    " PReLU RReLU ReLU ReLU6 SELU SiLU Sigmoid Softmax Softmin Softplus Softshrink Softsign Tanh Tanhshrink Threshold ",
    "adaptive": " AdaptiveLogSoftmaxWithLoss ",
    "attention": " MultiheadAttention ",
    "batchnorm": " BatchNorm LazyBatchNorm SyncBatchNorm ",
    "channelshuffle": " ChannelShuffle ",
    "container": " Container ",
    "conv": " Conv ConvTranspose LazyConv LazyConvTranspose ",
    "distance": " CosineSimilarity PairwiseDistance ",
    "dropout": " AlphaDropout Dropout FeatureAlphaDropout ",
    "flatten": " Flatten Unflatten ",
    "fold": " Fold Unfold ",
    "instancenorm": " InstanceNorm LazyInstanceNorm ",
    "linear": " Bilinear Identity LazyLinear Linear ",
    "loss": " BCELoss BCEWithLogitsLoss CTCLoss CosineEmbeddingLoss CrossEntropyLoss GaussianNLLLoss HingeEmbeddingLoss"
    " HuberLoss KLDivLoss L1Loss MSELoss MarginRankingLoss MultiLabelMarginLoss MultiLabelSoftMarginLoss"
    " MultiMarginLoss NLLLoss PoissonNLLLoss SmoothL1Loss SoftMarginLoss TripletMarginLoss"
    " TripletMarginWithDistanceLoss ",
    "normalization": " CrossMapLRN GroupNorm LayerNorm LocalResponseNorm RMSNorm ",
    "padding": " CircularPad ConstantPad ReflectionPad ReplicationPad ZeroPad ",
    "pixelshuffle": " PixelShuffle PixelUnshuffle ",
    "pooling": " AdaptiveAvgPool AdaptiveMaxPool AvgPool FractionalMaxPool LPPool MaxPool MaxUnpool ",
    "rnn": " GRU GRUCell LSTM LSTMCell RNN RNNBase RNNCell RNNCellBase ",
    "sparse": " Embedding EmbeddingBag ",
    "transformer": " Transformer TransformerDecoder TransformerDecoderLayer TransformerEncoder"
    " TransformerEncoderLayer ",
    "upsampling": " Upsample UpsamplingBilinear UpsamplingNearest ",
}


def _layer(name: str) -> Any:
    stem = f" {name[:-2] if name[-2:] in ('1d', '2d', '3d') else name} "
    for home in _HOMES:
        if stem in _HOMES[home]:
            found = getattr(_native.import_module(f"torch.nn.modules.{home}"), name)
            if _native.is_known(found):
                return found
    return _native.unmodelled(f"torch.nn.{name}")


__getattr__ = _layer
