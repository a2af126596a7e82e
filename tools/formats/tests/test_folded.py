"""Folded stacks."""

import random
from collections import Counter

from tools.formats.tests.conversions import convert, losses, random_nesting, span, stream, trace


def weights(text):
    lines = [line.rsplit(" ", 1) for line in text.decode().splitlines()]
    assert len(dict(lines)) == len(lines)
    return {path: int(weight) for path, weight in lines}


def test_weights_are_self_times(tprof):
    events, zones = random_nesting(random.Random(1), 2000, ["a", "b c", "é"], [0, 1, 50])
    expected, path = Counter(), []
    for name, level, start, end in zones:
        path[level - 1:] = [name]
        expected[";".join(path)] += end - start
        expected[";".join(path[:-1])] -= end - start
    assert weights(convert(tprof, "folded", stream(tprof, *events))) == +expected


def test_threads_are_merged_unless_one_is_chosen(tprof):
    data = trace(span("job", 0, 1, tid=1), span("job", 0, 2.001, tid=2))
    assert convert(tprof, "folded", data) == b"job 3001\n"
    assert convert(tprof, "folded", data, "--thread=1") == b"job 2001\n"


def test_names_cannot_break_a_line(tprof):
    names = {"a;b": "a:b", "x\ny 5": "x\\x0ay_5", "v 1.5": "v_1.5", "": "(unnamed)", "7": "7", "3 d": "3 d"}
    data = trace(*(span(name, ts, 1) for ts, name in enumerate(names)))
    result = tprof("convert", "--to=folded", "-", stdin=data)
    assert weights(result.stdout) == dict.fromkeys(names.values(), 1000)
    assert losses(result) == {"frames whose names were changed for flame graph tools": 4}


def test_absurd_depth_is_bounded_and_keeps_the_total(tprof):
    for name, kept in (("z", 1024), ("n" * 255, 256)):
        data = trace(*(span(name, ts, 2 * (5000 - ts)) for ts in range(5000)))
        result = tprof("convert", "--to=folded", "-", stdin=data)
        found = weights(result.stdout)
        assert len(found) == kept + 1 and sum(found.values()) == 10_000_000
        assert list(losses(result).values()) == [5000 - kept]
