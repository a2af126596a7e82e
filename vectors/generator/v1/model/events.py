"""The format's constants, and the values that the model passes around."""

from typing import NamedTuple

MAX_GAP = 2**49 - 1
MAX_TIME = 2**56 - 1
MAX_NAME = 255
REQUIRED_DEPTH = 640

CHECKPOINT, ZONE_START, ZONE_END, INFO, VARIABLE = range(5)
TYPES = {1: "int", 2: "uint", 3: "float"}
TAKES_NAME = frozenset({"zone_start", *TYPES.values()})

# Annex B.2: the variable names that every recorder can be asked for.
VARIABLE_NAMES = (b"v", b"fps", b"entities", b"frame time")

# Each maps to its requirement.
ERROR_CLASSES = {
    "zero-tail": "TAIL-1",
    "reserved-id": "EVT-2",
    "checkpoint-count": "CKPT-1",
    "unmarked-group": "GRP-1",
    "time-overflow": "TIME-1",
    "time-backward": "CKPT-2",
    "unknown-type": "VAL-1",
    "spare-bits": "VAL-2",
    "truncated": "EVT-1",
    "thread-index": "MT-1",
    "empty-chunk": "MT-2",
    "split-event": "MT-3",
    "truncated-chunk": "MT-4",
}
# In the order that findings on one event are listed.
FINDINGS = {
    "overlong-gap": "GAP-1",
    "empty-info": "INFO-1",
    "nul-in-info": "INFO-2",
    "stray-info": "INFO-3",
    "unnamed": "NAME-1",
    "stray-end": "ZONE-1",
    "chunk-without-checkpoint": "MT-5",
    "chunk-parts-name": "MT-6",
}


class Event(NamedTuple):
    """One line of an events listing. A float's `value` is its bits."""

    time: int
    kind: str
    string: bytes = b""
    value: int = 0


class Problem(NamedTuple):
    """A fault or a finding."""

    name: str
    offset: int


def classify(fault: Problem | None, findings: list[Problem]) -> str:
    if fault:
        return "invalid"
    return "tolerated" if findings else "canonical"


class Decoded(NamedTuple):
    """What a reader makes of an input. Invalid input has the events before its fault, and no findings."""

    events: list[Event]
    offsets: list[int]  # of each event's ID byte
    threads: list[int]  # of each event; 0 in a raw stream
    findings: list[Problem]
    fault: Problem | None

    @property
    def stream_class(self) -> str:
        return classify(self.fault, self.findings)

    def thread_events(self, index: int) -> list[Event]:
        return [event for event, thread in zip(self.events, self.threads) if thread == index]


def names(previous: Event, event: Event) -> bool:
    """NAME-2: whether `event` is the name of the event immediately before it."""
    return event.kind == "info" and previous.kind in TAKES_NAME and event.time == previous.time
