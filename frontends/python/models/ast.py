import _native

literal_eval = _native.literal_eval
