"""Fixtures for the tests of tprof conform."""

import json

import pytest


@pytest.fixture
def conform(tprof, tmp_path):
    def run(*options, adapter, status):
        return tprof("conform", *options, "--", *adapter, status=status, cwd=tmp_path).stdout.decode()

    return run


@pytest.fixture
def report(conform):
    def run(*options, adapter, status):
        return json.loads(
            conform("--format=json", "--shrink-time=0", *options, adapter=adapter, status=status)
        )

    return run


@pytest.fixture
def reference(build):
    return [build / "tprof-adapter"]


@pytest.fixture
def faulty(build):
    return lambda name: [build / "tprof-faulty", name]


@pytest.fixture
def script(reference):
    """A shell adapter: $0 is the reference adapter and $1 the mode."""
    return lambda text: ["sh", "-c", text, *reference]
