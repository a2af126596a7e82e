"""What is remembered of a thread from one of its chunks to the next (section 2.3)."""

from dataclasses import dataclass, field

from .events import MAX_RESTATED
from .fields import Reference


@dataclass
class Thread:
    time: int = 0
    depth: int = 0
    zones: list[tuple[int, Reference]] = field(default_factory=list)  # the ones that a chunk restates
    name: Reference = b""
    floor: int = 0

    def advance(self, kind: str, time: int, name: Reference) -> str:
        """Moves past an event, and returns the kind that it is delivered as."""
        self.time = time
        if kind == "thread_name":
            self.name = name
        elif kind == "zone_start":
            if self.depth < MAX_RESTATED:
                self.zones.append((time, name))
            self.depth += 1
        elif kind == "zone_end":
            start_was_never_delivered = self.depth == self.floor > MAX_RESTATED
            self.depth -= 1
            del self.zones[self.depth:]
            if start_was_never_delivered:
                self.floor -= 1
                return "heartbeat"
        return kind
