"""The example adapters on the vectors. `make conformance-examples` adds the generated cases."""

import json
import subprocess
import sys

import pytest

FIXED_LEVELS = {"reads canonical", "reads tolerated", "rejects invalid", "zones", "variables", "writes"}
VERSION_1 = {"python": FIXED_LEVELS | {"threads", "seek"}, "javascript": FIXED_LEVELS, "rust": FIXED_LEVELS}
LEVELS = {
    **VERSION_1,
    "python for version 2": {"reads canonical 2", "reads tolerated 2", "rejects invalid 2", "writes 2"},
}


@pytest.fixture
def adapter(root, build, language):
    return {
        "python": [sys.executable, root / "conformance/adapters/python/adapter.py"],
        "python for version 2": [sys.executable, root / "conformance/adapters/python/adapter2.py"],
        "javascript": ["node", root / "conformance/adapters/javascript/adapter.mjs"],
        "rust": [build / "rust-adapter"],
    }[language]


@pytest.mark.parametrize("language", LEVELS)
def test_passes_the_vectors_of_its_levels(tprof, adapter, language, tmp_path):
    options = ["--serve", "--vectors-only", "--format=json", "-o", "report.json"]
    result = tprof("conform", *options, "--", *adapter, status=None, cwd=tmp_path)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["notes"] == []  # such as that the adapter does not serve
    passed = {name for name, level in report["levels"].items() if level["passed"] and not level["skipped"]}
    assert passed == LEVELS[language]


@pytest.mark.parametrize("language", VERSION_1)
@pytest.mark.parametrize(
    "mode, given, expected",
    [
        ("events", b"\x21\x85\x22", (65, b"5\tzone_start\t\n", b"tprof-error: truncated 2\n")),
        ("write", b"5\tzone_start\t\n5\tinfo\tff0a\n", (0, b"\x21\x85\x03\x02\xff\x0a", b"")),
        ("unheard-of", b"", (77, b"", b"")),
    ],
    ids=["rejects", "writes", "skips"],
)
def test_runs_one_mode_without_serving(adapter, mode, given, expected):
    result = subprocess.run([*adapter, mode], input=given, capture_output=True, timeout=300)
    assert (result.returncode, result.stdout, result.stderr) == expected
