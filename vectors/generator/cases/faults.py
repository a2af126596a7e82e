"""Invalid streams, apart from cuts and missing marks.

Each is built to be valid for a reader that lacks the one check, so that the lack shows as a wrong
acceptance even when the reader reports no error class.
"""

from collections.abc import Iterator

from ..case import Case, invalid
from ..model import MAX_GAP, MAX_TIME
from .pieces import (
    BULK,
    GAPPED,
    LEAD,
    PADDING,
    TYPE_BYTES,
    checkpoint,
    climb,
    end,
    head,
    info,
    leaf,
    patch,
    start,
    value,
    var,
    zone,
)

PAYLOADS = {0: ("a checkpoint", checkpoint(9)[1:]), 3: ("an Info", b"\x01a"), 4: ("a Variable", var()[1:])}


def cases() -> Iterator[Case]:
    yield from _reserved_ids()
    yield from _checkpoint_counts()
    yield from _overflows()
    yield from _backward()
    yield from _values()
    yield from _zero_tails()


def _reserved_ids() -> Iterator[Case]:
    for event_id in range(5, 32):
        yield invalid(
            f"reserved/id-{event_id}",
            f"Event ID {event_id}, as the last byte.",
            LEAD,
            "reserved-id",
            bytes([event_id]),
        )
    for event_id, alias in [
        (5, 3),
        (5, 4),
        *((base + alias, alias) for base in (8, 16) for alias in PAYLOADS),
    ]:
        what, payload = PAYLOADS[alias]
        yield invalid(
            f"reserved/id-{event_id}-as-{alias}",
            f"Event ID {event_id} with the payload of {what}, for a short mask or a default branch.",
            LEAD,
            "reserved-id",
            bytes([event_id]),
            payload,
        )
    yield invalid("reserved/first-byte", "Nothing comes before the fault.", "reserved-id", b"\x05")
    yield invalid(
        "reserved/then-valid", "No event after it is delivered.", LEAD, "reserved-id", b"\x05", PADDING
    )
    yield invalid(
        "reserved/with-gap", "A count does not make it known.", LEAD, "reserved-id", head(17, 3, 1), PADDING
    )
    yield invalid(
        "reserved/byte-ff",
        "The ID byte ff is not EOF, and shows before its gap is missed.",
        LEAD,
        "reserved-id",
        b"\xff",
    )
    yield invalid("reserved/before-unmarked", "The ID byte shows first.", LEAD, "reserved-id", b"\x25\x01")
    yield invalid("reserved/crlf-appended", "A line ending is not forgiven.", leaf(), "reserved-id", b"\r\n")
    yield invalid(
        "reserved/byte-order-mark",
        "A byte order mark is not skipped.",
        "reserved-id",
        b"\xef\xbb\xbf",
        leaf(),
    )
    yield invalid(
        "reserved/past-64-kib",
        "A fault late in a long stream, at an offset over 16 bits.",
        zone(b"first"),
        BULK,
        var(),
        end(1),
        "reserved-id",
        b"\x06",
    )


def _checkpoint_counts() -> Iterator[Case]:
    time = checkpoint(900)[1:]
    for count in range(1, 8):
        yield invalid(
            f"count/{count}-ignored",
            f"ID 0 with count {count}, then 8 groups.",
            LEAD,
            "checkpoint-count",
            bytes([count << 5]),
            time,
            PADDING * (count % 2),
        )
        yield invalid(
            f"count/{count}-with-gap",
            f"ID 0 with count {count}, that gap, then 8 groups.",
            LEAD,
            "checkpoint-count",
            head(0, 1, count),
            time,
            PADDING * (1 - count % 2),
        )
    yield invalid(
        "count/last-byte",
        "The count shows before the cut; 20 is also a space.",
        LEAD,
        "checkpoint-count",
        b"\x20",
    )


def _overflows() -> Iterator[Case]:
    top = LEAD + checkpoint(MAX_TIME)
    for kind, (event, _, after) in GAPPED.items():
        yield invalid(
            f"overflow/{kind}",
            f"One tick takes the {kind} event to 2^56.",
            top,
            "time-overflow",
            event(1, 1),
            after,
        )
        yield invalid(
            f"overflow/{kind}-greatest-gap",
            f"The greatest gap takes the {kind} event to 2^56, mid-stream.",
            LEAD,
            checkpoint(2**56 - MAX_GAP),
            "time-overflow",
            event(MAX_GAP, 7),
            after,
            PADDING,
        )
    yield invalid(
        "overflow/gaps-alone", "No checkpoint is needed.", LEAD, climb(MAX_TIME - 5), "time-overflow", end(1)
    )
    yield invalid("overflow/far", "The sum is well past the limit.", top, "time-overflow", end(MAX_GAP))
    yield invalid(
        "overflow/before-cut",
        "The gap is complete before the length is missed.",
        top,
        "time-overflow",
        head(3, 1, 1),
    )
    yield invalid(
        "overflow/before-type",
        "The gap shows before the unknown type.",
        top,
        "time-overflow",
        patch(value(gap=1), 2, 9),
    )
    yield invalid("overflow/gap-cut", "An unfinished gap has not overflowed.", top, "truncated", end(255)[:2])
    yield invalid(
        "overflow/gap-unmarked",
        "The last group's mark is checked before the sum.",
        top,
        "unmarked-group",
        patch(end(255), 2, 1),
    )


