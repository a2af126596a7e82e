"""Whole files: the steps of section 5.1, and the findings of 5.2."""

from ...v1.model.events import Problem
from ...v1.model.parser import Checks, Fault
from .events import EVENTS, MAX_BODY, MAX_INLINE, MAX_MARK, MAX_RESTATED, MAX_TIME, SIGNATURE, TYPES
from .events import Decoded, Event, Header, Name
from .fields import Body, Reference, checksum, limited
from .threads import Thread


class Reader:
    def __init__(self, data: bytes, checks: Checks) -> None:
        self.data = data
        self.checks = checks
        self.offset = 0  # of the chunk or event being read, which is where a fault in it is
        self.sites: list[Name] = []
        self.threads: dict[int, Thread] = {}
        self.result = Decoded()

    def read(self) -> None:
        self.checks.hold(self.data.startswith(SIGNATURE), "bad-signature")
        self.offset, count = len(SIGNATURE), 0
        self.checks.hold(self.offset != len(self.data), "truncated-chunk")
        while self.offset < len(self.data) and (body := self._frame()):
            kind = self.data[self.offset:self.offset + 4]
            self.checks.hold(self.result.header is None if kind == b"HEAD" else count > 0, "misplaced-chunk")
            try:
                self._chunk(kind, body, count)
            except Fault as fault:
                if fault.args[0] != body.CUT or not self.checks.excuses():
                    raise
            self.offset, count = body.end + 4, count + 1
        if not self.result.finished:
            self.result.findings.append(Problem("unfinished", self.offset))

    def _frame(self) -> Body | None:
        """None if a fault is excused, after which there is no chunk to read."""
        data, start, hold = self.data, self.offset, self.checks.hold
        if not hold(not self.result.finished, "after-end"):
            return None
        if not hold(start + 8 <= len(data), "truncated-chunk"):
            return None
        size = int.from_bytes(data[start + 4:start + 8], "little")
        end = start + 8 + limited(size, MAX_BODY, self.checks, "chunk-size")
        if not hold(end + 4 <= len(data), "truncated-chunk"):
            return None
        hold(int.from_bytes(data[end:end + 4], "little") == checksum(data[start:end]), "bad-checksum")
        return Body(data, start + 8, end, self.checks, len(self.sites))

    def _chunk(self, kind: bytes, body: Body, chunks_before: int) -> None:
        if kind == b"HEAD":
            numbers = [body.number() for _ in range(4)]
            self.result.header = Header(body.text(), *numbers)
        elif kind == b"SITE":
            self.checks.hold(body.number() == len(self.sites) + 1, "site-number")
            while body.position < body.end:
                self.sites.append(Name(body.text(), body.text(), body.number()))
        elif kind == b"EVTS":
            index, reach = self._opening(body)
            self._event(body, index, reach)
            while body.position < body.end:
                self._event(body, index, reach)
        elif kind == b"DONE":
            self.checks.hold(body.number() == chunks_before, "chunk-count")
            self.result.finished = True

    def _opening(self, body: Body) -> tuple[int, int]:
        """Returns the chunk's thread and reach."""
        index, depth, time = body.unsigned(4), body.unsigned(4), body.unsigned(8)
        self.checks.hold(time <= MAX_TIME, "time-overflow")
        reach = body.unsigned(8)
        zones: list[tuple[int, Reference]] = []
        for _ in range(min(depth, MAX_RESTATED)):
            start = body.number()
            self.checks.hold((zones[-1][0] if zones else 0) <= start <= time, "time-backward")
            zones.append((start, body.name()))
        name = body.name()
        if thread := self.threads.get(index):
            self.checks.hold(time >= thread.time, "time-backward")
            self.checks.hold(depth == thread.depth, "depth-mismatch")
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
        if not self.checks.hold(event_id < len(EVENTS), "reserved-id"):
            event_id = self.checks.way
        kind, named, number_count = EVENTS[event_id]
        time = thread.time + body.groups(count)
        self.checks.hold(not thread.time <= MAX_TIME < time, "time-overflow")
        if not self.checks.hold(kind != "zone_end" or thread.depth > 0, "no-open-zone"):
            kind = "heartbeat"
        name: Reference = b""
        if event_id in (1, 2, 3):
            name = body.defined(body.groups(event_id))
        elif named:
            name = body.name(MAX_MARK if kind == "mark" else MAX_INLINE)
        if kind == "value":
            type_byte = body.unsigned(1)
            kind = TYPES[type_byte] if self.checks.hold(type_byte in TYPES, "unknown-type") else "uint"
        numbers = tuple(body.number() for _ in range(number_count))
        self.checks.hold(kind != "span" or time - numbers[0] >= reach, "span-reach")
        self.checks.hold(kind != "float" or numbers[0] < 2**32, "spare-bits")
        kind = thread.advance(kind, time, name)
        self.result.events.append(Event(index, time, kind, self._name(name) if named else None, numbers))

    def _name(self, reference: Reference) -> Name:
        return self.sites[reference - 1] if isinstance(reference, int) else Name(reference)


def decode(data: bytes, way: int | None = None) -> Decoded:
    """Reads and classifies any bytes as a version 2 file. `Checks` explains `way`."""
    reader = Reader(data, Checks(way))
    try:
        reader.read()
    except Fault as fault:
        reader.result.fault, reader.result.findings = Problem(fault.args[0], reader.offset), []
    return reader.result
