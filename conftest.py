"""Fixtures for every pytest test."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent
BUILD = Path(os.environ.get("TPROF_BUILD", ROOT / "build"))

# A shell's background job, or nohup, ignores these, and the programs under test would inherit that.
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def tprof():
    """Runs the command and checks its exit status, unless `status` is None. Output stays bytes."""

    def run(*arguments, stdin=b"", status=0, **options):
        command = [BUILD / "tprof", *map(str, arguments)]
        result = subprocess.run(command, input=stdin, capture_output=True, timeout=300, **options)
        assert status in (None, result.returncode), result.stderr.decode(errors="replace")
        return result

    return run
