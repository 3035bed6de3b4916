"""Process groups and collective calls, for the ranks of `_ranks`."""

from ._collectives import all_gather as all_gather
from ._collectives import all_gather_into_tensor as all_gather_into_tensor
from ._collectives import all_reduce as all_reduce
from ._collectives import all_to_all_single as all_to_all_single
from ._collectives import barrier as barrier
from ._collectives import broadcast as broadcast
from ._collectives import gather as gather
from ._collectives import monitored_barrier as monitored_barrier
from ._collectives import reduce as reduce
from ._collectives import reduce_scatter as reduce_scatter
from ._collectives import reduce_scatter_tensor as reduce_scatter_tensor
from ._collectives import scatter as scatter
from ._groups import Backend as Backend
from ._groups import ProcessGroup as ProcessGroup
from ._groups import destroy_process_group as destroy_process_group
from ._groups import get_backend as get_backend
from ._groups import get_process_group_ranks as get_process_group_ranks
from ._groups import get_rank as get_rank
from ._groups import get_world_size as get_world_size
from ._groups import group as group
from ._groups import init_process_group as init_process_group
from ._groups import is_available as is_available
from ._groups import is_gloo_available as is_gloo_available
from ._groups import is_initialized as is_initialized
from ._groups import is_nccl_available as is_nccl_available
from ._groups import is_torchelastic_launched as is_torchelastic_launched
from ._groups import new_group as new_group
from ._objects import all_gather_object as all_gather_object
from ._objects import broadcast_object_list as broadcast_object_list
from ._objects import gather_object as gather_object
from ._values import ReduceOp as ReduceOp

GroupMember, reduce_op = group, ReduceOp
