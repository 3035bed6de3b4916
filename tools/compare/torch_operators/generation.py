"""From seeds, through their mutants, to recorded cases."""

import random
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from random import Random

import torch

from .argument_mutations import ARGUMENT_MUTATIONS
from .calls import Call
from .cases import Amount, Case
from .isolation import Death, map_in_children
from .operand_mutations import FEW_ELEMENTS, OPERAND_MUTATIONS, type_sweep
from .recording import crash_script, record

MUTATIONS = (*OPERAND_MUTATIONS, *ARGUMENT_MUTATIONS)
TRIES_A_MUTANT = 8
CHANCE_OF_TWO_CHANGES = 0.3

# Threads do not survive a fork.
torch.set_num_threads(1)


def random_mutants(seeds: list[Call], count: int, rng: Random) -> Iterator[Call]:
    """The mutations take turns, so that a few mutants already cover many kinds."""
    turns = cycle(rng.sample(MUTATIONS, len(MUTATIONS)))
    seen = {seed.one_line() for seed in seeds}

    def mutants_of(seed: Call) -> Iterator[Call]:
        for mutation in islice(turns, count * TRIES_A_MUTANT):
            with suppress(IndexError):
                mutant = mutation(seed, rng)
                if rng.random() < CHANCE_OF_TWO_CHANGES:
                    with suppress(IndexError):
                        mutant = rng.choice(MUTATIONS)(mutant, rng)
                if (line := mutant.one_line()) not in seen:
                    seen.add(line)
                    yield mutant

    for seed in seeds:
        yield from islice(mutants_of(seed), count)


def fitness_for_sweep(call: Call) -> tuple[bool, int]:
    """Best is the largest call whose values can all be spelt out."""
    sizes = [operand.values.numel() for operand in call.operands]
    return all(0 < size <= FEW_ELEMENTS for size in sizes), sum(sizes)


def cases_from(seeds: list[Call], errors: list[Call], mutants: int, rng: Random) -> list[Case]:
    calls = [*seeds, *errors]
    seed_lines = {call.one_line() for call in calls}
    if mutants and seeds:
        calls += [*type_sweep(max(seeds, key=fitness_for_sweep), rng), *random_mutants(seeds, mutants, rng)]
    distinct = {call.one_line(): call for call in calls}
    cases = []
    for (line, call), result in zip(distinct.items(), map_in_children(record, [*distinct.values()]), strict=True):
        if isinstance(result, Death):
            result = line, (crash_script(call),) if result is Death.CRASHED else ()
        cases.append(Case(*result, is_seed=line in seed_lines))
    return cases


def generate(name: str, line: str | None, amount: Amount) -> list[Case]:
    """The cases of one of our own lines, or else of PyTorch's samples for that name."""
    rng = Random(f"{amount.seed} {line or name}")
    # PyTorch's samples draw from the global generators.
    random.seed(amount.seed)
    torch.default_generator.manual_seed(amount.seed)
    with warnings.catch_warnings(action="ignore"):
        if line:
            return cases_from([Call.parse(line)], [], amount.mutants, rng)
        from .samples import sources  # Takes seconds, which our own lines need not wait for.

        return cases_from(*sources()[name](amount.samples, rng), amount.mutants, rng)
