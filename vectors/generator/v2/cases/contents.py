"""Valid files, and the requests to write them: each odd text and number, in every field that can hold it."""

from collections.abc import Iterator

from ...case import Case, Part, assemble
from ...texts import TEXTS, ZEROS
from ...texts import text as letters
from ...v1.model import MAX_GAP
from ..case import both
from ..model.events import MAX_INLINE, MAX_MARK, MAX_TIME
from ..model.fields import Reference, number
from .pieces import FORMS, MAX_NUMBER, SITES, beat, each_event, each_use, end, event, evts, header, mark
from .pieces import rename, site, sites, span, start, value, whole

ODD_TEXTS = TEXTS | {
    "zeros": ("A text is no C string, wherever its 00 is.", [*ZEROS, b"a"]),
    "empty": ("The empty text.", [b""]),
    "reserved": ("Names that version 1 reserves.", [b"tprof:frame", b"tprof:thread=t"]),
    "like-chunks": ("A text that holds a whole file.", [assemble(whole())[0]]),
}
# Each power of two with its neighbours, which a double rounds together from 2^53 on.
NUMBERS = sorted({(2**bit + step) % 2**64 for bit in range(65) for step in (-1, 0, 1)})
HEADER_NUMBERS = [1, 2**31, 2**32, 2**53 + 1, 2**63, MAX_NUMBER]


def _in_every_name(called: Reference, thread: int) -> list[Part]:
    """A first restating, each event and, after a gap that makes a writer end its chunk, a later restating."""
    first = evts(each_use(called), thread=thread, zones=[(0, called)], called=called)
    zones = [(0, called), (9, called)]
    return [first, evts(end(), end(), thread=thread, time=2 * MAX_GAP, zones=zones, called=called)]


def _texts() -> Iterator[Case]:
    for label, (reason, strings) in ODD_TEXTS.items():
        places = [entry for string in strings for entry in (site(string, b"f", 1), site(b"n", string, 1))]
        names: list[Reference] = [*strings, *range(1, len(places) + 1)]
        chunks = [part for thread, called in enumerate(names) for part in _in_every_name(called, thread)]
        yield from both(f"text/{label}", "FIELD-6", "FIELD-6", reason, whole(sites(1, places), *chunks))
        for index, string in enumerate(strings if label != "lengths-short" else []):
            named = whole(head=header(string))
            yield from both(f"head/{label}-{index}", "FIELD-6 HEAD-1", "FIELD-6", reason, named)


def _limits() -> Iterator[Case]:
    """A writer may keep a name inline until it repeats, or give it a site at once."""
    uses = range(len(each_use(1)))
    once = evts([each_use(use + 1)[use] for use in uses])
    later = evts(beat(), time=2 * MAX_GAP, zones=[(9, 1)], called=len(uses) - 1)
    for size in (MAX_INLINE, MAX_INLINE + 1):
        for label, rest in {"": letters(254), "-in-utf-8": "\u00e9".encode() * 127}.items():
            parts = whole(sites(1, [site(b"%d" % use * (size - 254) + rest) for use in uses]), once, later)
            reason = f"Each kind of event has a name of {size} bytes, used once."
            yield from both(f"name/{size}-once{label}", "FIELD-3", "FIELD-6", reason, parts)
        parts = whole(sites(1, site(letters(size))), *_in_every_name(1, 0), *_in_every_name(1, 1))
        yield from both(f"name/{size}-repeated", "FIELD-3", "FIELD-6", "All share that name.", parts)
    shared = whole(sites(1, site(letters(MAX_INLINE + 1))), evts(mark(1), each_use(1)))
    yield from both("name/mark-first", "SITE-3", "FIELD-6", "Only the first use may be inline.", shared)
    inline = whole(evts(mark(letters(MAX_INLINE + 1)), mark(letters(MAX_MARK))))
    yield from both("name/long-marks", "FIELD-3 FIELD-6", "FIELD-6", "Marks of 256 and 65,536 bytes.", inline)
    too_long = whole(sites(1, site(letters(MAX_MARK + 1))), evts(mark(1)))
    yield from both("site/too-long-for-a-mark", "FIELD-3", "FIELD-6", "A Mark of 65,537 bytes.", too_long)


