"""The multi-thread framing."""

from collections.abc import Iterator

from ..case import Case, framing
from ..model import MAX_TIME
from .pieces import (
    BULK,
    LEAD,
    PADDING,
    checkpoint,
    chunk,
    end,
    header,
    info,
    leaf,
    patch,
    start,
    text,
    value,
    var,
    zone,
)

FIRST = chunk(1, LEAD)
LATE = "chunk-without-checkpoint"


def cases() -> Iterator[Case]:
    yield from _canonical()
    yield from _tolerated()
    yield from _headers()
    yield from _bodies()
    yield from _event_faults()


def _canonical() -> Iterator[Case]:
    yield framing("empty", "", "No chunks at all.")
    yield framing(
        "one-chunk", "MT-7", "Thread 0's header opens with zeros that are no tail.", chunk(0, leaf(), var())
    )
    yield framing(
        "interleaved",
        "MT-8",
        "Each thread has its own time, so a checkpoint may precede another's events.",
        chunk(1, zone(b"a", 900)),
        chunk(0, zone(b"b", 5)),
        chunk(1, checkpoint(900), end(1)),
        chunk(0, checkpoint(5), var(), end(2)),
        chunk(2, leaf()),
    )
    yield framing(
        "checkpoint-only",
        "MT-5",
        "A chunk may hold only a checkpoint, repeating the time or jumping.",
        chunk(0, checkpoint(7)),
        chunk(0, checkpoint(7)),
        chunk(0, checkpoint(2**53 + 1)),
    )
    indexes = (1023, 0, 127, 128, 255, 256, 511, 512, 10, 13, 26, 64)
    yield framing(
        "indexes",
        "MT-7 MT-1 MT-8",
        "Indexes up to 1023 in any order, none sharing state with another.",
        [chunk(index, zone(b"a", 100 - place)) for place, index in enumerate(indexes)],
    )
    yield framing(
        "all-threads", "MT-1 MT-8", "All 1024 threads.", [chunk(index, zone(gap=1)) for index in range(1024)]
    )
    yield framing(
        "byte-counts",
        "MT-7 EVT-4",
        "Byte counts of 0a, 0d, 1a, and around 128 and 256.",
        [chunk(index, zone(text(size - 3))) for index, size in enumerate((10, 13, 26, 127, 128, 255, 256))],
    )
    yield framing("over-64-kib", "MT-7", "A byte count over 16 bits.", chunk(3, BULK), chunk(0, leaf()))


def _tolerated() -> Iterator[Case]:
    yield framing(
        "no-checkpoint",
        "MT-8",
        "Time and open zones run on into a chunk with no checkpoint.",
        FIRST,
        chunk(0, leaf(b"b", 70)),
        chunk(1, LATE, end(2)),
        chunk(1, LATE, var(gap=1)),
    )
    yield framing(
        "one-byte-chunks", "MT-2 MT-8", "A byte count of 1 is enough.", FIRST, chunk(1, LATE, end())
    )
    for subject, event in {"zone": start(2), "variable": value()}.items():
        yield framing(
            f"parted-{subject}-name",
            "MT-8",
            f"A {subject}'s name comes after another thread's chunk.",
            chunk(0, event),
            FIRST,
            chunk(0, LATE, "chunk-parts-name", info(b"n")),
        )
    yield framing(
        "name-in-other-thread",
        "MT-8",
        "An Info never names another thread's event.",
        chunk(0, "unnamed", start()),
        chunk(1, "stray-info", info(b"n")),
    )
    yield framing(
        "name-after-checkpoint",
        "MT-8",
        "The chunk's checkpoint comes between an event and its Info.",
        chunk(0, "unnamed", start()),
        chunk(0, checkpoint(0), "stray-info", info(b"n")),
    )
    yield framing(
        "end-in-other-thread",
        "MT-8",
        "An end never closes another thread's zone.",
        FIRST,
        chunk(0, "stray-end", end(1)),
    )
    yield framing(
        "body-ends-in-zeros",
        "INFO-5",
        "A name's zeros end a chunk, and then the input.",
        chunk(1, start(), "empty-info", info(b"")),
        chunk(0, start(), "nul-in-info", info(bytes(9))),
    )


