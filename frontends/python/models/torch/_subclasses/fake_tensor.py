"""Nothing is traced, so no tensor is a fake one."""


class FakeTensor:
    _is_frozen = True
