"""dump, validate and convert against every golden vector of version 2."""

import json
import re
from pathlib import Path

from vectors.generator.v2 import model as model2

VECTORS = Path(__file__).parents[2] / "vectors"
CASES = [
    case for case in json.loads((VECTORS / "manifest2.json").read_text())["cases"] if case["kind"] == "file2"
]


def is_beyond_the_command(header, events):
    """A time beyond 228 years, a reason for a loss above 255, a NUL in the process's name, or a vast cost."""
    has_late_time = any(event.time >= 100 * 2**56 for event in events)
    has_far_reason = any(event.kind == "dropped" and event.numbers[0] > 255 for event in events)
    return has_late_time or has_far_reason or 0 in header.process_name or header.zone_cost > 2**32


def source(case):
    """Only a file that lacks the signature needs to be told its format."""
    unsigned = case.get("error", {}).get("class") == "bad-signature"
    return ["--input-format=tprof2"] * unsigned + [VECTORS / case["input"]]


def expected(case):
    return (VECTORS / case["expected"]["events2"]).read_text("ascii")


def test_dump_lists_all_that_comes_before_a_fault(tprof):
    for case in CASES:
        error = case.get("error")
        result = tprof("dump", "--format=listing2", *source(case), status=1 if error else 0)
        assert result.stdout.decode() == expected(case), case["name"]
        if error:
            assert f"byte {error['offset']}: {error['class']} ".encode() in result.stderr, case["name"]


def test_validate_gives_class_and_findings(tprof):
    for case in CASES:
        result = tprof("validate", "--strict", *source(case), status=0 if case["class"] == "canonical" else 1)
        *findings, verdict = result.stdout.decode().splitlines()
        assert f": {case['class']} " in verdict, case["name"]
        if "error" in case:
            assert f": {case['error']['class']} at byte {case['error']['offset']} " in verdict, case["name"]
        else:
            found = [re.search(r": byte (\d+): ([a-z-]+) ", line) for line in findings]
            wanted = case.get("findings", [])
            assert [{"class": match[2], "offset": int(match[1])} for match in found] == wanted, case["name"]


def test_convert_keeps_every_event_and_whether_the_file_finished(tprof):
    for case in CASES:
        if "error" in case or is_beyond_the_command(*model2.parse_listing(expected(case))):
            continue
        header, events = model2.parse_listing(expected(case))
        written = model2.decode(tprof("convert", "--to=tprof2", "-o", "-", *source(case)).stdout)
        assert (written.fault, written.header) == (None, header), case["name"]
        assert model2.by_thread(written.events) == model2.by_thread(events), case["name"]
        findings = [] if expected(case).endswith("\nend\n") else ["unfinished"]
        assert [finding.name for finding in written.findings] == findings, case["name"]
