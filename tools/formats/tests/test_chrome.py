"""Chrome trace JSON: round trips, files as other programs write them, and damage."""

import json
import random
import struct
from collections import Counter
from decimal import Decimal

import pytest

from tools.formats.tests.conversions import (
    CAPTURES, CASES, DATA, VECTORS, convert, listing, losses, random_nesting, records, span, spans, stream,
    trace, zones,
)

CLANG = (DATA / "chrome/clang-time-trace.json").read_bytes()
EVENT = b'{"ph":"X","name":"a","ts":1,"dur":2}'
EVENT_ZONE = ("a", 1, 1000, 3000)


def half(phase, ts, name=None):
    return {"ph": phase, "ts": ts, **({} if name is None else {"name": name})}


def read(tprof, data, status=0):
    return tprof("zones", "-", stdin=data, status=status)


def labels(tprof, data, kind, *options):
    return [event["name"] for event in records(tprof, "dump", data, *options) if event["kind"] == kind]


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
    work = [e for e in json.loads(CLANG)["traceEvents"] if e["ph"] == "X" and e["tid"] == e["pid"]]
    found = zones(tprof, CLANG)
    assert Counter((name, start, end) for name, _, start, end in found) == Counter(
        (event["name"], 1000 * event["ts"], 1000 * (event["ts"] + event["dur"])) for event in work
    )
    assert [zone[0] for zone in zones(tprof, CLANG, "--thread=0") if zone[1] == 1] == ["ExecuteCompiler"]
    assert zones(tprof, convert(tprof, "chrome", CLANG)) == found


def test_every_kind_of_event(tprof):
    data = (DATA / "chrome/every-kind.json").read_bytes()
    result = tprof("dump", "--format=jsonl", "-", stdin=data)
    assert in_microseconds(zones(tprof, data)) == [
        ("frame", 1, 10, 30), ("draw", 2, 12.5, 15), ("blit", 1, 40, 41),
    ]
    assert spans(tprof, data) == [("load", 1, 2)]
    assert labels(tprof, data, "mark") == ["vsync"]
    assert labels(tprof, data, "thread_name") == ["game: main", "queue 1"]
    assert [(v["name"], v["type"], v["value"]) for v in records(tprof, "vars", data)] == [
        ("heap.used", "int", 3), ("heap.free", "double", 0.5),
    ]
    assert losses(result) == {
        "arguments": 1, "counter values that are no numbers": 1, "flow events": 1, "events of other kinds": 1,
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
    ([span("a", 0, 9), half("B", 1, "b")], [("a", 1, 0, 9), ("b", 2, 1, 9)],
     {"zones with no end, ended with their parents": 1}),
    ([span("a", -5, 10), span("b", 7, 1, tid=1)], [("a", 1, 0, 10), ("b", 1, 12, 13)],
     {"negative times, for which the whole trace was moved later": 1}),
    ([span("a", 0.0006, 1.0006), span("b", 1.0012, 1)], [("a", 1, 0.001, 1.001), ("b", 1, 1.001, 2.001)],
     {"times rounded to a nanosecond": 4}),
    ([span("a", None, 1), span("b", "soon", 1), {"name": "c"}, {}, span("d", 0, 1)], [("d", 1, 0, 1)],
     {"events with no time": 2, "events of other kinds": 1}),
])
def test_repairs(tprof, events, expected, lost):
    assert in_microseconds(zones(tprof, trace(*events))) == expected
    assert losses(read(tprof, trace(*events))) == lost


def test_of_two_zones_that_cross_the_shorter_becomes_a_span(tprof):
    data = trace(span("tail", 0, 11), span("frame", 10, 90), span("draw", 20, 5), span("late", 95, 6))
    assert in_microseconds(zones(tprof, data)) == [("frame", 1, 10, 100), ("draw", 2, 20, 25)]
    assert spans(tprof, data) == [("late", 95, 101), ("tail", 0, 11)]


def test_no_overlap_changes_a_time(tprof):
    rng = random.Random(1)
    times = [(f"z{i}", rng.randrange(500), rng.randrange(60)) for i in range(400)]
    data = trace(*(span(*each) for each in times))
    nested = [(name, start, end) for name, _, start, end in in_microseconds(zones(tprof, data))]
    assert sorted(nested + spans(tprof, data)) == sorted((name, ts, ts + dur) for name, ts, dur in times)


