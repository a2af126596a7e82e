"""Valid openings: threads, files that begin inside zones, and right and wrong restatings."""

from collections.abc import Iterator

from ...case import Case, Part
from ...texts import text as letters
from ...v1.model import MAX_GAP
from ..case import both, file
from ..model.events import MAX_INLINE, MAX_RESTATED, SIGNATURE
from ..model.fields import Reference, name, number
from .pieces import SITES, beat, chunk, end, evts, fixed, header, rename, short_start, site, sites, span
from .pieces import start, whole

# Sites 1 and 2 are alike, and stand for the same three things as the inline name "a".
TWINS = sites(1, site(b"a"), site(b"a"), site(b""))
RESTATED = [(0, 1)] * MAX_RESTATED


def _threads() -> Iterator[Case]:
    yield from both(
        "thread/interleaved",
        "OPEN-1",
        "",
        "Two threads keep their own times, depths, zones and names.",
        whole(
            evts(rename(b"t"), start(b"a", 1), start(b"b", 1), thread=7, time=100),
            evts(start(b"c", 2), thread=2, time=10),
            evts(end(1), thread=7, time=102, zones=[(101, b"a"), (102, b"b")], called=b"t"),
            evts(end(1), thread=2, time=20, zones=[(12, b"c")]),
            evts(end(), thread=7, time=200, zones=[(101, b"a")], called=b"t"),
        ),
    )
    far = [2**32 - 1, 0, 2**31, 2**24, 2**16, 1024, 256, 2**31 - 1]
    for label, numbers, reason in (
        ("far-apart", far, "Thread numbers up to 2^32 - 1 whose low bits are equal."),
        ("many", [index * 37 for index in range(70)], "70 threads, each met again after all the others."),
    ):
        times = list(zip(numbers, range(100, 0, -1)))
        yield from both(
            f"thread/{label}",
            "OPEN-1 EVENT-9 FILE-4",
            "",
            reason,
            whole(
                *(evts(start(), thread=thread, time=time) for thread, time in times),
                *(evts(end(1), thread=thread, time=time, zones=[(time, b"a")]) for thread, time in times),
            ),
        )
    later = MAX_GAP + 1
    yield from both(
        "thread/gap-needs-a-chunk",
        "OPEN-1 OPEN-3",
        "OPEN-7",
        "Gaps of 2^49, inside zones of a renamed thread.",
        whole(
            SITES,
            evts(rename(b"old"), start(1, 1), start(b"gone", 1), end(), start(b"b", 1), rename(2)),
            evts(end(), span(later), rename(b""), time=3 + later, zones=[(1, 1), (3, b"b")], called=2),
            evts(end(), time=3 + 2 * later, zones=[(1, 1)]),
        ),
    )


def _first_chunks() -> Iterator[Case]:
    longest = letters(MAX_INLINE)
    yield from both(
        "first/inside-zones",
        "OPEN-2 OPEN-4 SITE-3",
        "",
        "Restated starts at 0, equal, and at the chunk's time.",
        whole(
            SITES,
            evts(
                end(1) * 4, time=2**60, zones=[(0, 2), (9, b""), (9, longest), (2**60, 1)], called=longest
            ),
        ),
    )
    yield file(
        "first/of-each-thread",
        "OPEN-2 OPEN-3",
        "Each thread's first restating is delivered, and no later one.",
        whole(
            *(
                evts(beat(), thread=thread, time=9, zones=[(thread, b"a")], called=b"t")
                for thread in (1, 2, 1, 2)
            )
        ),
    )
    yield file(
        "first/empty-names",
        "OPEN-2 FIELD-5",
        "A thread named by an empty site is named; by an overlong empty text, not.",
        whole(
            TWINS, evts(beat(), called=3), chunk(b"EVTS", fixed(thread=1), number(0, 1), number(0, 2), beat())
        ),
    )
    nest = start(gap=1) + end(1)
    for depth in (MAX_RESTATED - 1, MAX_RESTATED, MAX_RESTATED + 1):
        zones = RESTATED[:depth]
        yield file(
            f"first/depth-{depth}",
            "OPEN-6 OPEN-2",
            f"From depth {depth:,}: a zone, an end, two nested zones and an end.",
            whole(TWINS, evts(nest, end(1), start(), nest, end(), end(1), zones=zones, depth=depth)),
        )
    yield file(
        "first/floor-goes",
        "OPEN-6 OPEN-2",
        "A named thread ends all of its 1,025 zones, and only the first end is a Heartbeat.",
        whole(TWINS, evts(end() * 1025, time=7, zones=RESTATED, depth=1025, called=b"t")),
    )
    yield file(
        "first/floor-lasts",
        "OPEN-6 OPEN-1",
        "A floor is its thread's own, and no later chunk moves it.",
        whole(
            TWINS,
            evts(end(), start(), zones=RESTATED, depth=1027),
            evts(nest, thread=1),
            evts(end(1) * 4, zones=RESTATED, depth=1027),
        ),
    )
    yield file(
        "first/greatest-depth",
        "OPEN-6 EVENT-9 FILE-4",
        "From depth 2^32 - 1, two zones start, and then four end.",
        whole(TWINS, evts(start() * 2, end(1) * 4, zones=RESTATED, depth=2**32 - 1)),
    )


