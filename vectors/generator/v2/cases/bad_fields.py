"""Faults within a number, a text or a name, in each place where one stands."""

from collections.abc import Callable, Iterator

from ...case import Case, Part
from ...v1.cases.pieces import patch
from ...v1.cases.pieces import text as letters
from ..case import file, invalid
from ..model.events import MAX_INLINE, MAX_MARK, MAX_TEXT
from ..model.fields import name, number, text
from .pieces import MAX_NUMBER, PADDING, SITES, among_events, chunk, event, fixed, whole

# Makes a file from a claim and the bytes around a field.
Holder = Callable[[str, bytes], Part]
NO_NAME = name(b"")


def _head(claim: str, body: bytes) -> Part:
    return whole(head=[claim, chunk(b"HEAD", body)])


def _site(claim: str, body: bytes) -> Part:
    return whole([claim, chunk(b"SITE", body)])


def _opening(claim: str, restating: bytes) -> Part:
    return whole(SITES, [claim, chunk(b"EVTS", fixed(depth=1, time=9), restating)])


def _done(claim: str, body: bytes) -> Part:
    return whole(last=[claim, chunk(b"DONE", body)])


# Each place: its holder, and the bytes before and after the field. Any number may be 1.
Place = tuple[Holder, bytes, bytes]
NUMBERS: dict[str, Place] = {
    "wall-clock": (_head, b"", bytes(4)),
    "monotonic-clock": (_head, bytes(1), bytes(3)),
    "process-id": (_head, bytes(2), bytes(2)),
    "zone-cost": (_head, bytes(3), bytes(1)),
    "first-site": (_site, b"", b""),
    "line": (_site, number(1) + bytes(2), b""),
    "restated-start": (_opening, b"", name(1) + NO_NAME + PADDING),
    "chunk-count": (_done, b"", b""),
    "duration": (among_events, event("span", name(1)), PADDING),
    "value": (among_events, event("uint", name(1), b"\2"), PADDING),
    "frame": (among_events, event("frame"), PADDING),
    "wait": (among_events, event("wait"), PADDING),
    "reason": (among_events, event("dropped"), number(1) + PADDING),
    "dropped": (among_events, event("dropped", number(1)), PADDING),
}
NAMES: dict[str, Place] = {
    "restated-zone": (_opening, number(1), NO_NAME + PADDING),
    "restated-thread": (_opening, number(1) + name(1), PADDING),
    "zone": (among_events, event("zone_start"), PADDING),
    "span": (among_events, event("span"), number(1) + PADDING),
    "variable": (among_events, event("uint"), b"\2" + number(1) + PADDING),
    "mark": (among_events, event("mark"), PADDING),
    "thread": (among_events, event("thread_name"), PADDING),
}
LONG_TEXTS: dict[str, Place] = {
    "process": (_head, bytes(4), b""),
    "site-name": (_site, number(1), bytes(2)),
    "site-file": (_site, number(1) + text(b"a"), bytes(1)),
}


def _each_place() -> Iterator[Case]:
    for label, (holder, before, after) in (NUMBERS | NAMES).items():
        yield invalid(
            f"mark/{label}",
            f"The {label} field's group is 01.",
            holder("unmarked-group", before + b"\1\1" + after),
        )
        yield invalid(
            f"overrun/{label}", f"The body ends before the {label} field.", holder("overrun", before)
        )
    for label, (holder, before, after) in NAMES.items():
        yield invalid(
            f"site/unknown-{label}",
            f"The {label} field is site 3 of 2.",
            holder("unknown-site", before + name(3) + after),
        )
        size = (MAX_MARK if label == "mark" else MAX_INLINE) + 1
        yield invalid(
            f"text/long-{label}",
            f"The {label} field has {size:,} bytes inline.",
            holder("text-length", before + name(letters(size)) + after),
        )
    for label, (holder, before, after) in LONG_TEXTS.items():
        yield invalid(
            f"text/long-{label}",
            f"The {label} field is a byte too long, which wins over its missing bytes.",
            holder("text-length", before + number(MAX_TEXT + 1) + after),
        )
        yield file(
            f"text/longest-{label}",
            "FIELD-3",
            f"The {label} field has the greatest length, but lacks its bytes.",
            holder("overrun", before + number(MAX_TEXT) + after),
        )
        yield invalid(
            f"overrun/{label}",
            f"The {label} field lacks its last byte.",
            holder("overrun", before + text(b"abc")[:-1]),
        )


