"""Compares shapeproof with real NumPy on random instances of the lines of templates.txt.

The exit status is 1 if anything is wrong.
"""

import argparse
import re
import sys

from tools.compare.torch_operators.summary import summary

from .comparison import compare


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--only", type=re.compile, default="", metavar="REGEX", help="is searched for in a template")
    add("--count", type=int, default=10, help="of calls for each template")
    add("--seed", type=int, default=0, help="for the operands and arguments")
    add("--faults", type=int, default=40, help="groups of wrong answers to show")
    add("--reasons", type=int, default=12, help="reasons for `unknown` to show")
    add("--examples", type=int, default=1, help="calls to show of each group")
    options = parser.parse_args()
    grades = compare(options.only, options.count, options.seed)
    print(summary(grades, options.faults, options.reasons, options.examples))
    return int(any(grade.mark == "wrong" for grade in grades))


if __name__ == "__main__":
    sys.exit(main())
