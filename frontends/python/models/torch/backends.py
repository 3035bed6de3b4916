"""Which kernel runs makes no difference to a shape. The functions that ask or choose have rows."""

import _native

from ._types import Mode


class cpu:
    _real_name = "torch.backends.cpu"

    @staticmethod
    def get_cpu_capability() -> str:
        return ("DEFAULT", "AVX2", "AVX512")[_native.any_int(0, 2)]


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


class mkldnn:
    _real_name = "torch.backends.mkldnn"
    enabled = True


class opt_einsum:
    _real_name = "torch.backends.opt_einsum"
    enabled, strategy = True, "auto"
