"""Version 2's constants, and the values that the model passes around."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...v1.model.events import Problem, classify

SIGNATURE = b"\x89TP2\r\n\x1a\n"
MAX_TIME = 2**63 - 1
MAX_BODY = 4 * 2**20
MAX_INLINE, MAX_MARK, MAX_TEXT = 255, 2**16, 2**20
MAX_RESTATED = 1024

# By event ID: the kind, whether the payload has a name, and how many numbers follow that.
EVENTS = [
    ("zone_end", False, 0),
    *[("zone_start", True, 0)] * 4,
    ("span", True, 1),
    ("value", True, 1),
    ("mark", True, 0),
    ("frame", False, 1),
    ("thread_name", True, 0),
    ("wait", False, 1),
    ("dropped", False, 2),
    ("heartbeat", False, 0),
]
TYPES = {1: "int", 2: "uint", 3: "float", 4: "double"}
TYPE_BYTES = {kind: byte for byte, kind in TYPES.items()}
# By the listing's kind. A ZoneStart gets 4, the ID that takes any name.
EVENT_IDS = {kind: event_id for event_id, (kind, _, _) in enumerate(EVENTS)}
EVENT_IDS |= dict.fromkeys(TYPE_BYTES, EVENT_IDS["value"])

# Each maps to its requirement.
ERROR_CLASSES = {
    "unmarked-group": "FIELD-1",
    "number-overflow": "FIELD-2",
    "text-length": "FIELD-3",
    "overrun": "FIELD-4",
    "bad-signature": "CHUNK-1",
    "chunk-size": "CHUNK-2",
    "truncated-chunk": "CHUNK-3",
    "bad-checksum": "CHUNK-4",
    "misplaced-chunk": "CHUNK-5",
    "site-number": "SITE-1",
    "unknown-site": "SITE-2",
    "time-backward": "OPEN-4",
    "depth-mismatch": "OPEN-5",
    "chunk-count": "DONE-1",
    "after-end": "DONE-2",
    "reserved-id": "EVENT-1",
    "time-overflow": "EVENT-2",
    "no-open-zone": "EVENT-3",
    "span-reach": "EVENT-4",
    "unknown-type": "EVENT-5",
    "spare-bits": "EVENT-6",
}
FINDINGS = {"wrong-restating": "OPEN-7", "unfinished": "DONE-4"}


class Name(NamedTuple):
    text: bytes
    file: bytes = b""
    line: int = 0


class Header(NamedTuple):
    process_name: bytes = b""
    wall_clock: int = 0
    monotonic_clock: int = 0
    process_id: int = 0
    zone_cost: int = 0


class Event(NamedTuple):
    """One line of a listing. The number of a Value is its bits, whatever its type."""

    thread: int
    time: int
    kind: str
    name: Name | None = None
    numbers: tuple[int, ...] = ()


@dataclass
class Decoded:
    """What a reader makes of an input. Invalid input has what comes before its fault, and no findings."""

    header: Header | None = None
    events: list[Event] = field(default_factory=list)
    finished: bool = False
    findings: list[Problem] = field(default_factory=list)
    fault: Problem | None = None

    @property
    def stream_class(self) -> str:
        return classify(self.fault, self.findings)


def by_thread(events: Iterable[Event]) -> list[Event]:
    """An order that is the same however a writer interleaves the threads."""
    return sorted(events, key=lambda event: event.thread)
