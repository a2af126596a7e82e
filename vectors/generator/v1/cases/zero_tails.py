"""Invalid streams: zeros at the end, which are a zero tail only between events."""

from collections.abc import Iterator

from ...case import Case
from ..case import invalid
from .pieces import LEAD, checkpoint, end, leaf, start, zone


def cases() -> Iterator[Case]:
    for size, reason in {
        1: "A lone 00 is not a cut checkpoint.",
        2: "Two zeros are not an unmarked group.",
        8: "One byte less than a checkpoint.",
        9: "As long as a checkpoint.",
        9000: "Longer than a read buffer.",
    }.items():
        yield invalid(f"tail/zeros-{size}", reason, leaf(), "zero-tail", bytes(size))
    yield invalid("tail/only-one-zero", "The whole input is 00.", "zero-tail", b"\0")
    yield invalid("tail/only-zeros", "A buffer that was never used.", "zero-tail", bytes(64))
    yield invalid(
        "tail/after-bare-start", "The buffer filled before the name.", start(1), "zero-tail", bytes(3)
    )
    yield invalid(
        "tail/after-nul-name",
        "The tail starts after the name's own zeros.",
        zone(b"a\0\0"),
        "zero-tail",
        bytes(3),
    )
    yield invalid(
        "tail/after-cut-name",
        "Zeros complete a cut name, and only the rest are the tail.",
        start(),
        b"\x03\x04ab\0\0",
        "zero-tail",
        bytes(3),
    )
    yield invalid(
        "order/tail-inside-gap",
        "Zeros that start inside a gap are groups.",
        LEAD,
        "unmarked-group",
        end(300)[:2],
        bytes(20),
    )
    yield invalid(
        "order/tail-inside-checkpoint",
        "Zeros that start inside a checkpoint are groups.",
        LEAD,
        "unmarked-group",
        checkpoint(9)[:2],
        bytes(20),
    )
    yield invalid(
        "order/tail-at-type", "Zeros that start at a type byte.", LEAD, "unknown-type", b"\x04", bytes(20)
    )
    yield invalid(
        "tail/then-event", "Zeros before an event are not padding.", LEAD, "unmarked-group", bytes(2), end()
    )
    yield invalid(
        "tail/then-late-byte",
        "One other byte after 9000 zeros: not a tail.",
        LEAD,
        "unmarked-group",
        bytes(9000),
        end(),
    )
    yield invalid(
        "order/tail-byte-among-zeros",
        "One other byte among zeros: not a tail.",
        LEAD,
        "unmarked-group",
        bytes(12),
        end(),
        bytes(12),
    )
