"""Version 2 in plain Python, as an oracle for tests. It shares nothing with the C.

    from vectors.generator.v2 import model as model2

    result = model2.decode(data)    # never raises; class, fault and findings are as in `model`
    model2.listing(result.header, result.events, result.finished)
    model2.encode(*model2.parse_listing(text))  # raises BadRequest if a request is bad
"""

from .events import ERROR_CLASSES, FINDINGS, Decoded, Event, Header, Name, by_thread
from .listing import listing, parse_listing
from .reader import decode
from .writer import encode, first_bad_line

__all__ = [
    "ERROR_CLASSES",
    "FINDINGS",
    "Decoded",
    "Event",
    "Header",
    "Name",
    "by_thread",
    "decode",
    "encode",
    "first_bad_line",
    "listing",
    "parse_listing",
]
