"""Files with two faults, of which a reader that reports an error class must report the first."""

from collections.abc import Iterator

from ...case import Case, Part, assemble
from ...v1.cases.pieces import leaf, patch
from ..case import invalid
from ..model.events import MAX_TIME, SIGNATURE
from ..model.fields import name, number, u32
from .bad_chunks import BEGUN, flipped
from .pieces import LEAD, MAX_NUMBER, PADDING, SITES, among_events, beat, chunk, done, end, event, evts, fixed
from .pieces import header, short_start, sites, span, whole

GOOD = assemble(whole())[0]
TYPED = event("uint", name(1))
# Each table gives, by label, the first fault, what it wins over, and the bytes.
Table = dict[str, tuple[str, str, Part]]
FILES: Table = {
    "no-signature": ("bad-signature", "chunks that start at byte 0", GOOD[8:]),
    "as-text": ("bad-signature", "the rest, where CRLF became LF", GOOD.replace(b"\r\n", b"\n")),
    "version-1": ("bad-signature", "the rest of a version 1 stream", leaf() * 2),
}
CHUNKS: Table = {
    "size-before-cut": ("chunk-size", "a missing body", b"EVTS" + u32(2**22 + 1)),
    "size-before-place": ("chunk-size", "a second HEAD", b"HEAD" + u32(2**32 - 1)),
    "checksum-before-place": ("bad-checksum", "a second HEAD", flipped(header())),
    "checksum-before-fields": ("bad-checksum", "a wrong site number", flipped(sites(9))),
    "place-before-fields": ("misplaced-chunk", "an empty body", chunk(b"HEAD")),
    "count-before-after-end": ("chunk-count", "a byte after DONE", [done(2), b"\0"]),
    "site-number-before-fields": ("site-number", "a bad site", chunk(b"SITE", number(2), b"\x0b")),
    "time-before-reach": ("time-overflow", "a missing reach", chunk(b"EVTS", fixed(time=MAX_TIME + 1)[:16])),
    "start-before-name": ("time-backward", "its zone's unknown site", evts(beat(), time=5, zones=[(6, 3)])),
    "name-before-start": ("unknown-site", "the next start", evts(beat(), thread=1, zones=[(0, 3), (1, 1)])),
    "time-before-depth": ("time-backward", "a wrong depth", evts(beat(), time=4)),
    "name-before-time": ("unknown-site", "an early time and a wrong depth", evts(beat(), time=4, called=3)),
    "start-before-depth": ("time-backward", "a wrong depth", evts(beat(), time=9, zones=[(5, 1), (4, 1)])),
    "depth-before-events": ("depth-mismatch", "a lack of events", evts(time=9)),
}
EVENTS: Table = {
    "id-before-overrun": ("reserved-id", "seven missing groups", b"\xff"),
    "id-before-mark": ("reserved-id", "an unmarked gap", b"\x2e\x01" + PADDING),
    "gap-mark-before-overrun": ("unmarked-group", "missing groups", b"\x60\x01"),
    "site-mark-before-overrun": ("unmarked-group", "a site's missing group", b"\x02\x01"),
    "name-before-duration": ("unknown-site", "too long a Span", span(6, called=3)),
    "name-before-type": ("unknown-site", "an unknown type", event("uint", name(3), b"\5\0")),
    "type-before-number": ("unknown-type", "a missing number", TYPED + b"\5"),
    "tenth-before-spare": ("number-overflow", "a float's spare bits", TYPED + b"\3" + number(2**64 + 2**32)),
    "count-before-overrun": ("number-overflow", "missing groups", event("frame", b"\x0b")),
    "count-before-mark": ("number-overflow", "an unmarked group", event("frame", b"\xff\0") + PADDING),
    "mark-before-tenth": ("unmarked-group", "a tenth of 82", event("frame", patch(number(2**64), 9, 0))),
    "tenth-unmarked": ("unmarked-group", "its excess", event("frame", patch(number(MAX_NUMBER), 10, 0x7F))),
    "number-mark-before-overrun": ("unmarked-group", "missing groups", event("frame", b"\3\x81\x01")),
    "length-before-overrun": ("text-length", "missing bytes", event("mark", b"\0", number(MAX_NUMBER))),
    "tenth-before-length": ("number-overflow", "too long a text", event("mark", b"\0", number(2**65 - 1))),
}
AT_GREATEST_TIME: Table = {
    "time-before-no-open-zone": ("time-overflow", "a lack of open zones", end(1)),
    "time-before-payload": ("time-overflow", "a missing payload", event("frame", gap=1)),
    "time-before-site": ("time-overflow", "an unknown site", short_start(3, gap=1) + PADDING),
    "time-before-site-mark": ("time-overflow", "an unmarked site", b"\x21\x81\x01" + PADDING),
    "mark-before-time": ("unmarked-group", "too late a time, and a lack of open zones", b"\x40\x81\x00"),
}


def cases() -> Iterator[Case]:
    for label, (claim, loser, data) in (FILES | CHUNKS | EVENTS | AT_GREATEST_TIME).items():
        parts: Part = [BEGUN if label in CHUNKS else [], claim, data]
        if label in EVENTS:
            parts = among_events(claim, data)
        elif label in AT_GREATEST_TIME:
            parts = whole(SITES, evts(beat(1), claim, data, time=MAX_TIME - 1))
        yield invalid(f"order/{label}", f"The fault {claim} wins over {loser}.", parts)
    split = whole(SITES, evts("overrun", LEAD[:-1]), evts(LEAD[-1:]))
    yield invalid("order/into-next-chunk", "An event goes on in its thread's next chunk.", split)
    cut = [SIGNATURE, header(), evts(beat(), "reserved-id", b"\x0d"), b"DON"]
    yield invalid("order/event-before-cut", "A fault in an event wins over the cut chunk after it.", cut)
    # These have one flaw, but a reader that checks too early would report another.
    early: dict[str, tuple[str, Part]] = {
        "cut/before-size": ("size", [BEGUN, "truncated-chunk", b"EVTS\xff\xff\xff"]),
        "overrun/before-spare": ("float", among_events("overrun", TYPED, b"\3", number(2**32, 6)[:-1])),
        "overrun/before-time": ("gap", whole(evts("overrun", b"\x4c\x81", time=MAX_TIME))),
        "overrun/before-chunk-time": ("time", whole(["overrun", chunk(b"EVTS", bytes(8), b"\xff" * 7)])),
    }
    for label, (what, file) in early.items():
        yield invalid(label, f"A {what} that is cut short is not yet too large.", file)
