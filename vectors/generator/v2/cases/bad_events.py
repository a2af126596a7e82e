"""Faults of an event or an opening, other than those within one field and those between two times."""

from collections.abc import Iterator
from itertools import count

from ...case import Case, Part, assemble
from ...v1.cases.pieces import gap_of, patch
from ...v1.cases.pieces import head as id_and_gap
from ...v1.model import MAX_GAP
from ..case import invalid
from ..model.events import MAX_RESTATED, MAX_TIME
from ..model.fields import name, number
from .pieces import FORMS, LEAD, MAX_NUMBER, PADDING, SITES, among_events, beat, chunk, each_event, end, event
from .pieces import evts, fixed, in_later_chunk, mark, short_start, site, sites, span, start, value, whole


def _faulty_events() -> Iterator[tuple[str, str, str, bytes]]:
    """Each is a name, a claim, a reason, and an event that may follow LEAD."""
    for label, short, long in zip(FORMS, each_event(1), each_event(gap_of(7))):
        yield f"gap/{label}-unmarked", "unmarked-group", "A gap's one group is 01.", patch(short, 1, 1)
        yield f"gap/{label}-last-unmarked", "unmarked-group", "A seventh group is 7f.", patch(long, 7, 0x7F)
    for event_id in (13, 15, 16, 17, 28, 31):
        reserved = id_and_gap(event_id, event_id % 2, None) + b"\x81" * (event_id == 17)
        yield f"reserved/id-{event_id}", "reserved-id", f"Event ID {event_id}.", reserved
    for byte in (0, 5, 0x81):
        unknown = event("uint", name(1), bytes([byte]), number(1))
        yield f"type/{byte:02x}", "unknown-type", f"Type byte {byte:02x}.", unknown
    for bit in (32, 34, 35, 63):
        yield f"spare/bit-{bit}", "spare-bits", f"A float of 2^{bit}.", value("float", 2**bit)
    yield "spare/sign", "spare-bits", "A float whose sign fills the upper bits.", value("float", -1)
    for width in (1, 2, 3):
        good, what = short_start(1, width), f"After event ID {width},"
        for wrong in (0, 3, 2 ** (7 * width - 1) + 1):
            unknown = short_start(wrong, width)
            yield f"start/{width}-site-{wrong}", "unknown-site", f"{what} site {wrong}.", unknown
        for index in range(1, width + 1):
            unmarked = patch(good, index, good[index] & 0x7F)
            yield f"start/{width}-unmarked-{index}", "unmarked-group", f"{what} a mark is missing.", unmarked


def _events() -> Iterator[Case]:
    for label, claim, reason, data in _faulty_events():
        yield invalid(label, reason, among_events(claim, data, PADDING))
        yield invalid(f"{label}-later", f"{reason} It ends a later chunk.", in_later_chunk(claim, data))
    for label, data, far in zip(FORMS, each_event(1), each_event(MAX_GAP)):
        # With the right thread number, the checksum's first byte is the one that the event lacks.
        cuts = (evts(LEAD, "overrun", data[:-1], thread=thread) for thread in count())
        cut = next(each for each in cuts if assemble(each)[0][-4] == data[-1])
        yield invalid(f"overrun/{label}-into-checksum", "The checksum would end it.", whole(SITES, cut))
        last = whole(SITES, evts(LEAD), evts("time-overflow", data, time=MAX_TIME, zones=[(5, 1)]))
        yield invalid(f"overflow/{label}", "A later chunk's last event is at 2^63.", last)
        early = evts(LEAD, "time-overflow", far, mark(bytes(40)), time=MAX_TIME - MAX_GAP - 4)
        yield invalid(f"overflow/{label}-greatest-gap", "The greatest gap reaches 2^63.", whole(SITES, early))
    too_soon = evts("unknown-site", LEAD)
    yield invalid("site/defined-later", "A site is used before its SITE chunk.", whole(too_soon, SITES))
    yield invalid("site/never-defined", "The file has no SITE chunk.", whole(too_soon))
    padded = ["overrun", sites(1, site(b"a"), b"\0")]
    yield invalid("overrun/zero-after-site", "A last 00 is no padding.", whole(padded))


