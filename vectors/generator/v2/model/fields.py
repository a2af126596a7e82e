"""Fields and chunks, to and from bytes (sections 1 and 2)."""

from ...v1.model.encoder import fewest_groups, groups
from ...v1.model.parser import Checks, Cursor
from .events import MAX_INLINE, MAX_TEXT

# A name as the file holds it: a site's number, or inline bytes.
Reference = int | bytes


def _eight_shifts(register: int) -> int:
    for _ in range(8):
        register = register >> 1 ^ 0x82F63B78 * (register & 1)
    return register


SHIFTED = [_eight_shifts(byte) for byte in range(256)]


def checksum(data: bytes) -> int:
    register = 0xFFFFFFFF
    for byte in data:
        register = register >> 8 ^ SHIFTED[register & 0xFF ^ byte]
    return register ^ 0xFFFFFFFF


def limited(size: int, limit: int, checks: Checks, error_class: str) -> int:
    """A reader that lacks the check believes the size, or has lost its high bits."""
    return size if checks.hold(size <= limit, error_class) or checks.way == 0 else size % 256


class Body(Cursor):
    """Reads the fields of one chunk, in a file that has defined `site_count` sites before it."""

    CUT = "overrun"

    def __init__(self, data: bytes, position: int, end: int, checks: Checks, site_count: int) -> None:
        super().__init__(data, position, end, checks)
        self.site_count = site_count

    def unsigned(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def number(self) -> int:
        count = self.unsigned(1)
        self.checks.hold(count <= 10, "number-overflow")
        value = self.groups(count)
        self.checks.hold(value < 2**64, "number-overflow")
        return value % 2**64

    def text(self, limit: int = MAX_TEXT) -> bytes:
        return self.take(limited(self.number(), limit, self.checks, "text-length"))

    def defined(self, site: int) -> Reference:
        return site if self.checks.hold(1 <= site <= self.site_count, "unknown-site") else b""

    def name(self, limit: int = MAX_INLINE) -> Reference:
        site = self.number()
        return self.defined(site) if site else self.text(limit)


# These write whatever they are given, in the fewest groups unless `count` says otherwise.


def u32(value: int) -> bytes:
    return value.to_bytes(4, "little")


def u64(value: int) -> bytes:
    return value.to_bytes(8, "little")


def number(value: int, count: int | None = None) -> bytes:
    count = fewest_groups(value) if count is None else count
    return bytes([count]) + groups(value, count)


def text(string: bytes) -> bytes:
    return number(len(string)) + string


def name(reference: Reference) -> bytes:
    return number(reference) if isinstance(reference, int) else number(0) + text(reference)


def sealed(kind: bytes, body: bytes) -> bytes:
    """A whole chunk."""
    covered = kind + u32(len(body)) + body
    return covered + u32(checksum(covered))
