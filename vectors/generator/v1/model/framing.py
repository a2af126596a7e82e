"""The multi-thread framing (section 7)."""

from .events import Decoded, Problem, names
from .parser import Checks, Parser
from .reader import Reader

HEADER_SIZE = 8
THREAD_LIMIT = 1024


def decode_framing(data: bytes, way: int | None = None) -> Decoded:
    """Reads and classifies any bytes as framed input. `Checks` explains `way`."""
    reader, checks, position = Reader(data), Checks(way), 0
    while position < len(data):
        header = data[position:position + HEADER_SIZE]
        index, size = int.from_bytes(header[:4], "little"), int.from_bytes(header[4:], "little")
        error = "zero-tail" if position >= reader.zeros_from else _header_error(len(header), index, size)
        if error and not checks.excuses():
            return reader.finish(Problem(error, position))
        if error in ("zero-tail", "truncated-chunk"):
            break
        body = position + HEADER_SIZE
        position = body + size
        parser = Parser(data, body, min(position, len(data)), checks)
        fault = _read_body(reader, parser, index, cut=position > len(data))
        if fault and not (fault.name in ("truncated-chunk", "split-event") and checks.excuses()):
            return reader.finish(fault)
    return reader.finish(None)


def _header_error(present: int, index: int, size: int) -> str | None:
    # The missing bytes of a cut index could only make it larger.
    if index >= THREAD_LIMIT:
        return "thread-index"
    if present < HEADER_SIZE:
        return "truncated-chunk"
    return None if size else "empty-chunk"


def _read_body(reader: Reader, parser: Parser, index: int, cut: bool) -> Problem | None:
    before = reader.threads[index].last if index in reader.threads else None
    start, first = parser.position, len(reader.result.events)
    while parser.position < parser.end:
        fault = reader.read_event(parser, index)
        if fault and fault.name == "truncated":
            return Problem("truncated-chunk" if cut else "split-event", fault.offset)
        if fault:
            return fault
    if cut:
        return Problem("truncated-chunk", parser.end)
    for opener in reader.result.events[first:first + 1]:
        if before and opener.kind != "checkpoint":
            reader.result.findings.append(Problem("chunk-without-checkpoint", start))
        if before and names(before, opener):
            reader.result.findings.append(Problem("chunk-parts-name", start))
    return None
