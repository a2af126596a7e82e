"""The text forms of annex A and B.3."""

from collections.abc import Iterable

from .events import Decoded, Event
from .views import Sighting, Variable, Zone


def lines(records: Iterable[Iterable[object]]) -> str:
    return "".join("\t".join(map(str, record)) + "\n" for record in records)


def _value(kind: str, value: int) -> str:
    return f"{value:08x}" if kind == "float" else str(value)


def _fields(event: Event) -> tuple[int, str, str]:
    is_variable = event.kind in ("int", "uint", "float")
    return event.time, event.kind, _value(event.kind, event.value) if is_variable else event.string.hex()


def events_listing(events: Iterable[Event]) -> str:
    return lines(map(_fields, events))


def threads_listing(framed: Decoded) -> str:
    return lines((thread, *_fields(event)) for thread, event in zip(framed.threads, framed.events))


def zones_listing(zones: Iterable[Zone]) -> str:
    return lines((*zone[:5], zone.name.hex()) for zone in zones)


def vars_listing(variables: Iterable[Variable]) -> str:
    return lines((time, name.hex(), kind, _value(kind, value)) for time, name, kind, value in variables)


def seek_listing(sightings: Iterable[Sighting]) -> str:
    return lines((offset, *(before or "--"), *(after or "--")) for offset, before, after in sightings)


def parse_events(listing: str) -> list[Event]:
    """Raises ValueError on a line that is not an event."""
    return [_parse_event(*line.split("\t", 2)) for line in listing.splitlines()]


def _parse_event(time: str, kind: str = "", payload: str = "") -> Event:
    if kind == "info":
        return Event(int(time), kind, bytes.fromhex(payload))
    if kind in ("int", "uint", "float"):
        return Event(int(time), kind, value=int(payload, 16 if kind == "float" else 10))
    if kind in ("checkpoint", "zone_start", "zone_end") and not payload:
        return Event(int(time), kind)
    raise ValueError(f"not an event: kind {kind!r}, payload {payload!r}")
