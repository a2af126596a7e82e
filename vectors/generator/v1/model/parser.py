"""Bytes to one event: steps 2 to 7 of section 3.1."""

from .events import CHECKPOINT, INFO, MAX_TIME, TYPES, VARIABLE, ZONE_END, ZONE_START, Event


class Fault(Exception):
    """Its argument is the error class."""


class Checks:
    """Every check goes through this. Given a `way`, it lets the first fault pass, as a reader that lacks that
    check would. Where such readers differ in how they go on, the way picks one."""

    WAYS = range(13)

    def __init__(self, way: int | None = None) -> None:
        self.way = way or 0
        self._is_strict = way is None

    def excuses(self) -> bool:
        was_strict, self._is_strict = self._is_strict, True
        return not was_strict

    def hold(self, condition: bool, error_class: str) -> bool:
        """False if it does not, but is excused."""
        if not condition and not self.excuses():
            raise Fault(error_class)
        return condition


class Cursor:
    """A position in `data`, which sees no byte from `end` on."""

    CUT = "truncated"  # the error class of a byte that is missing

    def __init__(self, data: bytes, position: int, end: int, checks: Checks) -> None:
        self.data = data
        self.position = position
        self.end = end
        self.checks = checks

    def groups(self, count: int) -> int:
        number = 0
        for index in range(count):
            group = self.take(1)[0]
            self.checks.hold(group >= 0x80, "unmarked-group")
            number += group % 0x80 << (7 * index)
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
        if not self.checks.hold(event_id <= VARIABLE, "reserved-id"):
            event_id = self.checks.way % (VARIABLE + 1)
        if event_id == CHECKPOINT:
            return self._checkpoint(count, now), False
        time = now + self.groups(count)
        self.checks.hold(not now <= MAX_TIME < time, "time-overflow")
        overlong = count > 0 and self.data[self.position - 1] == 0x80
        return self._payload(event_id, time), overlong

    def _checkpoint(self, count: int, now: int) -> Event:
        if not self.checks.hold(count == 0, "checkpoint-count") and self.checks.way:
            self.groups(count)
        time = self.groups(8)
        self.checks.hold(time >= now, "time-backward")
        return Event(time, "checkpoint")

    def _payload(self, event_id: int, time: int) -> Event:
        if event_id == ZONE_START:
            return Event(time, "zone_start")
        if event_id == ZONE_END:
            return Event(time, "zone_end")
        if event_id == INFO:
            return Event(time, "info", self.take(self.take(1)[0]))
        type_byte = self.take(1)[0]
        kind = TYPES[type_byte] if self.checks.hold(type_byte in TYPES, "unknown-type") else "uint"
        *reversed_bytes, spare = self.groups(5).to_bytes(5, "little")
        self.checks.hold(spare == 0, "spare-bits")
        return Event(time, kind, value=int.from_bytes(reversed_bytes, "big", signed=kind == "int"))
