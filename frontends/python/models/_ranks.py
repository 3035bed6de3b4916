"""The processes of a job. One run stands for them all, since its rank is a draw.

A failure on some rank is then an error, and a proof holds for each. Another rank's value is this one's formula at that
rank. The ranks agree on whatever mentions neither the rank nor the data or the draws that each has for itself.
"""

from typing import Any

import _filesystem
import _native

BY_RANK, BY_DATA, BY_CHANCE, BY_ITERATIONS = 1, 2, 4, 8
_MAX_CALLS_APART = 6
_NO_CALLS = (0,) * (2 * _MAX_CALLS_APART)

rank, count = 0, 1
# The calls that only some ranks have made so far: how many, and a code and a size for each. They are plain ints, so
# that the arms of `if rank == 0` merge into formulas of the rank.
_calls_apart, _trail = 0, _NO_CALLS
_codes, _written_apart = _filesystem.Table(), _filesystem.Table()


def begin(processes: int) -> int:
    """From here on, the run is that of any of them. Gives its rank."""
    global rank, count
    rank, count = _native.draw_rank(processes), processes
    _filesystem.ranks = None if _is_alone() else _native.import_module(__name__)
    return rank


def _is_alone() -> bool:
    return _native.is_constant(rank)


def on(other: int, value: Any) -> Any:
    """A number or a text as that rank has it, if its data and its draws are the same."""
    return _native.on_rank(value, rank, other)


def is_common(number: int) -> bool:
    return not _native.differs_by(number) or _native.holds(number == _native.without_data(on(0, number)))


def doubt(reason: str) -> None:
    _native.unknown_value(reason)()


def require_agreement(number: int, what: str, shape: Any) -> None:
    """Ranks that disagree crash, or wait for ever."""
    if _is_alone() or is_common(number):
        return
    if _native.differs_by(number) != BY_RANK:
        return doubt(f"the ranks must agree on {what}, and each has its own data and draws")
    message = f"the ranks must agree on {what}, and rank {{}} has {{}} where rank 0 has {{}}"
    if not _native.insist(number == on(0, number), "size", message, (rank, shape, tuple([on(0, n) for n in shape]))):
        _native.give_up(f"what a handler sees when the ranks disagree on {what} is not modelled")


def are_together() -> bool:
    """Whether all ranks get here."""
    variation = 0 if _is_alone() else _native.path_differs_by()
    if variation & BY_ITERATIONS:
        doubt("the ranks may go through this loop different numbers of times, and then wait for each other")
    elif variation & BY_CHANCE:
        doubt("a random draw decides whether a rank gets to this call, which all ranks must make")
    elif variation & BY_DATA:
        _native.assuming("the data never sends only some ranks to a call that all must make")
    return not variation & BY_RANK


def meet(call: str, form: int = 0, size: int = 0, waits: bool = True) -> bool:
    """For a call that each rank must make in the same order. True if they all make it at this place.

    Otherwise its `form` and `size` are compared with those of the call that another rank makes elsewhere.
    """
    if _is_alone():
        return True
    if are_together() and _are_in_step():
        if waits:
            _share_files()
        return True
    _note_apart(call, form, size)
    return False


def _note_apart(call: str, form: int, size: int) -> None:
    global _calls_apart, _trail
    if not _native.holds(_calls_apart < _MAX_CALLS_APART):
        return doubt(f"the ranks may call {call} different numbers of times")
    if not _native.has_own(_codes, call):
        _native.remember(_codes, call, _native.count_own(_codes) + 1)
    entry = (getattr(_codes, call) + 64 * form, size)
    _trail = tuple([_native.choose(_calls_apart == at // 2, entry[at % 2], old) for at, old in enumerate(_trail)])
    _calls_apart += 1


def _are_in_step() -> bool:
    global _calls_apart, _trail
    if _native.holds(_calls_apart == 0):
        return True
    if not is_common(_calls_apart):
        return False
    if not all([is_common(number) for number in _trail]):
        doubt("before this, the ranks may have made collective calls that do not match")
    _calls_apart, _trail = 0, _NO_CALLS
    return True


def finish() -> None:
    """For a process that ends well."""
    if _is_alone() or _native.holds(_calls_apart == 0):
        return
    if _native.path_differs_by() or _native.differs_by(_calls_apart) & ~BY_RANK:
        return doubt("the ranks may make different numbers of collective calls")
    more = _calls_apart - on(0, _calls_apart)
    lead = f"rank {rank} ends after {{}} collective calls than rank 0, so one of them waits for ever"
    _native.require(more >= 0, lead.replace("{}", "fewer"))
    _native.require(more <= 0, lead.replace("{}", "more"))
    _are_in_step()


def end() -> None:
    """Back in the process that started them, which has waited for all."""
    global rank, count
    finish()
    _share_files()
    rank, count, _filesystem.ranks = 0, 1, None


def _share_files() -> None:
    if _native.count_own(_written_apart) > 0:
        _filesystem.revise(_written_apart, lambda overlay: _native.holder_on_rank(overlay, rank, 0, True))


def note_write(place: str, is_once_only: bool) -> None:
    """A file is removed, and a folder is made, only once. Which rank is second depends on timing, and on the name."""
    if _native.path_differs_by() & BY_RANK:
        _native.remember(_written_apart, place, True)
    elif is_once_only and rank > 0:
        _native.guess(f"each rank makes or removes {_native.shown_path(place)}, which fails for all but the first")
        raise _filesystem.error_of_repeat(place)


def note_missing(place: str) -> None:
    if _native.has_own(_written_apart, place) and _native.path_differs_by() & BY_RANK:
        name = _native.shown_path(place)
        _native.give_up(f"only some ranks write {name}, and this one may get here first; call barrier() in between")
