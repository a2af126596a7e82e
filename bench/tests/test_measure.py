import json
import os
import subprocess

import pytest


def run(*arguments):
    program = os.path.join(os.environ.get("TPROF_BUILD", "build"), "tests", "known_times")
    return subprocess.run([program, "--trials=5", *arguments], capture_output=True, text=True)


def test_json_has_medians_quartiles_ratios_and_figures():
    base, rising, same = json.loads(run("--json").stdout)["cases"]
    assert base["median_ns"] == 10 and "ratio" not in base
    assert [rising[key] for key in ("lower_quartile_ns", "median_ns", "upper_quartile_ns")] == [30, 40, 50]
    assert (rising["ratio"], rising["met"], rising["twice"]) == (4, False, 80)
    assert (same["trials"], same["max_ratio"], same["met"]) == (2, 2, True)


def test_table_says_which_targets_are_missed():
    result = run()
    assert result.returncode == 0
    assert "4.000 x base; at most 3: MISSED" in result.stdout
    assert "1.000 x the speed of base; at least 0.5: met" in result.stdout


def test_filter_keeps_the_baseline():
    cases = json.loads(run("--json", "--filter=sa*").stdout)["cases"]
    assert [case["name"] for case in cases] == ["base", "same"]


@pytest.mark.parametrize("arguments, status", [
    ("--threshold=rising=4.1", 0), ("--threshold=rising=3.9", 1),
    ("--threshold=base:rising=0.3", 0), ("--threshold=base:rising=0.2", 1),
    ("--check-targets", 1), ("--check-targets --filter=same", 0),
    ("--threshold=base=1", 2), ("--threshold=typo=1", 2), ("--threshold=rising=fast", 2),
    ("--threshold=rising", 2), ("--filter=typo", 2), ("--trials=0", 2), ("--typo", 2),
])
def test_exit_status(arguments, status):
    result = run(*arguments.split())
    assert result.returncode == status
    assert result.stderr


def test_every_threshold_is_shown_with_its_ratio():
    lines = run("--threshold=rising=4.1", "--threshold=base:rising=0.2").stderr.splitlines()
    assert [line.split(": ")[1] for line in lines] == [
        "rising takes 4.000 times as long as base, within the threshold of 4.1",
        "base takes 0.250 times as long as rising, over the threshold of 0.2"]
