"""Faults of the signature, of each kind of chunk as a whole, and of the counts of sites and chunks."""

from collections.abc import Iterator

from ...case import Case, Part, assemble
from ...v1.cases.pieces import patch
from ..case import file, invalid
from ..model.events import MAX_BODY, SIGNATURE
from ..model.fields import checksum, u32
from .pieces import LEAD, SITES, beat, chunk, done, evts, header, site, sites, whole

BEGUN = [SIGNATURE, header(), SITES, evts(LEAD)]
# Each kind of chunk, as it may follow BEGUN; but HEAD follows the signature.
KINDS = {
    label: assemble(part)[0]
    for label, part in {
        "head": header(b"p"),
        "sites": sites(3, site(b"c")),
        "no-sites": sites(3),
        "first-events": evts(beat(1), thread=1),
        "later-events": evts(beat(1), time=5, zones=[(5, 1)]),
        "unknown": chunk(b"note", b"text"),
        "empty-unknown": chunk(b"note"),
        "done": done(3),
    }.items()
}
# What a count is wrong by, if it is off by one or a narrow type has lost its high bits.
MISCOUNTS = (-1, 1, 2**7, 2**8, 2**16, 2**32, 2**63)


def flipped(part: Part, offset: int = -1, bit: int = 0x80) -> bytes:
    data = assemble(part)[0]
    return patch(data, offset % len(data), data[offset] ^ bit)


def _signatures() -> Iterator[Case]:
    for index in range(8):
        wrong = flipped(whole(), index, 0x80 if index == 0 else 0x20)
        yield invalid(f"signature/byte-{index}", f"Byte {index} is wrong.", "bad-signature", wrong)
    yield invalid("signature/empty", "No bytes.", "bad-signature")
    yield invalid("signature/cut", "Seven bytes of the signature.", "bad-signature", SIGNATURE[:7])
    yield invalid("cut/after-signature", "The signature alone.", SIGNATURE, "truncated-chunk")


def _each_kind() -> Iterator[Case]:
    for label, data in KINDS.items():
        before: Part = SIGNATURE if label == "head" else BEGUN
        after = [] if label == "done" else done(1 if label == "head" else 4)
        for kept in sorted({1, 4, 7, 8, len(data) - 5, len(data) - 4, len(data) - 1}):
            reason = f"The input ends after {kept} of a chunk's {len(data)} bytes."
            yield invalid(f"cut/{label}-{kept}", reason, before, "truncated-chunk", data[:kept])
        covered = data[:-4]
        damaged = {
            "low-bit": ("has its lowest bit wrong", flipped(data, -4, 1)),
            "high-bit": ("has its highest bit wrong", flipped(data)),
            "zero": ("is 0, which does not mean that there is none", covered + u32(0)),
            "of-the-body": ("covers the body alone", covered + u32(checksum(covered[8:]))),
            "reversed": ("has its bytes reversed", covered + data[:-5:-1]),
        }
        for how, (what, bad) in damaged.items():
            yield invalid(f"checksum/{label}-{how}", f"The sum {what}.", before, "bad-checksum", bad, after)
        yield invalid(f"checksum/{label}-last", "Nothing follows it.", before, "bad-checksum", flipped(data))
        for bit in range(22, 32) if label == "first-events" else (24, 31):
            grown = data[:4] + u32(len(data) - 12 + 2**bit) + data[8:-4]
            reason = f"The size is right but for bit {bit}, and the checksum holds."
            grown += u32(checksum(grown))
            yield file(f"size/{label}-bit-{bit}", "CHUNK-2", reason, before, "chunk-size", grown, after)
        yield invalid(f"after-end/{label}", "A chunk follows DONE.", BEGUN, done(3), "after-end", data)
    greatest: Part = [BEGUN, "truncated-chunk", b"EVTS", u32(MAX_BODY)]
    yield file("size/greatest", "CHUNK-2", "The greatest size, with no body.", greatest)
    for label, tail in {"zero": b"\0", "zeros": bytes(12), "line-feed": b"\n", "file": whole()}.items():
        yield invalid(f"after-end/{label}", "Bytes follow DONE.", BEGUN, done(3), "after-end", tail)
    for size in (1, 8, 12):
        claim = "bad-checksum" if size == 12 else "truncated-chunk"
        yield invalid(f"cut/zeros-{size}", "Zeros after a chunk are no padding.", BEGUN, claim, bytes(size))


def _places() -> Iterator[Case]:
    others = {"sites": SITES, "events": evts(beat()), "unknown": KINDS["unknown"], "empty": chunk(b"note")}
    for label, other in others.items():
        opened: Part = [SIGNATURE, "misplaced-chunk", other]
        yield invalid(f"place/{label}-first", "The file has no HEAD.", opened, done(1))
        yield invalid(f"place/{label}-before-head", "HEAD is second.", opened, header(), done(2))
        again: Part = ["misplaced-chunk", header()]
        yield invalid(f"place/head-after-{label}", "A second HEAD comes later.", whole(other, again))
    yield invalid("place/done-first", "DONE is the only chunk.", SIGNATURE, "misplaced-chunk", done(0))
    for label, second in {"twice": header(), "other": header(b"p")}.items():
        yield invalid(f"place/head-{label}", "Two HEAD chunks in a row.", whole(["misplaced-chunk", second]))


def _counts() -> Iterator[Case]:
    for error in MISCOUNTS:
        reason = f"The number is wrong by {error}."
        yield invalid(f"done/count-{3 + error}", reason, BEGUN, "chunk-count", done(3 + error))
        for label, earlier, first in (("first", chunk(b"note"), 1), ("third", SITES, 3)):
            for how, entries in {"": site(b"a"), "-and-empty": b""}.items():
                wrong = ["site-number", sites(first + error, entries)]
                yield invalid(f"site/{label}-is-{first + error}{how}", reason, whole(earlier, wrong))
    yield invalid("site/again", "A SITE chunk is there twice.", whole(SITES, ["site-number", SITES]))
    yield invalid("site/third-is-0", "0 is no wildcard.", whole(SITES, ["site-number", sites(0, site(b"a"))]))
    yield invalid("done/count-0", "0 does not mean that it is not known.", BEGUN, "chunk-count", done(0))
    unknown = [BEGUN, chunk(b"note"), "chunk-count", done(3)]
    yield invalid("done/omits-unknown", "DONE does not count an unknown chunk.", unknown)


def cases() -> list[Case]:
    return [*_signatures(), *_each_kind(), *_places(), *_counts()]