def _numbers() -> Iterator[Case]:
    ones = number(MAX_NUMBER)
    # Each is the rest of the body, so one that is cut ends with it.
    numbers = {
        "count-11": ("number-overflow", "Eleven groups that hold 1.", number(1, 11) + PADDING),
        "count-129": ("number-overflow", "A count byte that is itself marked.", b"\x81\x81" + PADDING),
        "count-before-overrun": ("number-overflow", "A count of 11 wins over the missing groups.", b"\x0b"),
        "count-before-mark": (
            "number-overflow",
            "A count of 255 wins over an unmarked group.",
            b"\xff\0" + PADDING,
        ),
        "tenth-82": ("number-overflow", "The number 2^64.", number(2**64) + PADDING),
        "tenth-c0": ("number-overflow", "The number 2^69, as the last bytes.", number(2**69)),
        "mark-before-tenth": (
            "unmarked-group",
            "An unmarked group wins over a tenth of 82.",
            patch(number(2**64), 9, 0),
        ),
        "tenth-unmarked": (
            "unmarked-group",
            "A tenth group of 7f is unmarked, not too large.",
            patch(ones, 10, 0x7F),
        ),
        "mark-before-overrun": ("unmarked-group", "An unmarked group wins over missing ones.", b"\3\x81\x01"),
        "no-groups": ("overrun", "The body ends after a count.", b"\1"),
        "nine-of-ten": ("overrun", "The body ends before the tenth group.", ones[:-1]),
    }
    for index in (1, 5, 8, 9):
        numbers[f"group-{index}-unmarked"] = (
            "unmarked-group",
            f"Group {index} of ten is 7f.",
            patch(ones, index, 0x7F) + PADDING,
        )
    for label, (claim, reason, data) in numbers.items():
        yield invalid(f"number/{label}", reason, among_events(claim, event("frame", data)))
    yield invalid(
        "number/in-head", "The number 2^64, in HEAD.", _head("number-overflow", number(2**64) + bytes(4))
    )
    yield invalid("number/in-done", "A count of 11 groups, in DONE.", _done("number-overflow", number(1, 11)))


def _names() -> Iterator[Case]:
    names = {
        "no-length": ("overrun", "The body ends before an inline name's length.", b"\0"),
        "last-byte": ("overrun", "An inline name lacks its last byte.", name(b"abc")[:-1]),
        "length-unmarked": ("unmarked-group", "A length's group is 01.", b"\0\1\1a"),
        "length-overflows": ("number-overflow", "A length of 2^64 is no number.", b"\0" + number(2**64)),
        "length-before-overrun": (
            "text-length",
            "Too great a length wins over missing bytes.",
            b"\0" + number(256),
        ),
        "length-wraps-32": (
            "text-length",
            "A length whose low 32 bits are 1.",
            b"\0" + number(2**32 + 1) + b"a",
        ),
        "length-wraps-64": ("text-length", "A length of 2^64 - 1.", b"\0" + number(MAX_NUMBER) + PADDING),
        "site-wraps-32": ("unknown-site", "A site whose low 32 bits are 1.", name(2**32 + 1)),
        "site-wraps-to-inline": (
            "unknown-site",
            "A site whose low 32 bits are 0.",
            name(2**32) + text(b"a"),
        ),
        "site-negative": ("unknown-site", "Site 2^64 - 1.", name(MAX_NUMBER)),
        "site-overflows": ("number-overflow", "A site of 2^64 + 1 is no number.", name(2**64 + 1)),
    }
    for label, (claim, reason, data) in names.items():
        case = invalid(f"name/{label}", reason, among_events(claim, event("zone_start", data)))
        case.requirements.append("FILE-4")
        yield case


def cases() -> list[Case]:
    return [*_each_place(), *_numbers(), *_names()]
