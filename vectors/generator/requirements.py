"""The requirements, as extracted from the specification."""

import re
from pathlib import Path

SPEC = Path(__file__).resolve().parents[2] / "spec" / "tharsis-prof.md"
REQUIREMENT = re.compile(r"^- \*\*([A-Z]+-\d+)\*\* (.*(?:\n  .*)*)", re.MULTILINE)

# No vector can show these, so each names its test: a file, or FILE::NAME.
TESTED_ELSEWHERE: dict[str, str] = {}


def extract(spec: str) -> list[tuple[str, str]]:
    """Each requirement's ID, and its text on one line."""
    return [(name, " ".join(text.split())) for name, text in REQUIREMENT.findall(spec)]
