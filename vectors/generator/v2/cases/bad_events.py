"""Faults of an event, other than those within one field."""

from collections.abc import Iterator

from ...case import Case, Part
from ...v1.cases.pieces import gap_of, patch
from ...v1.model import MAX_GAP
from ..case import invalid
from ..model.events import MAX_TIME
from ..model.fields import name, number
from .pieces import LEAD, MAX_NUMBER, PADDING, SITES, among_events, beat, end, event, evts, mark, short_start
from .pieces import span, start, value, whole


def _after_lead() -> Iterator[Case]:
    long_end, typed = end(gap_of(7)), event("uint", name(1))
    # Each is the rest of the body, after a zone has started at time 5.
    faults = {
        "reserved/id-13": ("reserved-id", "Event ID 13, as the last byte.", b"\x0d"),
        "reserved/id-16": (
            "reserved-id",
            "Event ID 16, whose low four bits are a ZoneEnd's.",
            b"\x10" + PADDING,
        ),
        "reserved/id-17": ("reserved-id", "Event ID 17, with a gap and a site.", b"\x31\x81\x81" + PADDING),
        "reserved/before-overrun": ("reserved-id", "Event ID 31 wins over seven missing groups.", b"\xff"),
        "reserved/before-mark": (
            "reserved-id",
            "Event ID 14 wins over an unmarked gap.",
            b"\x2e\x01" + PADDING,
        ),
        "gap/unmarked-only": ("unmarked-group", "A gap's one group is 00.", b"\x20\0" + PADDING),
        "gap/unmarked-first": (
            "unmarked-group",
            "The first of seven groups is 7f.",
            patch(long_end, 1, 0x7F) + PADDING,
        ),
        "gap/unmarked-last": (
            "unmarked-group",
            "The last of seven groups is 7f.",
            patch(long_end, 7, 0x7F) + PADDING,
        ),
        "gap/mark-before-overrun": (
            "unmarked-group",
            "An unmarked group wins over missing ones.",
            b"\x60\x01",
        ),
        "gap/missing": ("overrun", "The body ends before a gap.", b"\x20"),
        "gap/cut": ("overrun", "The body ends before the seventh group.", long_end[:-1]),
        "start/mark-before-overrun": (
            "unmarked-group",
            "An unmarked site wins over its missing group.",
            b"\x02\x01",
        ),
        "start/unmarked-first": (
            "unmarked-group",
            "The first of a site's three groups is 01.",
            b"\3\1\x80\x80" + PADDING,
        ),
        "span/before-zero": ("span-reach", "A Span is 1 longer than its time.", span(8, 2) + PADDING),
        "span/wraps-32": ("span-reach", "A Span of 2^32.", span(2**32)),
        "span/wraps-64": ("span-reach", "A Span of 2^64 - 1, whose start wraps to 6.", span(MAX_NUMBER)),
        "span/name-first": ("unknown-site", "An unknown site wins over too long a Span.", span(6, called=3)),
        "type/missing": ("overrun", "The body ends before a type byte.", typed),
        "type/before-number": ("unknown-type", "An unknown type wins over a missing number.", typed + b"\5"),
        "type/name-first": (
            "unknown-site",
            "An unknown site wins over an unknown type.",
            event("uint", name(3), b"\5\0"),
        ),
        "spare/bit-32": ("spare-bits", "A float of 2^32.", value("float", 2**32) + PADDING),
        "spare/bit-63": ("spare-bits", "A float of 2^63.", value("float", 2**63)),
        "spare/overflow-first": (
            "number-overflow",
            "A float of 2^64 is no number.",
            typed + b"\3" + number(2**64),
        ),
        "spare/overrun-first": (
            "overrun",
            "A float is too large and lacks a group.",
            typed + b"\3" + number(2**32, 6)[:-1],
        ),
    }
    for byte in (0, 5, 0x81):
        faults[f"type/{byte:02x}"] = (
            "unknown-type",
            f"Type byte {byte:02x}.",
            typed + bytes([byte]) + number(1) + PADDING,
        )
    for width in (1, 2, 3):
        good, what = short_start(1, width, gap=1), f"After event ID {width},"
        faults |= {
            f"start/zero-{width}": ("unknown-site", f"{what} site 0.", short_start(0, width) + PADDING),
            f"start/unknown-{width}": (
                "unknown-site",
                f"{what} site 3 of 2.",
                short_start(3, width) + PADDING,
            ),
            f"start/unmarked-{width}": (
                "unmarked-group",
                f"{what} the last group is unmarked.",
                good[:-1] + bytes([good[-1] & 0x7F]) + PADDING,
            ),
            f"start/cut-{width}": ("overrun", f"{what} the last group is missing.", good[:-1]),
        }
    faults["start/wraps-16"] = (
        "unknown-site",
        "A site whose low 16 bits are 1.",
        short_start(2**16 + 1, 3) + PADDING,
    )
    for label, (claim, reason, data) in faults.items():
        yield invalid(label, reason, among_events(claim, data))


