"""Version 2's model on bytes and requests that no case chose."""

import random

import pytest

from vectors.generator.case import Disagreement
from vectors.generator.v1 import case, model
from vectors.generator.v2 import case as case2, model as model2
from vectors.generator.v2.cases.pieces import SITES, chunk, each_event, end, evts, whole
from vectors.generator.v2.model.events import MAX_TEXT

BODY = case.assemble(evts(each_event(1), end(), time=9, zones=[(1, 2), (2, b"a")], called=1))[0][8:-4]


def test_whatever_is_read_can_be_listed_and_written():
    rng, classes = random.Random(1), set()
    for _ in range(500):
        body = bytearray(BODY)
        body[rng.randrange(len(body))] = rng.choice([0, 1, 2, 0x80, 0x81, rng.randrange(256)])
        read = model2.decode(case.assemble(whole(SITES, chunk(b"EVTS", bytes(body))))[0])
        requests = model2.parse_listing(model2.listing(read.header, read.events, read.finished))
        assert model2.decode(model2.encode(*requests)) == model2.Decoded(read.header, read.events, True)
        classes.add(read.stream_class)
    assert classes == {"canonical", "invalid"}


def test_a_text_past_the_limit_is_a_bad_request():
    longest, too_long = bytes(MAX_TEXT), bytes(MAX_TEXT + 1)
    fitting = model2.Event(0, 0, "mark", model2.Name(longest, longest))
    assert model2.first_bad_line(model2.Header(too_long), []) == 0
    for name in (model2.Name(too_long), model2.Name(b"a", too_long)):
        with pytest.raises(model.BadRequest, match="^2$"):
            model2.encode(model2.Header(longest), [fitting, fitting._replace(name=name)])


@pytest.mark.parametrize("parts", [[end()], ["overrun", end()], [end(), "no-open-zone"]])
def test_a_wrong_claim_stops_generation(parts):
    with pytest.raises(Disagreement):
        case2.file("wrong/claim", "", "The model should object.", whole(evts(parts)))
