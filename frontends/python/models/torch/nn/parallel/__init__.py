from ._replicas import DataParallel as DataParallel
from ._replicas import data_parallel as data_parallel
from .distributed import DistributedDataParallel as DistributedDataParallel
