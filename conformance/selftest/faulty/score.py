"""Scores the suite: it must fail every mistake of the faulty adapter, and pass every harmless habit."""

import argparse
import fnmatch
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from typing import Iterator, NamedTuple, Optional


class Oddity(NamedTuple):
    name: str
    is_mistake: bool
    description: str


def list_oddities(faulty: str) -> Iterator[Oddity]:
    for line in subprocess.check_output([faulty, "--list"], text=True).splitlines():
        kind, name, values, description = line.split("\t")
        for suffix in [f"={value}" for value in values.split()] or [""]:
            yield Oddity(name + suffix, kind == "mistake", description)


def cases_for(odd: Oddity) -> list[str]:
    """Options that leave out the cases that cannot catch it, or that its description rules out."""
    cited = re.match(r"([A-Z]+-\d+): ", odd.description)
    return [
        *(["--filter=2:"] if odd.name.startswith("v2_") else []),
        *([f"--requirement={cited[1]}"] if cited else []),
    ]


def first_failure(tprof: str, options: list[str], adapter: list[str]) -> Optional[str]:
    """The name of the first case that the adapter fails."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            tprof,
            "conform",
            "--fail-fast",
            "--format=json",
            "--shrink-time=0",
            f"--failures={scratch}",
        ]
        result = subprocess.run([*command, *options, "--", *adapter], stdout=subprocess.PIPE)
    if result.returncode not in (0, 1):
        sys.exit(f"the runner exited {result.returncode} on {' '.join(adapter)}")
    cases = json.loads(result.stdout)["cases"]
    return next((str(case["name"]) for case in cases if case["outcome"] not in ("pass", "skip")), None)


def group_of(case: str) -> str:
    group = case.split(":")[1].split("/")[0].removeprefix("v2-")
    return group if group in ("seeded", "large") else "vector"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to tprof conform.")
    parser.add_argument("tprof")
    parser.add_argument("faulty")
    parser.add_argument("--only", default="*", metavar="PATTERN", help="score only the names that match")
    arguments, options = parser.parse_known_args()
    oddities = [odd for odd in list_oddities(arguments.faulty) if fnmatch.fnmatch(odd.name, arguments.only)]
    catches: Counter[str] = Counter()
    wrong = []
    for odd in oddities:
        failure = first_failure(arguments.tprof, [*options, *cases_for(odd)], [arguments.faulty, odd.name])
        print(f"{odd.name:36}{'fails ' + failure if failure else 'passes'}", flush=True)
        if (failure is not None) != odd.is_mistake:
            wrong.append(odd)
        elif failure is not None:
            catches[group_of(failure)] += 1
    mistakes = sum(odd.is_mistake for odd in oddities)
    habits = len(oddities) - mistakes
    for odd in wrong:
        print(f"{'SURVIVED' if odd.is_mistake else 'WRONGLY FAILED'}: {odd.name} {odd.description}")
    by_group = ", ".join(f"{count} by a {group} case" for group, count in catches.most_common())
    print(f"Caught {catches.total()} of {mistakes} mistakes; first {by_group or 'by nothing'}.")
    print(f"Passed {habits - sum(not odd.is_mistake for odd in wrong)} of {habits} correct adapters.")
    return 1 if wrong or not oddities else 0


if __name__ == "__main__":
    sys.exit(main())
