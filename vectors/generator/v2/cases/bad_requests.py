"""Requests that no canonical file holds (section 6). Most are last, so that no later refusal hides them."""

from collections.abc import Iterator

from ...case import Case, assemble
from ..case import bad_write
from ..model import Event, Name, decode
from ..model.events import MAX_TIME
from .pieces import FORMS, MAX_NUMBER, PAIRS, SITES, each_event, evts, whole


def _start(time: int, thread: int = 0) -> Event:
    return Event(thread, time, "zone_start", Name(b"a"))


def _end(time: int, thread: int = 0) -> Event:
    return Event(thread, time, "zone_end")


def _span(time: int, duration: int) -> Event:
    return Event(0, time, "span", Name(b"s"), (duration,))


def cases() -> Iterator[Case]:
    opened, late = [_start(5)], MAX_TIME + 1
    for label, (low, high) in PAIRS.items():
        yield bad_write(f"bad-earlier-{label}", f"From {high} to {low}.", [_start(high)], _start(low))
        yield bad_write(f"bad-span-{label}", f"A Span of {high} ends at {low}.", [], _span(low, high))
    for label, request in zip(FORMS, decode(assemble(whole(SITES, evts(each_event(0), time=9)))[0]).events):
        yield bad_write(f"bad-earlier-than-{label}", "The time then falls.", [*opened, request], _start(8))
    for label, time in {"by-one": late, "all-ones": MAX_NUMBER}.items():
        yield bad_write(f"bad-late-{label}", f"The time goes on to {time}.", [_start(MAX_TIME)], _end(time))
        yield bad_write(f"bad-late-first-{label}", f"A thread's first time is {time}.", [], _start(time))
        yield bad_write(f"bad-span-wraps-{label}", f"A Span of {time}.", opened, _span(6, time))
    yield bad_write("bad-end-first", "An end, with no zone open.", [], _end(1), _start(2))
    yield bad_write("bad-end-twice", "A zone ends twice.", [*opened, _end(6)], _end(7))
    yield bad_write("bad-end-on-another-thread", "Only another has a zone.", opened, _end(6, 1))
    deep = [_start(5)] * 1025 + [_end(5)] * 1025
    yield bad_write("bad-end-after-1025", "One end too many, after zones too deep to restate.", deep, _end(5))
    yield bad_write("bad-earlier-end", "A zone ends 1 before it starts.", opened, _end(4), _start(9))
    reason = "A thread goes back, but not before another."
    yield bad_write("bad-earlier-across-threads", reason, [*opened, _start(1, 1)], _start(4))
