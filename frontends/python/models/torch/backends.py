"""Which kernel runs makes no difference to a shape. The functions that ask or choose have rows."""

from ._types import Mode


class cuda:
    _real_name = "torch.backends.cuda"
    sdp_kernel = Mode

    class matmul:
        allow_tf32 = False


class cudnn:
    _real_name = "torch.backends.cudnn"
    allow_tf32 = enabled = True
    benchmark = deterministic = False
    flags = Mode
