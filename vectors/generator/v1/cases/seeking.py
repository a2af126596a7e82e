"""Seeking: where the checkpoints are, and every way that a 00 can fail to be one."""

from collections.abc import Iterator

from ...case import Case
from ..case import seek
from ..model import MAX_TIME
from .pieces import BULK, checkpoint, end, gap_of, info, leaf, start, text, value, var, zone

FORGED = checkpoint(777)


def cases() -> Iterator[Case]:
    yield from _real()
    yield from _forged()


def _real() -> Iterator[Case]:
    yield seek("empty", "The empty stream has the one offset 0.")
    yield seek("no-checkpoint", "The start of a stream is not a checkpoint.", leaf(), var())
    yield seek("only-checkpoint", "An offset inside a checkpoint is after it.", checkpoint(5))
    yield seek(
        "several",
        "Checkpoints first, adjacent and last.",
        checkpoint(0),
        leaf(),
        checkpoint(3),
        checkpoint(3),
        checkpoint(9),
        var(gap=1),
        checkpoint(10),
    )
    yield seek(
        "wide-times",
        "Times keep all 56 bits.",
        leaf(),
        [checkpoint(time) for time in (2**31, 2**32 + 1, 2**53 + 1, gap_of(8), MAX_TIME)],
        var(),
    )
    yield seek(
        "any-order",
        "Offsets may repeat and go backward.",
        leaf(),
        checkpoint(3),
        leaf(),
        checkpoint(6),
        leaf(),
        offsets=[39, 0, 23, 23, 7, 24, 8, 6],
    )
    yield seek(
        "far-apart",
        "The nearest checkpoints are over 64 KiB apart.",
        checkpoint(0),
        BULK,
        checkpoint(780),
        leaf(),
        offsets=[1, 9, 300, 2**12, 2**15, 2**16, *range(len(BULK) + 8, len(BULK) + 11)],
    )
    yield seek(
        "seems-covered-by-name",
        "A name's 03 ff looks like an Info over a real checkpoint.",
        checkpoint(0),
        zone(b"\x03\xff"),
        checkpoint(1),
        end(1),
        checkpoint(2),
        leaf(text(255)),
    )
    yield seek(
        "seems-covered-by-float",
        "A float's type and first group look like an Info over a real checkpoint.",
        [[var(0x3F800000, "float"), checkpoint(time)] for time in range(30)],
    )


def _forged() -> Iterator[Case]:
    yield seek(
        "forged-in-zone-name",
        "A name is exactly a checkpoint's bytes; there is no real one.",
        start(),
        "nul-in-info",
        info(FORGED),
        end(),
    )
    yield seek(
        "forged-between-real",
        "Two forged checkpoints, with fitting times and events after them.",
        checkpoint(5),
        value(),
        "nul-in-info",
        info(FORGED + leaf() + FORGED + leaf()),
        checkpoint(900),
    )
    yield seek(
        "forged-in-stray-info",
        "The covering Info has a gap and follows no named event.",
        checkpoint(0),
        [["nul-in-info", "stray-info", info(FORGED, gap_of(count))] for count in range(1, 8)],
    )
    yield seek(
        "forged-ends-longest-name",
        "The forgery is the last 9 bytes of a 264-byte event.",
        checkpoint(1),
        start(),
        "overlong-gap",
        "nul-in-info",
        info(text(246) + FORGED, 0, 7),
        checkpoint(900),
    )
    yield seek(
        "forged-263-bytes-in",
        "The 00 is a 264-byte event's last byte, and the next event is 8 marked bytes.",
        checkpoint(1),
        start(),
        "overlong-gap",
        "nul-in-info",
        info(text(254) + b"\0", 0, 7),
        end(gap_of(7)),
        checkpoint(2**50),
    )
    yield seek(
        "forged-by-empty-info",
        "The 00 is an empty Info's length, and the next event is 8 marked bytes.",
        start(),
        "empty-info",
        info(b""),
        end(gap_of(7)),
        checkpoint(2**50),
    )
    yield seek(
        "forged-throughout",
        "Names full of forgeries hide the true events for over 264 bytes.",
        checkpoint(2),
        [[start(), "nul-in-info", info((b"\x03\x09" + FORGED) * 23)]] * 3,
        checkpoint(900),
    )
    yield seek(
        "real-after-nul",
        "A real checkpoint straight after a name's 00.",
        start(),
        "nul-in-info",
        info(b"a\0"),
        checkpoint(4),
        start(),
        "empty-info",
        info(b""),
        checkpoint(5),
    )
    yield seek(
        "nul-near-the-end",
        "A 00 with only 7 bytes after it.",
        checkpoint(1),
        start(),
        "nul-in-info",
        info(FORGED[:8]),
    )
