"""Invalid input in the multi-thread framing."""

from collections.abc import Iterator

from ...case import Case
from ..case import framing
from ..model import MAX_TIME
from .pieces import LEAD, PADDING, checkpoint, chunk, end, header, info, leaf, patch, text, value, var, zone
from .threads import FIRST


def cases() -> Iterator[Case]:
    yield from _headers()
    yield from _bodies()
    yield from _event_faults()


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
            f"order/index-in-{size}-bytes",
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
    yield framing(
        "tail-after-nul-name",
        "",
        "The tail starts after the zeros that end the last body.",
        chunk(1, zone(b"a\0\0")),
        "zero-tail",
        bytes(8),
    )
    yield framing("tail-only", "", "The whole input is zeros.", "zero-tail", bytes(16))


def _bodies() -> Iterator[Case]:
    events = {"gap": end(300), "checkpoint": checkpoint(9), "name": info(b"abc"), "value": value()}
    for label, event in events.items():
        split = chunk(1, LEAD, "split-event", event[:-1])
        yield framing(f"split-{label}", "", f"A {label} lacks its last byte.", split, chunk(0, leaf()))
        reason = f"The last byte of a {label} is in the thread's next chunk."
        yield framing(f"order/split-{label}", "", reason, split, chunk(1, event[-1:]))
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
        "order/split-overrun",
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
        reason = "A thread's fault has its offset in the file, and ends every thread."
        yield framing(error, "", reason, FIRST, chunk(0, LEAD, error, event), chunk(1, checkpoint(5), end()))
        yield framing(f"{error}-later", "", "A later chunk opens with it.", FIRST, chunk(1, error, event))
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
    zeros = chunk(1, LEAD, "unmarked-group", bytes(2))
    yield framing("order/zeros-in-body", "", "A body has no zero tail.", zeros)
    yield framing(
        "order/fault-before-cut",
        "",
        "A fault that is present wins over the cut.",
        header(1, 99),
        LEAD,
        "reserved-id",
        b"\x05",
    )
    yield framing(
        "order/fault-before-split",
        "",
        "A fault that is present wins over the split.",
        chunk(1, LEAD, "unmarked-group", b"\x62\x01"),
    )
