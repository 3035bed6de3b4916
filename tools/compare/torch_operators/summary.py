"""A short account of many grades."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from .grading import Grade, Mark

LONGEST_LINE = 400
OPERATORS_NAMED = 8
PARTICULARS = re.compile(
    r"(?<=== ).*| \(at n = \d+\)|\[[^]]*\]|-?\b\d[\d.e]*"
    r"|(?i:\b(?:u?int|b?float|complex|bool|byte|char|short|long|half|double)(?:\d*|float|double|half)\b)"
)


def grouped(grades: list[Grade], mark: Mark) -> list[list[Grade]]:
    """By the reason without its sizes and types, the commonest first. A false belief's reason names no operator."""
    groups = defaultdict(list)
    for grade in grades:
        if grade.mark == mark:
            operator = grade.operator if grade.reason.startswith("false belief") else ""
            groups[operator, PARTICULARS.sub("", grade.reason)].append(grade)
    return sorted(groups.values(), key=len, reverse=True)


def described(label: str, groups: list[list[Grade]], most: int, examples: int) -> Iterator[str]:
    for group in groups[:most]:
        operators = list(dict.fromkeys(grade.operator for grade in group))
        others = f" and {len(operators) - OPERATORS_NAMED} more" if operators[OPERATORS_NAMED:] else ""
        yield f"{label} x{len(group)} in {', '.join(operators[:OPERATORS_NAMED])}{others}"
        for grade in sorted(group, key=lambda grade: len(grade.case.call))[:examples]:
            yield f"    {grade.case.call}"
            yield f"    {grade.reason}"[:LONGEST_LINE]
    if groups[most:]:
        yield f"{label} x{sum(map(len, groups[most:]))} in {len(groups) - most} more groups"


def decided_share(grades: list[Grade]) -> float:
    marks = Counter(grade.mark for grade in grades)
    return marks["right"] / max(len(grades) - marks["left out"], 1)


def tally(label: str, grades: list[Grade]) -> str:
    marks = Counter(grade.mark for grade in grades)
    counts = f"{marks['right']} right ({decided_share(grades):.1%}), {marks['open']} open, {marks['wrong']} wrong"
    return f"{label}: {counts}, {marks['left out']} left out"


def summary(grades: list[Grade], faults: int = 40, reasons: int = 12, examples: int = 1) -> str:
    lines = [
        *described("WRONG", grouped(grades, "wrong"), faults, examples),
        *described("open", grouped(grades, "open"), reasons, examples),
        tally("seeds", [grade for grade in grades if grade.case.is_seed]),
        tally("mutants", [grade for grade in grades if not grade.case.is_seed]),
        tally(f"{len({grade.operator for grade in grades})} operators", grades),
    ]
    return "\n".join(lines)
