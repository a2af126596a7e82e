"""Captures for the report's tests."""

import json
import random

from vectors.generator.v2 import model as model2
from vectors.generator.v2.model.events import Event, Header, Name

MARKUP = [b"</script><img id=injected src=x onerror=alert(1)>", b"<!--<script>", b"__proto__", b'"\\\xff\x1b']
MS = 10000


def gap(event_id, ticks):
    groups = [0x80 | ticks >> shift & 0x7F for shift in range(0, ticks.bit_length(), 7)]
    return bytes([len(groups) << 5 | event_id, *groups])


def start(name, after=0):
    return gap(1, after) + bytes([3, len(name)]) + name


def zone(name, inside=b"", ticks=0, after=0):
    """A zone of a raw stream, which lasts `ticks` longer than what is inside it."""
    return start(name, after) + inside + gap(2, ticks)


def variable(name, number, kind=2):
    bits = int.from_bytes(number.to_bytes(4, "big"), "little")
    return bytes([4, kind, *(0x80 | bits >> 7 * i & 0x7F for i in range(5)), 3, len(name)]) + name


def trace(events):
    return json.dumps(events).encode()


def call(name, at, length, thread=1):
    return {"ph": "X", "name": name, "ts": at, "dur": length, "pid": 1, "tid": thread}


def game():
    """After loading, 30 frames of 2 ms, 10 ms apart. Frame 17 takes 9 ms, for it loads 8 times."""
    events = [call("loading", 0, 100_000), call("audio", 0, 50_000, thread=2)]
    events += [call("mix", 260_000, 1000, thread=2), {**call("checkpoint", 264_000, 0), "ph": "i"}]
    for phase, at in [("b", 259_000), ("e", 266_000)]:
        events.append({"ph": phase, "name": "download", "cat": "net", "id": 1, "ts": at, "pid": 1, "tid": 1})
    for number in range(1, 31):
        at, loads = 90_000 + number * 10_000, 8 if number == 17 else 1
        events.append(call("frame", at, (loads + 1) * 1000))
        events += [call("load", at + i * 1000, 1000) for i in range(loads)]
        events.append({**call("heap", at + 1, 0), "ph": "C", "args": {"value": 60_000 + number % 6}})
    return trace(events)


def recorded():
    """What only version 2 holds, 2,000 s into its clock."""
    events = [
        (0, "zone_start", Name(b"update", b"ai.c", 10)),
        (1, "uint", Name(b"bytes"), (2**53 + 1,)),
        (100, "dropped", None, (0, 7)),
        (600, "wait", None, (400_000,)),
        (700, "uint", Name(b"bytes"), (2**64 - 1,)),
        (900, "zone_start", Name(b"update", b"hud.c", 20)),
        (950, "zone_end"),
        (1000, "zone_end"),
    ]
    return model2.encode(Header(), [Event(0, 2000 * 10**9 + 1000 * us, *rest) for us, *rest in events])


def tall():
    """100 threads with a zone each, and then one that is 300 levels deep."""
    events = [call(f"job {thread}" if thread > 1 else "frame", 0, 1000, thread) for thread in range(1, 101)]
    return trace(events + [call(f"a_long_name_at_level_{i}", i, 1000 - 2 * i, 101) for i in range(1, 301)])


def two_threads_of_frames():
    return trace([call("frame", i * 100, 10 * thread + i, thread) for thread in (1, 2) for i in range(5)])


def large():
    """60,000 frames of 75 zones. Two are slow, for different causes."""
    work = zone(b"entity", ticks=10) * 73

    def frame(extra=b"", queue=1):
        return zone(b"frame", variable(b"queue", queue) + zone(b"update", work) + extra, after=100)

    return b"".join(
        [
            zone(b"loading", ticks=500 * MS),
            frame() * 12_344 + frame(zone(b"save", ticks=9 * MS)),
            frame() * 20_000 + frame(zone(b"rare", ticks=1), queue=77),
            frame() * 10_000 + frame(zone(b"collect", ticks=5 * MS)),
            frame() * 17_653,
        ]
    )


def noisy():
    """Two million zones in 2,000 frames, whose random times need more room than a page has."""
    one = zone(b"z", ticks=1 << 7, after=1 << 7)
    zones = bytearray(one * 999 * 2000)
    generator = random.Random(1)
    for place, mask in [(1, 0x7F), (2, 3), (7, 0x7F), (8, 3)]:
        groups = bytes(0x80 | (byte & mask) + (mask == 3) for byte in range(256))
        zones[place::len(one)] = generator.randbytes(999 * 2000).translate(groups)
    size = 999 * len(one)
    return b"".join(zone(b"frame", zones[at:at + size]) for at in range(0, len(zones), size))


def crowded():
    """More names than a page has room for, of bytes that do not compress."""
    generator = random.Random(1)

    def named():
        name = bytes(byte or 1 for byte in generator.randbytes(255))
        return zone(name, variable(name, 1), ticks=generator.randrange(1, 1000))

    return b"".join(zone(b"frame", b"".join(named() for _ in range(500))) for _ in range(40))


def markup():
    return zone(b"frame", b"".join(zone(name, variable(name, 0x7FC00000, 3), ticks=9) for name in MARKUP))


def unrepeated_paths(count):
    """Chains of 16 zones with random names, and late in the capture one long zone."""
    generator = random.Random(1)
    chains = bytearray((start(b"?") * 16 + gap(2, 1) * 16) * count)
    for level in range(16):
        letters = generator.randbytes(count).translate(bytes(65 + byte % 26 for byte in range(256)))
        chains[4 * level + 3::96] = letters
    return zone(b"main", bytes(chains) + zone(b"late", ticks=1000 * MS) + bytes(chains))
