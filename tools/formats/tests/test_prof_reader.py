"""The easy_profiler reader on files built for each rule."""

import random
from struct import pack

import pytest

from tools.formats.tests.foreign import fault, losses, memory_limit, rows, sites, zones
from tools.formats.tests.prof_builder import (
    EVENT,
    VALUE,
    block,
    bookmark,
    descriptor,
    prof,
    record,
    thread,
    value,
)

PLACES = [descriptor(b"a"), descriptor(b"e", EVENT), descriptor(b"v", VALUE), record(b"")]


def one_thread(*records, **options):
    return prof(PLACES, [thread(records)], **options)


@pytest.fixture
def read(tprof):
    return lambda data, view="zones", **options: tprof(view, "--format=jsonl", "-", stdin=data, **options)


def timeline(result):
    return [(row["time_ns"], row["kind"], row["name"] or row["value"]) for row in rows(result)]


@pytest.mark.parametrize("version", [(1, 0, 0), (1, 0, 1), (1, 2, 9), (1, 3, 0), (2, 0, 1), (2, 1, 0)])
def test_each_layout(read, version):
    first = thread([block(12, 15, name=b"run"), block(10, 20)], b"first", switches=[(13, 14)])
    result = read(prof(PLACES, [first, thread([block(1, 2)])], version=version, frequency=10**8), "dump")
    assert result.stderr == b""
    assert timeline(result) == [
        (100, "thread_name", "first"),
        (100, "zone_start", "a"),
        (120, "zone_start", "run"),
        (140, "wait_ns", 10),
        (150, "zone_end", None),
        (200, "zone_end", None),
        (10, "zone_start", "a"),
        (20, "zone_end", None),
    ]


@pytest.mark.parametrize("version", [(1, 0, 0), (2, 1, 0)])
@pytest.mark.parametrize("count", [1, 2])
def test_a_listing_has_a_thread_column_only_for_many_threads(tprof, version, count):
    data = prof(PLACES, [thread([block(100, 300)])] * count, version=version)
    expected = b"1\t0\t1\t1\t2\t61\n" if count == 1 else b"0\t1\t0\t1\t1\t2\t61\n1\t1\t0\t1\t1\t2\t61\n"
    assert tprof("zones", "--format=listing", "-", stdin=data).stdout == expected


def reference_tree(spans):
    """Levels by easy_profiler's rule, parents first."""
    trees = []
    for begin, end in spans:
        children = []
        if trees and begin < trees[-1][1]:
            children.append(trees.pop())
            while trees and trees[-1][0] >= begin:
                children.append(trees.pop())
        trees.append((begin, end, children[::-1]))

    def flatten(nodes, level):
        for begin, end, children in nodes:
            yield 0, level, begin, end, "a"
            yield from flatten(children, level + 1)

    return list(flatten(trees, 1))


def test_random_trees_with_many_ties(read):
    draw = random.Random(1)
    time, opened, spans = 5, [], []
    while len(spans) < 8000 or opened:
        time += draw.choice([0, 0, 1, 7])
        if len(spans) < 8000 and (not opened or draw.random() < 0.45):
            opened.append(time)
        else:
            spans.append((opened.pop(), time))
    result = read(one_thread(*(block(*span) for span in spans)))
    ours, expected = zones(result), reference_tree(spans)
    assert [zone[1] for zone in ours] == [zone[1] for zone in expected]
    assert ours == expected and losses(result) == {}


@pytest.mark.parametrize(
    "type_, code, kind, numbers",
    [
        (0, "?", "uint", [1, 0]),
        (1, "b", "int", [97, -3]),
        (2, "b", "int", [-128, 127]),
        (3, "B", "uint", [255, 0]),
        (4, "h", "int", [-(2**15), 2**15 - 1]),
        (5, "H", "uint", [2**16 - 1, 1]),
        (6, "i", "int", [-(2**31), 2**31 - 1]),
        (7, "I", "uint", [2**32 - 1, 1]),
        (8, "q", "int", [-(2**63), 2**63 - 1]),
        (9, "Q", "uint", [2**64 - 1, 1]),
        (10, "f", "float", [-1.5, 0.25]),
        (11, "d", "double", [0.1, -1e300]),
    ],
)
def test_values(read, type_, code, kind, numbers):
    single = value(5, 2, type_, pack("<" + code, numbers[0]))
    array = value(6, 2, type_, pack("<2" + code, *numbers), is_array=True)
    listed = [
        (row["kind"], row["name"], row["value"]) for row in rows(read(one_thread(single, array), "dump"))
    ]
    assert listed == [(kind, "v", numbers[0]), (kind, "v[0]", numbers[0]), (kind, "v[1]", numbers[1])]


