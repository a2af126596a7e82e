"""Derived from events: zones and variables (section 4), and checkpoints near an offset (section 6)."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .events import TYPES, Decoded, Event, names


class Zone(NamedTuple):
    id: int
    parent: int
    level: int
    start: int
    duration: int
    name: bytes


class Variable(NamedTuple):
    time: int
    name: bytes
    type: str
    value: int


class Checkpoint(NamedTuple):
    offset: int
    time: int


Sighting = tuple[int, Checkpoint | None, Checkpoint | None]


def _with_names(events: Sequence[Event]) -> Iterator[tuple[Event, bytes | None]]:
    for after, event in enumerate(events, 1):
        yield event, events[after].string if after < len(events) and names(event, events[after]) else None


def zones(events: Sequence[Event]) -> list[Zone]:
    """The zones of one thread, in the order they end."""
    ended: list[Zone] = []
    stack: list[Zone] = []

    def close(time: int) -> None:
        zone = stack.pop()
        ended.append(zone._replace(duration=time - zone.start))

    for event, name in _with_names(events):
        if event.kind == "zone_start":
            parent = stack[-1].id if stack else 0
            stack.append(
                Zone(len(ended) + len(stack) + 1, parent, len(stack) + 1, event.time, 0, name or b"")
            )
        elif event.kind == "zone_end" and stack:
            close(event.time)
    while stack:
        close(events[-1].time)
    return ended


def variables(events: Sequence[Event]) -> list[Variable]:
    """The named variables of one thread."""
    return [
        Variable(event.time, name, event.kind, event.value)
        for event, name in _with_names(events)
        if event.kind in TYPES.values() and name is not None
    ]


def seek(stream: Decoded, offsets: Iterable[int]) -> list[Sighting]:
    """Each offset, with the last checkpoint at or before it and the first at or after it."""
    found = [
        Checkpoint(offset, event.time)
        for offset, event in zip(stream.offsets, stream.events)
        if event.kind == "checkpoint"
    ]
    places = [checkpoint.offset for checkpoint in found]
    padded = [None, *found, None]
    return [
        (offset, padded[bisect_right(places, offset)], padded[bisect_left(places, offset) + 1])
        for offset in offsets
    ]