def _backward() -> Iterator[Case]:
    steps = {
        "by-one": ("One tick back.", LEAD, 4),
        "to-zero": ("Time 0 is no restart: streams cannot just be joined.", leaf(), 0),
        "after-checkpoint": ("Before the checkpoint just before it.", checkpoint(9), 8),
        "after-end": (
            "After the last checkpoint, but before a ZoneEnd.",
            checkpoint(9) + leaf(b"a", 0, 5),
            13,
        ),
        "after-variable": ("Before a time that only a Variable reached.", LEAD + var(gap=5), 9),
        "after-info": ("Before a time that only an Info reached.", LEAD + info(b"i", 5), 9),
        "low-bits-later": ("Earlier, though later in its low 32 bits.", checkpoint(2**32), 2**32 - 1),
        "low-bits-equal": ("Earlier by exactly 2^32.", checkpoint(2**32 + 7), 7),
        "signed-32": ("Earlier, though later as a signed 32-bit number.", checkpoint(2**31), 1),
        "equal-as-double": (
            "One tick back, where a double sees no difference.",
            checkpoint(2**53 + 1),
            2**53,
        ),
        "from-greatest": ("Earlier only in the eighth group.", checkpoint(MAX_TIME), MAX_TIME - 2**49),
    }
    for label, (reason, before, time) in steps.items():
        yield invalid(f"backward/{label}", reason, before, "time-backward", checkpoint(time))
    yield invalid(
        "backward/mid-stream", "Later events follow.", LEAD, "time-backward", checkpoint(4), PADDING
    )
    yield invalid(
        "backward/cut", "An unfinished time is not yet early.", LEAD, "truncated", checkpoint(4)[:8]
    )
    yield invalid(
        "backward/unmarked",
        "The eighth mark is checked before the time.",
        LEAD,
        "unmarked-group",
        patch(checkpoint(4), 8, 0),
    )


def _values() -> Iterator[Case]:
    for index, byte in enumerate((0x00, 0x04, 0x05, 0x09, 0x12, 0x23, 0x41, 0x7F, 0x80, 0x81, 0x83, 0xFF)):
        yield invalid(
            f"type/{byte:02x}",
            f"Type byte {byte:02x}, which a loose bound, a mask or a sign lets through.",
            LEAD,
            "unknown-type",
            patch(var(), 1, byte),
            PADDING * (index % 2),
        )
    yield invalid(
        "type/00-mid-stream",
        "Type 00 far from the end, after a gap.",
        LEAD,
        "unknown-type",
        patch(var(gap=1), 2, 0),
        PADDING,
    )
    yield invalid(
        "type/04-unnamed",
        "A Variable that would never be delivered is still checked.",
        LEAD,
        "unknown-type",
        patch(value(), 1, 4),
    )
    yield invalid(
        "type/before-cut", "The type shows before the value is missed.", LEAD, "unknown-type", b"\x04\x04"
    )
    yield invalid(
        "type/before-unmarked", "The type shows before the value.", LEAD, "unknown-type", b"\x04\x04abcde"
    )
    for kind in TYPE_BYTES:
        for bit in (4, 5, 6):
            yield invalid(
                f"spare/{kind}-bit-{bit}",
                f"Only spare bit {bit} is set in the {kind} value.",
                LEAD,
                "spare-bits",
                patch(var(0, kind), 6, 0x80 | 1 << bit),
                PADDING * (kind == "uint"),
            )
    yield invalid(
        "spare/last-byte",
        "All spare bits, in an unnamed Variable at the end.",
        LEAD,
        "spare-bits",
        patch(value(), 6, 0xFF),
    )
    yield invalid(
        "spare/unmarked",
        "With no mark, spare bits do not count.",
        LEAD,
        "unmarked-group",
        patch(var(), 6, 0x70),
    )


def _zero_tails() -> Iterator[Case]:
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
        "tail/inside-gap",
        "Zeros that start inside a gap are groups.",
        LEAD,
        "unmarked-group",
        end(300)[:2],
        bytes(20),
    )
    yield invalid(
        "tail/inside-checkpoint",
        "Zeros that start inside a checkpoint are groups.",
        LEAD,
        "unmarked-group",
        checkpoint(9)[:2],
        bytes(20),
    )
    yield invalid(
        "tail/at-type", "Zeros that start at a type byte.", LEAD, "unknown-type", b"\x04", bytes(20)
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
        "tail/byte-among-zeros",
        "One other byte among zeros: not a tail.",
        LEAD,
        "unmarked-group",
        bytes(12),
        end(),
        bytes(12),
    )
