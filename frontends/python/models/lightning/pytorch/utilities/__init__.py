import _native

from ...fabric.utilities import AttributeDict as AttributeDict
from ...fabric.utilities import exceptions as exceptions
from ...fabric.utilities import move_data_to_device as move_data_to_device
from ...fabric.utilities import rank_zero as rank_zero
from ...fabric.utilities import seed as seed
from ...fabric.utilities.rank_zero import rank_zero_deprecation as rank_zero_deprecation
from ...fabric.utilities.rank_zero import rank_zero_info as rank_zero_info
from ...fabric.utilities.rank_zero import rank_zero_only as rank_zero_only
from ...fabric.utilities.rank_zero import rank_zero_warn as rank_zero_warn
from .combined_loader import CombinedLoader as CombinedLoader

parsing = _native.import_module(__name__)