def _restatings() -> Iterator[Case]:
    first = evts(start(b"ab", 1), short_start(1, gap=1), rename(b"a"))
    right: list[tuple[int, Reference]] = [(1, b"ab"), (2, 1)]

    def later(zones: list[tuple[int, Reference]] = right, called: Reference = b"a") -> Part:
        return evts(beat(1), time=5, zones=zones, called=called)

    yield file(
        "restating/other-groups",
        "OPEN-3 FIELD-5",
        "A right restating, in more groups than the events used.",
        whole(
            TWINS,
            first,
            chunk(
                b"EVTS",
                fixed(depth=2, time=2),
                number(1, 2),
                number(0, 1),
                number(2, 3),
                b"ab",
                number(2, 10),
                number(1, 2),
                name(b"a"),
                end(),
            ),
        ),
    )
    wrong = {
        "outer-start": ("an earlier start for the outer zone", later([(0, b"ab"), (2, 1)])),
        "inner-start": ("a later start for the inner zone", later([(1, b"ab"), (3, 1)])),
        "last-byte": ("a name that differs in its last byte", later([(1, b"ac"), (2, 1)])),
        "shorter-name": ("only the first byte of a name", later([(1, b"a"), (2, 1)])),
        "longer-name": ("a name with a zero byte added", later([(1, b"ab\0"), (2, 1)])),
        "twin-site": ("another site with the same fields", later([(1, b"ab"), (2, 2)])),
        "inline-for-site": ("a site's text, inline", later([(1, b"ab"), (2, b"a")])),
        "site-for-inline": ("the thread's inline name as a site", later(called=1)),
        "other-thread-name": ("another name for the thread", later(called=b"b")),
        "no-thread-name": ("no name for a thread that has one", later(called=b"")),
        "all-wrong": ("everything wrongly, which is one finding", later([(3, 2), (4, 2)], b"b")),
    }
    for label, (what, second) in wrong.items():
        yield file(
            f"restating/{label}",
            "",
            f"A later chunk restates {what}.",
            whole(TWINS, first, ["wrong-restating", second]),
        )
    lie = ["wrong-restating", evts(beat(), time=5, zones=[(2, b"b")], called=b"t")]
    truth = evts(beat(), time=5, zones=[(1, b"a")])
    yield file(
        "restating/never-adopted",
        "",
        "Each restating is held to the first chunk's, not to the one before it.",
        SIGNATURE,
        header(),
        truth,
        lie,
        lie,
        truth,
        "unfinished",
    )
    deep = evts(short_start(1) * (MAX_RESTATED + 2), end())
    yield file(
        "restating/deepest",
        "",
        "At depth 1,025 a restating is right, and then wrong in its last zone.",
        whole(
            TWINS,
            deep,
            evts(beat(), zones=RESTATED, depth=1025),
            ["wrong-restating", evts(end() * 2, start(2), zones=[*RESTATED[1:], (0, 2)], depth=1025)],
            evts(end(), zones=[*RESTATED[1:], (0, 2)]),
        ),
    )
    yield from both(
        "restating/too-deep-for-all",
        "OPEN-3 OPEN-6",
        "OPEN-7",
        "A gap of 2^49 at depth 1,025, where a writer restates 1,024.",
        whole(TWINS, deep, evts(end() * 2, time=MAX_GAP + 1, zones=RESTATED, depth=1025)),
    )


def cases() -> list[Case]:
    return [*_threads(), *_first_chunks(), *_restatings()]