def test_text_and_empty_arrays_are_counted(read):
    result = read(one_thread(value(5, 2, 12, b"hi\0", True), value(6, 2, 6, b"", True)), "dump")
    assert timeline(result) == [(5, "mark", "v=hi")]
    assert losses(result) == {"text values turned into marks": 1, "empty arrays left out": 1}


def test_instants_out_of_order_find_their_place(read):
    records = [block(10, 20), block(15, 15, 1), value(3, 2, 3, b"\7")]
    data = prof(
        PLACES, [thread(records, switches=[(30, 40), (11, 12)])], [bookmark(17, b"y"), bookmark(1, b"x")]
    )
    assert timeline(read(data, "dump")) == [
        (1, "mark", "x"),
        (3, "uint", "v"),
        (10, "zone_start", "a"),
        (12, "wait_ns", 1),
        (15, "mark", "e"),
        (17, "mark", "y"),
        (20, "zone_end", None),
        (40, "wait_ns", 10),
    ]


def test_odd_spans_are_fitted_and_counted(read):
    result = read(
        one_thread(block(1, 5), block(5, 20), block(30, 45), block(40, 50), block(70, 60), begin=10)
    )
    assert [zone[1:4] for zone in zones(result)] == [(1, 10, 20), (1, 40, 50), (2, 40, 45), (1, 60, 60)]
    assert losses(result) == {
        "records from before the capture began": 1,
        "spans cut at the capture's start": 1,
        "times moved because blocks overlap": 1,
        "spans that end before they begin, given no length": 1,
    }


@pytest.mark.parametrize(
    "bad, cause",
    [
        (record(bytes(20)), "too short"),
        (block(3, 4, 4), "descriptor"),
        (block(3, 4, 3), "descriptor"),
        (record(block(3, 4, name=b"xy")[2:-1]), "NUL"),
        (block(3, 2**64 - 1), "228 years"),
        (block(3, 3, 2), "larger than its record"),
        (record(value(3, 2, 6, b"1234")[2:-1]), "larger than its record"),
        (value(3, 2, 13, b"1"), "unknown type"),
        (value(3, 2, 6, b"123"), "does not fit"),
        (value(3, 2, 6, b"12345", True), "does not fit"),
    ],
)
def test_a_bad_record_ends_the_reading(read, bad, cause):
    data = one_thread(block(1, 2), bad, block(8, 9))
    result = read(data, status=1)
    assert zones(result) == [(0, 1, 1, 2, "a")]
    assert fault(result)[0] == data.index(block(1, 2)) + len(block(1, 2)) and cause in fault(result)[1]


GOOD = one_thread(block(1, 2))


def patched(offset, new):
    return GOOD[:offset] + new + GOOD[offset:][len(new):]


@pytest.mark.parametrize(
    "data, offset, cause",
    [
        (patched(0, b"Easy"), 0, "big-endian"),
        (one_thread(version=(0, 1, 0)), 4, "0.1.0 is not supported"),
        (one_thread(version=(2, 2, 0)), 4, "2.2.0 is not supported"),
        (one_thread(frequency=-1), 16, "negative"),
        (one_thread(frequency=1, begin=2**63), 0, "228 years"),
        (prof([descriptor(b"a", 3)], []), 72, "unknown kind"),
        (patched(72 + 2 + 14, b"\xff\xff"), 72, "too short"),
        (patched(72 + 2 + 14, b"\0\0"), 72, "NUL"),
        (patched(56, b"\2"), len(GOOD) - 4, "the header counts 2"),
        (GOOD[:-1] + b"!", len(GOOD) - 4, "closing signature"),
        (GOOD + b"!", len(GOOD), "bytes follow"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(read, data, offset, cause):
    found = fault(read(data, status=1))
    assert found[0] == offset and cause in found[1]


@pytest.mark.parametrize("offset", [56, 60, 64, GOOD.index(block(1, 2)) - 8, GOOD.index(block(1, 2)) - 4])
def test_a_lying_count_takes_no_memory(read, build, offset):
    assert fault(read(patched(offset, b"\xff" * 4), status=1, preexec_fn=memory_limit(build, 16)))


def test_a_format_that_is_named_is_still_checked(tprof):
    result = tprof("zones", "--input-format=easy-profiler", "-", stdin=b"something else", status=1)
    assert fault(result) == (0, "the easy_profiler signature is missing")


def test_descriptors_give_sites(tprof):
    places = [descriptor(b"a", line=10), descriptor(b"a", line=20), descriptor(b"tick", EVENT, line=30)]
    records = [block(1, 2), block(3, 4, 1), block(5, 6, 0, b"b"), block(7, 8, 1, b"b"), block(9, 9, 2)]
    assert sites(tprof, prof(places, [thread(records)], [bookmark(10, b"note")])) == [
        ("a", "main.cpp", 10), ("a", "main.cpp", 20), ("b", "main.cpp", 10), ("b", "main.cpp", 20),
        ("tick", "main.cpp", 30), ("note", None, None),
    ]
