"""Reports the branches that the tests took, from `llvm-cov export` on standard input.

usage: coverage.py FILE...

Fails unless, in each FILE, every function ran and every condition came out both ways. llvm-cov's own
summary judges each inlined copy of a function alone; here all copies count together.
"""
import json
import os
import sys
from collections import Counter
from typing import Any, NamedTuple

FILE_ID, EXPANDED_FILE_ID, KIND = -3, -2, -1  # the last fields of a region or a branch
EXPANSION = 1


class Outcome(NamedTuple):
    path: str
    line: int
    function: str
    branch: int
    way: str


def line_in_function(function: dict[str, Any], region: list[int]) -> int:
    """A condition in a macro counts where the macro is used."""
    uses = {use[EXPANDED_FILE_ID]: use for use in function["regions"] if use[KIND] == EXPANSION}
    while region[FILE_ID] in uses:
        region = uses[region[FILE_ID]]
    return region[0]


def count_outcomes(export: dict[str, Any]) -> Counter[Outcome]:
    counts: Counter[Outcome] = Counter()
    for function in export["data"][0]["functions"]:
        path = os.path.relpath(function["filenames"][0])
        name = function["name"].rpartition(":")[2]
        counts[Outcome(path, function["regions"][0][0], name, -1, "called")] += function["count"]
        for index, branch in enumerate(function["branches"]):
            for way, count in (("true", branch[4]), ("false", branch[5])):
                counts[Outcome(path, line_in_function(function, branch), name, index, way)] += count
    return counts


def main() -> int:
    counts = count_outcomes(json.load(sys.stdin))
    complaints = []
    for path in sys.argv[1:]:
        own = [outcome for outcome in counts if outcome.path == path]
        taken = [counts[outcome] > 0 for outcome in own if outcome.way != "called"]
        share = 100 * sum(taken) / len(taken) if taken else 100
        print(f"{path:44} {sum(taken):3} of {len(taken):3} branches {share:6.1f}%")
        complaints += [f"{path}: no code of it was built"] if not own else []
        complaints += [f"{path}:{outcome.line}: in {outcome.function}: never {outcome.way}"
                       for outcome in sorted(own) if counts[outcome] == 0]
    for complaint in complaints:
        print(complaint, file=sys.stderr)
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