def _stray_ends() -> Iterator[Case]:
    for suffix, after in {"": end(1) + PADDING, "-last": end(), "-then-start": end() + start()}.items():
        stray: Part = ["no-open-zone", after]
        files: dict[str, tuple[str, list[Part]]] = {
            "first": ("The first event is a ZoneEnd.", [evts(stray)]),
            "one-too-many": ("A zone ends twice.", [evts(start(), end(), stray)]),
            "of-restated": ("A restated zone ends twice.", [evts(end(), stray, zones=[(0, b"a")])]),
            "of-span": ("A Span opens no zone.", [evts(span(0), stray)]),
            "later": ("It is in a later chunk.", [evts(start()), evts(end(), stray, zones=[(0, b"a")])]),
            "of-another-thread": ("Only another thread has a zone.", [evts(start()), evts(stray, thread=1)]),
            "of-hidden": ("Hidden zones count too.", [SITES, _at_depth(1025, end() * 1025, stray)]),
        }
        for label, (reason, chunks) in files.items():
            yield invalid(f"end/{label}{suffix}", reason, whole(*chunks))


def _at_depth(depth: int, *parts: Part) -> Part:
    return evts(parts, zones=[(0, 1)] * min(depth, MAX_RESTATED), depth=depth)


def _depths() -> Iterator[Case]:
    pairs = [(1, 0), (0, 1), (1, 2), (2, 1), (1024, 1025), (1025, 1024), (1025, 1026), (2**32, 0)]
    for true, stated in [*pairs, (1025, 1025 + 2**16), (1025 + 2**31, 1025)]:
        chunks = [_at_depth(true - 1, start(1)) if true else evts(beat())]
        wrong, reason = ["depth-mismatch", _at_depth(stated, beat())], f"Depth {true} goes on as {stated}."
        yield invalid(f"depth/{true}-as-{stated}", reason, whole(SITES, *chunks, wrong))
        if true < MAX_RESTATED:
            chunks += [_at_depth(true, beat()), evts(beat(), thread=1)]
            yield invalid(f"depth/{true}-as-{stated}-third", reason, whole(SITES, *chunks, wrong))


def _openings() -> Iterator[Case]:
    late = {
        "time-2-63": ("A chunk's time is 2^63.", evts(beat(), time=MAX_TIME + 1)),
        "time-all-ones": ("A chunk's time is 2^64 - 1.", evts(beat(), time=MAX_NUMBER)),
        "time-wraps": ("A gap takes a chunk's time of 2^64 - 1 round to 0.", evts(beat(1), time=MAX_NUMBER)),
    }
    faults = {label: (reason, ["time-overflow", bad]) for label, (reason, bad) in late.items()}
    for size in (0, 7, 15, 23, 24):
        faults[f"of-{size}-bytes"] = (f"A body of {size} bytes.", ["overrun", chunk(b"EVTS", fixed()[:size])])
    unmet = chunk(b"EVTS", fixed(depth=2**32 - 1), number(0), name(1))
    faults["depth-unmet"] = ("Depth 2^32 - 1, and one zone.", ["overrun", unmet])
    faults["no-events"] = ("A body ends with its opening.", [evts("overrun")])
    faults["only-a-name"] = ("A body ends with its thread's name.", [evts("overrun", called=b"t")])
    for label, (reason, part) in faults.items():
        yield invalid(f"opening/{label}", reason, whole(SITES, part))
        yield invalid(f"later/{label}", reason, whole(SITES, evts(beat()), part))
    only_restating = whole(SITES, evts("overrun", time=5, zones=[(1, 1)]))
    yield invalid("opening/only-a-zone", "A body ends with its opening, which is delivered.", only_restating)
    for label, claim, zone in (("late", "time-backward", (1, 1)), ("unknown", "unknown-site", (0, 3))):
        bad = [claim, evts(beat(), zones=[*[(0, 1)] * (MAX_RESTATED - 1), zone], depth=1025)]
        yield invalid(f"opening/last-{label}", "The 1,024th zone is at fault.", whole(SITES, bad))


def cases() -> list[Case]:
    return [*_events(), *_stray_ends(), *_depths(), *_openings()]
