import contextlib

#: It only changes how a compiler sees indexing.
TransformGetItemToIndex = contextlib.nullcontext
