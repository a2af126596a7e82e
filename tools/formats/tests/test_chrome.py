"""Chrome trace JSON: round trips, files as other programs write them, and damage."""

import json
import random
import struct
from collections import Counter
from decimal import Decimal

import pytest

from tools.formats.tests.conversions import (
    CAPTURES, CASES, DATA, VECTORS, convert, listing, losses, random_nesting, records, span, stream, trace,
    zones,
)

CLANG = (DATA / "chrome/clang-time-trace.json").read_bytes()
EVENT = b'{"ph":"X","name":"a","ts":1,"dur":2}'
EVENT_ZONE = ("a", 1, 1000, 3000)


def half(phase, ts, name=None):
    return {"ph": phase, "ts": ts, **({} if name is None else {"name": name})}


def read(tprof, data, status=0):
    return tprof("zones", "-", stdin=data, status=status)


def in_microseconds(found):
    return [(name, level, start / 1000, end / 1000) for name, level, start, end in found]


def test_every_canonical_vector_comes_back(tprof):
    for case in CASES:
        if case["kind"] == "stream" and case["class"] == "canonical":
            data = (VECTORS / case["input"]).read_bytes()
            exported = convert(tprof, "chrome", data)
            json.loads(exported)
            back = convert(tprof, "tprof", exported)
            # Each total comes back in a reserved zone of its own.
            for mode in ["vars"] if b"tprof:meta" in data else ["vars", "zones"]:
                assert listing(tprof, mode, back) == listing(tprof, mode, data), case["name"]


def test_ties_and_odd_names_come_back(tprof):
    events, _ = random_nesting(random.Random(1), 3000, ["a", "b", 'q"\\\n\x7f', "é" * 100], [0, 0, 0, 1])
    odd = [(0, b"tprof:thread=\xff"), (0,), (0, b"\xc3("), (0, b"\x80", "float", "ff800001"), (0,)]
    data = stream(tprof, *odd, *events)
    result = tprof("convert", "--to=chrome", "-", stdin=data)
    assert losses(result) == {}
    back = listing(tprof, "dump", convert(tprof, "tprof", result.stdout)).splitlines()
    assert [line for line in back if b"checkpoint" not in line] == listing(tprof, "dump", data).splitlines()


def test_interleaved_threads_come_back_and_are_written_whole(tprof):
    parts = [random_nesting(random.Random(seed), 1500, ["a", "b"], [0, 7])[0] for seed in range(3)]
    streams = [stream(tprof, (0, b"all"), *events) for events in parts]
    opening = len(stream(tprof, (0, b"all")))
    chunks = [(i, data[:opening]) for i, data in enumerate(streams)]
    chunks += [(i, data[opening:]) for i, data in enumerate(streams)]
    framed = b"".join(struct.pack("<II", i, len(body)) + body for i, body in chunks)
    exported = convert(tprof, "chrome", framed)
    tids = [event["tid"] for event in json.loads(exported)["traceEvents"]]
    assert tids == sorted(tids)
    assert zones(tprof, exported) == zones(tprof, framed)


def test_clangs_trace(tprof):
    spans = [event for event in json.loads(CLANG)["traceEvents"] if event["ph"] == "X"]
    found = zones(tprof, CLANG)
    assert Counter((name, start, end) for name, _, start, end in found) == Counter(
        (event["name"], 1000 * event["ts"], 1000 * (event["ts"] + event["dur"])) for event in spans
    )
    assert [zone[0] for zone in zones(tprof, CLANG, "--thread=0") if zone[1] == 1] == ["ExecuteCompiler"]
    assert zones(tprof, convert(tprof, "chrome", CLANG)) == found


