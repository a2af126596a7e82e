"""The bytes that version 2's cases are put together from. These will write anything."""

from collections.abc import Sequence

from ...case import Part, assemble
from ...texts import text as letters
from ...v1.cases.pieces import head as id_and_gap
from ...v1.model.encoder import groups
from ..model.events import EVENT_IDS, MAX_TIME, SIGNATURE, TYPE_BYTES
from ..model.fields import Reference, name, number, sealed, text, u32, u64

MAX_NUMBER = 2**64 - 1
# A lower and a higher time, which a narrow, signed or floating type would not put in that order.
PAIRS = {
    "by-one": (4, 5),
    "from-zero": (0, 1),
    "signed-32": (2**31 - 1, 2**31),
    "low-bits-later": (5, 2**32 + 4),
    "low-bits-equal": (5, 2**32 + 5),
    "equal-as-doubles": (2**53, 2**53 + 1),
    "greatest": (MAX_TIME - 1, MAX_TIME),
    "far": (5, MAX_TIME),
}


def chunk(kind: bytes, *parts: Part) -> Part:
    data = sealed(kind, assemble(parts)[0])
    return [data[:8], parts, data[-4:]]


def header(process_name: bytes = b"", numbers: Sequence[int] = (0, 0, 0, 0), more: bytes = b"") -> Part:
    return chunk(b"HEAD", *map(number, numbers), text(process_name), more)


def site(site_name: bytes, file: bytes = b"", line: int = 0) -> bytes:
    return text(site_name) + text(file) + number(line)


def sites(first: int, *entries: Part) -> Part:
    return chunk(b"SITE", number(first), entries)


def fixed(thread: int = 0, depth: int = 0, time: int = 0, reach: int = 0) -> bytes:
    """An opening, up to its restating."""
    return u32(thread) + u32(depth) + u64(time) + u64(reach)


def evts(
    *parts: Part,
    thread: int = 0,
    time: int = 0,
    reach: int = 0,
    zones: Sequence[tuple[int, Reference]] = (),
    depth: int | None = None,
    called: Reference = b"",
) -> Part:
    restating = [number(at) + name(zone) for at, zone in zones] + [name(called)]
    return chunk(
        b"EVTS", fixed(thread, len(zones) if depth is None else depth, time, reach), restating, parts
    )


def done(count: int) -> Part:
    return chunk(b"DONE", number(count))


def whole(*chunks: Part, head: Part = header(), last: Part = ()) -> Part:
    """A finished file. Each argument counts as one chunk, so a claim goes in a list with its chunk."""
    return [SIGNATURE, head, chunks, last or done(1 + len(chunks))]


def event(kind: str, *payload: bytes, gap: int = 0, count: int | None = None) -> bytes:
    return id_and_gap(EVENT_IDS[kind], gap, count) + b"".join(payload)


def start(zone: Reference = b"a", gap: int = 0) -> bytes:
    return event("zone_start", name(zone), gap=gap)


def short_start(site_number: int, width: int = 1, gap: int = 0, count: int | None = None) -> bytes:
    """A ZoneStart whose event ID is `width`."""
    return id_and_gap(width, gap, count) + groups(site_number, width)


def end(gap: int = 0) -> bytes:
    return event("zone_end", gap=gap)


def beat(gap: int = 0) -> bytes:
    return event("heartbeat", gap=gap)


def span(duration: int, gap: int = 0, called: Reference = b"s") -> bytes:
    return event("span", name(called), number(duration), gap=gap)


def value(kind: str, bits: int, called: Reference = b"v") -> bytes:
    return event(kind, name(called), bytes([TYPE_BYTES[kind]]), number(bits % 2**64))


def mark(called: Reference) -> bytes:
    return event("mark", name(called))


def rename(called: Reference) -> bytes:
    return event("thread_name", name(called))


def each_use(called: Reference) -> list[bytes]:
    """Every event that has a name."""
    values = [value(kind, 3, called) for kind in TYPE_BYTES]
    return [start(called, 9), span(2, 1, called), *values, rename(called), mark(called)]


# Each form of event, as its ID and its payload. Three use site 1.
FORMS = {
    **{f"start-{width}": (width, groups(1, width)) for width in (1, 2, 3)},
    "start": (EVENT_IDS["zone_start"], name(b"z")),
    "end": (EVENT_IDS["zone_end"], b""),
    "span": (EVENT_IDS["span"], name(b"s") + number(0)),
    **{kind: (EVENT_IDS[kind], name(b"v") + bytes([byte]) + number(5)) for kind, byte in TYPE_BYTES.items()},
    "mark": (EVENT_IDS["mark"], name(b"m")),
    "frame": (EVENT_IDS["frame"], number(6)),
    "rename": (EVENT_IDS["thread_name"], name(b"t")),
    "wait": (EVENT_IDS["wait"], number(7)),
    "dropped": (EVENT_IDS["dropped"], number(1) + number(8)),
    "heartbeat": (EVENT_IDS["heartbeat"], b""),
}


def each_event(gap: int, count: int | None = None) -> list[bytes]:
    """One event of each form, with that gap. They leave three zones open."""
    return [id_and_gap(event_id, gap, count) + payload for event_id, payload in FORMS.values()]


SITES = sites(1, site(b"draw", b"a.c", 7), site(b"step", b"b.c", 300))
# Opens most invalid chunks: an event to deliver before the fault, with a zone left open at time 5.
LEAD = short_start(1, gap=5)
# Puts a fault far from the end of its chunk, where a reader's fast loop meets it.
PADDING = mark(letters(40)) + beat(1) * 8


def among_events(*parts: Part) -> Part:
    """A file with two sites, in whose one EVTS chunk `parts` follow LEAD."""
    return whole(SITES, evts(LEAD, parts))


def in_later_chunk(*parts: Part) -> Part:
    """The same, but `parts` are the events of the thread's second chunk."""
    return whole(SITES, evts(LEAD), evts(parts, time=5, zones=[(5, 1)]))