def _headers() -> Iterator[Case]:
    for index in (1024, 2**15, 2**16, 2**24, 2**31, 2**32 - 1):
        yield framing(
            f"index-{index}",
            "",
            f"Thread index {index}, on an otherwise good chunk.",
            FIRST,
            "thread-index",
            chunk(index, leaf()),
        )
    for size, index in ((2, 1024), (3, 2**16), (4, 2**24)):
        yield framing(
            f"index-in-{size}-bytes",
            "",
            "The last byte of a cut header proves the index too large.",
            FIRST,
            "thread-index",
            header(index, 1)[:size],
        )
    yield framing(
        "index-before-count", "", "The index shows before the count of 0.", "thread-index", header(1024, 0)
    )
    yield framing("empty-chunk-last", "", "A count of 0 ends the input.", FIRST, "empty-chunk", header(1, 0))
    yield framing(
        "empty-chunk-zeros",
        "",
        "Eight zeros before a chunk are no tail.",
        FIRST,
        "empty-chunk",
        header(0, 0),
        chunk(2, leaf()),
    )
    for size in range(1, 8):
        yield framing(
            f"header-{size}-of-8",
            "",
            f"A header is cut after byte {size}.",
            FIRST,
            "truncated-chunk",
            header(1023, 9)[:size],
        )
    yield framing(
        "header-cut-zero-count",
        "",
        "Three zero bytes of a count do not prove it 0.",
        FIRST,
        "truncated-chunk",
        header(1, 0)[:7],
    )
    yield framing(
        "header-cut-thread-0",
        "",
        "Four zeros and a count byte are no tail.",
        "truncated-chunk",
        header(0, 9)[:5],
    )
    for size in (1, 7, 8, 9000):
        yield framing(
            f"tail-{size}", "", f"{size} zero(s) where a header would start.", FIRST, "zero-tail", bytes(size)
        )
    yield framing("tail-only", "", "The whole input is zeros.", "zero-tail", bytes(16))


def _bodies() -> Iterator[Case]:
    events = {"gap": end(300), "checkpoint": checkpoint(9), "name": info(b"abc"), "value": value()}
    for label, event in events.items():
        yield framing(
            f"split-{label}",
            "",
            f"The last byte of a {label} is in the thread's next chunk.",
            chunk(1, LEAD, "split-event", event[:-1]),
            chunk(1, event[-1:]),
        )
        yield framing(
            f"cut-{label}",
            "MT-4 MT-9",
            f"The input lacks the last byte of a {label}.",
            header(1, len(LEAD + event)),
            LEAD,
            "truncated-chunk",
            event[:-1],
        )
    yield framing(
        "split-at-end",
        "",
        "The body is all there, but its event is not.",
        chunk(1, LEAD, "split-event", end(1)[:1]),
    )
    yield framing(
        "split-lone-zero", "", "A body's last 00 is a cut checkpoint.", chunk(1, LEAD, "split-event", b"\0")
    )
    yield framing(
        "split-overrun",
        "",
        "The count is one short, and the byte after the body would finish the event.",
        header(1, len(LEAD) + 1),
        LEAD,
        "split-event",
        end(1),
        chunk(0, PADDING),
    )
    yield framing("cut-no-body", "", "Only the header is there.", FIRST, header(2, 1), "truncated-chunk")
    yield framing(
        "cut-between-events",
        "MT-4 MT-9",
        "The cut falls between events.",
        header(1, len(LEAD) + 1),
        LEAD,
        "truncated-chunk",
    )
    yield framing(
        "cut-and-split",
        "",
        "The cut wins over an event too long for its chunk.",
        header(1, len(LEAD) + 5),
        LEAD,
        "truncated-chunk",
        info(text(50))[:4],
    )
    yield framing(
        "cut-lone-zero", "", "A cut body's last 00 is no tail.", header(1, 99), LEAD, "truncated-chunk", b"\0"
    )
    for size in (2**16 + len(LEAD), 2**24 + len(LEAD), 2**31 + len(LEAD), 2**32 - 1):
        yield framing(
            f"count-{size}",
            "MT-4 MT-7 MT-9",
            "A count far beyond the input, not to be narrowed or trusted.",
            header(1, size),
            LEAD,
            "truncated-chunk",
        )


def _event_faults() -> Iterator[Case]:
    faults = {
        "reserved-id": b"\x05",
        "checkpoint-count": patch(checkpoint(9), 0, 0x20),
        "unmarked-group": b"\x22\x01",
        "unknown-type": patch(var(), 1, 4),
        "spare-bits": patch(var(), 6, 0x90),
    }
    for error, event in faults.items():
        yield framing(
            error,
            "",
            "A thread's fault has its offset in the file, and ends every thread.",
            FIRST,
            chunk(0, LEAD, error, event),
            chunk(1, checkpoint(5), end()),
        )
    yield framing(
        "time-backward",
        "CKPT-2 MT-8",
        "A chunk's checkpoint is before the end of its thread's last chunk.",
        FIRST,
        chunk(0, leaf(b"a", 0, 0)),
        chunk(1, "time-backward", checkpoint(4)),
    )
    yield framing(
        "time-overflow",
        "TIME-1 MT-8",
        "The time carried into a chunk overflows there.",
        chunk(1, LEAD, checkpoint(MAX_TIME)),
        chunk(0, leaf()),
        chunk(1, "time-overflow", end(1)),
    )
    yield framing("zeros-in-body", "", "A body has no zero tail.", chunk(1, LEAD, "unmarked-group", bytes(2)))
    yield framing(
        "fault-before-cut",
        "",
        "A fault that is present wins over the cut.",
        header(1, 99),
        LEAD,
        "reserved-id",
        b"\x05",
    )
    yield framing(
        "fault-before-split",
        "",
        "A fault that is present wins over the split.",
        chunk(1, LEAD, "unmarked-group", b"\x62\x01"),
    )
