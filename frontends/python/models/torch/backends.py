"""Which kernel runs makes no difference to a shape."""

from ._types import Mode


class cuda:
    sdp_kernel = Mode

    class matmul:
        _is_frozen = True


class cudnn:
    flags = Mode