def _times() -> Iterator[Case]:
    faults = {
        "start": ("time-overflow", "A ZoneStart is at 2^63.", short_start(1, gap=1) + PADDING),
        "greatest-gap": ("time-overflow", "The greatest gap, from the greatest time.", beat(MAX_GAP)),
        "before-no-open-zone": ("time-overflow", "Too late a time wins over a lack of open zones.", end(1)),
        "before-payload": (
            "time-overflow",
            "Too late a time wins over a missing payload.",
            event("frame", gap=1),
        ),
        "before-site": (
            "time-overflow",
            "Too late a time wins over an unknown site.",
            short_start(3, gap=1) + PADDING,
        ),
        "before-site-mark": (
            "time-overflow",
            "Too late a time wins over an unmarked site.",
            b"\x21\x81\x01" + PADDING,
        ),
        "mark-first": ("unmarked-group", "An unmarked group wins over too late a time.", b"\x4c\x81\x00"),
        "overrun-first": ("overrun", "A missing group wins over too late a time.", b"\x4c\x81"),
    }
    for label, (claim, reason, data) in faults.items():
        yield invalid(
            f"overflow/{label}", reason, whole(SITES, evts(beat(1), claim, data, time=MAX_TIME - 1))
        )
    yield invalid(
        "overflow/end",
        "A ZoneEnd is at 2^63.",
        whole(evts(start(), "time-overflow", end(1), PADDING, time=MAX_TIME)),
    )
    yield invalid(
        "span/before-reach",
        "A Span starts 1 before the reach.",
        whole(evts("span-reach", span(6, 2), time=10, reach=7)),
    )
    yield invalid(
        "span/negative-reach",
        "A Span, and a reach of 2^63.",
        whole(evts("span-reach", span(0), reach=2**63)),
    )
    yield invalid(
        "span/later-reach",
        "A Span is within the reach of the chunk before, but not its own.",
        whole(evts(span(5), time=5), evts("span-reach", span(5), time=5, reach=1)),
    )


def _context() -> Iterator[Case]:
    stray: Part = ["no-open-zone", end(1), PADDING]
    yield invalid("end/first", "The first event is a ZoneEnd.", whole(evts(stray)))
    yield invalid("end/one-too-many", "A zone ends twice.", among_events(end(), stray))
    yield invalid(
        "end/of-restated", "A restated zone ends twice.", whole(evts(end(), stray, zones=[(0, b"a")]))
    )
    yield invalid("end/of-span", "A Span opens no zone.", whole(evts(span(0), stray)))
    yield invalid(
        "end/of-another-thread",
        "Only another thread has a zone open.",
        whole(SITES, evts(LEAD), evts(stray, thread=1)),
    )
    yield invalid(
        "end/mark-first",
        "An unmarked gap wins over a lack of open zones.",
        whole(evts("unmarked-group", b"\x20\x01")),
    )
    yield invalid(
        "site/defined-later",
        "A site is used before its SITE chunk.",
        whole(evts("unknown-site", mark(1)), SITES),
    )
    yield invalid(
        "overrun/into-next-chunk",
        "An event goes on in its thread's next chunk.",
        whole(SITES, evts("overrun", LEAD[:-1]), evts(LEAD[-1:])),
    )
    yield invalid(
        "order/event-before-cut",
        "A fault in an event wins over the cut chunk after it.",
        whole(evts(beat(), "reserved-id", b"\x0d"), last=b"DON"),
    )


def cases() -> list[Case]:
    return [*_after_lead(), *_times(), *_context()]