def test_every_kind_of_event(tprof):
    data = (DATA / "chrome/every-kind.json").read_bytes()
    result = tprof("convert", "--to=despiker", "-", stdin=data)
    assert in_microseconds(zones(tprof, result.stdout)) == [
        ("tprof:thread=main", 1, 10, 10), ("frame", 1, 10, 30), ("draw", 2, 12.5, 15),
        ("tprof:mark=vsync", 2, 20, 20), ("tprof:thread=queue 1", 1, 40, 40), ("blit", 1, 40, 41),
    ]
    assert [(v["name"], v["type"], v["value"]) for v in records(tprof, "vars", data)] == [
        ("heap.used", "int", 3), ("heap.free", "double", 0.5),
    ]
    assert losses(result) == {
        "process names and other metadata": 1, "arguments": 1, "counter values that are no numbers": 1,
        "async events": 2, "flow events": 1, "events of other kinds": 1,
    }


def test_wide_values_come_back(tprof):
    values = [-(2**63), 2**64 - 1, 0.1, 1e300, 2.0]
    data = trace(*({"ph": "C", "name": "v", "id": 3, "ts": 1, "args": {"value": value}} for value in values))
    found = records(tprof, "vars", data)
    assert [(v["name"], v["value"]) for v in found] == [("v[3]", value) for value in values]
    assert records(tprof, "vars", convert(tprof, "chrome", data)) == found


@pytest.mark.parametrize("seed", range(6))
def test_any_order(tprof, seed):
    """No zone is empty, so times alone decide which there are."""
    rng = random.Random(seed)
    expected, events = [], []

    def fill(level, start, end):
        cuts = sorted({start, end, *(rng.randint(start, end) for _ in range(4))})
        for first, last in zip(cuts, cuts[1:]):
            if (first, last) != (start, end) and rng.random() < 0.8:
                name = f"z{level}"
                expected.append((name, level, first, last))
                halves = [half("B", first, name), half("E", last, name)]
                events.extend(halves if rng.random() < seed / 5 else [span(name, first, last - first)])
                fill(level + 1, first, last)

    fill(1, 0, 500)
    rng.shuffle(events)
    assert in_microseconds(zones(tprof, trace(*events))) == expected


@pytest.mark.parametrize("events, expected, lost", [
    ([half("B", 1, "a"), half("B", 2, "b"), half("E", 3), half("E", 4, "other")],
     [("a", 1, 1, 4), ("b", 2, 2, 3)], {}),
    ([half("B", 1, "a"), half("B", 2, "b"), half("E", 2, "a"), half("E", 3, "b")],
     [("a", 1, 1, 2), ("b", 1, 2, 3)], {}),
    ([half("E", 1, "a"), half("B", 1, "a")], [("a", 1, 1, 1)], {}),
    ([half("E", 1), half("B", 2, "a"), span("b", 3, 1)], [("a", 1, 2, 4), ("b", 2, 3, 4)],
     {"ends with no start": 1}),
    ([half("X", 1, "a"), span("b", 2, -1), span("c", 3, 1)],
     [("a", 1, 1, 4), ("b", 2, 2, 4), ("c", 3, 3, 4)], {}),
    ([span("outer", 1, 2), span("inner", 1, 2)], [("outer", 1, 1, 3), ("inner", 2, 1, 3)], {}),
    ([span("leaf", 2, 1), span("inner", 1, 2), span("outer", 1, 2)],
     [("outer", 1, 1, 3), ("inner", 2, 1, 3), ("leaf", 3, 2, 3)], {}),
    ([span("a", 0, 100), span("b", 10, 91)], [("a", 1, 0, 100), ("b", 2, 10, 100)],
     {"overlapping spans shortened": 1}),
    ([span("a", 0, 100), span("b", 99, 50)], [("a", 1, 0, 99), ("b", 1, 99, 149)],
     {"overlapping spans shortened": 1}),
    ([span("a", -5, 10), span("b", 7, 1, tid=1)], [("a", 1, 0, 10), ("b", 1, 12, 13)],
     {"negative times, for which the whole trace was moved later": 1}),
    ([span("a", 0.0006, 1.0006), span("b", 1.0012, 1)], [("a", 1, 0.001, 1.001), ("b", 1, 1.001, 2.001)],
     {"times rounded to a nanosecond": 4}),
    ([span("a", None, 1), span("b", "soon", 1), {"name": "c"}, {}], [],
     {"events with no time": 2, "events of other kinds": 1}),
])
def test_repairs(tprof, events, expected, lost):
    assert in_microseconds(zones(tprof, trace(*events))) == expected
    assert losses(read(tprof, trace(*events))) == lost


