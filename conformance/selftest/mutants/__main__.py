"""Fails unless each mutant is caught by the golden vectors or is listed, and each listed one survives.

The adapter says the least that the annex allows: no events and no error line when it rejects.
"""
import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .mutations import Mutant, mutants_of
from .survivors import Entry, read_entries
from .trial import SANITIZERS, Trial

NOT_C, CAUGHT, OPTIONAL, EQUIVALENT, BEYOND, UNEXPLAINED = COLUMNS = (
    "not valid C", "caught", "optional output", "equivalent", "beyond vectors", "unexplained")


def judge(mutant: Mutant, entries: list[Entry], options: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory(dir=options.archive.parent) as folder:
        trial = Trial(Path(folder), options.tprof, options.archive, mutant)
        trial.write([path for path in options.files if path.suffix == ".c"])
        for flags in (list[str](), SANITIZERS):  # most are caught without the slower compilation
            if not trial.compile(flags):
                return NOT_C
            if not trial.passes_vectors(is_terse=True):
                return CAUGHT
        entry = next((entry for entry in entries if entry.covers(mutant)), None)
        if entry is None:
            return UNEXPLAINED
        if entry.is_optional:
            return UNEXPLAINED if trial.passes_vectors(is_terse=False) else OPTIONAL
        if entry.test is None:
            return EQUIVALENT
        return UNEXPLAINED if trial.passes_test(entry.test) else BEYOND


def check_originals(mutants: list[Mutant], entries: list[Entry], options: argparse.Namespace) -> None:
    """A vector or a test that fails anyway would seem to catch every mutant."""
    for path in dict.fromkeys(mutant.path for mutant in mutants):
        original = Mutant(path, "", "", path.read_text())
        own = [mutant for mutant in mutants if mutant.path == path]
        tests = {entry.test for entry in entries if entry.test and any(map(entry.covers, own))}
        for test in [None, *tests]:
            if judge(original, [Entry(original.key, test)] if test else [], options) != UNEXPLAINED:
                raise SystemExit(f"{path} fails {test or 'a vector'} before any mutation")


def print_score(verdicts: dict[Mutant, str]) -> None:
    rows = {str(path): Counter(verdict for mutant, verdict in verdicts.items() if mutant.path == path)
            for path in dict.fromkeys(mutant.path for mutant in verdicts)}
    rows["all"] = Counter(verdicts.values())
    print(" " * 48 + "".join(f"{column:>16}" for column in COLUMNS))
    for name, counts in rows.items():
        print(f"{name:48}" + "".join(f"{counts[column]:16}" for column in COLUMNS))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m conformance.selftest.mutants", description=__doc__)
    parser.add_argument("--tprof", type=Path, required=True)
    parser.add_argument("--archive", type=Path, required=True)
    parser.add_argument("--only", default="", help="a regular expression that 'FILE ENTRY' must hold")
    parser.add_argument("files", type=Path, nargs="+")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    entries = read_entries()
    mutants = [mutant for path in options.files for mutant in mutants_of(path)
               if re.search(options.only, f"{path} {mutant.key}")]
    tried = [entry for entry in entries if not options.only or any(map(entry.covers, mutants))]
    check_originals(mutants, tried, options)
    print(f"trying {len(mutants)} mutants", flush=True)
    verdicts = {}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for mutant, verdict in zip(mutants, pool.map(lambda one: judge(one, entries, options), mutants)):
            verdicts[mutant] = verdict
            if verdict == UNEXPLAINED:
                print(f"survives: {mutant.key}", flush=True)
    survivors = [mutant for mutant, verdict in verdicts.items() if verdict not in (NOT_C, CAUGHT)]
    stale = [entry for entry in tried if not any(map(entry.covers, survivors))]
    for entry in stale:
        print(f"stale entry: {entry.key}")
    print_score(verdicts)
    return 1 if stale or UNEXPLAINED in verdicts.values() else 0


if __name__ == "__main__":
    sys.exit(main())
