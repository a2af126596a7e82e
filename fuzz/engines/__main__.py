"""Runs harnesses that `make fuzz` has built, one on each core. Fails if any has a finding."""
import argparse
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .engines import ENGINES, Budget
from .harness import Harness

LOG_LINES_SHOWN = 300


def run_harness(harness: Harness, engines: list[str], budget: Budget) -> bool:
    for engine in engines:
        start = time.monotonic()
        outcome = ENGINES[engine](harness, budget)
        lines = [f"{'ok' if outcome.passed else 'FAILED':6} {harness.name:20} {engine:9} "
                 f"{time.monotonic() - start:6.1f} s  {outcome.summary}"]
        if not outcome.passed:
            lines += outcome.log.splitlines()[-LOG_LINES_SHOWN:]
            lines += [f"To see it again: {harness.program('replay')} {path}" for path in outcome.findings]
        print("\n".join(lines) + "\n", end="", flush=True)
        if not outcome.passed:
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m fuzz.engines", description=__doc__)
    parser.add_argument("harnesses", nargs="+")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--engine", action="append", choices=ENGINES, required=True)
    parser.add_argument("--time", type=int, default=10, help="seconds for each harness and engine")
    parser.add_argument("--runs", type=int, help="stop sooner, after this many executions")
    parser.add_argument("--seed", type=int, help="of the engine's random choices")
    parser.add_argument("--longest", type=int, help="bytes of input, in place of each harness's own limit")
    parser.add_argument("--fresh", action="store_true", help="ignore what earlier runs found")
    parser.add_argument("--flag", action="append", default=[], help="passed on to the engine")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    budget = Budget(options.time, options.runs, options.seed, options.fresh, options.flag)
    harnesses = [Harness(name, options.build) for name in options.harnesses]
    for harness in harnesses:
        harness.longest = options.longest or harness.longest
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda harness: run_harness(harness, options.engine, budget), harnesses))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
