from .apply_func import move_data_to_device as move_data_to_device
from .data import AttributeDict as AttributeDict
from .rank_zero import rank_zero_info as rank_zero_info
from .rank_zero import rank_zero_only as rank_zero_only
from .rank_zero import rank_zero_warn as rank_zero_warn
