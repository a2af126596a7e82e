"""The spec's grammar and its seeking procedure, taken literally, agree with the vectors."""

import json
import re

from spec.tests import abnf
from vectors.generator import model, requirements

SPEC = requirements.SPEC.read_text("utf-8")
VECTORS = requirements.SPEC.parents[1] / "vectors"
CASES = json.loads((VECTORS / "manifest.json").read_bytes())["cases"]


def inputs(kind):
    return [(case, (VECTORS / case["input"]).read_bytes()) for case in CASES if case["kind"] == kind]


def test_grammar_matches_all_but_the_faults_it_can_express():
    stream = abnf.pattern(SPEC, "stream")
    for case, data in inputs("stream"):
        error = case.get("error")
        matched = stream.match(data).end()
        if not error:
            assert matched == len(data), case["name"]
        elif error["class"] in ("time-overflow", "time-backward"):
            assert matched > error["offset"] or "/before-" in case["name"], case["name"]
        else:
            assert matched == error["offset"], case["name"]


def might_cover(data, q, p):
    count, event_id = divmod(data[q], 32)
    length_at = q + count + 1
    if event_id != 3 or length_at > p or any(byte < 0x80 for byte in data[q + 1:length_at]):
        return False
    return p <= length_at + data[length_at]


def test_a_proven_candidate_is_a_checkpoint():
    seen = set()
    for case, request in inputs("seek"):
        data = request.partition(b"\n")[2]
        decoded = model.decode(data)
        real = {
            offset for offset, event in zip(decoded.offsets, decoded.events) if event.kind == "checkpoint"
        }
        candidates = {match.start() for match in re.finditer(rb"\x00[\x80-\xff]{8}", data)}
        assert real <= candidates
        for p in candidates:
            proven = not any(might_cover(data, q, p) for q in range(max(0, p - 263), p))
            assert p in real or not proven, (case["name"], p)
            seen.add((p in real, proven))
    assert seen == {(True, True), (True, False), (False, False)}


def test_a_fragment_keeps_its_times():
    whole = (VECTORS / "captures/game_loop.tprof").read_bytes()
    decoded = model.decode(whole)
    starts = [index for index, event in enumerate(decoded.events) if event.kind == "checkpoint"]
    assert len(starts) > 1
    for first, last in zip(starts, starts[1:]):
        fragment = model.decode(whole[decoded.offsets[first]:decoded.offsets[last]])
        assert (fragment.fault, fragment.events) == (None, decoded.events[first:last])
