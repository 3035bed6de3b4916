"""Compares shapeproof with real PyTorch on the seed calls of each operator, and on mutants of them.

The seeds are PyTorch's own samples, named as in op_db (nn.functional.conv2d) and module_db (nn.Conv2d), and the lines
of families/FAMILY.txt, named FAMILY:OPERATOR. The exit status is 1 if anything is wrong.
"""

import argparse
import re
import sys
from pathlib import Path

from tools.checker import ROOT

from .cases import Amount
from .corpus import Corpus
from .grading import grade
from .summary import summary


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add(
        "--only",
        type=re.compile,
        default="",
        metavar="REGEX",
        help="is searched for in a name, with and without its family",
    )
    add("--list", action="store_true", help="prints the names, and compares nothing")
    add("--samples", type=int, default=6, help="of PyTorch's samples for each operator")
    add("--mutants", type=int, default=10, help="for each seed; unless 0, one seed also gets every element type")
    add("--seed", type=int, default=0, help="for the choice of samples and mutants")
    add("--cache", type=Path, default=ROOT / ".cache/torch_operators", metavar="DIR", help="keeps the real outcomes")
    add("--faults", type=int, default=40, help="groups of wrong answers to show")
    add("--reasons", type=int, default=12, help="reasons for `unknown` to show")
    add("--examples", type=int, default=1, help="calls to show of each group")
    add("--scripts", action="store_true", help="also prints the scripts of the wrong answers")
    options = parser.parse_args()

    corpus = Corpus(options.cache)
    subjects = [one for one in corpus.subjects() if options.only.search(one.name) or options.only.search(one.operator)]
    if not subjects:
        parser.error("--only matches no name; see --list")
    if options.list:
        print(*dict.fromkeys(subject.name for subject in subjects), sep="\n")
        return 0
    amount = Amount(options.samples, options.mutants, options.seed)
    grades = grade([(subject.name, case) for subject in subjects for case in corpus.cases(subject, amount)])
    wrong = [one for one in grades if one.mark == "wrong"]
    for one in wrong if options.scripts else ():
        print(f"# {one.reason}", *(script.source for script in one.case.scripts), sep="\n")
    print(summary(grades, options.faults, options.reasons, options.examples))
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
