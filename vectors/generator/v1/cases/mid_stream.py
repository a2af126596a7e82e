"""Cases far from the end, where a zone reader may take an event and its name in one step."""

from collections.abc import Iterator

from ...case import Case, Part
from ..case import invalid, stream
from ..model import MAX_TIME
from .pieces import GAPPED, LEAD, checkpoint, end, info, leaf, patch, start, text, var, zone

# Longer than two of the largest events.
LONG_PADDING = leaf(text(255)) * 2 + leaf(text(40))


def cases() -> Iterator[Case]:
    yield from _unnamed()
    yield stream(
        "stray/far-from-end",
        "ZONE-1",
        "A ZoneEnd with nothing open is skipped, however far off the end is.",
        leaf(),
        "stray-end",
        end(1),
        LONG_PADDING,
    )
    yield from _faults()


def _unnamed() -> Iterator[Case]:
    followers: dict[str, Part] = {
        "start": leaf(gap=0),
        "end": [end(), zone()],
        "variable": var(),
        "checkpoint": checkpoint(0),
        "late-info": ["stray-info", info(b"late", 1)],
    }
    for kind, follower in followers.items():
        yield stream(
            f"unnamed/mid-stream-{kind}",
            "NAME-2",
            "What follows a ZoneStart is not taken for its name, however far off the end is.",
            "unnamed",
            start(),
            follower,
            end(3),
            LONG_PADDING,
        )


def _faults() -> Iterator[Case]:
    for kind in ("start", "end"):
        event, _, after = GAPPED[kind]
        yield invalid(
            f"mark/{kind}-far-from-end",
            f"The {kind} event's gap lacks a mark, with two whole names still to come.",
            LEAD,
            leaf(),
            "unmarked-group",
            patch(event(1, 1), 1, 1),
            after,
            LONG_PADDING,
        )
        yield invalid(
            f"overflow/{kind}-far-from-end",
            f"The {kind} event passes the limit, after one that reached it, and no later event takes time.",
            checkpoint(MAX_TIME - 1),
            zone(),
            leaf(duration=0),
            "time-overflow",
            event(1, 1),
            after,
            zone(text(255)) * 3,
        )