def test_times_are_read_from_their_digits(tprof):
    texts = ["0e999999999999", "1E-3", "0.1", "1.5e+3", "120000e-4", "1798875728414103.001",
             "1.798875728414103002e15", "7205759403792793.5"]
    data = ("[" + ",".join('{"ph":"X","name":"z","dur":0,"ts":%s}' % text for text in texts) + "]").encode()
    expected = sorted(int(Decimal(text) * 1000) for text in texts)
    assert [zone[2] for zone in zones(tprof, data)] == expected
    assert [zone[2] for zone in zones(tprof, convert(tprof, "chrome", data))] == expected


@pytest.mark.parametrize("form", [
    b"[%s]", b"[%s", b"[%s,", b"[%s,\r\n", b"[%s,\n]\n", b"[{},%s,{}]", b"\xef\xbb\xbf \n[ %s ]",
    b'{"a":{"traceEvents":[1]},"traceEvents":[%s,],"b":[{"ph":"X","ts":1,"dur":1}]}',
    pytest.param(b'{"a":"' + b"x" * 3_000_000 + b'","traceEvents":[%s]}', id="long string"),
])
def test_forms(tprof, form):
    assert zones(tprof, form % EVENT) == [EVENT_ZONE]
    assert read(tprof, form % EVENT).stderr == b""


@pytest.mark.parametrize("empty", [b"[", b"[]", b'{"traceEvents":[]}'])
def test_empty_traces(tprof, empty):
    assert zones(tprof, convert(tprof, "chrome", empty)) == []


@pytest.mark.parametrize("opening, rest, offset, cause", [
    (b"[", b',{"ph":"X","name":"cu', 1, "ends inside this event"),
    (b'{"traceEvents":[', b",", 1, "before the JSON object is closed"),
    (b"[", b',"cu', 4, "something that is no event"),
    (b"[", b",7,", 1, "is no object"),
    (b"[", b',{"ph"?', 6, "the JSON is damaged"),
    (b"[", b"]]", 1, "the JSON is damaged"),
    (b"[", b',{"ph":"B","ts":1e16}]', 1, "limit of 228 years"),
    (b"[", b',{"ph":"X","ts":7e15,"dur":7e15}]', 1, "limit of 228 years"),
    pytest.param(b"[", b',{"a":' + b"[" * 20000, 1, "limit of 10000 levels", id="deep"),
])
def test_damage_gives_the_intact_part(tprof, opening, rest, offset, cause):
    data = opening + EVENT + rest
    assert zones(tprof, data, status=1) == [EVENT_ZONE]
    message = read(tprof, data, status=1).stderr.decode()
    assert f"byte {len(opening + EVENT) + offset}: " in message and cause in message


def test_offsets_count_across_reads(tprof, tmp_path):
    intact = b"[" + (EVENT + b",") * 10000
    (tmp_path / "cut").write_bytes(intact + EVENT[:9])
    assert f"byte {len(intact)}: ".encode() in tprof("vars", tmp_path / "cut", status=1).stderr


@pytest.mark.parametrize("data, cause", [
    (b'{"name": "package"}', "no Chrome trace"),
    (b"[1, 2]", "no Chrome trace"),
    (b'[{"a": 1}]', "no Chrome trace"),
    (b'{"a": 1}\n{"a": 2}\n', "no Chrome trace"),
    ("[{}]".encode("utf-16"), "UTF-16"),
])
def test_other_files(tprof, data, cause):
    assert cause in read(tprof, data, status=1).stderr.decode()


def test_the_originals_two_threads_come_back(tprof):
    data = (CAPTURES / "despiker_2threads.despiker").read_bytes()
    assert zones(tprof, convert(tprof, "chrome", data)) == zones(tprof, data)
