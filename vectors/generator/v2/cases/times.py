"""Each rule that orders two times, kept and broken by each pair of times that is hard to compare."""

from collections.abc import Callable, Iterator

from ...case import Case, Part
from ..case import both, invalid
from ..model.events import MAX_TIME
from .pieces import MAX_NUMBER, PAIRS, beat, chunk, evts, span, whole

# Makes a thread's chunks, in which the first time must not be after the second, with a claim at the fault.
Rule = Callable[[int, int, Part, int], list[Part]]


def _start_and_time(start: int, time: int, claim: Part, thread: int) -> list[Part]:
    return [[claim, evts(beat(), thread=thread, time=time, zones=[(start, b"a")])]]


def _two_starts(outer: int, inner: int, claim: Part, thread: int) -> list[Part]:
    zones = [(0, b"a"), (outer, b"b"), (inner, b"c")]
    return [[claim, evts(beat(), thread=thread, time=max(outer, inner), zones=zones)]]


def _duration_and_time(duration: int, time: int, claim: Part, thread: int) -> list[Part]:
    gap = min(time, 2)
    return [evts(claim, span(duration, gap), thread=thread, time=time - gap)]


def _reach_and_start(longest: int) -> Rule:
    def rule(reach: int, start: int, claim: Part, thread: int) -> list[Part]:
        duration = min(MAX_TIME - start, longest)
        return [evts(claim, span(duration), thread=thread, time=start + duration, reach=reach)]

    return rule


def _later(rule: Rule) -> Rule:
    """The same in a later chunk, after one that has the two times in order."""
    return lambda one, other, claim, thread: [
        *rule(min(one, other), other, b"", thread),
        *rule(one, other, claim, thread),
    ]


def _span_later(rule: Rule) -> Rule:
    return lambda one, other, claim, thread: [evts(span(0), thread=thread), *rule(one, other, claim, thread)]


def _two_chunks(*between: Part) -> Rule:
    def rule(last: int, time: int, claim: Part, thread: int) -> list[Part]:
        gap = min(last, 1)
        first = evts(beat(gap), thread=thread, time=last - gap)
        return [first, *between, [claim, evts(beat(min(MAX_TIME - time, 1)), thread=thread, time=time)]]

    return rule


def _three_chunks(second: int, third: int, claim: Part, thread: int) -> list[Part]:
    chunks = [evts(beat(), thread=thread, time=time) for time in (0, second, third)]
    return [*chunks[:2], [claim, chunks[2]]]


# By label: the fault, what the two times are, the rule, and whether the first may be any 64-bit number.
RULES: dict[str, tuple[str, str, Rule, bool]] = {
    "start": ("time-backward", "A restated start and its chunk's time", _start_and_time, True),
    "later-start": ("time-backward", "A later chunk's start and time", _later(_start_and_time), True),
    "starts": ("time-backward", "Two restated starts", _two_starts, False),
    "later-starts": ("time-backward", "Two starts of a later chunk", _later(_two_starts), False),
    "chunk": ("time-backward", "A last event and the next chunk", _two_chunks(), False),
    "chunk-across": (
        "time-backward",
        "A last event and its thread's next chunk, with others between,",
        _two_chunks(evts(beat(), thread=99), chunk(b"note")),
        False,
    ),
    "third-chunk": ("time-backward", "A thread's second and third chunks", _three_chunks, False),
    "span": ("span-reach", "A Span's duration and its time", _duration_and_time, True),
    "later-span": ("span-reach", "A later Span's duration and time", _span_later(_duration_and_time), True),
    "reach": ("span-reach", "A reach and a Span's start", _reach_and_start(7), True),
    "instant": ("span-reach", "A reach and a Span of no length", _reach_and_start(0), True),
    "later-reach": ("span-reach", "A later reach and a Span's start", _span_later(_reach_and_start(7)), True),
}
UNSIGNED = {"signed-64": (5, MAX_TIME + 1), "all-ones": (5, MAX_NUMBER)}


def cases() -> Iterator[Case]:
    in_order = [pair for low, high in PAIRS.values() for pair in ((low, high), (high, high))]
    for label, (fault, what, rule, is_unbounded) in RULES.items():
        chunks = [part for thread, pair in enumerate(in_order) for part in rule(*pair, b"", thread)]
        cited = "OPEN-4" if fault == "time-backward" else "EVENT-4"
        yield from both(f"times/{label}", cited, "", f"{what} are in order, or equal.", whole(*chunks))
        for how, (low, high) in (PAIRS | UNSIGNED if is_unbounded else PAIRS).items():
            reason = f"{what} are {high} and {low}."
            yield invalid(f"times/{label}-{how}", reason, whole(*rule(high, low, fault, 0)))
