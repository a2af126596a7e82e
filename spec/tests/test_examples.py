"""Extracts the specs' worked examples, and checks each against its model."""

import re

import pytest

from vectors.generator import requirements
from vectors.generator.v1 import model
from vectors.generator.v2 import model as model2
from vectors.generator.v2.model.threads import Thread

SPECS = requirements.SPEC.read_text("utf-8") + requirements.SPEC2.read_text("utf-8")
EXAMPLES = re.findall(r"^```example\n(.*?)^class: (.*?)\n(.*?)^```", SPECS, re.MULTILINE | re.DOTALL)


def listing(mode, decoded, rows):
    if mode == "events2":
        return re.sub(r"\t(?=\t)", "\t-", model2.listing(decoded.header, decoded.events, decoded.finished))
    if mode == "seek":
        return model.seek_listing(model.seek(decoded, [int(row[0]) for row in rows]))
    return {
        "events": model.events_listing(decoded.events),
        "zones": model.zones_listing(model.zones(decoded.events)),
        "vars": model.vars_listing(model.variables(decoded.events)),
        "threads": model.threads_listing(decoded),
    }[mode]


def test_no_example_is_missed():
    assert len(EXAMPLES) == SPECS.count("```example") > 0


@pytest.mark.parametrize("source, verdict, result", EXAMPLES, ids=range(len(EXAMPLES)))
def test_example(source, verdict, result):
    data = bytes.fromhex(re.sub(r";.*", "", source))
    mode, _, lines = result.partition(":\n")
    decoded = {"threads": model.decode_framing, "events2": model2.decode}.get(mode, model.decode)(data)
    problems = [decoded.fault] if decoded.fault else decoded.findings
    assert verdict == ", ".join([decoded.stream_class, *(f"{name} at {offset}" for name, offset in problems)])
    if mode:
        rows = [line.split() for line in lines.splitlines()]
        assert rows == [line.split() for line in listing(mode, decoded, rows).splitlines()]
    if verdict == "canonical" and mode not in ("threads", "events2"):
        assert model.encode(decoded.events) == data


def test_the_example_of_the_floor():
    pattern = r"^\| (the opening|Zone\w+) \| ([\d,]+) \| ([\d,]+) \| (.+?) \|"
    opening, *rows = re.findall(pattern, SPECS.replace("1,0", "10"), re.MULTILINE)
    kinds = {"ZoneStart": "zone_start", "ZoneEnd": "zone_end", "Heartbeat": "heartbeat"}
    thread = Thread(depth=int(opening[1]), floor=int(opening[2]))
    assert {row[3] for row in rows} == set(kinds)
    for event, depth, floor, delivered in rows:
        assert thread.advance(kinds[event], 0, b"") == kinds[delivered]
        assert (thread.depth, thread.floor) == (int(depth), int(floor))
