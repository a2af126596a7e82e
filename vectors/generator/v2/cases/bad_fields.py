"""Faults within a number, a text or a name: each flaw, in each place where such a field stands."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...case import Case, Part
from ...texts import text as letters
from ...v1.cases.pieces import patch
from ..case import file, invalid
from ..model.events import MAX_INLINE, MAX_MARK, MAX_TEXT, TYPE_BYTES
from ..model.fields import name, number, text
from .pieces import LEAD, MAX_NUMBER, PADDING, SITES, among_events, beat, chunk, event, evts, fixed
from .pieces import in_later_chunk, site, whole

NO_NAME = name(b"")


class Place(NamedTuple):
    hold: Callable[[str, bytes], Part]  # makes a file from a claim, and a body or its events
    before: bytes
    after: bytes = b""

    def holding(self, claim: str, field: bytes) -> Part:
        return self.hold(claim, self.before + field + self.after)

    def ending_in(self, start_of_field: bytes) -> Part:
        return self.hold("overrun", self.before + start_of_field)

    def past(self, before: bytes, after: bytes = b"") -> "Place":
        """A place within this one."""
        return Place(self.hold, self.before + before, after + self.after)


def _head(claim: str, body: bytes) -> Part:
    return whole(head=[claim, chunk(b"HEAD", body)])


def _site(claim: str, body: bytes) -> Part:
    return whole([claim, chunk(b"SITE", body)])


def _done(claim: str, body: bytes) -> Part:
    return whole(last=[claim, chunk(b"DONE", body)])


def _restatings(before: bytes, after: bytes) -> dict[str, Place]:
    def holder(*earlier: Part) -> Callable[[str, bytes], Part]:
        return lambda claim, rest: whole(SITES, *earlier, [claim, chunk(b"EVTS", fixed(0, 1, 9), rest)])

    after += beat()
    return {"": Place(holder(), before, after), "-later": Place(holder(evts(LEAD)), before, after)}


def _events(before: bytes, after: bytes = b"") -> dict[str, Place]:
    """Far from the end of a first chunk, and at the very end of a later one."""
    return {"": Place(among_events, before, after + PADDING), "-later": Place(in_later_chunk, before, after)}


def _flat(table: dict[str, dict[str, Place]]) -> dict[str, Place]:
    return {label + suffix: place for label, places in table.items() for suffix, place in places.items()}


NAMES = _flat({
    "restated-zone": _restatings(number(1), NO_NAME),
    "restated-thread": _restatings(number(1) + name(1), b""),
    "zone": _events(event("zone_start")),
    "span": _events(event("span"), number(1)),
    "variable": _events(event("uint"), b"\2" + number(1)),
    "mark": _events(event("mark")),
    "thread": _events(event("thread_name")),
})
LONG_TEXTS = {
    "process": Place(_head, bytes(4)),
    "site-name": Place(_site, number(1), bytes(2)),
    "site-file": Place(_site, number(1) + site(b"a") + text(b"b"), bytes(1)),
}
TEXTS = LONG_TEXTS | {label: place.past(number(0)) for label, place in NAMES.items()}
# Each may be 1.
NUMBERS = {
    **{f"head-{index + 1}": Place(_head, bytes(index), bytes(4 - index)) for index in range(4)},
    "first-site": Place(_site, b""),
    "line": Place(_site, number(1) + bytes(2)),
    "chunk-count": Place(_done, b""),
    **_flat({
        "restated-start": _restatings(b"", name(1) + NO_NAME),
        "duration": _events(event("span", name(1))),
        **{kind: _events(event(kind, name(1), bytes([byte]))) for kind, byte in TYPE_BYTES.items()},
        "frame": _events(event("frame")),
        "wait": _events(event("wait")),
        "reason": _events(event("dropped"), number(1)),
        "dropped": _events(event("dropped", number(1))),
    }),
    **{f"{label}-site": place for label, place in NAMES.items()},
    **{f"{label}-length": place.past(b"", b"x") for label, place in TEXTS.items()},
}
# Each is 1 to a reader that lacks the check.
FLAWS = {
    "unmarked": ("unmarked-group", "only group is 01", b"\1\1"),
    "tenth-unmarked": ("unmarked-group", "tenth group is 00", patch(number(1, 10), 10, 0)),
    "count-11": ("number-overflow", "count is 11", number(1, 11)),
    "tenth-82": ("number-overflow", "tenth group is 82", number(2**64 + 1)),
}


def _numbers() -> Iterator[Case]:
    for label, place in NUMBERS.items():
        for flaw, (claim, what, field) in FLAWS.items():
            yield invalid(f"number/{label}-{flaw}", f"The field's {what}.", place.holding(claim, field))
        if "-later" not in label and label != "site-name-length":  # a SITE body may end before a site
            yield invalid(f"overrun/{label}", "The body ends before the field.", place.ending_in(b""))
            yield invalid(f"overrun/{label}-group", "The body ends after a count.", place.ending_in(b"\1"))
    frame, ones = NUMBERS["frame"], number(MAX_NUMBER)
    for index in range(1, 11):
        unmarked = frame.holding("unmarked-group", patch(ones, index, ones[index] & 0x7F))
        yield invalid(f"number/group-{index}-unmarked", f"Group {index} of ten lacks its mark.", unmarked)
    for bit in range(65, 70):
        yield invalid(f"number/bit-{bit}", f"2^{bit}.", frame.holding("number-overflow", number(2**bit)))
    for count in (16, 129, 255):
        many = frame.holding("number-overflow", number(1, count))
        yield invalid(f"number/count-{count}", f"{count} groups that hold 1.", many)
    yield invalid("overrun/nine-of-ten", "The body ends before a tenth group.", frame.ending_in(ones[:-1]))


def _texts() -> Iterator[Case]:
    for label, place in TEXTS.items():
        limit = MAX_TEXT if label in LONG_TEXTS else MAX_MARK if "mark" in label else MAX_INLINE
        yield invalid(f"overrun/{label}-text", "A text lacks a byte.", place.ending_in(number(2) + b"a"))
        if limit == MAX_TEXT:
            yield file(f"text/longest-{label}", "FIELD-3", "No bytes follow.", place.ending_in(number(limit)))
            reason = "A length that is 1 too great wins over its missing bytes."
            yield invalid(f"order/long-{label}", reason, place.holding("text-length", number(limit + 1)))
        else:
            too_long = place.holding("text-length", text(letters(limit + 1)))
            yield invalid(f"text/long-{label}", f"The name has {limit + 1:,} bytes inline.", too_long)
        for bit in range(8, 64) if label == "zone" else (32, 63):
            wrapping = place.holding("text-length", number(2**bit + 1) + b"x")
            yield file(f"text/{label}-bit-{bit}", "FIELD-3 FILE-4", f"A length of 2^{bit} + 1.", wrapping)
    wide = NAMES["zone"].holding("text-length", name("\u00e9".encode() * 128))
    yield invalid("text/long-in-bytes", "A name has 128 characters, but 256 bytes.", wide)


def _sites() -> Iterator[Case]:
    for label, place in NAMES.items():
        for bit in range(1, 64) if label == "zone" else (1, 32, 63):
            unknown = place.holding("unknown-site", name(2**bit + 1))
            yield file(f"site/{label}-bit-{bit}", "SITE-2 FILE-4", f"Site 2^{bit} + 1 of 2.", unknown)
    unknown = NAMES["mark"].holding("unknown-site", name(2**32) + b"\0")
    yield invalid("site/wraps-to-inline", "Site 2^32, then a ZoneEnd that may pass for a text.", unknown)


def cases() -> list[Case]:
    return [*_numbers(), *_texts(), *_sites()]