def _alike_sites() -> Iterator[Case]:
    fields = [(b"a", b"f", 1), (b"a", b"f", 2), (b"a", b"g", 1), (b"b", b"f", 1), (b"f", b"a", 1)]
    fields += [(name, file, line) for name in (b"a", b"") for file in (b"f", b"") for line in (1, 0)]
    joined = []
    for glue in [b"", *(bytes([byte]) for byte in b"\0\1\t\n\x1f !#$(,-./:;@_|\xff"), b"::", b", "]:
        joined += [(b"a" + glue + b"b", b"c", 1), (b"a", b"b" + glue + b"c", 1)]
        joined += [(b"c" + glue + b"b", b"a", 1), (b"b", b"a" + glue + b"c", 1)]
        joined += [(b"a" + glue + b"b", b"", 0), (b"a", b"b", 0)]
        joined += [(b"a", b"b" + glue + b"1", 0), (b"a", b"b", 1)]
    joined += [(b"a", b"f1", 2), (b"a", b"f", 12), (b"a1", b"f", 2), (b"2a", b"f", 1), (b"a", b"2f", 1)]
    for label, reason, table in (
        ("alike", "Sites that differ in one field or in none, with empty fields.", fields),
        ("joined", "Sites that are the same once their fields are joined.", joined),
        ("lines", "Sites that differ only in their lines.", [(b"a", b"f", line) for line in NUMBERS]),
    ):
        uses = [start(index + 1) + end() + mark(index + 1) for index in range(len(table))]
        parts = whole(sites(1, [site(*row) for row in table]), evts(uses, start(), uses))
        yield from both(f"site/{label}", "SITE-3 FIELD-6 FIELD-7", "FIELD-6", reason, parts)


def _numbers() -> Iterator[Case]:
    numbers, times = [*NUMBERS, 0, 0], [time for time in NUMBERS if time <= MAX_TIME]
    fields: dict[str, list[Part]] = {
        **{kind: [evts([value(kind, n) for n in numbers])] for kind in ("int", "uint", "double")},
        "float": [evts([value("float", n) for n in numbers if n < 2**32])],
        **{kind: [evts([event(kind, number(n), gap=1) for n in numbers])] for kind in ("frame", "wait")},
        "dropped": [evts([event("dropped", number(1), number(n)) for n in numbers])],
        "reason": [evts([event("dropped", number(n), number(9)) for n in numbers])],
        "duration": [evts(list(map(span, times)), time=MAX_TIME)],
        "gap": [evts([start(gap=gap) + end(gap) for gap in NUMBERS if gap <= MAX_GAP])],
        "time": [evts(span(0), time=time, reach=time) for time in times],
        "start": [evts(beat(), time=MAX_TIME, zones=[(at, b"a") for at in times])],
        "later-start": [evts(start(), thread=n, time=time) for n, time in enumerate(times)]
        + [evts(end(), thread=n, time=MAX_TIME, zones=[(time, b"a")]) for n, time in enumerate(times)],
        "thread": [evts(beat(), thread=n, time=2**32 - n) for n in NUMBERS if n < 2**32] * 2,
    }
    for label, chunks in fields.items():
        reason = f"The {label} field holds each power of two that it can, and its neighbours."
        yield from both(f"bits/{label}", "FIELD-7 EVENT-8", "FIELD-7 EVENT-8", reason, whole(*chunks))
    for index in range(len(HEADER_NUMBERS)):
        parts = whole(head=header(b"p", (HEADER_NUMBERS * 2)[index:index + 4]))
        yield from both(f"bits/head-{index}", "HEAD-1 FIELD-7", "FIELD-7", "Wide numbers in HEAD.", parts)


def _repeats() -> Iterator[Case]:
    for gap in (0, 1):
        events = [one * 3 for one in each_event(gap)]
        parts = whole(SITES, evts(events), evts(events, thread=1))
        reason = f"Each of the {len(FORMS)} forms of event, three times with a gap of {gap}, on two threads."
        yield from both(f"repeat/gap-{gap}", "EVENT-8", "EVENT-8", reason, parts)
    renamed = whole(evts(rename(b""), rename(b"t"), beat(1), rename(b"u"), rename(b"")))
    yield from both("repeat/renamed", "EVENT-8 OPEN-7", "EVENT-8", "No name, two, and none again.", renamed)


def cases() -> list[Case]:
    return [*_texts(), *_limits(), *_alike_sites(), *_numbers(), *_repeats()]
