"""Canonical streams: gaps, times and checkpoints at each width where an integer or a double gives out."""

from collections.abc import Iterator

from ...case import Case
from ..case import both, stream
from ..model import MAX_GAP, MAX_TIME
from .pieces import PADDING, checkpoint, climb, end, gap_of, leaf, var, zone


def cases() -> Iterator[Case]:
    yield from _gaps()
    yield from _times()
    yield from _checkpoints()


def _each_kind(gap: int) -> bytes:
    return zone(b"a", gap) + var(gap=gap) + end(gap)


def _gaps() -> Iterator[Case]:
    for count in range(1, 8):
        low, high = 2 ** (7 * count - 7), 2 ** (7 * count) - 1
        yield from both(
            f"gap/groups-{count}",
            "GAP-3 GRP-2 EVT-3",
            "GAP-1 GRP-2",
            f"The least, a mixed and the greatest gap of {count} group(s), on each kind of event.",
            [_each_kind(gap) for gap in (low, gap_of(count), high)],
        )
    for bits in (8, 15, 16, 24, 31, 32, 48):
        yield from both(
            f"gap/width-{bits}",
            "GAP-3 TIME-2",
            "TIME-2 GAP-1",
            f"Gaps and durations on both sides of 2^{bits}.",
            [_each_kind(2**bits + step) for step in (-1, 0, 1)],
        )
    yield from both(
        "gap/each-bit",
        "GRP-2 GAP-3",
        "GRP-2 GAP-1",
        "Each of a gap's 49 bits alone.",
        [leaf(b"a", 2**bit, 2**bit) for bit in range(49)],
    )
    yield stream(
        "gap/far-from-the-end",
        "GAP-3 GRP-2",
        "Full gaps of every size, where a fast loop reads them.",
        [_each_kind(2 ** (7 * count) - 1) for count in range(8)],
        PADDING,
    )


def _times() -> Iterator[Case]:
    for bits in (8, 15, 16, 24, 31, 32, 49, 53, 55):
        yield from both(
            f"time/across-{bits}",
            "TIME-2 CKPT-3",
            "TIME-2 CKPT-4",
            f"Steps of one tick carry the time, a zone and a checkpoint across 2^{bits}.",
            zone(b"long"),
            climb(2**bits - 2),
            zone(b"short", 1),
            checkpoint(2**bits - 1),
            var(gap=1),
            leaf(b"late", 1, 2),
            checkpoint(2**bits + 3),
            end(),
            end(2),
        )
    yield from both(
        "time/greatest-by-gaps",
        "TIME-2 TIME-1",
        "TIME-2 CKPT-4",
        "Gaps alone reach 2^56 - 1, where events of gap 0 still fit.",
        zone(b"all"),
        climb(MAX_TIME),
        leaf(b"a", 0, 0),
        checkpoint(MAX_TIME),
        end(),
    )
    for kind, last in {
        "start": zone(b"b", MAX_GAP),
        "end": end(MAX_GAP),
        "variable": var(gap=MAX_GAP),
    }.items():
        yield from both(
            f"time/greatest-on-{kind}",
            "TIME-1 TIME-2",
            "TIME-2",
            f"The greatest gap takes a {kind} exactly to the greatest time.",
            zone(b"a", 1),
            checkpoint(MAX_TIME - MAX_GAP),
            last,
        )


def _checkpoints() -> Iterator[Case]:
    yield from both(
        "checkpoint/repeats-time",
        "CKPT-3 CKPT-2",
        "CKPT-4",
        "Equal is not backward; none is dropped.",
        checkpoint(0),
        leaf(b"a", 100, 200),
        checkpoint(300) * 3,
        leaf(),
    )
    yield from both(
        "checkpoint/jump-by-one",
        "CKPT-3",
        "CKPT-4",
        "The next gap counts from the checkpoint.",
        zone(b"a", 5),
        checkpoint(6),
        end(1),
        checkpoint(8),
        var(),
    )
    yield from both(
        "checkpoint/opens-stream",
        "CKPT-3 SEEK-2",
        "CKPT-4",
        "Times are not rebased to the first event.",
        checkpoint(123456789),
        leaf(),
        var(),
    )
    yield from both(
        "checkpoint/jump-over-greatest-gap",
        "CKPT-3 TIME-2",
        "CKPT-4",
        "A jump crosses what no gap can, inside a zone.",
        zone(b"a", 1),
        checkpoint(2**49 + 1),
        end(1),
    )
    yield from both(
        "checkpoint/jump-to-greatest",
        "CKPT-3 TIME-2",
        "CKPT-4",
        "From 0 to 2^56 - 1 in one jump.",
        zone(),
        checkpoint(MAX_TIME),
    )
    yield from both(
        "checkpoint/each-bit",
        "GRP-2 CKPT-3",
        "GRP-2 CKPT-4",
        "Each of the 56 bits alone: later each time, though its low bits are less.",
        [checkpoint(2**bit) for bit in range(56)],
    )
    yield from both(
        "checkpoint/mixed-groups",
        "GRP-2 TIME-2",
        "GRP-2 CKPT-4",
        "Eight different groups, with no jump.",
        climb(gap_of(7) + 3 * 2**49),
        checkpoint(gap_of(7) + 3 * 2**49),
        PADDING,
    )
