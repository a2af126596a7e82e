"""Builds and takes apart Unreal traces. It shares nothing with the C, down to the LZ4 library."""

from struct import calcsize, pack, unpack_from

START = 10**9
TYPES = {
    "B": 0x00,
    "H": 0x01,
    "I": 0x02,
    "Q": 0x03,
    "i": 0x12,
    "d": 0x43,
    "bytes": 0x80,
    "text": 0x88,
    "wide": 0x89,
}
EVENTS = {
    "$Trace.NewTrace": (5, {"StartCycle": "Q", "CycleFrequency": "Q", "Endian": "H", "PointerSize": "B"}),
    "$Trace.ThreadInfo": (7, {"ThreadId": "I", "SystemId": "I", "SortHint": "i", "Name": "text"}),
    "$Trace.ThreadTiming": (4, {"BaseTimestamp": "Q"}),
    "CpuProfiler.EventSpec": (7, {"Id": "I", "Name": "text", "File": "text", "Line": "I"}),
    "CpuProfiler.EventBatch": (6, {"Data": "bytes"}),
    "CpuProfiler.EventBatchV2": (6, {"Data": "bytes"}),
    "CpuProfiler.EventBatchV3": (6, {"Data": "bytes"}),
    "CpuProfiler.EndThread": (4, {"Cycle": "Q"}),
    "CpuProfiler.MetadataSpec": (7, {"Id": "I", "Name": "text", "NameFormat": "wide", "FieldNames": "bytes"}),
    "CpuProfiler.Metadata": (6, {"Id": "I", "SpecId": "I", "Metadata": "bytes"}),
    "Cpu.Load": (0, {"Size": "I"}),
    "Logging.LogMessage": (2, {"Cycle": "Q", "Text": "wide"}),
    "Logging.LogCategory": (7, {"Name": "text"}),
}


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def lz4_length(length):
    return b"" if length < 15 else b"\xff" * ((length - 15) // 255) + bytes([(length - 15) % 255])


def lz4_compress(data):
    out, seen, anchor, at = b"", {}, 0, 0
    while at < len(data) - 12:
        key = data[at:at + 4]
        earlier, seen[key] = seen.get(key), at
        if earlier is None:
            at += 1
            continue
        out += bytes([min(at - anchor, 15) << 4]) + lz4_length(at - anchor) + data[anchor:at]
        out += pack("<H", at - earlier)
        at = anchor = at + 4
    return out + bytes([min(len(data) - anchor, 15) << 4]) + lz4_length(len(data) - anchor) + data[anchor:]


def lz4_decompress(block):
    source, out = iter(block), bytearray()

    def length(nibble):
        extra = 255 if nibble == 15 else 0
        while extra == 255:
            extra = next(source)
            nibble += extra
        return nibble

    for token in source:
        out += bytes([next(source) for _ in range(length(token >> 4))])
        low = next(source, None)
        if low is not None:
            distance = low | next(source) << 8
            for _ in range(length(token & 15) + 4):
                out.append(out[-distance])
    return bytes(out)


def packet(stream, payload, compress=False):
    if compress:
        block = lz4_compress(payload)
        return pack("<HHH", 6 + len(block), stream | 0x8000, len(payload)) + block
    return pack("<HH", 4 + len(payload), stream) + payload


def unpack_packets(data):
    """(stream, payload) of each packet."""
    at = 8 + unpack_from("<H", data, 4)[0]
    while at < len(data):
        size, word = unpack_from("<HH", data, at)
        body = data[at + 4:at + size]
        yield word & 0x3FFF, lz4_decompress(body[2:]) if word & 0x8000 else body
        at += size


def record(uid, body):
    return pack("<HH", uid, len(body)) + body


class Trace:
    """`pieces` is a list of (stream, bytes) in file order, which tests may rearrange."""

    def __init__(self, protocol=7, version=3, start=START, frequency=10**9, events=None, aux_size=1 << 18):
        self.protocol, self.version, self.start, self.aux_size = protocol, version, start, aux_size
        self.events = {**EVENTS, **(events or {})}
        self.uids = {name: 16 + 11 * i + protocol for i, name in enumerate(self.events)}
        self.pieces = [(0, b"".join(map(self.declaration, self.events)))]
        self.add(1, "$Trace.NewTrace", StartCycle=start, CycleFrequency=frequency, Endian=0x524D)

    def declaration(self, name):
        flags, fields = self.events[name]
        logger, event = name.encode().split(b".")
        body, offset = pack("<HBBBB", self.uids[name], len(fields), flags, len(logger), len(event)), 0
        for field, code in fields.items():
            size = calcsize(code) if len(code) == 1 else 0
            body += b"\0\0" * (self.protocol > 5) + pack("<HHBB", offset, size, TYPES[code], len(field))
            offset += size
        body += logger + event + "".join(fields).encode()
        return record(0, body + bytes(len(body) % 2))

    def add(self, stream, name, **values):
        flags, fields = self.events[name]
        shift = int(stream > 1)
        body = b"".join(
            pack("<" + code, values.get(field, 0)) for field, code in fields.items() if len(code) == 1
        )
        for index, (field, code) in enumerate(fields.items()):
            data = values.get(field, b"") if len(code) > 1 else b""
            if isinstance(data, str):
                data = data.encode("utf-16le" if code == "wide" else "utf-8")
            for at in range(0, len(data), self.aux_size):
                part = data[at:at + self.aux_size]
                body += pack("<I", 1 << shift | index << 8 | len(part) << 13) + part
        body += bytes([3 << shift]) if flags & 2 else b""
        uid = self.uids[name]
        if stream > 1:
            packed_uid = bytes([uid << 1]) if uid < 128 and uid % 2 else pack("<H", uid << 1 | 1)
            self.pieces.append((stream, packed_uid + (b"" if flags & 4 else b"\1\2\3") + body))
        else:
            self.pieces.append((stream, record(uid, body)))

    def specs(self, *names):
        for number, name in enumerate(names, 1):
            self.add(1, "CpuProfiler.EventSpec", Id=number, Name=name, File="game.cpp", Line=number)

    def raw_batch(self, stream, data):
        self.add(stream, "CpuProfiler.EventBatch" + ["", "V2", "V3"][self.version - 1], Data=data)

    def batch(self, stream, *records):
        """Each record is (cycles since the start, action, numbers...)."""
        data, last = [], -self.start
        for time, action, *numbers in records:
            bits = {"leave": 0, "enter": 1, "metadata": 1, "suspend": 2, "resume": 3}[action]
            if self.version == 3 and bits == 1:
                numbers = [numbers[0] << 1 | (action == "metadata")]
            data += map(varint, [(time - last) << min(self.version, 2) | bits, *numbers])
            last = time
        self.raw_batch(stream, b"".join(data))

    def timed(self, stream, time, enters, is_absolute=False):
        if is_absolute:
            self.pieces.append((stream, pack("<BQ", 0x0C if enters else 0x0E, self.start + time)))
        else:
            first = 0x10 if enters else 0x12 if self.protocol == 7 else 0x18
            self.pieces.append((stream, pack("<Q", time << 8 | first)))

    def header(self):
        return b"ECRT\3\5" if self.protocol == 5 else b"2CRT\4\0\2\0\0\0\4" + bytes([self.protocol])

    def to_bytes(self, compress=False, packet_size=60000):
        packets = [
            packet(stream, data[at:at + packet_size], compress)
            for stream, data in self.pieces
            for at in range(0, len(data), packet_size)
        ]
        return self.header() + b"".join(packets) + packet(0x3FFF, b"") * (self.protocol > 5)
