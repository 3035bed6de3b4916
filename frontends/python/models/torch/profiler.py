from ._types import Mode


class record_function(Mode):
    _is_frozen = True
