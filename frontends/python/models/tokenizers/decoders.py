"""What is decoded is an unknown text, so these only have to exist."""

from ._parts import Stage


class Decoder(Stage):
    _is_frozen = True


BPEDecoder = ByteFallback = ByteLevel = CTC = Fuse = Metaspace = Replace = Sequence = Strip = WordPiece = Decoder
