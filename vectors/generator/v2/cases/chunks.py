"""Valid HEAD, SITE, DONE and unknown chunks, and files that did not finish."""

from collections.abc import Iterator

from ...case import Case, Part, assemble
from ...texts import text as letters
from ..case import both, file
from ..model.events import SIGNATURE
from ..model.fields import number
from .pieces import LEAD, SITES, beat, chunk, done, each_use, end, evts, header, mark, short_start, site
from .pieces import sites, start, whole


def _headers() -> Iterator[Case]:
    yield from both("head/nothing-known", "HEAD-1", "", "The least finished file: no events.", whole())
    yield file(
        "head/more-bytes",
        "HEAD-1",
        "Bytes after the five fields, which are no valid field.",
        whole(evts(beat()), head=header(b"p", (1, 2, 3, 4), more=b"\xff\0\x0b")),
    )


def _sites() -> Iterator[Case]:
    yield from both(
        "site/each-use",
        "SITE-3",
        "",
        "Each event that has a name uses a site.",
        whole(SITES, evts(each_use(2))),
    )
    yield file(
        "site/several-chunks",
        "SITE-1 SITE-3",
        "Numbers run on over SITE chunks, one empty, and serve each thread.",
        whole(
            sites(1),
            SITES,
            evts(mark(2)),
            sites(3),
            sites(3, site(b"c"), site(b"unused")),
            evts(mark(3), mark(1), thread=1),
            evts(mark(3)),
            sites(5, site(b"last")),
        ),
    )
    many = sites(1, [site(b"%d" % index) for index in range(1, 301)])
    yield from both(
        "site/many",
        "SITE-3 EVENT-9",
        "",
        "300 sites, past one group and one byte, each used once.",
        whole(many, evts([short_start(index, 1 + (index > 127)) + end() for index in range(1, 301)])),
    )
    count = 2**14
    yield file(
        "site/three-groups",
        "SITE-3 EVENT-9",
        "Sites on both sides of 2^14, where the third group counts.",
        whole(
            sites(1, site(b"first"), site(b"") * (count - 3), site(b"below"), site(b"at"), site(b"above")),
            evts(
                short_start(count - 1, 2),
                short_start(count, 3),
                short_start(count + 1, 3),
                start(count),
                start(1),
            ),
        ),
    )


def _others() -> Iterator[Case]:
    near = [b"evts", b"STVE", b"\0\0\0\0", b"\xff\xff\xff\xff"]
    near += [
        kind[:index] + bytes([kind[index] ^ 0x80]) + kind[index + 1:]
        for kind in (b"HEAD", b"SITE", b"EVTS", b"DONE")
        for index in range(4)
    ]
    yield file(
        "unknown/near-kinds",
        "CHUNK-6 DONE-1",
        "Empty chunks whose kinds are close to known ones. DONE counts them.",
        whole(*map(chunk, near), evts(beat())),
    )
    yield file(
        "unknown/holds-chunks",
        "CHUNK-6",
        "An unknown chunk, between a zone's start and end, holds a DONE chunk.",
        whole(evts(start()), chunk(b"wrap", assemble(done(2))[0]), evts(end(), zones=[(0, b"a")])),
    )
    yield file(
        "unknown/each-length",
        "CHUNK-4 CHUNK-6",
        "Checksums over bodies of 0 to 32 bytes, and over every byte value.",
        whole(*(chunk(b"note", letters(size)) for size in range(33)), chunk(b"note", bytes(range(256)) * 4)),
    )
    yield file(
        "done/more-bytes",
        "DONE-1 DONE-2",
        "Bytes after the number, but inside the DONE chunk.",
        whole(last=chunk(b"DONE", number(1), b"\xff\0")),
    )
    yield file(
        "unknown/zeros-last",
        "CHUNK-6 HEAD-1 DONE-1",
        "Each kind of body ends in 00, which is no padding: the last event is a ZoneEnd.",
        whole(
            sites(1, site(b"a"), site(b"")),
            chunk(b"note", bytes(2)),
            evts(start(2), start(2), end(), end()),
            head=header(more=bytes(2)),
            last=chunk(b"DONE", number(4), bytes(2)),
        ),
    )
    yield file("done/many-chunks", "DONE-1 EVENT-9", "A count above 255.", whole(*[chunk(b"note")] * 256))
    ends: dict[str, Part] = {
        "head": [],
        "site": [SITES],
        "events": [SITES, evts(LEAD)],
        "unknown": [chunk(b"done", number(1))],
    }
    for label, chunks in ends.items():
        yield file(
            f"unfinished/after-{label}",
            "",
            f"The file ends after its {label} chunk.",
            SIGNATURE,
            header(),
            chunks,
            "unfinished",
        )


def cases() -> list[Case]:
    return [*_headers(), *_sites(), *_others()]
