"""What users stored with an earlier release opens, whole."""

import hashlib
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"
LISTINGS = [
    (digests.parent / name, command, digest)
    for digests in sorted(STORED.glob("*/listings.sha256"))
    for digest, command, name in map(str.split, digests.read_text().splitlines())
]


@pytest.mark.parametrize("path, command, digest", LISTINGS, ids=lambda part: getattr(part, "name", part)[:16])
def test_a_file_lists_as_its_release_did(tprof, path, command, digest):
    listing = "listing2" if path.suffix == ".tprof2" else "listing"
    lines = tprof(command, f"--format={listing}", path).stdout.splitlines(keepends=True)
    lines.sort(key=lambda line: int(line.split(b"\t")[0]))
    assert hashlib.sha256(b"".join(lines)).hexdigest() == digest


@pytest.mark.parametrize("name", ["session.tprof", "flight.tprof"])
def test_the_slow_frame_is_still_found(tprof, name, tmp_path):
    path = STORED / "0.1.0" / name
    assert b"find path" in tprof("frames", "--worst=1", path).stdout
    assert b"main" in tprof("stats", path).stdout
    tprof("report", "-o", tmp_path / "report.html", path)


def test_a_conformance_report_can_still_be_compared(tprof):
    page = tprof("conform", "--format=html", f"--compare={STORED}/0.1.0/conform.json").stdout
    assert b"reference" in page and b"VAR-1" in page