def part(phase, ts, name="a", **more):
    return {**half(phase, ts, name), "id": 1, **more}


@pytest.mark.parametrize("events, expected", [
    ([part("b", 0), part("b", 1, id=2), part("e", 2), part("e", 4, id=2)], [("a", 0, 2), ("a", 1, 4)]),
    ([part("b", 0), part("b", 1, cat="c"), part("e", 2), part("e", 4, cat="c")], [("a", 0, 2), ("a", 1, 4)]),
    ([part("b", 0), part("b", 1, pid=2), part("e", 2), part("e", 4, pid=2)], [("a", 0, 2), ("a", 1, 4)]),
    ([part("b", 0), part("b", 1), part("e", 2), part("e", 4)], [("a", 0, 4), ("a", 1, 2)]),
    ([part("b", 0), part("b", 1, "b"), part("e", 2), part("e", 4, None)], [("a", 0, 2), ("b", 1, 4)]),
    ([part("e", 3, tid=1), part("e", 9, tid=1), part("b", 0), part("b", 3)], [("a", 0, 3), ("a", 3, 9)]),
    ([part("b", 0, id2={"global": 5}), part("e", 2, pid=2, id2={"global": 5.0})], [("a", 0, 2)]),
    ([part("b", 0, id2={"local": 5}), part("b", 1), part("e", 2, id=5), part("e", 3)],
     [("a", 0, 2), ("a", 1, 3)]),
    ([part("S", 0), part("T", 1), part("F", 2)], [("a", 0, 2)]),
    ([part("e", 0), part("b", 1), span("last", 5, 2)], [("a", 1, 7)]),
    ([part("b", 0, args={"k": "inner"}), part("e", 1), part("b", 0, args={"k": "outer"}), part("e", 2)],
     [("a: inner", 0, 1), ("a: outer", 0, 2)]),
])
def test_async_events_become_spans(tprof, events, expected):
    assert spans(tprof, trace(*events), "--arg=k") == expected
    assert spans(tprof, convert(tprof, "chrome", trace(*events), "--arg=k")) == expected


@pytest.mark.parametrize("keys, name", [
    (["n"], "a: 1.5"), (["dims"], "a: [[1,2],[],{k:true}]"), (["data.url"], "a: x.js"),
    (["data.deep", "n"], "a: {b:null}, 1.5"), (["missing"], "a"), (["none"], "a"),
])
def test_arguments_are_added_to_names(tprof, keys, name):
    given = {"dims": [[1, 2], [], {"k": True}], "data": {"url": "x.js", "deep": {"b": None}}, "n": 1.5}
    start = {**half("B", 1, "a"), "args": {**given, "none": None}}
    data = trace(start, half("B", 2, "b"), half("E", 3, "a"), half("E", 3, "b"))
    found = zones(tprof, data, *(f"--arg={key}" for key in keys))
    assert in_microseconds(found) == [(name, 1, 1, 3), ("b", 2, 2, 3)]


def test_the_likeliest_arguments_are_named(tprof):
    data = trace(*(span("a", i, 1, args={"id": i, "k": "x", "in put": [i], "file": "ab"[i]}) for i in (0, 1)))
    assert losses(read(tprof, data)) == {"arguments (try --arg=file or --arg='in put' or --arg=id)": 8}
    assert b"has the argument 'typo'" in tprof("zones", "--arg=typo", "-", stdin=data).stderr


def test_processes_name_their_threads(tprof):
    def meta(kind, pid, **args):
        return {"ph": "M", "name": kind, "pid": pid, "args": args}

    first = [meta("process_name", 1, name="python"), meta("thread_name", 1, name="main")]
    second = [meta("process_name", 2, name="python"), meta("process_labels", 2, labels="GPU 0")]
    first.append(span("a", 0, 1, pid=1))
    second.append(span("a", 0, 1, pid=2))
    assert labels(tprof, trace(*first), "thread_name") == ["main"]
    assert labels(tprof, trace(*first, *second), "thread_name") == ["python: main", "python (GPU 0)"]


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


