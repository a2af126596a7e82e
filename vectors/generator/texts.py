"""Texts that careless handling would change. Both versions try each in every field that can hold it."""


def text(size: int) -> bytes:
    """Letters whose pattern does not repeat at any power of two."""
    return bytes(ord("a") + (size + index) % 23 for index in range(size))


def _utf8(*strings: str) -> list[bytes]:
    return [string.encode() for string in strings]


# By label: what is at stake, and the texts. Each is a canonical name in version 1.
TEXTS = {
    "line-feed": ("Text mode turns LF into CR LF.", [b"a\nb", b"\n"]),
    "carriage-return": ("Text mode drops or changes CR.", [b"a\r\nb", b"a\rb", b"\r"]),
    "control-z": ("Text mode takes 1a for the end of the file.", [b"a\x1ab", b"\x1a"]),
    "byte-ff": ("Held in a char, ff equals EOF.", [b"a\xffb", b"\xff"]),
    "control-lengths": ("Lengths of 0a, 1a, and 0d before a 0a.", [text(10), text(26), b"\n" + text(12)]),
    "white-space": (
        "Nothing is trimmed or collapsed.",
        [b" a", b"a ", b" ", b"\ta\t", b"a  b", b"a\n", b"\x0b\x0c", b"\xc2\xa0a\xc2\x85"],
    ),
    "utf-8": (
        "The length counts bytes, not characters or UTF-16 units.",
        _utf8("\u00e9", "\u65e5\u672c", "\U0001f680", "\ufffd", "\u20ac" * 85),
    ),
    "unicode-forms": (
        "No byte order mark is stripped and no form normalised.",
        _utf8("\ufeffa", "\ufeff", "e\u0301", "\u00e9", "\ufb01", "\u212b", "\u2028"),
    ),
    "not-utf-8": (
        "Latin-1, cut and overlong sequences and surrogates pass unchanged, and stay apart.",
        [b"caf\xe9", b"caf\xe8", b"\x80", b"a\xe2\x82", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
        + [b"\xff\xfe"],
    ),
    "syntax": (
        "Format strings, escapes, separators and keywords mean nothing.",
        [b"%s%n", b"a\\n", b'"a",b', b'"a"', b"<&>", b"#", b"-", b"0", b"007", b"null", b"__proto__"]
        + [b"constructor", b"end", b"\x1b[0m"],
    ),
    "paths": (
        "No path is tidied, resolved or cut down to its last part.",
        [b"./a.c", b"a.c", b"d/../a.c", b"d/./a.c", b"d//a.c", b"d/a.c", b"d\\a.c", b"D/A.C", b"/a.c", b"d/"]
        + [b".", b"~/a.c", b"C:\\a.c", b"file:///a%20b.c", b"a.c:7"],
    ),
    "near-twins": (
        "Names that a cache keyed on case, prefix, length or a weak hash would confuse.",
        [b"abc", b"ab", b"abcd", b"ABC", b"cba", b"Aa", b"BB", b"Ab", b"BA"]
        + [text(254) + digit for digit in (b"1", b"2")]
        + [text(20) + digit + text(20) for digit in (b"1", b"2")],
    ),
    "like-events": ("Names that would parse as events.", [b"\x01\x03\x01a\x02", b"\x02", b"\x03\xff"]),
    "every-byte": ("Every byte from 01 to ff.", [bytes(range(1, 256))]),
    "length-127-129": ("A length is unsigned, and keeps its bit 7.", [text(127), text(128), text(129)]),
    "length-254-255": ("The longest names, with no room for a terminator.", [text(254), text(255), b"z"]),
    "lengths-short": (
        "Every length around a word, a vector register or a small buffer.",
        [text(size) for size in (*range(1, 35), 63, 64, 65)],
    ),
}
# Version 1 only tolerates these.
ZEROS = [b"a\0b", b"a\0c", b"\0a", b"\0", b"\0\0", text(254) + b"\0", b"a\0"]
