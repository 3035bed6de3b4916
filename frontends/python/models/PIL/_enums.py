"""Few programs use these by their class, so `Image` reads them only then."""

from enum import IntEnum


class Resampling(IntEnum):
    NEAREST, LANCZOS, BILINEAR, BICUBIC, BOX, HAMMING = range(6)


class Transpose(IntEnum):
    FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM, ROTATE_90, ROTATE_180, ROTATE_270, TRANSPOSE, TRANSVERSE = range(7)


class Transform(IntEnum):
    AFFINE, EXTENT, PERSPECTIVE, QUAD, MESH = range(5)
