"""Version 2's cases, from the parts and claims that `case` describes."""

from ..case import Case, Part, agree, claimed
from . import model

IMPLIED = {"canonical": "FILE-1", "tolerated": "FILE-1", "invalid": "FILE-2 FILE-3"}
IMPLIED |= model.ERROR_CLASSES | {"wrong-restating": "OPEN-3 OPEN-7", "unfinished": "DONE-3 DONE-4"}


def file(name: str, requirements: str, reason: str, *parts: Part) -> Case:
    """A file to read. The requirements that its claims and its class imply are added to those given."""
    case, decoded = claimed(f"v2-{name}", "file2", requirements, reason, parts, model.decode, IMPLIED)
    case.expected["events2"] = model.listing(decoded.header, decoded.events, decoded.finished).encode()
    return case


def invalid(name: str, reason: str, *parts: Part) -> Case:
    """A file that tests the requirement of its error class."""
    case = file(name, "", reason, *parts)
    agree(name, "invalid", case.stream_class)
    return case


def write(name: str, requirements: str, reason: str, listing: bytes) -> Case:
    """Requests of which none is bad."""
    header, events = model.parse_listing(listing.decode())
    agree(name, model.Decoded(header, events, finished=True), model.decode(model.encode(header, events)))
    cited = [*requirements.split(), "PUT-1", "DONE-4"]
    return Case(f"v2-write/{name}", "write2", "canonical", reason, cited, listing, {"write2": listing})


def both(name: str, read_requirements: str, write_requirements: str, reason: str, *parts: Part) -> list[Case]:
    """A file to read, and the request to write its events."""
    case = file(name, read_requirements, reason, *parts)
    return [case, write(name.replace("/", "-"), write_requirements, reason, case.expected["events2"])]


def bad_write(name: str, reason: str, good: list[model.Event], *rest: model.Event) -> Case:
    """The requests `good`, then `rest`, which opens with a bad one."""
    header, events, line = model.Header(b"app"), [*good, *rest], 1 + len(good)
    agree(name, line, model.first_bad_line(header, events))
    given = model.listing(header, events, finished=True).encode()
    kept = {"write2": model.listing(header, good, finished=False).encode()}
    return Case(
        f"v2-write/{name}", "write2", "invalid", reason, ["PUT-2"], given, kept, {"first_bad_line": line}
    )
