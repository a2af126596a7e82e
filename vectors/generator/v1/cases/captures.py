"""The original library's captures. The model has to reproduce every listing that its readers made."""

from collections.abc import Iterator
from pathlib import Path

from ...case import Case, Part, agree
from .. import model
from ..case import and_write, framing, stream

CAPTURES = Path(__file__).resolve().parents[3] / "captures"

# Requirements, reason, and the offsets of findings.
STREAMS: dict[str, tuple[str, str, list[tuple[str, int]]]] = {
    "game_loop": ("ZONE-2 NAME-2 VAR-1", "a game loop with checkpoints and variables", []),
    "no_checkpoints": ("GAP-3", "a run with no checkpoints", []),
    "deep_600": ("ZONE-8", "600 levels", []),
    "extreme_values": ("VAL-4 VAL-5", "extreme values of each type", []),
    "gap_boundaries": ("GAP-3", "gaps at each size boundary, on a set clock", []),
    "names": ("INFO-4", "awkward names", []),
    "var_outside_zone": ("VAR-1 ZONE-6", "variables outside any zone, which crash its zone readers", []),
    "full_mid_zone": ("ZONE-7", "a buffer that filled with zones open", []),
    "full_after_zone_start": (
        "ZONE-4 ZONE-7",
        "a buffer that filled between a ZoneStart and its name",
        [("unnamed", 1505)],
    ),
}


def cases() -> Iterator[Case]:
    for name, (requirements, what, findings) in STREAMS.items():
        parts = _with_claims((CAPTURES / f"{name}.tprof").read_bytes(), findings)
        case = stream(f"capture/{name}", requirements, f"Recorded by Tharsis.prof 0.5.4: {what}.", parts)
        for mode, listing in case.expected.items():
            if (name, mode) != ("var_outside_zone", "zones"):
                agree(f"{name} {mode}", (CAPTURES / f"{name}.{mode}.tsv").read_bytes(), listing)
        yield from [case] if findings else and_write(case, "")
    yield _two_threads()


def _with_claims(data: bytes, findings: list[tuple[str, int]]) -> Part:
    ends = [offset for _, offset in findings] + [len(data)]
    return [data[: ends[0]], [[name, data[offset:stop]] for (name, offset), stop in zip(findings, ends[1:])]]


def _two_threads() -> Case:
    data = (CAPTURES / "despiker_2threads.despiker").read_bytes()
    for thread in (0, 1):
        listing = model.zones_listing(model.zones(model.decode_framing(data).thread_events(thread)))
        agree(
            f"thread {thread}",
            (CAPTURES / f"despiker_2threads.t{thread}.zones.tsv").read_text("ascii"),
            listing,
        )
    return framing(
        "capture", "MT-7 MT-8", "Recorded by Tharsis.prof 0.5.4: two threads through its sender.", data
    )
