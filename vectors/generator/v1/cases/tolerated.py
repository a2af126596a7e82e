"""Streams that no writer may produce and every reader has to accept."""

from collections.abc import Iterator

from ...case import Case, Part
from ...texts import ZEROS
from ..case import stream
from ..model import MAX_TIME
from .pieces import PADDING, checkpoint, end, gap_of, info, leaf, start, text, value, var, zone

# What can take a name: its bytes, and the requirement for when it has none.
SUBJECTS = {"zone": (start(3), "ZONE-4"), "variable": (value(1, gap=3), "VAR-2")}


def cases() -> Iterator[Case]:
    yield from _overlong()
    yield from _strings()
    yield from _unnamed()
    yield from _stray_infos()
    yield from _stray_ends()


def _overlong() -> Iterator[Case]:
    shapes = [(gap_of(needed), count) for count in range(1, 8) for needed in range(count)]
    reason = "Every gap size in every larger count, on "
    yield stream(
        "overlong/start",
        "GAP-2",
        reason + "a ZoneStart.",
        [["overlong-gap", start(*shape), info(b"a"), end(1)] for shape in shapes],
    )
    yield stream(
        "overlong/end",
        "GAP-2",
        reason + "a ZoneEnd.",
        [[zone(), "overlong-gap", end(*shape)] for shape in shapes],
    )
    yield stream(
        "overlong/variable",
        "GAP-2",
        reason + "a Variable.",
        [["overlong-gap", value(7, "int", *shape), info(b"v")] for shape in shapes],
    )
    yield stream(
        "overlong/info",
        "GAP-2",
        reason + "an Info.",
        [["overlong-gap", "stray-info", info(b"i", *shape)] for shape in shapes],
    )
    for subject, (event, _) in SUBJECTS.items():
        yield stream(
            f"overlong/{subject}-name",
            "NAME-2 GAP-2",
            f"An Info names a {subject} with gap 0 in any count.",
            [[event, "overlong-gap", info(b"%d" % count, 0, count)] for count in range(1, 8)],
        )
    yield stream(
        "overlong/largest-event",
        "GAP-2 INFO-4",
        "An event of 264 bytes ends the stream.",
        start(1),
        "overlong-gap",
        info(text(255), 0, 7),
    )
    yield stream(
        "overlong/at-greatest-time",
        "GAP-2 TIME-1",
        "Seven groups of nothing do not overflow the time.",
        zone(),
        checkpoint(MAX_TIME),
        "overlong-gap",
        end(0, 7),
    )


def _strings() -> Iterator[Case]:
    for subject, (event, _) in SUBJECTS.items():
        yield stream(
            f"string/{subject}-empty",
            "INFO-5 VAR-1",
            f"An empty Info names a {subject}; the next is stray.",
            event,
            "empty-info",
            info(b""),
            "stray-info",
            info(b"late"),
            leaf(),
        )
        yield stream(
            f"string/{subject}-empty-last",
            "INFO-5 TAIL-1",
            "The last 00 is a length, not a zero tail.",
            var(),
            leaf(b"old"),
            event,
            "empty-info",
            info(b""),
        )
        yield stream(
            f"string/{subject}-nul",
            "INFO-5 INFO-4",
            "A name is not a C string, wherever its 00 is.",
            [[event, "nul-in-info", info(name)] for name in ZEROS],
            leaf(),
        )
    yield stream(
        "string/zeros-last",
        "INFO-5 TAIL-1",
        "A name of 255 zeros at the end is not a zero tail.",
        start(),
        "nul-in-info",
        info(bytes(255)),
    )
    yield stream(
        "string/empty-then-checkpoint",
        "INFO-5 TAIL-1",
        "00 00 here is a length and a checkpoint's ID.",
        start(),
        "empty-info",
        info(b""),
        checkpoint(4),
        end(1),
    )
    yield stream(
        "string/forged-checkpoint",
        "INFO-5 CKPT-3",
        "A checkpoint's bytes in a name do not set the time.",
        start(1),
        "nul-in-info",
        info(checkpoint(5000)),
        end(1),
        checkpoint(2),
    )


