"""Adapters that hang, flood, ignore their input or leave children."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

ONE_CASE = "--filter=events:basic/one-zone"


def is_running(pid_file):
    return any(Path("/proc", pid).exists() for pid in pid_file.read_text().split())


@pytest.mark.parametrize(
    "text, outcome, words",
    [
        ("echo $$ > pids; sleep 60 & echo $! >> pids; wait", "time-out", "in time"),
        ("echo $$ > pids; trap '' TERM; exec sleep 60 <&- >&- 2>&-", "time-out", "in time"),
        ("echo $$ > pids; exec yes", "flood", "far more"),
        ("echo $$ > pids; exec yes >&2", "flood", "far more"),
        ("echo $$ > pids", "wrong result", "read none of its input"),
        ("echo $$ > pids; kill -SEGV $$", "crash", "signal 11"),
    ],
)
def test_an_unruly_adapter_gets_a_verdict(report, script, tmp_path, text, outcome, words):
    timeout = "--timeout=0.5" if outcome == "time-out" else "--timeout=1min"
    (case,) = report(ONE_CASE, timeout, adapter=script(text), status=1)["cases"]
    assert case["outcome"] == outcome and words in case["summary"]
    assert not is_running(tmp_path / "pids")


def test_unread_input_larger_than_a_pipe_blocks_nothing(report):
    (case,) = report("--filter=events:large/straddle", adapter=["true"], status=1)["cases"]
    assert case["outcome"] == "wrong result"


@pytest.mark.parametrize("start", ["", "setsid"])
def test_children_are_killed_and_mentioned(report, script, tmp_path, start):
    child = f"{start} sh -c 'echo $$ > pids; exec sleep 60' & until [ -s pids ]; do sleep 0.01; done"
    result = report(ONE_CASE, "--timeout=1min", adapter=script(f'{child}; exec "$0" "$1"'), status=0)
    assert "left processes running" in result["notes"][0]
    assert not is_running(tmp_path / "pids")


def test_a_child_from_before_the_run_is_left_alone(build, reference, tmp_path):
    line = f'"$0" conform {ONE_CASE} -- "$1" > >(cat)'
    result = subprocess.run(["bash", "-c", f"exec {line}", build / "tprof", *reference], capture_output=True)
    assert b"PASSED" in result.stdout


def test_an_interrupted_run_leaves_nothing(build, tmp_path):
    adapter = ["sh", "-c", "setsid sleep 60 & echo $! $$ > new; mv new pids; wait"]
    runner = subprocess.Popen(
        [build / "tprof", "conform", "-j1", "-o", "report", "--", *adapter], cwd=tmp_path
    )
    while not (tmp_path / "pids").exists() and runner.poll() is None:
        time.sleep(0.01)
    runner.terminate()
    assert runner.wait() == -signal.SIGTERM
    assert not is_running(tmp_path / "pids")
    assert os.listdir(tmp_path) == ["pids"]


def test_a_broken_adapter_stops_the_run_early(report):
    result = report(adapter=["false"], status=1)
    assert {case["outcome"] for case in result["cases"]} == {"crash"} and len(result["cases"]) < 200
    assert "keeps breaking down" in result["notes"][0]
