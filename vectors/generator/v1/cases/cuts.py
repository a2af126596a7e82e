"""Invalid streams: the input ends at each place inside each kind of event."""

from collections.abc import Iterator

from ...case import Case
from ..case import invalid
from .pieces import GAPPED, LEAD, PADDING, checkpoint, gap_of, info, start, text, value


def cases() -> Iterator[Case]:
    for kind, (event, before, _) in GAPPED.items():
        whole = event(gap_of(7), 7)
        for size in range(1, len(whole)):
            yield invalid(
                f"cut/{kind}-{size}-of-{len(whole)}",
                f"The {kind} event, with a gap of 7 groups, is cut after byte {size}.",
                before,
                "truncated",
                whole[:size],
            )
    for count in range(1, 7):
        kind = ("start", "end")[count % 2]
        yield invalid(
            f"cut/{kind}-last-of-{count}-groups",
            f"Only the last of {count} group(s) is missing.",
            LEAD,
            "truncated",
            GAPPED[kind][0](gap_of(count), count)[:-1],
        )
    for size in range(2, 9):
        yield invalid(
            f"cut/checkpoint-{size}-of-9",
            f"A checkpoint, later even as it stands, ends after byte {size}.",
            LEAD,
            "truncated",
            checkpoint(100)[:size],
        )
    for size, kind in enumerate(("int", "uint", "float", "int", "float", "int"), 1):
        yield invalid(
            f"cut/{kind}-{size}-of-7",
            f"A Variable with no gap is cut after byte {size}.",
            LEAD,
            "truncated",
            value(1, kind)[:size],
        )
    yield invalid(
        "cut/float-6-of-7", "A float lacks its fifth group.", LEAD, "truncated", value(1, "float")[:6]
    )
    yield invalid("cut/first-event", "The only byte promises a gap.", "truncated", start(1)[:1])
    yield from _names()


def _names() -> Iterator[Case]:
    cuts = {
        "no-length": ("A name has only its ID byte.", info(b"a")[:1]),
        "0-of-1": ("A name lacks its only byte.", info(b"a")[:2]),
        "0-of-128": ("Length 128 is neither negative nor a group of 0.", info(text(128))[:2]),
        "254-of-255": ("The longest name lacks one byte.", info(text(255))[:-1]),
        "largest-event": ("An event of 264 bytes lacks one.", info(text(255), 0, 7)[:-1]),
        "in-zeros": ("A name is cut among its zeros, which are no tail.", info(bytes(9))[:6]),
    }
    for label, (reason, cut) in cuts.items():
        yield invalid(f"cut/name-{label}", reason, LEAD, start(), "truncated", cut)
    yield invalid(
        "cut/variable-name", "A variable's name lacks one byte.", value(), "truncated", info(b"fps")[:-1]
    )
    yield invalid(
        "cut/stray-info",
        "An Info that would be ignored is cut, after a long valid start.",
        PADDING,
        "truncated",
        info(b"abc")[:-1],
    )