def _unnamed() -> Iterator[Case]:
    followers: dict[str, Part] = {
        "nothing": [],
        "zone": leaf(b"other", 0),
        "variable": var(2),
        "end": end(4),
        "end-info": [end(), "stray-info", info(b"late")],
        "checkpoint-info": [checkpoint(8), "stray-info", info(b"late")],
        "gap-info": ["stray-info", info(b"late", 1)],
        "gap-info-info": ["stray-info", info(b"late", 1), "stray-info", info(b"later")],
        "bare-zone": ["unnamed", start(), end(1)],
        "bare-variable": ["unnamed", value(2)],
    }
    # Earlier names, at the same level, show up if a reader leaves one in place.
    before = zone(b"outer", 2) + leaf(b"old") + var(9, name=b"fps")
    for subject, (event, requirement) in SUBJECTS.items():
        for label, follower in followers.items():
            yield stream(
                f"unnamed/{subject}-then-{label}",
                f"{requirement} NAME-2",
                f"A {subject} has no name when what follows it is: {label.replace('-', ', ')}.",
                before,
                "unnamed",
                event,
                follower,
            )
        yield stream(
            f"unnamed/{subject}-alone",
            requirement,
            f"A bare {subject} is the whole stream.",
            "unnamed",
            event,
        )
        yield stream(
            f"unnamed/{subject}-wide-gap-info",
            "NAME-2 GAP-3",
            "An Info's gap is not 0 just because its low bits, or its first groups, are.",
            [["unnamed", event, "stray-info", info(b"late", 2**bits)] for bits in (7, 8, 16, 31, 32, 48)],
        )
    yield stream(
        "unnamed/parent-after-child",
        "ZONE-4 NAME-2",
        "An Info after a child ends names neither zone.",
        "unnamed",
        start(),
        leaf(b"child", 0, 0),
        "stray-info",
        info(b"late"),
        end(1),
        PADDING,
    )


def _stray_infos() -> Iterator[Case]:
    for label, before in {
        "nothing": b"",
        "zone-name": zone(b"a", 1),
        "variable-name": var(),
        "end": leaf(),
        "checkpoint": zone() + checkpoint(0),
    }.items():
        yield stream(
            f"stray/info-after-{label}",
            "NAME-2 INFO-5",
            f"An Info after {label.replace('-', ' ')} names nothing, before it or after it.",
            before,
            "stray-info",
            info(b"stray"),
            "unnamed",
            start(),
            end(2),
            "unnamed",
            value(),
        )
    yield stream(
        "stray/info-gaps-count",
        "GAP-3 INFO-5",
        "The gap of an ignored Info still moves the time.",
        zone(),
        [["stray-info", info(b"i", 2 ** (7 * count) - 1)] for count in range(1, 8)],
        var(),
        end(1),
    )
    yield stream(
        "stray/info-empty-with-gap",
        "INFO-5 GAP-3",
        "An empty Info with a gap is an event too.",
        "unnamed",
        value(),
        "empty-info",
        "stray-info",
        info(b"", 6),
        var(),
    )
    yield stream(
        "stray/info-last",
        "ZONE-7",
        "An open zone closes at a last Info that names nothing.",
        zone(),
        "stray-info",
        info(b"i", 9),
    )
    yield stream(
        "stray/info-at-greatest-time",
        "TIME-1 TIME-2",
        "An Info's gap reaches exactly 2^56 - 1.",
        zone(),
        checkpoint(MAX_TIME - 1),
        "stray-info",
        info(b"i", 1),
    )


def _stray_ends() -> Iterator[Case]:
    yield stream("stray/end-alone", "ZONE-5", "A ZoneEnd is the whole stream.", "stray-end", end())
    yield stream(
        "stray/end-first",
        "ZONE-5 GAP-3",
        "Skipped ends move the time, but not IDs or levels.",
        "stray-end",
        end(4),
        "stray-end",
        end(5),
        zone(b"a", 1),
        leaf(b"b"),
        end(1),
        var(),
    )
    yield stream(
        "stray/end-between",
        "ZONE-5",
        "An extra end neither repeats nor lengthens the zone before it.",
        leaf(b"a"),
        "stray-end",
        end(7),
        leaf(b"b"),
        "stray-end",
        end(7),
    )
    yield stream(
        "stray/end-many",
        "ZONE-5",
        "300 extra ends do not wrap a depth counter.",
        [["stray-end", end()]] * 300,
        zone(),
        leaf(b"b"),
    )
    yield stream(
        "stray/fragment",
        "SEEK-2 ZONE-5",
        "A fragment that starts two zones deep.",
        checkpoint(2**33 + 5),
        leaf(b"c"),
        "stray-end",
        end(3),
        var(),
        "stray-end",
        end(4),
        zone(b"next", 1),
    )