@pytest.mark.parametrize("data, has_samples", [
    (b"[", False), (b'{"traceEvents":[]}', False), (trace(half("E", 1), half("s", 1), half("M", 0)), False),
    (trace(half("P", 1)), True), (b'{"traceEvents":[],"samples":[{"ts":1}]}', True),
])
def test_a_trace_with_nothing_to_use(tprof, data, has_samples):
    message = read(tprof, data, status=1).stderr
    assert b"holds no zones" in message and (b"has samples" in message) == has_samples


GOOD = [b'{"name":"good","ph":"X","ts":%d,"dur":1,"args":{"in":[{"a":1},{"b":2}]}}' % ts for ts in range(3)]


@pytest.mark.parametrize("bad", [
    b'{"ph":"X","ts":9,"args":{"r":NaN,"in":[{"a":1},{"b":{"c":2}}]},"dur":1}',
    b'{"ph":"X","ts":9,"args":{"in":[{"a":1},{"b":-Infinity}]},"dur":1}',
    b'{"name":"say "hi" {twice}","ph":"X","ts":9,"dur":1}',
    b'{"name":"two\nlines","ph":"X","ts":9,"dur":1}',
    b'{"ph":"X","ts":9,"dur":1,"name":"C:\\"}',
    b'{"ph":"X","ts":9,"dur":1,"args":{"a":1}',
    b'{"ph":"X","ts":9,"na',
    b'{"ph":"X","ts":9e99}',
    b"null",
])
@pytest.mark.parametrize("form, comma", [
    (b"[%s]", b","), (b'{"traceEvents": [\n%s\n], "z": {"y": 1}}', b",\n  "),
])
def test_a_malformed_event_costs_only_itself(tprof, bad, form, comma):
    data = form % comma.join([GOOD[0], bad, GOOD[1], bad, GOOD[2], bad])
    assert in_microseconds(zones(tprof, data, status=1)) == [("good", 1, ts, ts + 1) for ts in range(3)]
    assert read(tprof, data, status=1).stderr.count(b"is left out") >= 2


def test_many_malformed_events_are_counted_across_reads(tprof, tmp_path):
    bad = b'{"name":"a\\b\\c","ph":"X","ts":0},'
    (tmp_path / "trace").write_bytes(b"[" + (bad * 2 + GOOD[0] + b",") * 5000)
    result = tprof("stats", "--format=jsonl", tmp_path / "trace", status=1)
    assert json.loads(result.stdout)["calls"] == 5000
    assert b" 10000 places" in result.stderr and result.stderr.count(b"\n") < 10


@pytest.mark.parametrize("data", [b'{"path":"C:\\dir","list":[{"a":1}],"traceEvents":[%s,%s]}', b"[%s\n%s]"])
def test_damage_outside_events_costs_none(tprof, data):
    assert len(zones(tprof, data % (GOOD[0], GOOD[1]), status=1)) == 2


def test_the_end_of_a_lost_start_closes_no_other_zone(tprof):
    lost = {**half("B", 2, "b"), "args": {"r": float("inf")}}
    data = trace(half("B", 1, "a"), lost, half("E", 3, "b"), half("E", 4, "a"))
    assert in_microseconds(zones(tprof, data, status=1)) == [("a", 1, 1, 4)]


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
    (b"// by the build\n[" + EVENT + b"]", "text that stands before"),
    ("[{}]".encode("utf-16"), "UTF-16"),
])
def test_other_files(tprof, data, cause):
    assert cause in read(tprof, data, status=1).stderr.decode()


def test_the_originals_two_threads_come_back(tprof):
    data = (CAPTURES / "despiker_2threads.despiker").read_bytes()
    assert zones(tprof, convert(tprof, "chrome", data)) == zones(tprof, data)


@pytest.mark.parametrize("name", ["tprof:dropped_events", "tprof:stray_ends", "tprof:zones_left_open"])
def test_what_a_recorder_dropped_keeps_its_reason(tprof, name):
    data = trace({"ph": "C", "ts": 1, "cat": "tprof", "name": name, "args": {"value": 3}})
    assert [(row["kind"], row["value"]) for row in records(tprof, "dump", data)] == [("dropped", 3)]
    assert json.loads(convert(tprof, "chrome", data))["traceEvents"][-1]["name"] == name
