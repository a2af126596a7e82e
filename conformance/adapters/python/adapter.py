"""An example adapter: a reader and a writer that follow spec/tharsis-prof.md, behind spec/annex.md.

    tprof conform --serve -- python3 conformance/adapters/python/adapter.py

To test your own codec, keep the part from "The adapter" down and call your code from the modes.
"""

import struct
import sys
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import Callable, Iterator, NamedTuple

CHECKPOINT, ZONE_START, ZONE_END, INFO, VARIABLE = range(5)
EVENT_KINDS = ("checkpoint", "zone_start", "zone_end", "info")
VALUE_TYPES = {1: "int", 2: "uint", 3: "float"}
TYPE_BYTES = {kind: byte for byte, kind in VALUE_TYPES.items()}
MAX_GAP = 2**49 - 1
MAX_TIME = 2**56 - 1


class Event(NamedTuple):
    """The fields of a line of an events listing."""

    time: int
    kind: str
    payload: str = ""


@dataclass
class Invalid(Exception):
    error_class: str
    offset: int


class Refused(Exception):
    """A request that has no canonical encoding."""


# Reading (sections 2, 3 and 7)


class Reader:
    """Reads events from data[start:end]. Running out of bytes is the error class `if_short`."""

    def __init__(self, data: bytes, start: int, end: int, time: int, if_short: str) -> None:
        self.data, self.end, self.time, self.if_short = data, end, time, if_short
        self.offset = self.event_offset = start

    def require(self, condition: bool, error_class: str) -> None:
        if not condition:
            raise Invalid(error_class, self.event_offset)

    def take(self, count: int) -> bytes:
        self.offset += count
        self.require(self.offset <= self.end, self.if_short)
        return self.data[self.offset - count:self.offset]

    def groups(self, count: int) -> int:
        number = 0
        for index in range(count):  # One at a time: a missing mark shows before a missing byte.
            group = self.take(1)[0]
            self.require(group >= 0x80, "unmarked-group")
            number |= (group & 0x7F) << 7 * index
        return number

    def variable(self) -> Event:
        type_byte = self.take(1)[0]
        self.require(type_byte in VALUE_TYPES, "unknown-type")
        number = self.groups(5)
        self.require(number < 2**32, "spare-bits")
        kind, bits = VALUE_TYPES[type_byte], number.to_bytes(4, "little")
        if kind == "float":  # Never a Python float, which would change a signalling NaN.
            return Event(self.time, kind, bits.hex())
        return Event(self.time, kind, str(int.from_bytes(bits, "big", signed=kind == "int")))

    def event(self) -> Event:
        """Steps 2 to 7 of section 3.1."""
        self.event_offset = self.offset
        count, event_id = divmod(self.take(1)[0], 32)
        self.require(event_id <= VARIABLE, "reserved-id")
        if event_id == CHECKPOINT:
            self.require(count == 0, "checkpoint-count")
            time = self.groups(8)
            self.require(time >= self.time, "time-backward")
            self.time = time
        else:
            self.time += self.groups(count)
            self.require(self.time <= MAX_TIME, "time-overflow")
        if event_id == VARIABLE:
            return self.variable()
        string = self.take(self.take(1)[0]) if event_id == INFO else b""
        return Event(self.time, EVENT_KINDS[event_id], string.hex())


def read_stream(data: bytes) -> Iterator[tuple[int, Event]]:
    """Yields each event with its offset."""
    zeros_start = len(data.rstrip(b"\0"))
    reader = Reader(data, 0, len(data), 0, "truncated")
    while (offset := reader.offset) < zeros_start:
        yield offset, reader.event()
    if offset < len(data):
        raise Invalid("zero-tail", offset)


def read_framing(data: bytes) -> Iterator[tuple[int, Event]]:
    """Yields each event with its thread index."""
    zeros_start = len(data.rstrip(b"\0"))
    times: dict[int, int] = {}
    offset = 0
    while offset < zeros_start:
        thread, size = struct.unpack("<II", data[offset:offset + 8].ljust(8, b"\0"))
        if thread >= 1024:
            raise Invalid("thread-index", offset)
        if offset + 8 > len(data):
            raise Invalid("truncated-chunk", offset)
        if size == 0:
            raise Invalid("empty-chunk", offset)
        end = offset + 8 + size
        if_short = "split-event" if end <= len(data) else "truncated-chunk"
        reader = Reader(data, offset + 8, min(end, len(data)), times.get(thread, 0), if_short)
        while reader.offset < end:
            yield thread, reader.event()
        times[thread], offset = reader.time, end
    if offset < len(data):
        raise Invalid("zero-tail", offset)


# Writing (section 5)


def to_groups(number: int, count: int) -> bytes:
    return bytes(0x80 | (number >> 7 * index) & 0x7F for index in range(count))


