"""Invalid streams: a bad ID byte, type byte or fifth group."""

from collections.abc import Iterator

from ...case import Case
from ..case import invalid
from .pieces import BULK, LEAD, PADDING, TYPE_BYTES, checkpoint, end, head, leaf, patch, value, var, zone

PAYLOADS = {0: ("a checkpoint", checkpoint(9)[1:]), 3: ("an Info", b"\x01a"), 4: ("a Variable", var()[1:])}


def cases() -> Iterator[Case]:
    yield from _reserved_ids()
    yield from _checkpoint_counts()
    yield from _values()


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
        "order/reserved-byte-ff",
        "The ID byte ff is not EOF, and shows before its gap is missed.",
        LEAD,
        "reserved-id",
        b"\xff",
    )
    yield invalid("order/reserved-before-unmarked", "The ID shows first.", LEAD, "reserved-id", b"\x25\x01")
    yield invalid("order/reserved-crlf-appended", "CRLF is not forgiven.", leaf(), "reserved-id", b"\r\n")
    yield invalid(
        "order/reserved-byte-order-mark",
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
        "order/count-last-byte",
        "The count shows before the cut; 20 is also a space.",
        LEAD,
        "checkpoint-count",
        b"\x20",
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
        "order/type-before-cut", "The type shows before the cut.", LEAD, "unknown-type", b"\x04\x04"
    )
    yield invalid(
        "order/type-before-unmarked", "The type shows first.", LEAD, "unknown-type", b"\x04\x04abcde"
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
        "order/spare-unmarked",
        "With no mark, spare bits do not count.",
        LEAD,
        "unmarked-group",
        patch(var(), 6, 0x70),
    )
