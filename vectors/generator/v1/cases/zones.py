"""Canonical streams: the simplest ones, and the shapes that zones take."""

from collections.abc import Iterator

from ...case import Case
from ..case import both, stream
from .pieces import BULK, checkpoint, end, leaf, start, var, zone


def cases() -> Iterator[Case]:
    yield from _basics()
    yield from _shapes()
    yield from _left_open()
    yield from _sizes()


def _basics() -> Iterator[Case]:
    yield from both("basic/empty", "CLASS-1", "", "No bytes at all are a valid stream.")
    yield from both("basic/one-zone", "EVT-3 ZONE-3", "NAME-1", "One named zone.", leaf(b"frame", 5, 100))
    yield from both(
        "basic/one-variable", "VAR-1", "NAME-1", "A variable needs no zone around it.", var(60, gap=3)
    )
    yield from both(
        "basic/one-checkpoint",
        "CKPT-3",
        "CKPT-4",
        "A checkpoint at time 0 is the whole stream.",
        checkpoint(0),
    )
    yield from both(
        "basic/frames",
        "EVT-3 ZONE-2 VAR-1",
        "NAME-1",
        "Two frames that use every event and type.",
        zone(b"frame", 9),
        leaf(b"input", 2, 300),
        var(-4, "int", 1, b"entities"),
        end(8),
        checkpoint(320),
        zone(b"frame", 1),
        var(60, "uint", 2, b"fps"),
        var(0x41855555, "float", 0, b"frame time"),
        leaf(b"draw", 0, 20000),
        end(),
        checkpoint(20323),
    )
    yield from both(
        "basic/reserved-names",
        "RSV-1",
        "",
        "Reserved names, known or not, are listed like any other.",
        [leaf(name, 1, 0) for name in (b"tprof:thread=main", b"tprof:mark=go", b"tprof:new", b"tprof:")],
        zone(b"tprof:meta"),
        var(3, name=b"tprof:dropped_events"),
        var(900, name=b"tprof:wait_ns"),
        end(),
    )


def _shapes() -> Iterator[Case]:
    yield from both(
        "zone/siblings",
        "ZONE-2",
        "",
        "Each top-level zone has parent 0, level 1 and the next ID.",
        leaf(b"a"),
        leaf(b"b", 0),
        leaf(b"c", 7, 9),
    )
    yield from both(
        "zone/tree",
        "ZONE-2 ZONE-3",
        "",
        "IDs follow starts, delivery follows ends, parents are IDs.",
        leaf(b"a"),
        zone(b"b", 1),
        zone(b"c", 2),
        leaf(b"d", 3),
        leaf(b"e", 4),
        end(5),
        zone(b"f", 6),
        leaf(b"g", 7),
        end(8),
        end(9),
        zone(b"h", 10),
        leaf(b"i", 11),
        end(12),
    )
    yield from both(
        "zone/one-tick",
        "ZONE-3 NAME-2",
        "",
        "Everything at time 0: only order tells zones apart.",
        zone(b"a"),
        leaf(b"b", 0, 0),
        zone(b"c"),
        leaf(b"d", 0, 0),
        end(),
        end(),
        leaf(b"e", 0, 0),
    )
    yield from both(
        "zone/same-name",
        "ZONE-2 ZONE-3",
        "",
        "Nested and adjacent zones of one name are not merged.",
        zone(b"r", 1),
        zone(b"r", 1),
        leaf(b"r"),
        leaf(b"r", 0),
        end(1),
        end(1),
        leaf(b"r", 0, 0) * 2,
    )
    yield from both(
        "zone/checkpoint-inside",
        "ZONE-6",
        "CKPT-4",
        "Zones stay open, and IDs run on, over checkpoints.",
        zone(b"a", 4),
        zone(b"b", 1),
        checkpoint(5),
        leaf(b"c"),
        end(2),
        checkpoint(10),
        end(3),
        checkpoint(13),
        leaf(b"d"),
    )
    yield from both(
        "zone/variable-in-start-tick",
        "NAME-2 ZONE-6",
        "NAME-1",
        "A variable in the tick of a zone's start must not lend the zone its name.",
        zone(b"outer", 3),
        var(1, name=b"fps"),
        zone(b"inner"),
        var(2),
        end(2),
        end(2),
    )
    yield from both(
        "zone/variables-outside",
        "ZONE-6 VAR-1",
        "",
        "Variables before, between and after zones.",
        var(1),
        leaf(b"a", 0),
        var(2, gap=4),
        leaf(b"b"),
        var(3),
    )


def _left_open() -> Iterator[Case]:
    nest = zone(b"a", 2) + zone(b"b", 3)
    for last, tail in {
        "name": zone(b"c", 9),
        "end": leaf(b"c", 4, 9),
        "variable": var(gap=9),
        "checkpoint": checkpoint(90),
    }.items():
        yield from both(
            f"zone/open-last-{last}",
            "ZONE-7",
            "",
            f"Open zones close innermost first at the last event, here a later {last}.",
            nest,
            tail,
        )
    yield from both("zone/open-alone", "ZONE-7", "", "The only zone is open, with duration 0.", zone(b"a", 6))


def _nest(depth: int) -> bytes:
    return b"".join(zone(bytes([1 + level % 251]), 1) for level in range(depth))


def _sizes() -> Iterator[Case]:
    yield from both(
        "zone/depth-257",
        "ZONE-8 ZONE-2",
        "",
        "Levels and parents pass 7 and 8 bits.",
        _nest(257),
        end(1) * 257,
        leaf(),
    )
    yield from both(
        "zone/depth-640",
        "ZONE-8",
        "",
        "Exactly 640 levels, reached twice, with other events at the top.",
        _nest(640),
        var(),
        checkpoint(640),
        end(1),
        leaf(),
        end(1) * 639,
        leaf(),
    )
    yield stream("zone/depth-640-open", "ZONE-8 ZONE-7", "640 zones are open at the end.", _nest(640))
    yield from both(
        "zone/depth-641",
        "ZONE-9 EVT-5",
        "",
        "One level more than a zone reader has to handle.",
        _nest(641),
        var(),
        end(1) * 641,
        leaf(),
    )
    yield stream(
        "zone/depth-4100",
        "ZONE-9 EVT-5",
        "Events and variables have no depth limit.",
        zone() * 4100,
        var(gap=1),
    )
    yield stream(
        "zone/depth-641-unnamed",
        "ZONE-9 ZONE-4",
        "The level over the limit is a bare ZoneStart at the end.",
        zone() * 640,
        "unnamed",
        start(),
    )
    yield from both(
        "zone/many-siblings",
        "ZONE-2 INFO-4 EVT-5",
        "INFO-4",
        "1100 differently named zones in one, then a parent with a large ID: the count is not a depth.",
        zone(b"all"),
        [leaf(b"%x" % number, 0, 1) for number in range(1100)],
        zone(b"p"),
        leaf(),
        end(),
        end(),
    )
    yield from both(
        "zone/over-64-kib",
        "EVT-5 INFO-4",
        "INFO-4",
        "A name must outlive 64 KiB of later input, whose events straddle any buffer's end.",
        zone(b"first"),
        BULK,
        var(),
        end(1),
    )
