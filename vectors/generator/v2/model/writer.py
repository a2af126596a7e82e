"""One of the many canonical files for a header and requests (section 6). It is simple, and far from small."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from ...v1.model.encoder import BadRequest
from .events import EVENT_IDS, MAX_TEXT, MAX_TIME, SIGNATURE, TYPE_BYTES, Event, Header, Name
from .fields import name, number, sealed, text, u32, u64
from .threads import Thread

CHUNK_EVENTS = 10_000  # This many always fit in a body.


def first_bad_line(header: Header, events: Sequence[Event]) -> int | None:
    """The index in the listing, where the header is line 0, of the first bad request."""
    if len(header.process_name) > MAX_TEXT:
        return 0
    threads: dict[int, Thread] = defaultdict(Thread)
    for line, event in enumerate(events, 1):
        thread = threads[event.thread]
        if (
            not thread.time <= event.time <= MAX_TIME
            or (event.kind, thread.depth) in (("zone_end", 0), ("zone_start", 2**32 - 1))
            or (event.kind == "span" and event.numbers[0] > event.time)
            or (event.name and max(len(event.name.text), len(event.name.file)) > MAX_TEXT)
        ):
            return line
        thread.advance(event.kind, event.time, b"")
    return None


def encode(header: Header, events: Sequence[Event]) -> bytes:
    """Gives each name a site, in a chunk of its own. No event has a gap: a new time takes a new chunk."""
    bad = first_bad_line(header, events)
    if bad is not None:
        raise BadRequest(bad)
    chunks = [sealed(b"HEAD", b"".join(map(number, header[1:])) + text(header.process_name))]
    sites: dict[Name | None, int] = {None: 0}
    for event in events:
        if event.name and event.name not in sites:
            fields = text(event.name.text) + text(event.name.file) + number(event.name.line)
            chunks.append(sealed(b"SITE", number(len(sites)) + fields))
            sites[event.name] = len(sites)
    threads: dict[int, Thread] = defaultdict(Thread)
    for _, run in groupby(
        enumerate(events), lambda item: (item[0] // CHUNK_EVENTS, item[1].thread, item[1].time)
    ):
        body = bytearray()
        for _, event in run:
            thread, site = threads[event.thread], sites[event.name]
            body += (b"" if body else _opening(event, thread)) + _event(event, site)
            thread.advance(event.kind, event.time, site)
        chunks.append(sealed(b"EVTS", bytes(body)))
    return SIGNATURE + b"".join(chunks) + sealed(b"DONE", number(len(chunks)))


def _opening(event: Event, thread: Thread) -> bytes:
    zones = b"".join(number(start) + name(zone) for start, zone in thread.zones)
    return u32(event.thread) + u32(thread.depth) + u64(event.time) + u64(0) + zones + name(thread.name)


def _event(event: Event, site: int) -> bytes:
    type_byte = bytes([TYPE_BYTES[event.kind]]) if event.kind in TYPE_BYTES else b""
    payload = (name(site) if site else b"") + type_byte + b"".join(map(number, event.numbers))
    return bytes([EVENT_IDS[event.kind]]) + payload