def encode(event: Event, previous_time: int) -> bytes:
    time, kind, payload = event
    if not previous_time <= time <= MAX_TIME:
        raise Refused("the time is out of order or too large")
    if kind == "checkpoint":
        return bytes([CHECKPOINT]) + to_groups(time, 8)
    gap = time - previous_time
    if gap > MAX_GAP:
        raise Refused("the gap is too large")
    count = (gap.bit_length() + 6) // 7
    event_id = VARIABLE if kind in TYPE_BYTES else EVENT_KINDS.index(kind)
    head = bytes([count << 5 | event_id]) + to_groups(gap, count)
    if event_id == INFO:
        name = bytes.fromhex(payload)
        if not 1 <= len(name) <= 255 or 0 in name:
            raise Refused("the name is empty, too long or holds 00")
        return head + bytes([len(name)]) + name
    if event_id == VARIABLE:
        bits = (int(payload, 16 if kind == "float" else 10) % 2**32).to_bytes(4, "big")
        return head + bytes([TYPE_BYTES[kind]]) + to_groups(int.from_bytes(bits, "little"), 5)
    return head


# The adapter: each mode turns its input into pieces of output (annex, part B)


def line(*fields: object) -> bytes:
    return "\t".join(map(str, fields)).encode() + b"\n"


def names(event: Event, previous: Event) -> bool:
    """NAME-2, given that `previous` is a ZoneStart or a Variable."""
    return event.kind == "info" and event.time == previous.time


def events_mode(data: bytes) -> Iterator[bytes]:
    return (line(*event) for _, event in read_stream(data))


def threads_mode(data: bytes) -> Iterator[bytes]:
    return (line(thread, *event) for thread, event in read_framing(data))


@dataclass
class Zone:
    id: int
    parent: int
    level: int
    start: int
    name: str = ""

    def closed_at(self, time: int) -> bytes:
        return line(self.id, self.parent, self.level, self.start, time - self.start, self.name)


def zones_mode(data: bytes) -> Iterator[bytes]:
    stack: list[Zone] = []
    started = 0
    previous = Event(0, "")
    for _, event in read_stream(data):
        if event.kind == "zone_start":
            started += 1
            stack.append(Zone(started, stack[-1].id if stack else 0, len(stack) + 1, event.time))
        elif event.kind == "zone_end" and stack:
            yield stack.pop().closed_at(event.time)
        elif previous.kind == "zone_start" and names(event, previous):
            stack[-1].name = event.payload
        previous = event
    yield from (zone.closed_at(previous.time) for zone in reversed(stack))


def vars_mode(data: bytes) -> Iterator[bytes]:
    previous = Event(0, "")
    for _, event in read_stream(data):
        if previous.kind in TYPE_BYTES and names(event, previous):
            yield line(event.time, event.payload, previous.kind, previous.payload)
        previous = event


def seek_mode(data: bytes) -> Iterator[bytes]:
    """Reads from the start, which is always right. Section 6 has a faster way."""
    asked, _, stream = data.partition(b"\n")
    times = {offset: event.time for offset, event in read_stream(stream) if event.kind == "checkpoint"}
    offsets = list(times)

    def fields(index: int) -> tuple[object, object]:
        return (offsets[index], times[offsets[index]]) if 0 <= index < len(offsets) else ("-", "-")

    for offset in map(int, asked.split()):
        yield line(offset, *fields(bisect_right(offsets, offset) - 1), *fields(bisect_left(offsets, offset)))


def write_mode(listing: bytes) -> Iterator[bytes]:
    previous_time = depth = 0
    for text in listing.decode().splitlines():
        time, kind, payload = text.split("\t")
        depth += (kind == "zone_start") - (kind == "zone_end")
        if depth < 0:
            raise Refused("no zone is open")
        yield encode(Event(int(time), kind, payload), previous_time)
        previous_time = int(time)


MODES: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "events": events_mode,
    "zones": zones_mode,
    "vars": vars_mode,
    "write": write_mode,
    "threads": threads_mode,
    "seek": seek_mode,
}


def run(mode: str, data: bytes) -> tuple[int, bytes, bytes]:
    """Returns the exit status, standard output and standard error."""
    if mode not in MODES:
        return 77, b"", b""
    output = bytearray()
    try:
        for piece in MODES[mode](data):
            output += piece
    except Invalid as fault:
        return 65, bytes(output), f"tprof-error: {fault.error_class} {fault.offset}\n".encode()
    except Refused as reason:
        return 65, b"", f"refused: {reason}\n".encode()
    return 0, bytes(output), b""


def serve() -> None:
    while request := sys.stdin.buffer.readline():
        mode, length = request.decode().split()
        status, output, errors = run(mode, sys.stdin.buffer.read(int(length)))
        sys.stdout.buffer.write(f"{status} {len(output)} {len(errors)}\n".encode() + output + errors)
        sys.stdout.buffer.flush()


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(f"usage: adapter.py {'|'.join(MODES)}|serve")
    if sys.argv[1] == "serve":
        serve()
        return 0
    status, output, errors = run(sys.argv[1], sys.stdin.buffer.read())
    sys.stdout.buffer.write(output)
    sys.stderr.buffer.write(errors)
    return status


if __name__ == "__main__":
    sys.exit(main())
