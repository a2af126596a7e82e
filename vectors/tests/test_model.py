"""The model on bytes that no case chose, and the generator's refusal of a case that the model contradicts."""

import random

import pytest

from vectors.generator.case import Disagreement
from vectors.generator.v1 import case, model
from vectors.generator.v1.cases.pieces import checkpoint, chunk, end, leaf, var, zone

SAMPLE = zone(b"a", 300) + var(-2, "int", 1) + checkpoint(400) + end(2**20) + leaf()


def damaged_samples():
    rng = random.Random(1)
    for _ in range(3000):
        data = bytearray(SAMPLE)
        data[rng.randrange(len(data))] = rng.choice([0, 1, 2, 3, 0x80, rng.randrange(256)])
        yield bytes(data[: rng.choice([len(data), rng.randrange(1, len(data))])])


def test_canonical_means_the_encoder_would_write_it():
    classes = set()
    for data in damaged_samples():
        decoded = model.decode(data)
        writable = model.first_bad_line(decoded.events) is None and model.encode(decoded.events) == data
        assert writable == (decoded.stream_class == "canonical"), data.hex()
        assert model.parse_events(model.events_listing(decoded.events)) == decoded.events
        classes.add(decoded.stream_class)
    assert len(classes) == 3


def test_one_chunk_reads_like_its_stream():
    for data in damaged_samples():
        raw, framed = model.decode(data), model.decode_framing(case.assemble(chunk(7, data))[0])
        assert framed.events == raw.events
        assert (framed.fault and framed.fault.offset - 8) == (raw.fault and raw.fault.offset)
        assert [(name, offset - 8) for name, offset in framed.findings] == raw.findings


def test_encoder_refuses_with_the_first_bad_line():
    with pytest.raises(model.BadRequest, match="^1$"):
        model.encode(model.parse_events("5\tcheckpoint\t\n4\tcheckpoint\t\n"))


@pytest.mark.parametrize(
    "parts", [[end()], ["stray-end", leaf()], ["truncated", b"\x05"], ["reserved-id", leaf(), b"\x05"]]
)
def test_a_wrong_claim_stops_generation(parts):
    with pytest.raises(Disagreement):
        case.stream("wrong/claim", "", "The model should object.", parts)
