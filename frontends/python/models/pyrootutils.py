"""The earlier name of rootutils."""

from rootutils import find_root, set_root, setup_root  # type: ignore[import-not-found]

__all__ = ["find_root", "set_root", "setup_root"]
