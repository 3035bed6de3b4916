"""Has LibTorch confirm each failure that is found in random tensor programs, and runs each repro script."""

import argparse
import runpy
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from tools.checker import report
from tools.random_inputs.programs import random_program


def repro_fault(script: Path) -> str | None:
    """What is wrong with a repro script, unless its last line raises, and only that."""
    *setup, last = script.read_text().splitlines()
    script.write_text("\n".join(setup))
    with warnings.catch_warnings(action="ignore"):
        try:
            variables = runpy.run_path(str(script))
        except Exception as error:
            return f"its setup raises {error!r}"
        try:
            exec(last, variables)
        except (RuntimeError, IndexError, ValueError):
            return None
        except Exception as error:
            return f"`{last}` raises {error!r}"
    return f"`{last}` runs"


def confirm_programs(seeds: range, folder: Path) -> tuple[list[str], Counter[str]]:
    faults: list[str] = []
    tally: Counter[str] = Counter()
    for seed in seeds:
        program, repro = folder / f"program_{seed}.py", folder / f"repro_{seed}.py"
        program.write_text(random_program(seed))
        for diagnostic in report("check", program, {}, "--confirm", "--repro", str(repro))["diagnostics"]:
            if found := diagnostic.get("confirmation"):
                tally[found["status"]] += 1
                if found["status"] in ("not-reproduced", "unavailable"):
                    faults.append(f"seed {seed}, {diagnostic['location'].get('op')}: {found['message']}")
        if repro.exists():
            tally["repro scripts"] += 1
            if fault := repro_fault(repro):
                faults.append(f"seed {seed}, repro: {fault}")
    return faults, tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        faults, tally = confirm_programs(range(args.first, args.first + args.count), Path(folder))
    print(*faults, f"{len(faults)} faults; {dict(tally)}", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
