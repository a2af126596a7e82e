"""Whole files: the steps of section 5.1, and the findings of 5.2."""

from ...v1.model.events import Problem
from ...v1.model.parser import Fault
from .events import EVENTS, MAX_BODY, MAX_INLINE, MAX_MARK, MAX_RESTATED, MAX_TIME, SIGNATURE, TYPES
from .events import Decoded, Event, Header, Name
from .fields import Body, Reference, checksum
from .threads import Thread


def _require(condition: bool, error_class: str) -> None:
    if not condition:
        raise Fault(error_class)


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0  # of the chunk or event being read, which is where a fault in it is
        self.sites: list[Name] = []
        self.threads: dict[int, Thread] = {}
        self.result = Decoded()

    def read(self) -> None:
        _require(self.data.startswith(SIGNATURE), "bad-signature")
        self.offset, count = len(SIGNATURE), 0
        while count == 0 or self.offset < len(self.data):
            _require(not self.result.finished, "after-end")
            kind, body = self._frame()
            _require((kind == b"HEAD") == (count == 0), "misplaced-chunk")
            self._chunk(kind, body, count)
            self.offset, count = body.end + 4, count + 1
        if not self.result.finished:
            self.result.findings.append(Problem("unfinished", self.offset))

    def _frame(self) -> tuple[bytes, Body]:
        data, start = self.data, self.offset
        _require(start + 8 <= len(data), "truncated-chunk")
        size = int.from_bytes(data[start + 4:start + 8], "little")
        _require(size <= MAX_BODY, "chunk-size")
        end = start + 8 + size
        _require(end + 4 <= len(data), "truncated-chunk")
        _require(int.from_bytes(data[end:end + 4], "little") == checksum(data[start:end]), "bad-checksum")
        return data[start:start + 4], Body(data, start + 8, end, len(self.sites))

    def _chunk(self, kind: bytes, body: Body, chunks_before: int) -> None:
        if kind == b"HEAD":
            numbers = [body.number() for _ in range(4)]
            self.result.header = Header(body.text(), *numbers)
        elif kind == b"SITE":
            _require(body.number() == len(self.sites) + 1, "site-number")
            while body.position < body.end:
                self.sites.append(Name(body.text(), body.text(), body.number()))
        elif kind == b"EVTS":
            index, reach = self._opening(body)
            self._event(body, index, reach)
            while body.position < body.end:
                self._event(body, index, reach)
        elif kind == b"DONE":
            _require(body.number() == chunks_before, "chunk-count")
            self.result.finished = True

    def _opening(self, body: Body) -> tuple[int, int]:
        """Returns the chunk's thread and reach."""
        index, depth, time = body.unsigned(4), body.unsigned(4), body.unsigned(8)
        _require(time <= MAX_TIME, "time-overflow")
        reach = body.unsigned(8)
        zones: list[tuple[int, Reference]] = []
        for _ in range(min(depth, MAX_RESTATED)):
            start = body.number()
            _require((zones[-1][0] if zones else 0) <= start <= time, "time-backward")
            zones.append((start, body.name()))
        name = body.name()
        if thread := self.threads.get(index):
            _require(time >= thread.time, "time-backward")
            _require(depth == thread.depth, "depth-mismatch")
            if (zones, name) != (thread.zones, thread.name):
                self.result.findings.append(Problem("wrong-restating", self.offset))
            thread.time = time
        else:
            self.threads[index] = Thread(time, depth, zones, name, floor=depth)
            self.result.events += [Event(index, at, "zone_start", self._name(zone)) for at, zone in zones]
            if name != b"":
                self.result.events.append(Event(index, time, "thread_name", self._name(name)))
        return index, reach

    def _event(self, body: Body, index: int, reach: int) -> None:
        self.offset, thread = body.position, self.threads[index]
        count, event_id = divmod(body.unsigned(1), 32)
        _require(event_id < len(EVENTS), "reserved-id")
        kind, named, number_count = EVENTS[event_id]
        time = thread.time + body.groups(count)
        _require(time <= MAX_TIME, "time-overflow")
        _require(kind != "zone_end" or thread.depth > 0, "no-open-zone")
        name: Reference = b""
        if event_id in (1, 2, 3):
            name = body.defined(body.groups(event_id))
        elif named:
            name = body.name(MAX_MARK if kind == "mark" else MAX_INLINE)
        if kind == "value":
            type_byte = body.unsigned(1)
            _require(type_byte in TYPES, "unknown-type")
            kind = TYPES[type_byte]
        numbers = tuple(body.number() for _ in range(number_count))
        _require(kind != "span" or time - numbers[0] >= reach, "span-reach")
        _require(kind != "float" or numbers[0] < 2**32, "spare-bits")
        kind = thread.advance(kind, time, name)
        self.result.events.append(Event(index, time, kind, self._name(name) if named else None, numbers))

    def _name(self, reference: Reference) -> Name:
        return self.sites[reference - 1] if isinstance(reference, int) else Name(reference)


def decode(data: bytes) -> Decoded:
    """Reads and classifies any bytes as a version 2 file."""
    reader = Reader(data)
    try:
        reader.read()
    except Fault as fault:
        reader.result.fault, reader.result.findings = Problem(fault.args[0], reader.offset), []
    return reader.result
