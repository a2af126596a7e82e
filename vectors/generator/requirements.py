"""The requirements, as extracted from the specification."""

import re
from pathlib import Path

SPEC = Path(__file__).resolve().parents[2] / "spec" / "tharsis-prof.md"
SPEC2 = SPEC.with_name("tharsis-prof-2.md")
REQUIREMENT = re.compile(r"^- \*\*([A-Z]+-\d+)\*\* (.*(?:\n  .*)*)", re.MULTILINE)

# No vector can show these, so each names its test, as FILE::NAME.
TESTED_ELSEWHERE = {
    "SEEK-3": "refcodec/tests/test_validator.c::agrees_with_a_plain_read_after_any_byte_changes",
    "SAFE-1": (
        "refcodec/tests/test_properties.c::pieces_change_nothing_of_a_sound_cut_flipped_or_zeroed_stream"
    ),
}


def extract(spec: str) -> list[tuple[str, str]]:
    """Each requirement's ID, and its text on one line."""
    return [(name, " ".join(text.split())) for name, text in REQUIREMENT.findall(spec)]
