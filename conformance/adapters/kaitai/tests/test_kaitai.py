"""The readers generated from spec/*.ksy pass the golden vectors, apart from the known failures."""

import json
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1]


def conform(tprof, build, folder, *options):
    adapter = ["node", FOLDER / "adapter.js", build / "kaitai"]
    return tprof("conform", "--vectors-only", *options, "--", *adapter, cwd=folder).stdout.decode()


def test_all_vectors(tprof, root, build, tmp_path):
    known = f"--known-failures={FOLDER / 'known-failures.txt'}"
    report = conform(tprof, build, tmp_path, "--serve", "--mode=events", "--mode=threads", known)
    cases = json.loads((root / "vectors/manifest.json").read_bytes())["cases"]
    read = sum(case["kind"] in ("stream", "framing") for case in cases)
    assert f"{read - 2} passed, 2 known to fail" in report


def test_one_process_a_case(tprof, build, tmp_path):
    filters = ["--filter=basic/frames", "--filter=reserved/first-byte"]
    assert "2 passed" in conform(tprof, build, tmp_path, "--mode=events", *filters)
