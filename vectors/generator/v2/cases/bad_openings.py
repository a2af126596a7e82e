"""Faults of an opening, alone and against the thread's chunk before."""

from collections.abc import Iterator

from ...case import Case, Part
from ..case import invalid
from ..model.events import MAX_RESTATED, MAX_TIME
from ..model.fields import name, number
from .pieces import LEAD, MAX_NUMBER, SITES, beat, chunk, evts, fixed, start, whole

BEAT = beat()
RESTATED = [(0, 1)] * MAX_RESTATED


def _alone() -> Iterator[Case]:
    late = MAX_TIME + 1
    chunks: dict[str, tuple[str, str, Part]] = {
        "time-2-63": ("time-overflow", "A chunk's time is 2^63.", evts(BEAT, time=late)),
        "time-all-ones": ("time-overflow", "A chunk's time is 2^64 - 1.", evts(beat(1), time=MAX_NUMBER)),
        "time-before-reach": (
            "time-overflow",
            "Too late a time wins over a missing reach.",
            chunk(b"EVTS", fixed(time=late)[:16]),
        ),
        "start-after-time": (
            "time-backward",
            "A restated start is 1 after the chunk's time.",
            evts(BEAT, time=5, zones=[(6, 1)]),
        ),
        "start-negative": (
            "time-backward",
            "A restated start is 2^64 - 1.",
            evts(BEAT, time=5, zones=[(MAX_NUMBER, 1)]),
        ),
        "start-wraps-32": (
            "time-backward",
            "A restated start is 2^32, at time 5.",
            evts(BEAT, time=5, zones=[(2**32, 1)]),
        ),
        "starts-fall": (
            "time-backward",
            "The third start is 1 before the second.",
            evts(BEAT, time=5, zones=[(1, 1), (4, 1), (3, 1)]),
        ),
        "start-before-name": (
            "time-backward",
            "A late start wins over its unknown site.",
            evts(BEAT, zones=[(1, 3)]),
        ),
        "name-before-start": (
            "unknown-site",
            "An unknown site wins over the next start.",
            evts(BEAT, zones=[(0, 3), (1, 1)]),
        ),
        "last-restated": (
            "time-backward",
            "The 1,024th start is late.",
            evts(BEAT, zones=[*RESTATED[1:], (1, 1)], depth=1025),
        ),
        "depth-unmet": (
            "overrun",
            "Depth 2^32 - 1, and one zone.",
            chunk(b"EVTS", fixed(depth=2**32 - 1), number(0), name(1)),
        ),
    }
    for size in (0, 7, 15, 23):
        chunks[f"of-{size}-bytes"] = (
            "overrun",
            f"The body ends after {size} bytes.",
            chunk(b"EVTS", fixed(time=late * (size < 16))[:size]),
        )
    for label, (claim, reason, bad) in chunks.items():
        yield invalid(f"opening/{label}", reason, whole(SITES, [claim, bad]))
    yield invalid(
        "opening/no-events",
        "A body ends with its opening, whose restating is delivered.",
        whole(SITES, evts("overrun", time=5, zones=[(1, 1)], called=b"t")),
    )


def _later() -> Iterator[Case]:
    open_zone = [(5, 1)]
    # Each follows a chunk that ends at time 9 and depth 1.
    chunks: dict[str, tuple[str, str, Part]] = {
        "earlier": (
            "time-backward",
            "A chunk's time is 1 before the last event.",
            evts(beat(1), time=8, zones=open_zone),
        ),
        "shallower": ("depth-mismatch", "The depth is 1 too low.", evts(BEAT, time=9)),
        "deeper": ("depth-mismatch", "The depth is 1 too high.", evts(BEAT, time=9, zones=open_zone * 2)),
        "time-before-depth": ("time-backward", "An early time wins over a wrong depth.", evts(BEAT, time=8)),
        "name-before-time": (
            "unknown-site",
            "The thread's name wins over time and depth.",
            evts(BEAT, time=8, called=3),
        ),
        "start-before-depth": (
            "time-backward",
            "Falling starts win over a wrong depth.",
            evts(BEAT, time=9, zones=[(5, 1), (4, 1)]),
        ),
        "late-start": (
            "time-backward",
            "A start after the time is a fault here too.",
            evts(BEAT, time=9, zones=[(10, 1)]),
        ),
        "unknown-site": (
            "unknown-site",
            "An unknown site is a fault here too.",
            evts(BEAT, time=9, zones=[(5, 3)]),
        ),
        "long-name": (
            "text-length",
            "A name of 256 bytes is a fault here too.",
            evts(BEAT, time=9, zones=[(5, bytes(256))]),
        ),
        "depth-before-events": ("depth-mismatch", "A wrong depth wins over a lack of events.", evts(time=9)),
    }
    first = evts(LEAD, beat(4))
    for label, (claim, reason, bad) in chunks.items():
        case = invalid(f"later/{label}", reason, whole(SITES, first, [claim, bad]))
        case.requirements.append("OPEN-3")
        yield case
    yield invalid(
        "later/no-events",
        "A body ends with its opening, and the fault wins over the wrong restating.",
        whole(SITES, first, evts("overrun", time=9, zones=[(5, 2)])),
    )
    yield invalid(
        "later/across-another-thread",
        "A thread goes back by 1 from 2^62, though another's chunk lies between.",
        whole(
            evts(BEAT, thread=3, time=2**62),
            evts(BEAT),
            ["time-backward", evts(BEAT, thread=3, time=2**62 - 1)],
        ),
    )
    yield invalid(
        "later/beyond-the-restated",
        "Depth 1,025 continues as 1,024, which restates the same zones.",
        whole(SITES, evts(BEAT, zones=RESTATED, depth=1025), ["depth-mismatch", evts(BEAT, zones=RESTATED)]),
    )
    yield invalid(
        "later/depth-wraps-32",
        "Depth 2^32 continues as 0.",
        whole(SITES, evts(start(), zones=RESTATED, depth=2**32 - 1), ["depth-mismatch", evts(BEAT)]),
    )


def cases() -> list[Case]:
    return [*_alone(), *_later()]
