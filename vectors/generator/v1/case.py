"""Version 1's cases, from the parts and claims that `case` describes."""

from collections.abc import Iterable

from ..case import Case, Part, agree, assemble, claimed
from . import model

# The requirements that each class of input, error class and finding implies.
IMPLIED = {"canonical": "CLASS-1", "tolerated": "CLASS-2", "invalid": "CLASS-3 CLASS-4"}
IMPLIED |= model.ERROR_CLASSES | model.FINDINGS


def _read(name: str, kind: str, requirements: str, reason: str, parts: Part) -> tuple[Case, model.Decoded]:
    decode = model.decode_framing if kind == "framing" else model.decode
    return claimed(name, kind, requirements, reason, parts, decode, IMPLIED)


def stream(name: str, requirements: str, reason: str, *parts: Part) -> Case:
    """A raw stream to read. The requirements that its claims and its class imply are added to those given."""
    case, decoded = _read(name, "stream", requirements, reason, parts)
    case.expected["events"] = model.events_listing(decoded.events).encode()
    if not decoded.fault:
        zones = model.zones(decoded.events)
        case.expected["zones"] = model.zones_listing(zones).encode()
        case.expected["vars"] = model.vars_listing(model.variables(decoded.events)).encode()
        too_deep = any(zone.level > model.REQUIRED_DEPTH for zone in zones)
        agree(name, "ZONE-9" in case.requirements, too_deep)
        if too_deep:
            case.details["may_refuse_zones"] = True
    return case


def invalid(name: str, reason: str, *parts: Part) -> Case:
    """A raw stream that tests the requirement of its error class."""
    case = stream(name, "", reason, *parts)
    agree(name, "invalid", case.stream_class)
    return case


def framing(name: str, requirements: str, reason: str, *parts: Part) -> Case:
    name = name.replace("order/", "order/framing-") if "order/" in name else f"framing/{name}"
    case, decoded = _read(name, "framing", requirements, reason, parts)
    case.expected["threads"] = model.threads_listing(decoded).encode()
    return case


def seek(name: str, reason: str, *parts: Part, offsets: Iterable[int] | None = None) -> Case:
    """Asks for every offset of a valid stream, unless told which."""
    case, decoded = _read(f"seek/{name}", "seek", "SEEK-1", reason, parts)
    asked = list(range(len(case.input) + 1) if offsets is None else offsets)
    agree(name, (None, True), (decoded.fault, max(asked) <= len(case.input)))
    return Case(
        case.name,
        "seek",
        case.stream_class,
        reason,
        ["SEEK-1"],
        "\t".join(map(str, asked)).encode() + b"\n" + case.input,
        {"seek": model.seek_listing(model.seek(decoded, asked)).encode()},
    )


def _write(
    name: str,
    stream_class: str,
    requirements: list[str],
    reason: str,
    events: list[model.Event],
    output: bytes,
) -> Case:
    skip = model.skip_reason(events)
    return Case(
        f"write/{name}",
        "write",
        stream_class,
        reason,
        requirements,
        model.events_listing(events).encode(),
        {"write": output},
        {"may_skip": skip} if skip else {},
    )


def and_write(case: Case, requirements: str) -> list[Case]:
    """A canonical case, and the request to write its bytes."""
    agree(case.name, "canonical", case.stream_class)
    events = model.decode(case.input).events
    agree(case.name, case.input, model.encode(events))
    cited = list(dict.fromkeys([*requirements.split(), "WRITE-1"]))
    return [case, _write(case.name.replace("/", "-"), "canonical", cited, case.reason, events, case.input)]


def both(name: str, read_requirements: str, write_requirements: str, reason: str, *parts: Part) -> list[Case]:
    """A canonical stream, to be read and to be written."""
    return and_write(stream(name, read_requirements, reason, *parts), write_requirements)


def bad_write(name: str, requirements: str, reason: str, good: Part, rest: list[model.Event]) -> Case:
    """The requests of the canonical stream `good`, then `rest`, which opens with a bad one."""
    kept = assemble(good)[0]
    events = model.decode(kept).events
    agree(name, (kept, len(events)), (model.encode(events), model.first_bad_line(events + rest)))
    case = _write(name, "invalid", [*requirements.split(), "WRITE-2", "WRITE-3"], reason, events + rest, kept)
    case.details["first_bad_line"] = len(events)
    return case
