"""Hugging Face's datasets, for data in the project. The real one is built on Arrow.

A few rows are followed one by one. Of more, a row is made when it is asked for, and may be any that the data has.
"""

import _native

from . import utils as utils
from .arrow_dataset import Dataset as Dataset
from .arrow_dataset import concatenate_datasets as concatenate_datasets
from .dataset_dict import DatasetDict as DatasetDict
from .features import ClassLabel as ClassLabel
from .features import Image as Image
from .load import load_dataset as load_dataset
from .utils import logging as logging

__version__ = _native.installed_version("datasets") or "5.2.0"
disable_caching = disable_progress_bar = disable_progress_bars = enable_caching = logging.set_verbosity


class IterableDataset:
    def __init__(self, *args: object, **options: object) -> None:
        _native.give_up("datasets.IterableDataset is not modelled")
