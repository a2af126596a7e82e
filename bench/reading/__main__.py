"""Serves main.c: lists the benchmark's cases, and then runs a trial of each one that is named to it."""

import sys
from pathlib import Path

from . import cases, inputs

program = Path(sys.argv[1]).resolve()
inputs.settings.build = program.parents[1]
by_name = {case.name: case for case in cases.BENCHMARKS[program.name]()}
print(len(by_name))
for case in by_name.values():
    print(case.name, case.unit, case.baseline, case.max_ratio, case.min_speedup, case.max_trials)
sys.stdout.flush()
for request in sys.stdin:
    name, is_quick = request.split()
    inputs.settings.is_quick = is_quick == "1"
    trial = by_name[name].run()
    figures = (word for figure in trial.figures.items() for word in figure)
    print(trial.ns, trial.units, len(trial.figures), *figures, flush=True)
