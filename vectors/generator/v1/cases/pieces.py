"""The bytes that cases are put together from. Unlike the model's encoder, these will write anything."""

from collections.abc import Callable

from ...case import Part, assemble
from ...texts import text as text
from ..model import MAX_GAP
from ..model.encoder import fewest_groups, groups

TYPE_BYTES = {"int": 1, "uint": 2, "float": 3}


def head(event_id: int, gap: int, count: int | None) -> bytes:
    """An ID byte and a gap, in the fewest groups unless `count` says otherwise."""
    count = fewest_groups(gap) if count is None else count
    return bytes([count << 5 | event_id]) + groups(gap, count)


def checkpoint(time: int) -> bytes:
    return b"\0" + groups(time, 8)


def start(gap: int = 0, count: int | None = None) -> bytes:
    return head(1, gap, count)


def end(gap: int = 0, count: int | None = None) -> bytes:
    return head(2, gap, count)


def info(string: bytes, gap: int = 0, count: int | None = None) -> bytes:
    return head(3, gap, count) + bytes([len(string)]) + string


def value(number: int = 7, kind: str = "uint", gap: int = 0, count: int | None = None) -> bytes:
    """A Variable, without its name."""
    swapped = sum((number >> 8 * index & 0xFF) << 8 * (3 - index) for index in range(4))
    return head(4, gap, count) + bytes([TYPE_BYTES[kind]]) + groups(swapped, 5)


def zone(name: bytes = b"a", gap: int = 0) -> bytes:
    """A ZoneStart and its name."""
    return start(gap) + info(name)


def leaf(name: bytes = b"a", gap: int = 1, duration: int = 2) -> bytes:
    return zone(name, gap) + end(duration)


def var(number: int = 7, kind: str = "uint", gap: int = 0, name: bytes = b"v") -> bytes:
    return value(number, kind, gap) + info(name)


def climb(ticks: int) -> bytes:
    """Lets time pass without a checkpoint jump, which some recorders cannot be asked for."""
    whole, rest = divmod(ticks, MAX_GAP)
    return var(gap=MAX_GAP) * whole + var(gap=rest)


def gap_of(count: int) -> int:
    """A gap that needs `count` groups, all different."""
    return sum((0x11 + 9 * index) << 7 * index for index in range(count))


def patch(data: bytes, offset: int, byte: int) -> bytes:
    return data[:offset] + bytes([byte]) + data[offset + 1:]


def header(thread: int, size: int) -> bytes:
    return thread.to_bytes(4, "little") + size.to_bytes(4, "little")


def chunk(thread: int, *parts: Part) -> Part:
    return [header(thread, len(assemble(parts)[0])), parts]


# Opens most invalid cases: events to deliver before the fault, with a zone left open at time 5.
LEAD = zone(b"lead", 5)
# Puts a fault further from the end than the largest event, where a reader's fast loop meets it.
PADDING = leaf(text(255)) + leaf(text(40))
# Takes offsets past 16 bits and input past a 64 KiB buffer. It ends at time 780 with no zone open.
BULK = leaf(text(255)) * 260

# Each kind of event that has a gap: its bytes from a gap and a count, then what goes before and after it.
GAPPED: dict[str, tuple[Callable[[int, int], bytes], bytes, bytes]] = {
    "start": (start, LEAD, info(b"a")),
    "end": (end, LEAD, b""),
    "info": (lambda gap, count: info(b"abc", gap, count), LEAD + start(), b""),
    "variable": (lambda gap, count: value(7, "uint", gap, count), LEAD, info(b"v")),
}
