"""Whole streams: events, faults and findings (section 3)."""

import re

from .events import FINDINGS, TAKES_NAME, Decoded, Event, Problem, names
from .parser import Checks, Fault, Parser

FINDING_RANK = {name: rank for rank, name in enumerate(FINDINGS)}
NOTHING = Event(0, "nothing")
STRAY_ZEROS = re.compile(rb"\0+(?![\x80-\xff])")


class Thread:
    """What a reader remembers of one stream."""

    def __init__(self) -> None:
        self.last = NOTHING
        self.last_offset = 0
        self.depth = 0

    def advance(self, event: Event, offset: int) -> list[Problem]:
        """Moves past `event`, and returns the findings that it settles."""
        found = []
        if not names(self.last, event):
            found += self.unnamed()
            if event.kind == "info":
                found.append(Problem("stray-info", offset))
        if event.kind == "info" and not event.string:
            found.append(Problem("empty-info", offset))
        elif 0 in event.string:
            found.append(Problem("nul-in-info", offset))
        elif event.kind == "zone_start":
            self.depth += 1
        elif event.kind == "zone_end" and self.depth:
            self.depth -= 1
        elif event.kind == "zone_end":
            found.append(Problem("stray-end", offset))
        self.last, self.last_offset = event, offset
        return found

    def unnamed(self) -> list[Problem]:
        return [Problem("unnamed", self.last_offset)] if self.last.kind in TAKES_NAME else []


class Reader:
    """Gathers the events of one or more threads into a Decoded."""

    def __init__(self, data: bytes) -> None:
        self.zeros_from = len(data.rstrip(b"\0"))
        self.threads: dict[int, Thread] = {}
        self.result = Decoded([], [], [], [], None)

    def read_event(self, parser: Parser, index: int) -> Problem | None:
        """Reads one event of thread `index`, or returns its fault."""
        if index not in self.threads:
            self.threads[index] = Thread()
        thread, offset = self.threads[index], parser.position
        try:
            event, overlong = parser.event(thread.last.time)
        except Fault as fault:
            return Problem(fault.args[0], offset)
        if overlong:
            self.result.findings.append(Problem("overlong-gap", offset))
        self.result.findings.extend(thread.advance(event, offset))
        self.result.events.append(event)
        self.result.offsets.append(offset)
        self.result.threads.append(index)
        return None

    def finish(self, fault: Problem | None) -> Decoded:
        events, offsets, threads, findings, _ = self.result
        if fault:
            return Decoded(events, offsets, threads, [], fault)
        for thread in self.threads.values():
            findings.extend(thread.unnamed())
        findings.sort(key=lambda finding: (finding.offset, FINDING_RANK[finding.name]))
        return self.result


def decode(data: bytes, way: int | None = None) -> Decoded:
    """Reads and classifies any bytes as a raw stream. `Checks` explains `way`."""
    reader, parser = Reader(data), Parser(data, 0, len(data), Checks(way))
    fault = None
    while parser.position < len(data) and not fault:
        if way and (padding := STRAY_ZEROS.match(data, parser.position)) and parser.checks.excuses():
            parser.position = padding.end()
        elif parser.position >= reader.zeros_from:
            fault = Problem("zero-tail", parser.position)
        else:
            fault = reader.read_event(parser, 0)
    return reader.finish(None if fault and fault.name == parser.CUT and parser.checks.excuses() else fault)
