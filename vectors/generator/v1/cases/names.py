"""Canonical streams: names of every size, and bytes that text handling would change."""

from collections.abc import Iterator

from ...case import Case, Part
from ...texts import TEXTS
from ..case import both, framing, stream
from ..model import MAX_GAP
from .pieces import chunk, end, info, leaf, text, var, zone


def cases() -> Iterator[Case]:
    for label, (reason, names) in TEXTS.items():
        yield from both(f"name/zone-{label}", "INFO-4 EVT-4", "INFO-4 EVT-4", reason, list(map(leaf, names)))
    everything = [name for _, names in TEXTS.values() for name in names]
    yield framing(
        "awkward-names",
        "INFO-4",
        "Each awkward name, on a zone and on a variable, ends a chunk.",
        [[chunk(2 * n, zone(name)), chunk(2 * n + 1, var(name=name))] for n, name in enumerate(everything)],
    )
    strays: Part = [["stray-info", info(name)] for name in everything]
    yield stream("name/stray-awkward", "INFO-4", "Each awkward name, in an Info that names nothing.", strays)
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
