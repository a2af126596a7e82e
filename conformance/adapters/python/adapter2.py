#!/usr/bin/env python3
"""An example adapter for version 2 of the Tharsis.prof format, written from the specification alone.

Usage: adapter2.py events2|write2|serve. The IDs in comments are those of spec/tharsis-prof-2.md.
"""

import struct
import sys
from dataclasses import dataclass, field

SIGNATURE = b"\x89TP2\r\n\x1a\n"
MAX_BODY = 1 << 22
MAX_INLINE = 255
MAX_INLINE_MARK = 1 << 16
MAX_TEXT = 1 << 20
MAX_RESTATED = 1024
MAX_TIME = (1 << 63) - 1
MAX_GAP = (1 << 49) - 1
MAX_DEPTH = (1 << 32) - 1
FULL_CHUNK = 1 << 16

ZONE_END, ZONE_START = 0, 4  # IDs 1 to 3 are a ZoneStart whose site has that many groups
SPAN, VALUE, MARK, FRAME, THREAD_NAME, WAIT, DROPPED, HEARTBEAT = range(5, 13)
INT, UINT, FLOAT, DOUBLE = range(1, 5)
TYPES = {"int": INT, "uint": UINT, "float": FLOAT, "double": DOUBLE}

DONE, REJECTED, SKIPPED = 0, 65, 77


def crc_of_byte(crc: int) -> int:
    for _ in range(8):
        crc = (crc >> 1) ^ (0x82F63B78 if crc & 1 else 0)
    return crc


CRC_TABLE = [crc_of_byte(byte) for byte in range(256)]


