"""Requests that no canonical file holds (section 6)."""

from ...case import Case
from ..case import bad_write
from ..model import Event, Name
from ..model.events import MAX_TIME
from .pieces import MAX_NUMBER


def _start(time: int, thread: int = 0) -> Event:
    return Event(thread, time, "zone_start", Name(b"a"))


def _end(time: int, thread: int = 0) -> Event:
    return Event(thread, time, "zone_end")


def _span(time: int, duration: int) -> Event:
    return Event(0, time, "span", Name(b"s"), (duration,))


def cases() -> list[Case]:
    opened, late = [_start(5)], MAX_TIME + 1
    return [
        bad_write("bad-end-first", "An end, with no zone open.", [], _end(1), _start(2)),
        bad_write("bad-end-twice", "A zone ends twice.", [*opened, _end(6)], _end(7), _start(8)),
        bad_write(
            "bad-end-on-another-thread", "Only another thread has a zone open.", opened, _end(6, 1), _end(7)
        ),
        bad_write("bad-earlier-end", "A zone ends 1 before it starts.", opened, _end(4), _start(9)),
        bad_write("bad-earlier-heartbeat", "A Heartbeat goes back by 1.", opened, Event(0, 4, "heartbeat")),
        bad_write(
            "bad-earlier-across-threads",
            "A thread goes back, but not before another.",
            [*opened, _start(1, 1)],
            _start(4),
        ),
        bad_write("bad-earlier-by-far", "The time goes from 2^63 - 1 to 0.", [_start(MAX_TIME)], _end(0)),
        bad_write("bad-late-first", "The first time is 2^63.", [], _start(late)),
        bad_write("bad-late-by-one", "A gap of 1 reaches 2^63.", [_start(MAX_TIME)], _end(late)),
        bad_write("bad-late-all-ones", "The time is 2^64 - 1.", opened, _end(MAX_NUMBER)),
        bad_write("bad-span-before-zero", "A Span is 1 longer than its time.", opened, _span(6, 7), _end(9)),
        bad_write("bad-span-wraps", "A Span of 2^64 - 1.", opened, _span(6, MAX_NUMBER)),
    ]
