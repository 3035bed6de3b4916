"""Runs a call in real PyTorch, and writes the scripts that state what happened."""

import re
from dataclasses import dataclass, field, replace

import torch

from .calls import IMPORTS, RANDOM_MAKERS, Call, Operand, imported_names, is_inexact
from .cases import Outcome, Script
from .facts import Question, answers, tensors_in

ABOUT_THE_MACHINE = re.compile(r"CUDA|accelerator|device string|allocate memory|bad_alloc|MemoryError")
RUNS = Outcome("runs")
NOT_COMPARED = Outcome("not compared")


class NotComparable(Exception):
    """What happens depends on the values of floats, or on the machine."""


@dataclass
class Run:
    outcome: Outcome
    facts: dict[Question, str] = field(default_factory=dict)
    # A statement that flattens the result without a copy, and what that does.
    view: str = ""
    viewing: Outcome = NOT_COMPARED


def execute(source: str, names: dict[str, object]) -> Outcome:
    try:
        exec(source, names)
    except Exception as error:
        return Outcome("raises", f"{type(error).__name__}: {error}".splitlines()[0][:200])
    return RUNS


def run_once(call: Call, n: int, seed: int = 0) -> Run:
    names = imported_names() | {"n": n}
    torch.default_generator.manual_seed(seed)
    if execute(call.setup(), names) != RUNS:
        raise NotComparable
    before = torch.get_rng_state()
    if (outcome := execute(f"result = {call.expression}", names)) != RUNS:
        return Run(outcome)
    run = Run(RUNS, answers(call, names, is_random=not torch.equal(before, torch.get_rng_state())))
    for name, _ in tensors_in(names["result"])[:1]:
        run.view = f"{name}.view(-1)\n"
        run.viewing = execute(run.view, names)
    return run


def refilled(call: Call, maker: str, only_random: bool) -> Call:
    def refill(operand: Operand) -> Operand:
        applies = operand.maker in RANDOM_MAKERS if only_random else is_inexact(operand.values.dtype)
        return replace(operand, maker=maker) if applies else operand

    return call.with_each(refill)


def run_with_several_fills(call: Call, n: int) -> Run:
    """A failure counts if every fill fails, and a fact if it holds for every fill that runs."""
    run = run_once(call, n)
    if run.outcome.message.startswith("_LinAlgError") or ABOUT_THE_MACHINE.search(run.outcome.message):
        raise NotComparable
    runs = run.outcome == RUNS
    others = [refilled(call, maker, only_random=runs) for maker in ("rand", "zeros", "ones")]
    for position, other in enumerate({other.setup(): other for other in [call, *others]}.values()):
        again = run_once(other, n, seed=1)
        if again.outcome.kind != run.outcome.kind and (not runs or position == 0):
            raise NotComparable
        if again.outcome == RUNS:
            run.facts = {question: value for question, value in run.facts.items() if again.facts.get(question) == value}
    return run


def opening(call: Call) -> str:
    """The script as far as the call."""
    dim = f'from shapeproof import dim\nn = dim("n", 0, {call.largest_n})\n' if call.largest_n else ""
    return IMPORTS + dim + call.statements()


def asserts(question: Question, runs: list[Run]) -> str:
    values = {n: run.facts.get(question) for n, run in enumerate(runs) if run.outcome == RUNS}
    if len(distinct := set(values.values())) == 1:
        return f"assert {question.expression} == {distinct.pop()}\n"
    return "".join(f"assert n != {n} or {question.expression} == {value}\n" for n, value in values.items() if value)


def scripts_of(call: Call) -> tuple[Script, ...]:
    runs = [run_with_several_fills(call, n) for n in range(call.largest_n + 1)]
    start = opening(call)
    call_line = start.count("\n")
    questions = dict.fromkeys(question for run in runs for question in run.facts)
    needed = start + "".join(asserts(question, runs) for question in questions if not question.is_extra)
    # What is unknown spoils the objects that it touches, so each extra makes the call anew.
    extras = "".join(call.statements() + extra.after + asserts(extra, runs) for extra in questions if extra.is_extra)
    scripts = [Script(needed + extras, tuple(run.outcome for run in runs), call_line, needed.count("\n"))]
    for view in sorted({run.view for run in runs if run.viewing.kind == "raises"}):
        outcomes = tuple(run.viewing if run.view == view else NOT_COMPARED for run in runs)
        scripts.append(Script(start + view, outcomes, call_line + 1, call_line + 1))
    return tuple(scripts)


def with_own_values(operand: Operand) -> Operand:
    if operand.maker not in RANDOM_MAKERS or not operand.can_be_spelt_out():
        return operand
    return replace(operand, maker="tensor")


def record(call: Call) -> tuple[str, tuple[Script, ...]]:
    """The call as it was made, and its scripts. Some need the sample's values, such as a positive-definite matrix."""
    for attempt in (call, call.with_each(with_own_values)):
        try:
            return attempt.one_line(), scripts_of(attempt)
        except NotComparable:
            continue
    return call.one_line(), ()


def crash_script(call: Call) -> Script:
    """For a call that kills the process. Which `n` does is not known, so one with the dim is not compared."""
    source = opening(call)
    outcome = NOT_COMPARED if call.largest_n else Outcome("crashes", "the process is killed by a signal")
    return Script(source, (outcome,), source.count("\n"), source.count("\n"))
