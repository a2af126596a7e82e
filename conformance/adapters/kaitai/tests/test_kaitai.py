"""The readers generated from spec/*.ksy pass the golden vectors, apart from the known failures."""

import io
import json
import subprocess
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


def test_version_2_misses_only_what_lies_between_a_threads_chunks(root, build):
    vectors = root / "vectors"
    cases = [
        case
        for case in json.loads((vectors / "manifest2.json").read_bytes())["cases"]
        if case["kind"] == "file2"
    ]
    inputs = [(vectors / case["input"]).read_bytes() for case in cases]
    requests = b"".join(b"events2 %d\n%s" % (len(data), data) for data in inputs)
    replies = io.BytesIO(
        subprocess.check_output(["node", FOLDER / "adapter.js", build / "kaitai", "serve"], input=requests)
    )
    for case in cases:
        status, size, _ = map(int, replies.readline().split())
        listing = replies.read(size)
        if "error" not in case:
            assert (status, listing) == (0, (vectors / case["expected"]["events2"]).read_bytes()), case[
                "name"
            ]
        elif status != 65:
            assert case["name"].startswith("v2-later/")
            assert case["error"]["class"] in ("time-backward", "depth-mismatch")
