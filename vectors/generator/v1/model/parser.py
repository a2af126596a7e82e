"""Bytes to one event: steps 2 to 7 of section 3.1."""

from .events import CHECKPOINT, INFO, MAX_TIME, TYPES, VARIABLE, ZONE_END, ZONE_START, Event


class Fault(Exception):
    """Its argument is the error class."""


class Cursor:
    """A position in `data`, which sees no byte from `end` on."""

    CUT = "truncated"  # the error class of a byte that is missing

    def __init__(self, data: bytes, position: int, end: int) -> None:
        self.data = data
        self.position = position
        self.end = end

    def groups(self, count: int) -> int:
        number = 0
        for index in range(count):
            group = self.take(1)[0]
            if group < 0x80:
                raise Fault("unmarked-group")
            number += (group - 0x80) << (7 * index)
        return number

    def take(self, size: int) -> bytes:
        if self.position + size > self.end:
            raise Fault(self.CUT)
        self.position += size
        return self.data[self.position - size:self.position]


class Parser(Cursor):
    def event(self, now: int) -> tuple[Event, bool]:
        """The next event, and whether its gap is overlong."""
        count, event_id = divmod(self.take(1)[0], 32)
        if event_id > VARIABLE:
            raise Fault("reserved-id")
        if event_id == CHECKPOINT:
            return self._checkpoint(count, now), False
        time = now + self.groups(count)
        if time > MAX_TIME:
            raise Fault("time-overflow")
        overlong = count > 0 and self.data[self.position - 1] == 0x80
        return self._payload(event_id, time), overlong

    def _checkpoint(self, count: int, now: int) -> Event:
        if count:
            raise Fault("checkpoint-count")
        time = self.groups(8)
        if time < now:
            raise Fault("time-backward")
        return Event(time, "checkpoint")

    def _payload(self, event_id: int, time: int) -> Event:
        if event_id == ZONE_START:
            return Event(time, "zone_start")
        if event_id == ZONE_END:
            return Event(time, "zone_end")
        if event_id == INFO:
            return Event(time, "info", self.take(self.take(1)[0]))
        kind = TYPES.get(self.take(1)[0])
        if kind is None:
            raise Fault("unknown-type")
        reversed_bits = self.groups(5)
        if reversed_bits >= 2**32:
            raise Fault("spare-bits")
        return Event(
            time, kind, value=int.from_bytes(reversed_bits.to_bytes(4, "little"), "big", signed=kind == "int")
        )
