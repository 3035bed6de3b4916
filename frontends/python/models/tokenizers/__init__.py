"""Hugging Face's tokenizers, which are written in Rust.

A short ASCII text that is known gets its real tokens. Any other gets some number of ids from the vocabulary.
"""

from . import decoders as decoders
from . import models as models
from . import normalizers as normalizers
from . import pre_tokenizers as pre_tokenizers
from . import processors as processors
from ._encoding import Encoding as Encoding
from ._patterns import Regex as Regex
from ._tokenizer import AddedToken as AddedToken
from ._tokenizer import Tokenizer as Tokenizer
