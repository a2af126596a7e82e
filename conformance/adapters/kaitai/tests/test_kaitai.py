"""The readers generated from spec/*.ksy pass the golden vectors, apart from the known failures."""

import json
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1]


def conform(tprof, build, folder, *options):
    adapter = ["node", FOLDER / "adapter.js", build / "kaitai"]
    return tprof("conform", "--vectors-only", *options, "--", *adapter, cwd=folder).stdout.decode()


def test_all_vectors(tprof, root, build, tmp_path):
    known = f"--known-failures={FOLDER / 'known-failures.txt'}"
    modes = ["--mode=events", "--mode=threads", "--mode=events2"]
    report = conform(tprof, build, tmp_path, "--serve", *modes, known)
    manifests = [json.loads((root / f"vectors/manifest{suffix}.json").read_bytes()) for suffix in ("", "2")]
    read = sum(case["kind"] in ("stream", "framing", "file2") for each in manifests for case in each["cases"])
    assert f"{read - 41} passed, 41 known to fail" in report


def test_one_process_a_case(tprof, build, tmp_path):
    filters = ["--filter=basic/frames", "--filter=reserved/first-byte"]
    assert "2 passed" in conform(tprof, build, tmp_path, "--mode=events", *filters)
