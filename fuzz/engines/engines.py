"""One run of one harness under each engine."""
import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Optional

from .harness import Harness, store

HANG_SECONDS = 20
SANITIZERS = {"UBSAN_OPTIONS": "print_stacktrace=1"}
# A replay shows where memory came from, so the engine need not spend its time on that.
LIBFUZZER_ENVIRONMENT = {**SANITIZERS, "ASAN_OPTIONS": "quarantine_size_mb=16:malloc_context_size=2"}

# With these AFL++ needs no change to the machine's settings, and shares its cores.
AFL_ENVIRONMENT = {
    "AFL_SKIP_CPUFREQ": "1", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1", "AFL_NO_AFFINITY": "1",
    "AFL_NO_UI": "1", "AFL_BENCH_UNTIL_CRASH": "1", "AFL_FAST_CAL": "1",
    "ASAN_OPTIONS": "abort_on_error=1:symbolize=0:detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16",
    "UBSAN_OPTIONS": "abort_on_error=1:symbolize=0",
}


@dataclass
class Budget:
    seconds: int
    runs: Optional[int]
    seed: Optional[int]
    fresh: bool  # ignore what earlier runs found
    flags: list[str]  # the engine's own


@dataclass
class Outcome:
    passed: bool
    summary: str
    log: str
    findings: list[Path] = field(default_factory=list)


def run(command: list[str], environment: dict[str, str]) -> tuple[bool, str]:
    result = subprocess.run(command, env={**os.environ, **environment}, stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    return result.returncode == 0, result.stdout


def last_number(pattern: str, log: str) -> int:
    return int(["0", *re.findall(pattern, log)][-1])


def replay_files(harness: Harness, files: list[Path]) -> Outcome:
    passed, log = run([harness.program("replay"), *map(str, files)], SANITIZERS)
    return Outcome(passed, f"{log.count('replaying ')} inputs", log[max(log.rfind("replaying "), 0):])


def replay(harness: Harness, budget: Budget) -> Outcome:
    return replay_files(harness, harness.seeds())


def libfuzzer(harness: Harness, budget: Budget) -> Outcome:
    found = harness.empty_folder("fresh") if budget.fresh else harness.work / "found"
    found.mkdir(parents=True, exist_ok=True)
    harness.findings.mkdir(parents=True, exist_ok=True)
    passed, log = run([
        harness.program("libfuzzer"), f"-max_total_time={budget.seconds}", f"-runs={budget.runs or -1}",
        f"-seed={budget.seed or 0}", f"-max_len={harness.longest}", f"-dict={harness.dictionary}",
        f"-timeout={HANG_SECONDS}", f"-artifact_prefix={harness.findings}/", "-close_fd_mask=3",
        "-print_final_stats=1", "-print_funcs=0", "-reload=0", *budget.flags,
        str(found), str(harness.seed_folder()),
    ], LIBFUZZER_ENVIRONMENT)
    executions = last_number(r"number_of_executed_units: (\d+)", log)
    edges = last_number(r" cov: (\d+)", log)
    findings = [Path(path) for path in re.findall(r"Test unit written to (.+)", log)]
    # The engine closes standard error, where a harness says what it found. A hang is not tried again.
    if findings and findings[0].name.startswith("crash"):
        again = replay_files(harness, findings)
        log = log if again.passed else again.log
    return Outcome(passed, f"{executions} executions, {edges} edges", log, findings)


def afl(harness: Harness, budget: Budget) -> Outcome:
    output = harness.empty_folder("afl")
    options = ["-V", str(budget.seconds), "-G", str(harness.longest), "-t", str(HANG_SECONDS * 1000)]
    options += ["-E", str(budget.runs)] if budget.runs else []
    options += ["-s", str(budget.seed)] if budget.seed else []
    options += budget.flags
    passed, log = run(["afl-fuzz", *options, "-x", str(harness.dictionary), "-i", str(harness.seed_folder()),
                       "-o", str(output), "--", harness.program("afl")], AFL_ENVIRONMENT)
    statistics = "".join(path.read_text() for path in output.glob("*/fuzzer_stats"))
    executions = last_number(r"execs_done +: (\d+)", statistics)
    edges = last_number(r"edges_found +: (\d+)", statistics)
    findings = [store(path.read_bytes(), harness.findings)
                for kind in ("crashes", "hangs") for path in output.glob(f"*/{kind}/id*")]
    if crashes := sorted(output.glob("*/crashes/id*")):
        log = replay_files(harness, crashes).log
    elif "results in a crash" in log:  # AFL++ only warns of a seed that crashes
        passed, log = False, replay_files(harness, sorted((harness.work / "seeds").iterdir())).log
    passed = passed and not findings and executions > 0
    return Outcome(passed, f"{executions} executions, {edges} edges", log, findings)


def minimise(harness: Harness, budget: Budget) -> Outcome:
    """Keeps only inputs that reach a new edge, not those that merely take one more often."""
    seeds = harness.seed_folder()
    known = set(seeds.iterdir())
    found = [str(path) for name in ("found", "afl/default/queue") for path in harness.work.glob(name)]
    if not found:
        return Outcome(True, "nothing found yet; run `make fuzz` first", "")
    passed, log = run([harness.program("libfuzzer"), "-set_cover_merge=1", "-use_counters=0",
                       "-close_fd_mask=3", f"-max_len={harness.longest}", str(seeds), *found], SANITIZERS)
    added = [store(path.read_bytes(), harness.corpus) for path in set(seeds.iterdir()) - known]
    return Outcome(passed, f"{len(added)} inputs added to {harness.corpus}", log)


ENGINES: dict[str, Callable[[Harness, Budget], Outcome]] = {
    "replay": replay, "libfuzzer": libfuzzer, "afl": afl, "minimise": minimise}
