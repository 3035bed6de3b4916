from ..._arguments import check_number
from ..._operators import aten
from ..._tensor import Tensor


def _drop(operator: str, input: Tensor, p: float, training: bool, inplace: bool) -> Tensor:
    check_number(p, "the dropout probability", 0, 1, ValueError)
    return getattr(aten, f"{operator}_" if inplace else operator)(input, p, training)


def _drop_channels(input: Tensor, is_batch: bool, p: float, training: bool, inplace: bool) -> Tensor:
    if is_batch:
        return _drop("feature_dropout", input, p, training, inplace)
    if inplace:
        return _drop("feature_dropout", input.unsqueeze_(0), p, training, True).squeeze_(0)
    return _drop("feature_dropout", input.unsqueeze(0), p, training, False).squeeze(0)


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return _drop("dropout", input, p, training, inplace)


def dropout1d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if input.ndim not in (2, 3):
        raise RuntimeError(f"dropout1d needs rank 2 or 3, and got the shape {[*input.shape]}")
    return _drop_channels(input, input.ndim == 3, p, training, inplace)


def dropout2d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return _drop("feature_dropout", input, p, training, inplace)


def dropout3d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return _drop_channels(input, input.ndim == 5, p, training, inplace)


def alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Tensor:
    return _drop("alpha_dropout", input, p, training, inplace)


def feature_alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Tensor:
    return _drop("feature_alpha_dropout", input, p, training, inplace)
