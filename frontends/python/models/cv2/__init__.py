"""OpenCV's common calls on arrays, as shapes and types. Where its releases differ, a call is unknown."""

from ._arguments import error as error
from ._colours import *  # noqa: F403
from ._files import *  # noqa: F403
from ._filters import *  # noqa: F403
from ._geometry import *  # noqa: F403


def setNumThreads(nthreads: int) -> None:
    pass


class ocl:
    @staticmethod
    def setUseOpenCL(flag: bool) -> None:
        pass
