"""dump, zones, vars, encode and validate against every golden vector and real capture."""

import json
import re
from pathlib import Path

import pytest

VECTORS = Path(__file__).parents[2] / "vectors"
CAPTURES = VECTORS / "captures"
CASES = json.loads((VECTORS / "manifest.json").read_text())["cases"]
COMMANDS = {"events": "dump", "threads": "dump", "zones": "zones", "vars": "vars"}
INPUT_FORMATS = {"stream": "--input-format=tprof", "framing": "--input-format=despiker"}


def cases(kind):
    return [case for case in CASES if case["kind"] == kind]


def expected(case, mode):
    return (VECTORS / case["expected"][mode]).read_bytes()


def by_thread(listing):
    """dump prints an event with its name, so it may come later than another thread's that follows it."""
    return sorted(listing.splitlines(keepends=True), key=lambda line: line.split(b"\t")[0])


@pytest.mark.parametrize("kind", INPUT_FORMATS)
def test_listings(tprof, kind):
    for case in cases(kind):
        error = case.get("error")
        for mode in case["expected"]:
            result = tprof(
                COMMANDS[mode],
                "--format=listing",
                INPUT_FORMATS[kind],
                VECTORS / case["input"],
                status=1 if error and error["class"] != "zero-tail" else 0,
            )
            in_order = by_thread if mode == "threads" else bytes
            assert in_order(result.stdout) == in_order(expected(case, mode)), case["name"]
            if error:
                assert f"byte {error['offset']}: {error['class']} ".encode() in result.stderr, case["name"]
            else:
                assert result.stderr == b"", case["name"]


@pytest.mark.parametrize("kind", INPUT_FORMATS)
def test_validate_gives_class_and_findings(tprof, kind):
    for case in cases(kind):
        result = tprof(
            "validate",
            "--strict",
            INPUT_FORMATS[kind],
            VECTORS / case["input"],
            status=0 if case["class"] == "canonical" else 1,
        )
        *findings, verdict = result.stdout.decode().splitlines()
        assert f": {case['class']} " in verdict, case["name"]
        if "error" in case:
            assert f": {case['error']['class']} at byte {case['error']['offset']} " in verdict, case["name"]
        else:
            found = [re.search(r": byte (\d+): ([a-z-]+) \([A-Z]+-\d+\): \w", line) for line in findings]
            wanted = [(finding["offset"], finding["class"]) for finding in case.get("findings", [])]
            assert sorted((int(match[1]), match[2]) for match in found) == sorted(wanted), case["name"]


def test_valid_files_are_known_by_content(tprof):
    for case in cases("stream") + cases("framing"):
        if case["class"] != "invalid" and (VECTORS / case["input"]).stat().st_size > 0:
            is_raw = tprof("validate", INPUT_FORMATS["stream"], VECTORS / case["input"], status=None)
            wanted = b"raw stream" if is_raw.returncode == 0 else b"multi-thread framing"
            assert wanted in tprof("validate", VECTORS / case["input"]).stdout, case["name"]


def test_encode(tprof):
    for case in cases("write"):
        result = tprof("encode", VECTORS / case["input"], status=0 if case["class"] == "canonical" else 1)
        assert result.stdout == expected(case, "write"), case["name"]


@pytest.mark.parametrize("kind", INPUT_FORMATS)
def test_explain_shows_every_byte_of_a_valid_input(tprof, kind):
    for case in cases(kind):
        if case["class"] != "invalid":
            text = tprof("dump", "--explain", INPUT_FORMATS[kind], VECTORS / case["input"]).stdout.decode()
            shown = "".join(line[10:34] for line in text.split("\n"))
            assert bytes.fromhex(shown) == (VECTORS / case["input"]).read_bytes(), case["name"]


@pytest.mark.parametrize("listing", sorted(CAPTURES.glob("*.tsv")), ids=lambda path: path.name)
def test_the_originals_listings_are_reproduced(tprof, listing):
    name, *thread, view, _ = listing.name.split(".")
    source = (
        [f"--thread={thread[0][1:]}", CAPTURES / f"{name}.despiker"]
        if thread
        else [CAPTURES / f"{name}.tprof"]
    )
    assert tprof(COMMANDS[view], "--format=listing", *source).stdout == listing.read_bytes()


@pytest.mark.parametrize("capture", sorted(CAPTURES.glob("*.tprof")), ids=lambda path: path.name)
def test_canonical_captures_encode_to_the_same_bytes(tprof, capture):
    listing = capture.with_suffix(".events.tsv")
    if capture.stem == "full_after_zone_start":
        assert b"needs a name" in tprof("encode", listing, status=1).stderr
    else:
        assert tprof("encode", listing).stdout == capture.read_bytes()
