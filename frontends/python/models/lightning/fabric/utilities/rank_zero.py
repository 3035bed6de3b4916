import _native
from lightning_utilities.core.rank_zero import rank_prefixed_message as rank_prefixed_message
from lightning_utilities.core.rank_zero import rank_zero_debug as rank_zero_debug
from lightning_utilities.core.rank_zero import rank_zero_deprecation as rank_zero_deprecation
from lightning_utilities.core.rank_zero import rank_zero_info as rank_zero_info
from lightning_utilities.core.rank_zero import rank_zero_only as rank_zero_only
from lightning_utilities.core.rank_zero import rank_zero_warn as rank_zero_warn

_environment = _native.import_module("posix").environ
_native.set_own(rank_zero_only, "rank", int(_environment.get(b"RANK", _environment.get(b"LOCAL_RANK", 0))))
