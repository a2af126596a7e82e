"""Builds and runs a user's program, with nothing of the enclosing make in its environment."""

import json
import os
import subprocess
from pathlib import Path

CONSUMER = Path(__file__).parent / "consumer"
ENVIRONMENT = {name: text for name, text in os.environ.items() if name in ("PATH", "HOME", "TMPDIR")}


def run(*command, cwd=None, **variables):
    result = subprocess.run(
        command, cwd=cwd, env={**ENVIRONMENT, **variables}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def check_records(program, tprof, **variables):
    capture = program.with_suffix(".tprof")
    run(program, capture, **variables)
    run(tprof, "validate", "--strict", capture)
    rows = map(json.loads, run(tprof, "stats", "--format=jsonl", capture).splitlines())
    assert {row["name"]: row["calls"] for row in rows} == {"frame": 3, "input": 3, "render": 3}


def check_records_functions(program, tprof, **variables):
    capture = program.with_suffix(".tprof")
    run(program, TPROF_OUTPUT=capture, **variables)
    rows = map(json.loads, run(tprof, "stats", "--format=jsonl", capture).splitlines())
    assert {row["name"]: row["calls"] for row in rows} == {"main": 1, "twice": 2}


def check_cmake_project(folder, tprof, *definitions):
    run("cmake", "-S", CONSUMER, "-B", folder, *definitions)
    run("cmake", "--build", folder, "--parallel", "2")
    check_records_functions(folder / "functions", tprof)
    check_records(folder / "for_tracy", tprof, TPROF_OUTPUT=folder / "for_tracy.tprof")
    for program in ["c_tprof", "c_static", "cxx_tprof", "cxx_static"]:
        check_records(folder / program, tprof)
