"""Faults of the signature, of a chunk as a whole, and of the numbers that open SITE and DONE."""

from collections.abc import Iterator

from ...case import Case, Part, assemble
from ...v1.cases.pieces import leaf, patch
from ..case import file, invalid
from ..model.events import MAX_BODY, SIGNATURE
from ..model.fields import checksum, number, u32
from .pieces import LEAD, SITES, beat, chunk, done, evts, header, site, sites, whole

BEGUN = [SIGNATURE, header(), SITES, evts(LEAD)]
NEXT = assemble(evts(beat(1), thread=1))[0]


def _flipped(part: Part, offset: int = -1, bit: int = 0x80) -> bytes:
    data = assemble(part)[0]
    return patch(data, offset % len(data), data[offset] ^ bit)


def _signatures() -> Iterator[Case]:
    good = assemble(whole())[0]
    inputs = {
        f"byte-{index}": (f"Byte {index} of the signature is wrong.", _flipped(good, index))
        for index in range(8)
    }
    inputs |= {
        "empty": ("No bytes.", b""),
        "cut": ("Seven bytes of the signature.", SIGNATURE[:7]),
        "missing": ("Chunks with no signature.", good[8:]),
        "as-text": ("The file's CRLF became LF.", good.replace(b"\r\n", b"\n")),
        "version-1": ("A version 1 stream.", leaf() * 2),
    }
    for label, (reason, data) in inputs.items():
        yield invalid(f"signature/{label}", reason, "bad-signature", data)


def _sizes() -> Iterator[Case]:
    yield invalid("cut/after-signature", "The signature alone.", SIGNATURE, "truncated-chunk")
    yield invalid(
        "cut/head", "HEAD lacks its last byte.", SIGNATURE, "truncated-chunk", assemble(header())[0][:-1]
    )
    yield invalid(
        "cut/done", "DONE lacks its last byte.", BEGUN, "truncated-chunk", assemble(done(3))[0][:-1]
    )
    for kept in (1, 4, 7, 8, len(NEXT) - 5, len(NEXT) - 4, len(NEXT) - 1):
        yield invalid(
            f"cut/keeps-{kept}",
            f"{kept} of a chunk's {len(NEXT)} bytes.",
            BEGUN,
            "truncated-chunk",
            NEXT[:kept],
        )
    yield invalid(
        "cut/unknown", "An unknown chunk with no checksum.", BEGUN, "truncated-chunk", b"note", u32(0)
    )
    yield invalid(
        "cut/before-size",
        "Three bytes of a size that must be too large.",
        BEGUN,
        "truncated-chunk",
        b"EVTS\xff\xff\xff",
    )
    yield file(
        "size/greatest",
        "CHUNK-2",
        "The greatest size, with no body.",
        BEGUN,
        "truncated-chunk",
        b"EVTS",
        u32(MAX_BODY),
    )
    for kind, size in (
        (b"EVTS", MAX_BODY + 1),
        (b"note", MAX_BODY + 1),
        (b"SITE", 2**31),
        (b"DONE", 2**32 - 1),
    ):
        yield file(
            f"size/{kind.decode().lower()}-{size}",
            "CHUNK-2 FILE-4",
            "Too large a size wins over the missing body.",
            BEGUN,
            "chunk-size",
            kind,
            u32(size),
        )
    yield invalid(
        "size/before-place",
        "Too large a size wins over a missing HEAD.",
        SIGNATURE,
        "chunk-size",
        b"EVTS",
        u32(2**24),
    )


def _checksums() -> Iterator[Case]:
    yield invalid(
        "checksum/head", "HEAD's checksum is wrong.", whole(head=["bad-checksum", _flipped(header())])
    )
    yield invalid("checksum/done", "DONE's checksum is wrong.", BEGUN, "bad-checksum", _flipped(done(3)))
    damaged = {
        "site": ("A SITE chunk's checksum is wrong.", _flipped(sites(3))),
        "unknown": ("An unknown chunk's checksum is wrong.", _flipped(chunk(b"note"))),
        "low-bit": ("The lowest bit of a checksum is wrong.", _flipped(NEXT, -4, 1)),
        "high-bit": ("The highest bit of a checksum is wrong.", _flipped(NEXT)),
        "kind": ("A flipped bit makes a kind unknown.", _flipped(NEXT, 0, 0x20)),
        "body": ("A flipped bit leaves the last event valid.", _flipped(NEXT, -5, 2)),
        "zero": ("A checksum of 0 does not mean that there is none.", NEXT[:-4] + u32(0)),
        "of-the-body": ("The checksum covers the body alone.", NEXT[:-4] + u32(checksum(NEXT[8:-4]))),
        "zero-tail": ("Twelve zeros are no chunk.", bytes(12)),
        "before-place": ("A wrong checksum wins over a second HEAD.", _flipped(header())),
        "before-fields": ("A wrong checksum wins over a wrong site number.", _flipped(sites(9))),
    }
    for label, (reason, data) in damaged.items():
        yield invalid(f"checksum/{label}", reason, BEGUN, "bad-checksum", data, done(4))


def _places() -> Iterator[Case]:
    for label, first in {"site": SITES, "events": NEXT, "done": done(0), "unknown": chunk(b"note")}.items():
        yield invalid(
            f"place/{label}-first", f"The {label} chunk is first.", SIGNATURE, "misplaced-chunk", first
        )
    yield invalid("place/head-twice", "HEAD, twice in a row.", whole(["misplaced-chunk", header()]))
    yield invalid(
        "place/before-fields",
        "A late HEAD wins over its empty body.",
        BEGUN,
        "misplaced-chunk",
        chunk(b"HEAD"),
        done(4),
    )
    tails = {
        "zero": ("One zero byte", b"\0"),
        "chunk": ("A valid chunk", NEXT),
        "done": ("A second DONE", done(4)),
        "file": ("Another file, whose signature reads as too large a size,", whole()),
    }
    for label, (what, tail) in tails.items():
        yield invalid(f"after-end/{label}", f"{what} follows DONE.", BEGUN, done(3), "after-end", tail)


def _counts() -> Iterator[Case]:
    for count in (0, 2, 4, 2**32 + 3):
        yield invalid(
            f"done/count-{count}", f"DONE counts {count} of 3 chunks.", BEGUN, "chunk-count", done(count)
        )
    yield invalid(
        "done/omits-unknown",
        "DONE does not count an unknown chunk.",
        BEGUN,
        chunk(b"note"),
        "chunk-count",
        done(3),
    )
    yield invalid(
        "done/before-after-end",
        "A wrong count wins over a byte after it.",
        BEGUN,
        "chunk-count",
        done(2),
        b"\0",
    )
    for first in (0, 2):
        yield invalid(
            f"site/first-is-{first}",
            f"Sites start from {first}.",
            whole(["site-number", sites(first, site(b"a"))]),
        )
    for first in (1, 2, 4, 2**32 + 3):
        yield invalid(
            f"site/third-is-{first}",
            f"Site 3 is numbered {first}.",
            whole(SITES, ["site-number", sites(first, site(b"a"))]),
        )
    yield invalid("site/wrong-and-empty", "A wrong number, and no sites.", whole(["site-number", sites(2)]))
    yield invalid(
        "site/before-fields",
        "A wrong number wins over a bad site.",
        whole(["site-number", chunk(b"SITE", number(2), b"\x0b")]),
    )


def cases() -> list[Case]:
    return [*_signatures(), *_sizes(), *_checksums(), *_places(), *_counts()]
