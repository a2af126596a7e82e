"""Requests with no canonical encoding. Good ones follow, to show a repair that confuses the writer."""

from collections.abc import Callable, Iterator

from ...case import Case
from ..case import bad_write
from ..model import MAX_TIME, Event
from .pieces import LEAD, checkpoint, climb, end, leaf, text, var, zone


def _zone(time: int, name: bytes = b"b") -> list[Event]:
    return [Event(time, "zone_start"), Event(time, "info", name), Event(time + 1, "zone_end")]


def _variable(time: int, name: bytes = b"v") -> list[Event]:
    return [Event(time, "int", value=-5), Event(time, "info", name)]


def _end(time: int) -> list[Event]:
    return [Event(time, "zone_end")]


def _checkpoint(time: int) -> list[Event]:
    return [Event(time, "checkpoint")]


Request = Callable[[int], list[Event]]
GAPPED_REQUESTS: dict[str, Request] = {"start": _zone, "end": _end, "variable": _variable}
REQUESTS: dict[str, Request] = {**GAPPED_REQUESTS, "checkpoint": _checkpoint}
BAD_NAMES = {
    "empty": ("INFO-1", "is empty", b""),
    "256": ("", "has 256 bytes, so its length wraps to 0", text(256)),
    "257": ("", "has 257 bytes, so its length wraps to 1", text(257)),
    "5000": ("", "has 5000 bytes, more than a scratch buffer", text(5000)),
    "128-characters": ("", "has 128 characters but 256 bytes", "\u00e9".encode() * 128),
    "no-boundary": ("INFO-1", "has no UTF-8 boundary to be shortened at", b"\x80" * 256),
    "nul-only": ("INFO-2 INFO-1", "is 00, so cutting it there leaves it empty", b"\0"),
    "nul-first": ("INFO-2", "starts with 00", b"\0ab"),
    "nul-inside": ("INFO-2", "has 00 inside", b"a\0b"),
    "nul-last": ("INFO-2", "ends in 00", b"ab\0"),
    "nul-twice": ("INFO-2", "has 00 twice, so replacing the first is not enough", b"a\0b\0c"),
    "nul-run": ("INFO-2 INFO-1", "is all 00, so removing each leaves it empty", b"\0\0\0"),
    "nul-at-255": ("INFO-2", "has 00 as its 255th byte", text(254) + b"\0"),
    "long-with-nul": ("INFO-2", "is too long and still has 00 once shortened", text(99) + b"\0" + text(200)),
}


def cases() -> Iterator[Case]:
    yield from _names()
    yield from _times()
    yield from _ends()


def _names() -> Iterator[Case]:
    for label, (requirements, fault, name) in BAD_NAMES.items():
        yield bad_write(
            f"bad-zone-name-{label}",
            f"{requirements} NAME-1",
            f"A zone's name {fault}.",
            leaf(),
            _zone(9, name) + _zone(20),
        )
        if label in ("empty", "256", "nul-inside", "nul-last", "nul-twice"):
            yield bad_write(
                f"bad-variable-name-{label}",
                f"{requirements} NAME-1 INFO-3",
                f"A variable's name {fault}.",
                leaf(),
                _variable(9, name) + _zone(20),
            )
    yield bad_write("bad-first-request", "INFO-1", "Nothing comes before the empty name.", [], _zone(0, b""))


def _times() -> Iterator[Case]:
    for kind, request in REQUESTS.items():
        yield bad_write(
            f"bad-backward-{kind}",
            "",
            f"The clock steps back one tick for the {kind}.",
            LEAD,
            request(4) + _checkpoint(4) * (kind == "end") + _zone(20),
        )
        for label, (high, low) in {"double": (2**53 + 1, 2**53), "32": (2**32, 7)}.items():
            reason = f"The time falls from {high} to {low}, which the wrong type would not show."
            yield bad_write(f"bad-backward-{label}-{kind}", "", reason, zone() + climb(high), request(low))
        yield bad_write(
            f"bad-overflow-{kind}",
            "",
            f"The {kind} is at 2^56, one small step on.",
            LEAD + climb(MAX_TIME - 5),
            request(2**56),
        )
    yield bad_write(
        "bad-overflow-start-last",
        "",
        "The start is at 2^56, and no later request can be refused in its place.",
        LEAD + climb(MAX_TIME - 5),
        _zone(2**56)[:-1],
    )
    for kind, request in GAPPED_REQUESTS.items():
        yield bad_write(
            f"bad-gap-{kind}",
            "GAP-1",
            f"The {kind} has a gap of exactly 2^49, which needs 8 groups.",
            LEAD,
            request(5 + 2**49) + _zone(2**49 + 20),
        )
    yield bad_write("bad-gap-first", "GAP-1", "The first event is 2^55 after time 0.", [], _zone(2**55))
    yield bad_write(
        "bad-backward-then-checkpoint",
        "",
        "A checkpoint repeats a time that was held still.",
        LEAD,
        _variable(2) + _checkpoint(2) + _end(9),
    )
    yield bad_write(
        "bad-backward-after-jump",
        "",
        "Later than the last zone, but before the jump.",
        LEAD + checkpoint(100),
        _checkpoint(99) + _end(99),
    )
    yield bad_write(
        "bad-gap-and-overflow",
        "",
        "The jump that would repair this gap is itself out of range.",
        LEAD,
        _end(2**56 + 2) + _zone(2**56 + 3),
    )


def _ends() -> Iterator[Case]:
    befores = {
        "first": ("as the first request", b""),
        "after-zone": ("after the only zone has ended", leaf()),
        "after-variable": ("after a variable, which opens nothing", var()),
        "after-checkpoint": ("after a checkpoint", leaf() + checkpoint(3)),
        "after-nest": ("after 300 zones have opened and ended", zone() * 300 + end() * 300),
    }
    for label, (when, before) in befores.items():
        yield bad_write(
            f"bad-end-{label}", "ZONE-1", f"An end with no open zone, {when}.", before, _end(9) + _zone(20)
        )
    yield bad_write(
        "bad-end-twice",
        "ZONE-1",
        "Dropping one extra end does not license the next.",
        leaf(),
        _end(9) + _end(9) + _zone(20) + _end(30),
    )
