"""Turns what a case's author states into a case, once the model agrees with it.

An input is written as *parts*: bytes, lists of parts, and strings. A string is a claim that the error class
or finding of that name is at that offset. An input with no claim is claimed to be canonical.

An invalid input has one flaw, so that a reader which lacks that one check accepts it, and fails the case even
if it reports no error class. An input with more is in the group `order`: it tests which fault comes first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from .v1 import model
from .v1.model.parser import Checks
from .v2 import model as model2

Part: TypeAlias = "bytes | str | Sequence[Part]"
Decoded = TypeVar("Decoded", bound=model.Decoded | model2.Decoded)


class Disagreement(Exception):
    """The model contradicts a case's author, or the original's listings."""


@dataclass
class Case:
    name: str
    kind: str
    stream_class: str
    reason: str
    requirements: list[str]
    input: bytes
    expected: dict[str, bytes]
    details: dict[str, object] = field(default_factory=dict)  # optional fields of the manifest


def agree(name: str, stated: object, computed: object) -> None:
    if stated != computed:
        raise Disagreement(f"{name}: stated {stated!r:.300}, but the model gives {computed!r:.300}")


def assemble(part: Part, offset: int = 0) -> tuple[bytes, list[model.Problem]]:
    """The bytes of an input, and the claims made about it."""
    if isinstance(part, bytes):
        return part, []
    if isinstance(part, str):
        return b"", [model.Problem(part, offset)]
    data, claims = bytearray(), []
    for item in part:
        more_data, more_claims = assemble(item, offset + len(data))
        data += more_data
        claims += more_claims
    return bytes(data), claims


def has_one_flaw(data: bytes, decode: Callable[[bytes, int | None], Decoded]) -> bool:
    """Whether an invalid input is valid to a model that lets its first fault pass."""
    return any(decode(data, way).fault is None for way in Checks.WAYS)


def claimed(
    name: str,
    kind: str,
    requirements: str,
    reason: str,
    parts: Part,
    decode: Callable[[bytes, int | None], Decoded],
    implied: dict[str, str],
) -> tuple[Case, Decoded]:
    """A case to read, with no listing yet."""
    data, claims = assemble(parts)
    decoded = decode(data, None)
    agree(name, claims, [decoded.fault] if decoded.fault else decoded.findings)
    if decoded.fault:
        agree(f"{name} has one flaw", "order/" not in name, has_one_flaw(data, decode))
    shown = [claim.name for claim in claims] + [decoded.stream_class]
    cited = " ".join([requirements, *(implied[key] for key in shown)])
    case = Case(name, kind, decoded.stream_class, reason, list(dict.fromkeys(cited.split())), data, {})
    problems = [{"class": claim.name, "offset": claim.offset} for claim in claims]
    if problems:
        case.details = {"error": problems[0]} if decoded.fault else {"findings": problems}
    return case, decoded
