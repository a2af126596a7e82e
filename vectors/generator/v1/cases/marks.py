"""Invalid streams: one group without its mark, at each position in each kind of event. All else is valid."""

from collections.abc import Iterator

from ...case import Case
from ..case import invalid
from .pieces import GAPPED, LEAD, PADDING, TYPE_BYTES, checkpoint, end, gap_of, info, patch, start, value, var


def cases() -> Iterator[Case]:
    yield from _gaps()
    yield from _checkpoints_and_values()
    yield invalid("mark/gap-00", "The group is 00.", LEAD, "unmarked-group", b"\x22\x00", end())
    yield invalid("mark/gap-7f", "The group is 7f, one below the least.", LEAD, "unmarked-group", b"\x22\x7f")
    yield invalid(
        "mark/checkpoint-7f",
        "A checkpoint's group is 7f.",
        LEAD,
        "unmarked-group",
        patch(checkpoint(9), 1, 0x7F),
    )
    yield invalid("mark/value-7f", "A value's group is 7f.", LEAD, "unmarked-group", patch(var(), 2, 0x7F))
    yield invalid(
        "mark/name-gap-00",
        "A name's gap of 0, in one unmarked group.",
        start(),
        "unmarked-group",
        patch(info(b"a", 0, 1), 1, 0),
    )
    yield invalid(
        "mark/stray-end", "A ZoneEnd that would be skipped is still checked.", "unmarked-group", b"\x22\x01"
    )
    for label, cut in {
        "gap": b"\x62\x01",
        "checkpoint": b"\x00\x89\x01",
        "value": b"\x04\x01\x80\x01",
    }.items():
        yield invalid(
            f"order/mark-{label}-before-cut",
            f"The missing mark shows before the rest of the {label} is missed.",
            LEAD,
            "unmarked-group",
            cut,
        )


def _unmark(event: bytes, offset: int) -> bytes:
    return patch(event, offset, event[offset] & 0x7F)


def _gaps() -> Iterator[Case]:
    kinds = list(GAPPED)
    for count in range(1, 8):
        for position in range(1, count + 1):
            # Each kind gets each position and each count; the remaining pairs are shared out among the kinds.
            for kind in kinds if count in (7, position) else [kinds[(count + position) % 4]]:
                event, before, after = GAPPED[kind]
                yield invalid(
                    f"mark/{kind}-gap-{position}-of-{count}",
                    f"Group {position} of {count} in the gap of the {kind} event has no mark.",
                    before,
                    "unmarked-group",
                    _unmark(event(gap_of(count), count), position),
                    after,
                    PADDING * (position < count or kind == kinds[count % 4]),
                )


def _checkpoints_and_values() -> Iterator[Case]:
    for position in range(1, 9):
        damaged = _unmark(checkpoint(gap_of(8)), position)
        reason = f"Group {position} of a checkpoint has no mark"
        yield invalid(f"mark/checkpoint-{position}", reason + ".", LEAD, "unmarked-group", damaged)
        yield invalid(
            f"mark/checkpoint-{position}-mid-stream",
            reason + ", far from the end.",
            LEAD,
            "unmarked-group",
            damaged,
            PADDING,
        )
    for kind in TYPE_BYTES:
        for position in range(1, 6):
            yield invalid(
                f"mark/{kind}-{position}",
                f"Group {position} of the {kind} value has no mark.",
                LEAD,
                "unmarked-group",
                _unmark(value(0x1A2B3C4D, kind), 1 + position),
                info(b"v"),
                PADDING * (kind == "uint"),
            )
