"""The listing (section 8)."""

from collections.abc import Iterable

from ...v1.model.listing import lines
from .events import EVENT_IDS, EVENTS, Event, Header, Name

HEX_DIGITS = {"float": 8, "double": 16}


def _number(kind: str, bits: int) -> str:
    if kind in HEX_DIGITS:
        return f"{bits:0{HEX_DIGITS[kind]}x}"
    return str(bits - 2**64 if kind == "int" and bits >= 2**63 else bits)


def _fields(event: Event) -> list[object]:
    name = [event.name.text.hex(), event.name.file.hex(), event.name.line] if event.name else []
    return [event.thread, event.time, event.kind, *name, *(_number(event.kind, n) for n in event.numbers)]


def listing(header: Header | None, events: Iterable[Event], finished: bool) -> str:
    first = [["header", header.process_name.hex(), *header[1:]]] if header else []
    return lines([*first, *map(_fields, events)]) + "end\n" * finished


def _parse_event(thread: str, time: str, kind: str, *rest: str) -> Event:
    name = None
    if EVENTS[EVENT_IDS[kind]][1]:
        name, rest = Name(bytes.fromhex(rest[0]), bytes.fromhex(rest[1]), int(rest[2])), rest[3:]
    numbers = tuple(int(digits, 16 if kind in HEX_DIGITS else 10) % 2**64 for digits in rest)
    return Event(int(thread), int(time), kind, name, numbers)


def parse_listing(text: str) -> tuple[Header, list[Event]]:
    """Takes a well-formed listing, with or without its `end`."""
    (_, name, *numbers), *rows = [line.split("\t") for line in text.splitlines() if line != "end"]
    return Header(bytes.fromhex(name), *map(int, numbers)), [_parse_event(*row) for row in rows]
