"""Libraries ask whether a mask is one of these, which none is, since nothing that makes one is modelled."""


class BlockMask:
    _is_frozen = True
