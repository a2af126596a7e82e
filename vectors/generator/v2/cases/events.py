"""Valid events: each kind, each size of gap, and numbers in more groups than they need."""

from collections.abc import Iterator

from ...case import Case
from ...v1.cases.pieces import gap_of
from ..case import both, file
from ..model.events import MAX_TIME
from ..model.fields import name, number
from .pieces import MAX_NUMBER, SITES, beat, chunk, each_event, end, event, evts, fixed, short_start, site
from .pieces import sites, span, start, value, whole

VALUES = {
    "int": [-(2**31), -(2**31) - 1, -(2**53) - 1, -2, 0x0102030405060708],
    # The greatest, both infinities, signalling and quiet NaNs of both signs, and all digits in use.
    "float": [0x7F7FFFFF, 0x7F800000, 0xFF800000, 0x7F800001, 0xFFA00000, 0x7FC12345, 0x3DCCCCCD, 0x3F800001],
    "double": [(top << 52) + step for top in (0x3FF, 0x7FF, 0xFFF) for step in (-1, 0, 1, 2**51)],
}


def _kinds() -> Iterator[Case]:
    yield from both(
        "basic/one-zone", "EVENT-8", "", "One zone, with an inline name.", whole(evts(start(gap=5), end(3)))
    )
    yield from both(
        "basic/each-event",
        "EVENT-8 EVENT-7",
        "EVENT-8",
        "One event of each ID, with zones left open.",
        whole(SITES, evts(each_event(1))),
    )
    for kind, patterns in VALUES.items():
        yield from both(
            f"value/{kind}",
            "EVENT-8 FIELD-7",
            "EVENT-8 FIELD-7",
            f"Patterns that have a meaning in the type {kind}.",
            whole(evts([value(kind, bits) for bits in patterns])),
        )
    yield from both(
        "span/from-zero",
        "EVENT-4 EVENT-8",
        "EVENT-8",
        "Spans of no length, and from time 0 to before and past 2^32.",
        whole(evts(span(0), span(7, 7), span(2**40 + 7, 2**40)), evts(span(MAX_TIME), time=MAX_TIME)),
    )
    yield from both(
        "span/before-its-chunk",
        "EVENT-4",
        "EVENT-8",
        "A Span starts at the reach, before its zone and its chunk.",
        whole(evts(start(), span(70, 10), end(), time=100, reach=40), evts(span(115), time=120, reach=5)),
    )
    yield file(
        "span/any-reach",
        "EVENT-4",
        "With no Span, any reach is true, even one above the greatest time.",
        whole(evts(beat(), event("wait", number(3)), time=5, reach=MAX_NUMBER)),
    )
    yield from both(
        "zone/deep",
        "EVENT-9 OPEN-6",
        "",
        "1,100 levels that all start in the file, so every end is delivered.",
        whole(sites(1, site(b"r")), evts(short_start(1) * 1100, end() * 1100)),
    )


def _times() -> Iterator[Case]:
    yield file(
        "gap/each-count",
        "EVENT-7",
        "Each event ID with each count of gap groups.",
        whole(SITES, evts([each_event(gap_of(count)) for count in range(8)])),
    )
    yield from both(
        "time/greatest",
        "EVENT-7 EVENT-2",
        "",
        "A gap reaches 2^63 - 1, and a later chunk starts there.",
        whole(
            evts(start(), beat(1), time=MAX_TIME - 1),
            evts(end(), time=MAX_TIME, zones=[(MAX_TIME - 1, b"a")]),
        ),
    )
    yield from both(
        "time/carries",
        "EVENT-7",
        "",
        "Gaps carry into bits 32, 53 and 56 of the time.",
        whole(*(evts(beat(), beat(1), beat(1), time=2**bits - 1) for bits in (32, 53, 56))),
    )


def _overlong() -> Iterator[Case]:
    yield file(
        "overlong/gaps",
        "FIELD-5",
        "Gaps of 0 and 1 in more groups than they need, which is no finding.",
        whole(SITES, evts(each_event(0, 1), each_event(1, 7))),
    )
    yield file(
        "overlong/numbers",
        "FIELD-5",
        "The numbers 0 and 1 in each count of groups.",
        whole(evts([event("frame", number(low, count)) for count in range(1, 11) for low in (0, 1)])),
    )
    inline = number(0, 10) + number(1, 10) + b"x"
    yield file(
        "overlong/each-field",
        "FIELD-5",
        "Every number of every chunk has ten groups, the 0 of an inline name too.",
        whole(
            chunk(b"SITE", number(1, 10), number(1, 10), b"n", number(1, 10), b"f", number(3, 10)),
            chunk(
                b"EVTS",
                fixed(depth=2, time=9),
                number(4, 10),
                number(1, 10),
                number(5, 10),
                inline,
                inline,
                event("zone_start", number(1, 10)),
                event("mark", inline),
                event("span", name(1), number(2, 10)),
                event("float", name(1), b"\3", number(2**32 - 1, 10)),
                event("dropped", number(1, 10) * 2),
            ),
            head=chunk(b"HEAD", [number(field, 10) for field in (1, 2, 3, 4, 1)], b"p"),
            last=chunk(b"DONE", number(3, 10)),
        ),
    )


def cases() -> list[Case]:
    return [*_kinds(), *_times(), *_overlong()]
