"""The canonical encoding of a series of requests (section 5), given as the lines of an events listing."""

from collections.abc import Sequence

from .events import (
    CHECKPOINT,
    INFO,
    MAX_GAP,
    MAX_NAME,
    MAX_TIME,
    TAKES_NAME,
    TYPES,
    VARIABLE,
    VARIABLE_NAMES,
    ZONE_END,
    ZONE_START,
    Event,
    names,
)
from .reader import NOTHING

TYPE_BYTES = {kind: byte for byte, kind in TYPES.items()}
EVENT_IDS = {
    "zone_start": ZONE_START,
    "zone_end": ZONE_END,
    "info": INFO,
    **dict.fromkeys(TYPE_BYTES, VARIABLE),
}


class BadRequest(ValueError):
    """Its argument is the index of the first bad line."""


def first_bad_line(events: Sequence[Event]) -> int | None:
    """The index of the line that opens the first request with no canonical encoding."""
    depth = 0
    neighbours = zip([NOTHING, *events], events, [*events[1:], NOTHING])
    for index, (previous, event, following) in enumerate(neighbours):
        latest = MAX_TIME if event.kind == "checkpoint" else min(MAX_TIME, previous.time + MAX_GAP)
        depth += (event.kind == "zone_start") - (event.kind == "zone_end")
        if not previous.time <= event.time <= latest or depth < 0:
            return index
        if event.kind == "info" and not names(previous, event):
            return index
        if event.kind in TAKES_NAME and not (names(event, following) and _is_writable(following.string)):
            return index
    return None


def _is_writable(name: bytes) -> bool:
    return 1 <= len(name) <= MAX_NAME and 0 not in name


def skip_reason(events: Sequence[Event]) -> str | None:
    """Annex B.2: why a recorder's interface may be unable to ask for these requests."""
    pairs = list(zip([NOTHING, *events], events))
    if any(event.kind == "checkpoint" and event.time != previous.time for previous, event in pairs):
        return "checkpoint-jump"
    if any(previous.kind in TYPE_BYTES and event.string not in VARIABLE_NAMES for previous, event in pairs):
        return "variable-name"
    return None


def encode(events: Sequence[Event]) -> bytes:
    bad = first_bad_line(events)
    if bad is not None:
        raise BadRequest(bad)
    return b"".join(
        _event(event, event.time - previous.time) for previous, event in zip([NOTHING, *events], events)
    )


def _event(event: Event, gap: int) -> bytes:
    if event.kind == "checkpoint":
        return bytes([CHECKPOINT]) + groups(event.time, 8)
    count = fewest_groups(gap)
    head = bytes([count * 32 + EVENT_IDS[event.kind]]) + groups(gap, count)
    if event.kind == "info":
        return head + bytes([len(event.string)]) + event.string
    if event.kind in TYPE_BYTES:
        most_significant_first = event.value.to_bytes(4, "big", signed=event.kind == "int")
        return (
            head
            + bytes([TYPE_BYTES[event.kind]])
            + groups(int.from_bytes(most_significant_first, "little"), 5)
        )
    return head


def fewest_groups(number: int) -> int:
    return (number.bit_length() + 6) // 7


def groups(number: int, count: int) -> bytes:
    if number >> (7 * count):
        raise ValueError(f"{number} does not fit in {count} groups")
    return bytes(0x80 + (number >> (7 * index)) % 128 for index in range(count))
