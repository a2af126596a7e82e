"""Invalid streams: time that overflows or runs backward."""

from collections.abc import Iterator

from ...case import Case
from ..case import invalid
from ..model import MAX_GAP, MAX_TIME
from .pieces import GAPPED, LEAD, PADDING, checkpoint, climb, end, head, info, leaf, patch, start, value, var


def cases() -> Iterator[Case]:
    yield from _overflows()
    yield from _backward()


def _overflows() -> Iterator[Case]:
    top = LEAD + checkpoint(MAX_TIME)
    for kind, (event, _, after) in GAPPED.items():
        yield invalid(
            f"overflow/{kind}",
            f"One tick takes the {kind} event to 2^56.",
            top,
            "time-overflow",
            event(1, 1),
            after,
        )
        yield invalid(
            f"overflow/{kind}-greatest-gap",
            f"The greatest gap takes the {kind} event to 2^56, mid-stream.",
            LEAD,
            checkpoint(2**56 - MAX_GAP),
            "time-overflow",
            event(MAX_GAP, 7),
            after,
            PADDING,
        )
    for label, before, gap in (("", top, 1), ("-greatest-gap", LEAD + checkpoint(2**56 - MAX_GAP), MAX_GAP)):
        for kind, bare in {"start": start(gap), "variable": value(gap=gap)}.items():
            reason = f"The {kind} event overflows, and has no name whose own check could catch that."
            yield invalid(f"overflow/{kind}{label}-unnamed", reason, before, "time-overflow", bare)
    yield invalid(
        "overflow/gaps-alone", "No checkpoint is needed.", LEAD, climb(MAX_TIME - 5), "time-overflow", end(1)
    )
    yield invalid("overflow/far", "The sum is well past the limit.", top, "time-overflow", end(MAX_GAP))
    yield invalid(
        "order/overflow-before-cut",
        "The gap is complete before the length is missed.",
        top,
        "time-overflow",
        head(3, 1, 1),
    )
    yield invalid(
        "order/overflow-before-type",
        "The gap shows before the unknown type.",
        top,
        "time-overflow",
        patch(value(gap=1), 2, 9),
    )
    yield invalid("overflow/gap-cut", "An unfinished gap has not overflowed.", top, "truncated", end(255)[:2])
    yield invalid(
        "order/overflow-gap-unmarked",
        "The last group's mark is checked before the sum.",
        top,
        "unmarked-group",
        patch(end(255), 2, 1),
    )


def _backward() -> Iterator[Case]:
    steps = {
        "by-one": ("One tick back.", LEAD, 4),
        "to-zero": ("Time 0 is no restart: streams cannot just be joined.", leaf(), 0),
        "after-checkpoint": ("Before the checkpoint just before it.", checkpoint(9), 8),
        "after-end": (
            "After the last checkpoint, but before a ZoneEnd.",
            checkpoint(9) + leaf(b"a", 0, 5),
            13,
        ),
        "after-variable": ("Before a time that only a Variable reached.", LEAD + var(gap=5), 9),
        "after-info": ("Before a time that only an Info reached.", LEAD + info(b"i", 5), 9),
        "low-bits-later": ("Earlier, though later in its low 32 bits.", checkpoint(2**32), 2**32 - 1),
        "low-bits-equal": ("Earlier by exactly 2^32.", checkpoint(2**32 + 7), 7),
        "signed-32": ("Earlier, though later as a signed 32-bit number.", checkpoint(2**31), 1),
        "equal-as-double": (
            "One tick back, where a double sees no difference.",
            checkpoint(2**53 + 1),
            2**53,
        ),
        "from-greatest": ("Earlier only in the eighth group.", checkpoint(MAX_TIME), MAX_TIME - 2**49),
    }
    for label, (reason, before, time) in steps.items():
        yield invalid(f"backward/{label}", reason, before, "time-backward", checkpoint(time))
    yield invalid(
        "backward/mid-stream", "Later events follow.", LEAD, "time-backward", checkpoint(4), PADDING
    )
    yield invalid(
        "backward/cut", "An unfinished time is not yet early.", LEAD, "truncated", checkpoint(4)[:8]
    )
    yield invalid(
        "order/backward-unmarked",
        "The eighth mark is checked before the time.",
        LEAD,
        "unmarked-group",
        patch(checkpoint(4), 8, 0),
    )