def checksum(data: bytes) -> bytes:
    crc = 0xFFFFFFFF
    for byte in data:
        crc = CRC_TABLE[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return struct.pack("<I", crc ^ 0xFFFFFFFF)


# Reading. A name is held as its three fields of the listing: name, file and line.

NO_NAME = "\t\t0"


class Fault(Exception):
    """The file is invalid. The argument is the error class."""


class Body:
    """The fields of one chunk's body, read in order (section 1)."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0

    def has_more(self) -> bool:
        return self.position < len(self.data)

    def take(self, size: int) -> bytes:
        start = self.position
        self.position += size
        if self.position > len(self.data):
            raise Fault("overrun")  # FIELD-4
        return self.data[start:self.position]

    def byte(self) -> int:
        return self.take(1)[0]

    def unsigned(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def groups(self, count: int) -> int:
        value = 0
        for index in range(count):
            group = self.byte()
            if group < 0x80:
                raise Fault("unmarked-group")  # FIELD-1
            value |= (group & 0x7F) << (7 * index)
        return value

    def number(self) -> int:
        count = self.byte()
        if count > 10:
            raise Fault("number-overflow")  # FIELD-2
        value = self.groups(count)
        if value >> 64:
            raise Fault("number-overflow")
        return value

    def hex_text(self, limit: int) -> str:
        length = self.number()
        if length > limit:
            raise Fault("text-length")  # FIELD-3
        return self.take(length).hex()


@dataclass
class ThreadState:
    """What a reader keeps for each thread (OPEN-1)."""

    time: int
    depth: int
    floor: int  # Open zones beyond the restated ones and up to this depth had no ZoneStart (OPEN-6)


class Reader:
    """Follows the steps of section 5.1. After a Fault, `lines` and `offset` say how far it came."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.offset = 0
        self.sites: list[str] = []
        self.threads: dict[int, ThreadState] = {}

    def read(self, data: bytes) -> None:
        if not data.startswith(SIGNATURE):
            raise Fault("bad-signature")  # CHUNK-1
        start, count, kind = len(SIGNATURE), 0, b""
        while start < len(data) or count == 0:  # DONE-3: the file may end after any chunk
            self.offset = start
            if kind == b"DONE":
                raise Fault("after-end")  # DONE-2
            kind, body = self.chunk(data, start)
            if (kind == b"HEAD") != (count == 0):
                raise Fault("misplaced-chunk")  # CHUNK-5
            match kind:  # CHUNK-6: any other kind is skipped
                case b"HEAD":
                    self.read_head(body)
                case b"SITE":
                    self.read_sites(body)
                case b"EVTS":
                    self.read_events(body, start + 8)
                case b"DONE":
                    if body.number() != count:
                        raise Fault("chunk-count")  # DONE-1
                    self.lines.append("end")
            start += 8 + len(body.data) + 4
            count += 1

    @staticmethod
    def chunk(data: bytes, start: int) -> tuple[bytes, Body]:
        if start + 8 > len(data):
            raise Fault("truncated-chunk")  # CHUNK-3
        kind, size = struct.unpack_from("<4sI", data, start)
        if size > MAX_BODY:
            raise Fault("chunk-size")  # CHUNK-2
        end = start + 8 + size
        if end + 4 > len(data):
            raise Fault("truncated-chunk")
        if checksum(data[start:end]) != data[end:end + 4]:
            raise Fault("bad-checksum")  # CHUNK-4
        return kind, Body(data[start + 8:end])

    def read_head(self, body: Body) -> None:
        numbers = [str(body.number()) for _ in range(4)]
        self.lines.append("\t".join(["header", body.hex_text(MAX_TEXT), *numbers]))  # HEAD-1

    def read_sites(self, body: Body) -> None:
        if body.number() != len(self.sites) + 1:
            raise Fault("site-number")  # SITE-1
        while body.has_more():
            self.sites.append(f"{body.hex_text(MAX_TEXT)}\t{body.hex_text(MAX_TEXT)}\t{body.number()}")

    def site(self, number: int) -> str:
        if not 1 <= number <= len(self.sites):
            raise Fault("unknown-site")  # SITE-2
        return self.sites[number - 1]

    def name(self, body: Body, limit: int = MAX_INLINE) -> str:
        number = body.number()
        return self.site(number) if number else body.hex_text(limit) + NO_NAME

    def read_events(self, body: Body, body_offset: int) -> None:
        number, depth, time = body.unsigned(4), body.unsigned(4), body.unsigned(8)
        if time > MAX_TIME:
            raise Fault("time-overflow")  # EVENT-2
        reach = body.unsigned(8)
        restated = self.restating(body, depth, time)

        thread = self.threads.get(number)
        if thread is None:  # OPEN-2, OPEN-3
            thread = self.threads[number] = ThreadState(time, depth, floor=depth)
            self.lines += (f"{number}\t{line}" for line in restated)
        elif time < thread.time:
            raise Fault("time-backward")  # OPEN-4
        elif depth != thread.depth:
            raise Fault("depth-mismatch")  # OPEN-5
        thread.time = time

        while True:  # There is at least one event
            self.offset = body_offset + body.position
            event = self.event(body, thread, reach)
            self.lines.append(f"{number}\t{thread.time}\t{event}")
            if not body.has_more():
                break

    def restating(self, body: Body, depth: int, time: int) -> list[str]:
        """Returns the lines, less the thread, that the restating gives in a first chunk."""
        lines = []
        previous = 0
        for _ in range(min(depth, MAX_RESTATED)):
            start = body.number()
            if not previous <= start <= time:
                raise Fault("time-backward")  # OPEN-4
            lines.append(f"{start}\tzone_start\t{self.name(body)}")
            previous = start
        site = body.number()
        name = self.site(site) if site else body.hex_text(MAX_INLINE) + NO_NAME
        if site or name != NO_NAME:  # OPEN-2: an empty name is still delivered if a site holds it
            lines.append(f"{time}\tthread_name\t{name}")
        return lines

    def event(self, body: Body, thread: ThreadState, reach: int) -> str:
        """Returns the event's line from its kind on."""
        gap_groups, event_id = divmod(body.byte(), 32)
        if event_id > HEARTBEAT:
            raise Fault("reserved-id")  # EVENT-1
        thread.time += body.groups(gap_groups)  # EVENT-7
        if thread.time > MAX_TIME:
            raise Fault("time-overflow")  # EVENT-2

        if event_id == ZONE_END:
            return self.end_zone(thread)
        if event_id <= ZONE_START:
            name = self.name(body) if event_id == ZONE_START else self.site(body.groups(event_id))
            thread.depth += 1
            return f"zone_start\t{name}"
        if event_id == SPAN:
            name, duration = self.name(body), body.number()
            if thread.time - duration < reach:
                raise Fault("span-reach")  # EVENT-4
            return f"span\t{name}\t{duration}"
        if event_id == VALUE:
            return self.value(body)
        if event_id == MARK:
            return f"mark\t{self.name(body, MAX_INLINE_MARK)}"
        if event_id == FRAME:
            return f"frame\t{body.number()}"
        if event_id == THREAD_NAME:
            return f"thread_name\t{self.name(body)}"
        if event_id == WAIT:
            return f"wait\t{body.number()}"
        if event_id == DROPPED:
            return f"dropped\t{body.number()}\t{body.number()}"
        return "heartbeat"

    @staticmethod
    def end_zone(thread: ThreadState) -> str:
        if thread.depth == 0:
            raise Fault("no-open-zone")  # EVENT-3
        never_started = thread.depth == thread.floor > MAX_RESTATED
        thread.depth -= 1
        if never_started:  # OPEN-6
            thread.floor -= 1
            return "heartbeat"
        return "zone_end"

    def value(self, body: Body) -> str:
        name, value_type = self.name(body), body.byte()
        if not INT <= value_type <= DOUBLE:
            raise Fault("unknown-type")  # EVENT-5
        bits = body.number()
        if value_type == INT:
            return f"int\t{name}\t{bits - (1 << 64) if bits >> 63 else bits}"
        if value_type == UINT:
            return f"uint\t{name}\t{bits}"
        if value_type == DOUBLE:
            return f"double\t{name}\t{bits:016x}"
        if bits >> 32:
            raise Fault("spare-bits")  # EVENT-6
        return f"float\t{name}\t{bits:08x}"


# Writing. Every name gets a site, so no inline limit matters.


class Refusal(Exception):
    """A request is bad (PUT-2). The argument says why."""


def encode_groups(value: int) -> bytes:
    return bytes([0x80 | (value >> shift) & 0x7F for shift in range(0, value.bit_length(), 7)])


def encode_number(value: int) -> bytes:
    groups = encode_groups(value)
    return bytes([len(groups)]) + groups


def encode_text(hex_digits: str) -> bytes:
    text = bytes.fromhex(hex_digits)
    if len(text) > MAX_TEXT:
        raise Refusal(f"a text is longer than {MAX_TEXT} bytes")
    return encode_number(len(text)) + text


@dataclass
class Track:
    """What a writer keeps for each thread."""

    time: int = 0
    zones: list[tuple[int, int]] = field(default_factory=list)  # The start and site of each open zone
    name: bytes = b"\0\0"  # Encoded; at first inline and empty
    body: bytearray = field(default_factory=bytearray)  # The EVTS chunk under way, if any
    opening_size: int = 0


class Writer:
    def __init__(self, process: str, numbers: list[str]) -> None:
        self.chunks: list[bytes] = []
        self.sites: dict[tuple[str, str, str], int] = {}
        self.site_body = bytearray()  # The SITE chunk under way, if any
        self.tracks: dict[int, Track] = {}
        head = b"".join(encode_number(int(number)) for number in numbers) + encode_text(process)
        self.put_chunk(b"HEAD", head)

    def put_chunk(self, kind: bytes, body: bytes | bytearray) -> None:
        chunk = kind + struct.pack("<I", len(body)) + body
        self.chunks.append(chunk + checksum(chunk))

    def flush_sites(self) -> None:
        if self.site_body:
            self.put_chunk(b"SITE", self.site_body)
            self.site_body.clear()

    def flush_events(self, track: Track) -> None:
        if track.body:
            self.flush_sites()  # SITE-2: a site comes before its first use
            self.put_chunk(b"EVTS", track.body)
            track.body.clear()

    def site(self, name: str, file: str, line: str) -> int:
        key = (name, file, line)
        if key not in self.sites:
            self.sites[key] = len(self.sites) + 1
            if not self.site_body:
                self.site_body += encode_number(len(self.sites))
            self.site_body += encode_text(name) + encode_text(file) + encode_number(int(line))
            if len(self.site_body) >= FULL_CHUNK:
                self.flush_sites()
        return self.sites[key]

    def open_chunk(self, thread: int, track: Track, time: int) -> None:
        self.flush_events(track)
        track.time = time
        track.body += struct.pack("<IIQQ", thread, len(track.zones), time, 0)  # A reach of 0 is always right
        for start, site in track.zones[:MAX_RESTATED]:  # OPEN-7
            track.body += encode_number(start) + encode_number(site)
        track.body += track.name
        track.opening_size = len(track.body)

    def request(self, thread: int, time: int, event: list[str]) -> None:
        if thread not in self.tracks:
            self.tracks[thread] = Track()
        track = self.tracks[thread]
        if not track.time <= time <= MAX_TIME:
            raise Refusal(f"the time {time} goes backward or is too large")
        is_full = len(track.body) - track.opening_size >= FULL_CHUNK
        if not track.body or is_full or time - track.time > MAX_GAP:
            self.open_chunk(thread, track, time)
        gap = encode_groups(time - track.time)
        track.time = time
        event_id, payload = self.event(track, event)
        track.body += bytes([len(gap) << 5 | event_id]) + gap + payload

    def event(self, track: Track, event: list[str]) -> tuple[int, bytes]:
        """Returns the event's ID and payload, and keeps the track's zones and name up to date."""
        match event:
            case ["zone_start", name, file, line]:
                if len(track.zones) == MAX_DEPTH:
                    raise Refusal("too many zones are open")
                site = self.site(name, file, line)
                track.zones.append((track.time, site))
                groups = encode_groups(site)
                return (len(groups), groups) if len(groups) <= 3 else (ZONE_START, encode_number(site))
            case ["zone_end"]:
                if not track.zones:
                    raise Refusal("a zone ends and none is open")
                track.zones.pop()
                return ZONE_END, b""
            case ["span", name, file, line, duration]:
                if int(duration) > track.time:
                    raise Refusal("a span starts before time 0")
                return SPAN, encode_number(self.site(name, file, line)) + encode_number(int(duration))
            case [kind, name, file, line, value] if kind in TYPES:
                bits = int(value, 16 if TYPES[kind] >= FLOAT else 10) % (1 << 64)
                site = self.site(name, file, line)
                return VALUE, encode_number(site) + bytes([TYPES[kind]]) + encode_number(bits)
            case ["mark", name, file, line]:
                return MARK, encode_number(self.site(name, file, line))
            case ["frame", cpu_time]:
                return FRAME, encode_number(int(cpu_time))
            case ["thread_name", name, file, line]:
                track.name = encode_number(self.site(name, file, line))
                return THREAD_NAME, track.name
            case ["wait", duration]:
                return WAIT, encode_number(int(duration))
            case ["dropped", reason, count]:
                return DROPPED, encode_number(int(reason)) + encode_number(int(count))
            case ["heartbeat"]:
                return HEARTBEAT, b""
        raise Refusal("a line is not an event of the listing")

    def finish(self) -> bytes:
        for track in self.tracks.values():
            self.flush_events(track)
        self.put_chunk(b"DONE", encode_number(len(self.chunks)))  # DONE-4
        return SIGNATURE + b"".join(self.chunks)


# The adapter (annex B). Each mode returns its status, standard output and standard error.

Result = tuple[int, bytes, bytes]


def events2(data: bytes) -> Result:
    reader = Reader()
    status, error = DONE, ""
    try:
        reader.read(data)
    except Fault as fault:
        status, error = REJECTED, f"tprof-error: {fault} {reader.offset}\n"
    return status, "".join(line + "\n" for line in reader.lines).encode(), error.encode()


def write2(listing: bytes) -> Result:
    records = (line.split("\t") for line in listing.decode("ascii").splitlines() if line != "end")
    try:
        _, process, *numbers = next(records)
        writer = Writer(process, numbers)
        for thread, time, *event in records:
            writer.request(int(thread), int(time), event)
    except Refusal as refusal:
        return REJECTED, b"", f"refused: {refusal}\n".encode()
    return DONE, writer.finish(), b""


MODES = {"events2": events2, "write2": write2}


def serve() -> int:
    while request := sys.stdin.buffer.readline():
        mode, length = request.decode("ascii").split()
        data = sys.stdin.buffer.read(int(length))
        status, output, error = MODES[mode](data) if mode in MODES else (SKIPPED, b"", b"")
        sys.stdout.buffer.write(b"%d %d %d\n" % (status, len(output), len(error)) + output + error)
        sys.stdout.buffer.flush()
    return DONE


def main() -> int:
    mode = sys.argv[-1]
    if mode == "serve":
        return serve()
    if mode not in MODES:
        return SKIPPED
    status, output, error = MODES[mode](sys.stdin.buffer.read())
    sys.stdout.buffer.write(output)
    sys.stderr.buffer.write(error)
    return status


if __name__ == "__main__":
    sys.exit(main())
