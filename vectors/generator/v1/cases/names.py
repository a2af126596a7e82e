"""Canonical streams: names of every size, and bytes that text handling would change."""

from collections.abc import Iterator

from ...case import Case
from ..case import both, stream
from ..model import MAX_GAP
from .pieces import end, leaf, text, var, zone

# Requirement, reason and names. Each name is tried on a zone and on a variable.
NAMES = {
    "line-feed": ("EVT-4", "Text mode turns LF into CR LF.", [b"a\nb", b"\n"]),
    "carriage-return": ("EVT-4", "Text mode drops or changes CR.", [b"a\r\nb", b"a\rb", b"\r"]),
    "control-z": ("EVT-4", "Text mode takes 1a for the end of the file.", [b"a\x1ab", b"\x1a"]),
    "byte-ff": ("EVT-4", "Held in a char, ff equals EOF.", [b"a\xffb", b"\xff"]),
    "control-lengths": (
        "EVT-4",
        "The length bytes are 0a, 1a, and 0d before a 0a.",
        [text(10), text(26), b"\n" + text(12)],
    ),
    "white-space": (
        "INFO-4",
        "Nothing is trimmed or collapsed.",
        [b" a", b"a ", b" ", b"\ta\t", b"a  b", b"a\n", b"\x0b\x0c", b"\xc2\xa0a\xc2\x85"],
    ),
    "utf-8": (
        "INFO-4",
        "The length counts bytes, not characters or UTF-16 units.",
        [name.encode() for name in ("\u00e9", "\u65e5\u672c", "\U0001f680", "\ufffd", "\u20ac" * 85)],
    ),
    "unicode-forms": (
        "INFO-4",
        "No byte order mark is stripped and no form normalised.",
        [name.encode() for name in ("\ufeffa", "e\u0301", "\u00e9", "\ufb01", "\u212b", "\u2028")],
    ),
    "not-utf-8": (
        "INFO-4",
        "Latin-1, cut and overlong sequences and surrogates pass unchanged.",
        [b"caf\xe9", b"\x80", b"a\xe2\x82", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xff\xfe"],
    ),
    "syntax": (
        "INFO-4",
        "Format strings, escapes, separators and keywords mean nothing.",
        [b"%s%n", b"a\\n", b'"a",b', b"<&>", b"#", b"-", b"0", b"007", b"null", b"__proto__", b"\x1b[0m"],
    ),
    "near-twins": (
        "INFO-4",
        "Names that a cache keyed on case, prefix, length or a weak hash would confuse.",
        [
            b"abc",
            b"ab",
            b"abcd",
            b"ABC",
            b"cba",
            b"Aa",
            b"BB",
            text(70) + b"1",
            text(70) + b"2",
            text(20) + b"1" + text(20),
            text(20) + b"2" + text(20),
        ],
    ),
    "like-events": (
        "INFO-4",
        "Names that would parse as events.",
        [b"\x01\x03\x01a\x02", b"\x02", b"\x03\xff"],
    ),
    "every-byte": ("INFO-4", "Every byte from 01 to ff.", [bytes(range(1, 256))]),
    "length-127-129": (
        "INFO-4",
        "The length is unsigned, and is not a group.",
        [text(127), text(128), text(129)],
    ),
    "length-254-255": (
        "INFO-4",
        "The longest names, with no room for a terminator.",
        [text(254), text(255), b"z"],
    ),
    "lengths-short": (
        "INFO-4",
        "Every length around a word, a vector register or a small buffer.",
        [text(size) for size in (*range(1, 35), 63, 64, 65)],
    ),
}


def cases() -> Iterator[Case]:
    for label, (requirement, reason, names) in NAMES.items():
        yield from both(
            f"name/zone-{label}", requirement, requirement, reason, [leaf(name) for name in names]
        )
    everything = [name for _, _, names in NAMES.values() for name in names]
    yield from both(
        "name/variable-awkward",
        "INFO-4 VAR-1",
        "INFO-4",
        "Each awkward zone name, on a variable.",
        [var(number, gap=1, name=name) for number, name in enumerate(everything)],
    )
    yield from both(
        "name/largest-request",
        "INFO-4 VAR-1",
        "INFO-4",
        "The greatest gap, a value and the longest name: the most that one request can write.",
        var(gap=MAX_GAP, name=text(255)),
    )
    yield from both(
        "name/long-nested",
        "INFO-4 ZONE-2",
        "INFO-4",
        "20 open zones each keep their own long name.",
        [zone(bytes([65 + level]) + text(254), 1) for level in range(20)],
        end(1) * 20,
    )
    for label, name in {"newline": b"a\r\n", "space": b"a ", "control-z": b"a\x1a"}.items():
        yield from both(
            f"name/stream-ends-in-{label}",
            "EVT-4",
            "EVT-4",
            f"The stream's last byte is a {label}, which trimming would lose.",
            zone(name),
        )
    yield stream(
        "name/stream-is-text", "EVT-4", "The whole stream is ASCII and still binary.", zone(b"text"), end()
    )
