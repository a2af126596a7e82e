"""Valid input in the multi-thread framing."""

from collections.abc import Iterator

from ...case import Case
from ..case import framing
from .pieces import BULK, LEAD, checkpoint, chunk, end, info, leaf, start, text, value, var, zone

FIRST = chunk(1, LEAD)
LATE = "chunk-without-checkpoint"


def cases() -> Iterator[Case]:
    yield from _canonical()
    yield from _tolerated()


def _canonical() -> Iterator[Case]:
    yield framing("empty", "", "No chunks at all.")
    yield framing(
        "one-chunk", "MT-7", "Thread 0's header opens with zeros that are no tail.", chunk(0, leaf(), var())
    )
    yield framing(
        "interleaved",
        "MT-8",
        "Each thread has its own time, so a checkpoint may precede another's events.",
        chunk(1, zone(b"a", 900)),
        chunk(0, zone(b"b", 5)),
        chunk(1, checkpoint(900), end(1)),
        chunk(0, checkpoint(5), var(), end(2)),
        chunk(2, leaf()),
    )
    yield framing(
        "checkpoint-only",
        "MT-5",
        "A chunk may hold only a checkpoint, repeating the time or jumping.",
        chunk(0, checkpoint(7)),
        chunk(0, checkpoint(7)),
        chunk(0, checkpoint(2**53 + 1)),
    )
    indexes = (1023, 0, 127, 128, 255, 256, 511, 512, 10, 13, 26, 64)
    yield framing(
        "indexes",
        "MT-7 MT-1 MT-8",
        "Indexes up to 1023 in any order, none sharing state with another.",
        [chunk(index, zone(b"a", 100 - place)) for place, index in enumerate(indexes)],
    )
    yield framing(
        "all-threads", "MT-1 MT-8", "All 1024 threads.", [chunk(index, zone(gap=1)) for index in range(1024)]
    )
    yield framing(
        "byte-counts",
        "MT-7 EVT-4",
        "Byte counts of 0a, 0d, 1a, and around 128 and 256.",
        [chunk(index, zone(text(size - 3))) for index, size in enumerate((10, 13, 26, 127, 128, 255, 256))],
    )
    yield framing("over-64-kib", "MT-7", "A byte count over 16 bits.", chunk(3, BULK), chunk(0, leaf()))


def _tolerated() -> Iterator[Case]:
    yield framing(
        "no-checkpoint",
        "MT-8",
        "Time and open zones run on into a chunk with no checkpoint.",
        FIRST,
        chunk(0, leaf(b"b", 70)),
        chunk(1, LATE, end(2)),
        chunk(1, LATE, var(gap=1)),
    )
    yield framing(
        "one-byte-chunks", "MT-2 MT-8", "A byte count of 1 is enough.", FIRST, chunk(1, LATE, end())
    )
    for subject, event in {"zone": start(2), "variable": value()}.items():
        yield framing(
            f"parted-{subject}-name",
            "MT-8",
            f"A {subject}'s name comes after another thread's chunk.",
            chunk(0, event),
            FIRST,
            chunk(0, LATE, "chunk-parts-name", info(b"n")),
        )
    yield framing(
        "name-in-other-thread",
        "MT-8",
        "An Info never names another thread's event.",
        chunk(0, "unnamed", start()),
        chunk(1, "stray-info", info(b"n")),
    )
    yield framing(
        "name-after-checkpoint",
        "MT-8",
        "The chunk's checkpoint comes between an event and its Info.",
        chunk(0, "unnamed", start()),
        chunk(0, checkpoint(0), "stray-info", info(b"n")),
    )
    yield framing(
        "end-in-other-thread",
        "MT-8",
        "An end never closes another thread's zone.",
        FIRST,
        chunk(0, "stray-end", end(1)),
    )
    yield framing(
        "body-ends-in-zeros",
        "INFO-5",
        "A name's zeros end a chunk, and then the input.",
        chunk(1, start(), "empty-info", info(b"")),
        chunk(0, start(), "nul-in-info", info(bytes(9))),
    )
