"""Captures as trees of objects, and their figures by brute force. Times are in ticks until they are `ns`."""

import heapq
import json
import random
import struct
from collections import defaultdict
from dataclasses import dataclass, field

from vectors.generator.v1 import model
from vectors.generator.v2 import model as model2

NS = 100


@dataclass(eq=False)
class Zone:
    name: str
    start: int
    end: int
    children: list = field(default_factory=list)
    values: list = field(default_factory=list)  # (name, number), recorded at its start
    is_cut: bool = False  # written with no end
    thread: int = 0
    ancestors: tuple = ()

    @property
    def ns(self):
        return (self.end - self.start) * NS

    @property
    def self_ns(self):
        return self.ns - sum(child.ns for child in self.children)


def lay_out(plan, start=0):
    """Zones back to back, from (name, self time, child plans...)."""
    zones = []
    for name, own, *inner in plan:
        children = lay_out(inner, start)
        end = (children[-1].end if children else start) + own
        zones.append(Zone(name, start, end, children))
        start = end
    return zones


def walk(zones, thread=0, ancestors=()):
    """In the order they end."""
    for zone in zones:
        zone.thread, zone.ancestors = thread, ancestors
        yield from walk(zone.children, thread, (*ancestors, zone))
        yield zone


def all_zones(threads):
    return [zone for index, zones in enumerate(threads) for zone in walk(zones, index)]


def requests(zones):
    """Lists of the events that belong together."""
    for zone in zones:
        yield [model.Event(zone.start, "zone_start"), model.Event(zone.start, "info", zone.name.encode())]
        for name, number in zone.values:
            kind = "int" if number < 0 else "uint"
            yield [
                model.Event(zone.start, kind, value=number),
                model.Event(zone.start, "info", name.encode()),
            ]
        yield from requests(zone.children)
        if not zone.is_cut:
            yield [model.Event(zone.end, "zone_end")]


def raw(zones):
    return model.encode([event for request in requests(zones) for event in request])


def version2(threads, notes=(), header=model2.Header()):
    """`notes` are the first thread's other events, as (time, kind, name, numbers...). One comes after the
    ends of its time, and before the starts."""

    def events(zones):
        for zone in zones:
            yield zone.start, "zone_start", zone.name
            yield from events(zone.children)
            yield zone.end, "zone_end", None

    listed = []
    for thread, zones in enumerate(threads):
        own = heapq.merge(
            events(zones),
            notes if thread == 0 else (),
            key=lambda e: (e[0], e[1] != "zone_end", e[1] == "zone_start"),
        )
        for time, kind, name, *numbers in own:
            listed.append(
                model2.Event(
                    thread, round(time * NS), kind, name and model2.Name(name.encode()), tuple(numbers)
                )
            )
    return model2.encode(header, listed)


def framed(threads, rng):
    """Chunks of random sizes, in a random order among the threads."""
    queues = []
    for zones in threads:
        data = raw(zones)
        decoded = model.decode(data)
        places = [at for at, event in zip(decoded.offsets, decoded.events) if at and event.kind != "info"]
        cuts = [0, *sorted(rng.sample(places, min(len(places), rng.choice([0, 5, 200])))), len(data)]
        queues.append([data[start:end] for start, end in zip(cuts, cuts[1:])][::-1])
    turns = [index for index, queue in enumerate(queues) for _ in queue]
    rng.shuffle(turns)
    chunks = ((index, queues[index].pop()) for index in turns)
    return b"".join(struct.pack("<II", index, len(body)) + body for index, body in chunks)


NAMES = ["frame", "a", "b", "c", "update physics", "x" * 32, "x" * 33, "é" * 60]


def random_zones(rng, count):
    top, stack, time = [], [], rng.randrange(1000)
    deepest = rng.choice([2, 6, 40])
    names = NAMES * 20 + [f"rare {number}" for number in range(rng.choice([0, 100]))]
    while count or stack:
        time += rng.choice([0, 1, rng.randrange(100), rng.randrange(10**5)])
        if stack and (not count or len(stack) == deepest or rng.random() < 0.5):
            stack.pop().end = time
            continue
        zone = Zone(rng.choice(names), time, time)
        zone.values = [(rng.choice("ab"), rng.randrange(-99, 99)) for _ in range(rng.choice([0, 0, 1, 2]))]
        (stack[-1].children if stack else top).append(zone)
        stack.append(zone)
        count -= 1
    return top


def leave_unfinished(zones):
    """Drops the last ends, as a crash would."""
    chain = [zones[-1]]
    while chain[-1].children:
        chain.append(chain[-1].children[-1])
    for zone in chain:
        zone.is_cut, zone.end = True, chain[-1].start


def random_capture(seed):
    rng = random.Random(seed)
    threads = [random_zones(rng, rng.choice([3, 60, 1500])) for _ in range(1 + seed % 3)]
    for zones in threads:
        if rng.random() < 0.4:
            leave_unfinished(zones)
    return threads, framed(threads, rng) if len(threads) > 1 else raw(threads[0])


def clipped(zones, start, end):
    """What is left within the half-open range, for edges that no event lies on."""
    kept = []
    for zone in zones:
        if zone.start < end and zone.end > start:
            is_cut = zone.is_cut or zone.start < start or zone.end > end
            children = clipped(zone.children, start, end)
            kept.append(Zone(zone.name, max(zone.start, start), min(zone.end, end), children, [], is_cut))
    return kept


def grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def callers_and_callees(zones, name):
    """Each (role, name): [calls, time]. Every zone's self time is given out by the stack that it ran on."""
    rows = defaultdict(lambda: [0, 0])
    for zone in zones:
        stack = [None, *(outer.name for outer in zone.ancestors), zone.name]
        if zone.name == name:
            rows["total", name][0] += 1
            rows["caller", stack[-2]][0] += 1
        if stack[-2] == name:
            rows["callee", zone.name][0] += 1
        places = [i for i, each in enumerate(stack) if each == name]
        if places:
            below = ("self", name) if zone.name == name else ("callee", stack[places[-1] + 1])
            for row in [("total", name), ("caller", stack[places[0] - 1]), below]:
                rows[row][1] += zone.self_ns
    return dict(rows)


def percentile(values, percent):
    return sorted(values)[-(-len(values) * percent // 100) - 1] if values else None


def frames_of(zones, is_frame=lambda zone: zone.name == "frame"):
    """Each as (thread, number): its zone."""
    frames = [zone for zone in zones if is_frame(zone) and not any(map(is_frame, zone.ancestors))]
    by_thread = grouped(frames, lambda zone: zone.thread)
    return {(thread, n): zone for thread, own in by_thread.items() for n, zone in enumerate(own, 1)}


def inside(frame):
    return [*(zone for child in frame.children for zone in inside(child)), frame]


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def found_by_kind(tprof, data, *options):
    """All the tables of `tprof frames`."""
    result = tprof("frames", "--format=jsonl", *options, "-", stdin=data)
    return grouped(records(result), lambda row: row["kind"])
