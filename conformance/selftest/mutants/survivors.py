"""Reads the lists of mutants that survive the vectors; each list's own heading gives its syntax."""
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

from .mutations import Mutant

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Entry:
    key: str
    test: Optional[str]  # FILE::TEST, which must catch it; None if it is equivalent
    is_optional: bool = False  # the vectors must catch it by what an adapter need not print

    def covers(self, mutant: Mutant) -> bool:
        return self.key == mutant.key or (self.test is not None and self.key == f"{mutant.function}: *")


def entries_of(name: str) -> Iterator[tuple[str, str]]:
    """Each indented line, with the line that last stood before it at the margin."""
    heading = ""
    for line in (FOLDER / name).read_text().splitlines():
        if not line.startswith(" "):
            heading = line
        elif heading == "" or heading.startswith("#"):
            raise SystemExit(f"{name}: no reason is given for {line.strip()}")
        else:
            yield heading, line.strip()


def read_entries() -> list[Entry]:
    return [*(Entry(key, None) for _, key in entries_of("equivalent.txt")),
            *(Entry(key, None, is_optional=True) for _, key in entries_of("optional.txt")),
            *(Entry(key, test) for test, key in entries_of("beyond-vectors.txt"))]
