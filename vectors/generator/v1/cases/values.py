"""Canonical streams: values of each type."""

from collections.abc import Iterator

from ...case import Case
from ..case import both
from ..model import VARIABLE_NAMES
from .pieces import PADDING, TYPE_BYTES, end, var, zone

FLOATS = {
    "ordinary": (
        "Floats that need nine digits, or are whole numbers.",
        [0x3F800000, 0xBFC00000, 0x3DCCCCCD, 0x3F800001, 0x40490FDB, 0x4B7FFFFF, 0x4F000000, 0x42C80001],
    ),
    "zeros": ("-0 equals 0 but has other bits.", [0x00000000, 0x80000000, 0x00000000]),
    "subnormal": ("Subnormals are not flushed to zero.", [0x00000001, 0x007FFFFF, 0x80000001, 0x00800000]),
    "extreme": ("The greatest floats and the infinities.", [0x7F7FFFFF, 0xFF7FFFFF, 0x7F800000, 0xFF800000]),
    "quiet-nan": (
        "A NaN keeps its sign and payload.",
        [0x7FC00000, 0xFFC00000, 0x7FC12345, 0x7FFFFFFF, 0xFFFFFFFF],
    ),
    "signalling-nan": (
        "Passing through a double or the x87 sets a NaN's quiet bit.",
        [0x7F800001, 0x7FA00000, 0xFF800001, 0x7FBFFFFF],
    ),
}
INTEGERS = {
    ("int", "small"): ("Small values of both signs, and 0.", [0, 1, -1, 2, -2]),
    ("int", "widths"): (
        "Values around 8, 16 and 24 bits.",
        [sign * (2**bits + step) for bits in (7, 8, 15, 16, 24) for step in (-1, 0, 1) for sign in (1, -1)],
    ),
    ("int", "extreme"): ("The least and greatest int.", [2**31 - 1, -(2**31), 1 - 2**31]),
    ("uint", "widths"): (
        "0, and values around 8, 16 and 24 bits.",
        [0, *(2**bits + step for bits in (7, 8, 15, 16, 24) for step in (-1, 0, 1))],
    ),
    ("uint", "extreme"): (
        "A uint with its top bit set is not negative.",
        [2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1],
    ),
}


def cases() -> Iterator[Case]:
    for kind in TYPE_BYTES:
        yield from both(
            f"value/{kind}-byte-order",
            "VAL-3",
            "VAL-3",
            "Four different bytes, then each bit alone.",
            var(0x1A2B3C4D, kind),
            [var(2**bit, kind, 1) for bit in range(32)],
        )
    for (kind, label), (reason, numbers) in INTEGERS.items():
        yield from both(
            f"value/{kind}-{label}", "VAL-4", "VAL-4", reason, [var(number, kind, 1) for number in numbers]
        )
    for label, (reason, numbers) in FLOATS.items():
        yield from both(
            f"value/float-{label}", "VAL-5", "VAL-5", reason, [var(bits, "float", 1) for bits in numbers]
        )
    yield from both(
        "value/one-name-three-types",
        "VAL-4 VAR-1",
        "VAL-4",
        "The type belongs to the event, not to the name; the fifth group is 8f, the greatest.",
        [var(0xFFFFFFFF, kind, 0, name) for name in VARIABLE_NAMES for kind in TYPE_BYTES],
        PADDING,
    )
    yield from both(
        "value/repeated",
        "VAR-1",
        "NAME-1",
        "Equal variables in one tick are all delivered.",
        zone(),
        var() * 3,
        end(),
    )
    yield from both(
        "value/many",
        "VAR-1 EVT-5",
        "VAL-4",
        "More variables than a byte can count.",
        [var(number) for number in range(300)],
    )
