"""The spec's grammar and its seeking procedure, taken literally, agree with the vectors."""

import json

from spec.tests import abnf
from vectors.generator import requirements
from vectors.generator.v1 import model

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
            assert matched > error["offset"] or case["name"].startswith("order/"), case["name"]
        else:
            assert matched == error["offset"], case["name"]


def proven_start(window):
    """Section 6. None if the window proves nothing."""
    event = abnf.pattern(SPEC, "event")
    guesses = set(range(264))
    while len(guesses) > 1 and min(guesses) < len(window):
        lowest = min(guesses)
        guesses.remove(lowest)
        if match := event.match(window, lowest):
            guesses.add(match.end())
        elif model.decode(window[lowest:]).fault == ("truncated", 0):
            return None
    return min(guesses) if min(guesses) < len(window) else None


def proofs(data, step):
    """Whether each window of a kilobyte proves an event's start. What it proves must be true."""
    starts = set(model.decode(data).offsets)
    for begin in range(0, len(data) - 264, step):
        found = proven_start(data[begin:begin + 1024])
        assert found is None or begin + found in starts
        yield found is not None


def test_a_proven_start_is_an_event_even_among_forgeries():
    streams = [request.partition(b"\n")[2] for _, request in inputs("seek")]
    assert {proof for data in streams for proof in proofs(data, len(data) // 8 + 1)} == {True, False}


def test_starts_are_proven_where_a_name_looks_like_an_info_over_every_checkpoint():
    frame = bytes.fromhex("00 80 80 80 80 80 80 80 80  04 02 80 80 80 88 80  03 03") + b"fps"
    assert all(list(proofs(frame * 100, 97))[:10])


def test_a_fragment_keeps_its_times():
    whole = (VECTORS / "captures/game_loop.tprof").read_bytes()
    decoded = model.decode(whole)
    starts = [index for index, event in enumerate(decoded.events) if event.kind == "checkpoint"]
    assert len(starts) > 1
    for first, last in zip(starts, starts[1:]):
        fragment = model.decode(whole[decoded.offsets[first]:decoded.offsets[last]])
        assert (fragment.fault, fragment.events) == (None, decoded.events[first:last])
