"""The format in plain Python, as an oracle for tests. It shares nothing with the C.

    from vectors.generator.v1 import model

    result = model.decode(data)             # or model.decode_framing(data); neither raises
    result.stream_class                     # "canonical", "tolerated" or "invalid"
    result.fault, result.findings           # each a Problem(name, offset)
    model.events_listing(result.events)
    model.zones_listing(model.zones(result.events))
    model.encode(model.parse_events(text))  # raises BadRequest if there is no canonical encoding
"""

from .encoder import BadRequest, encode, first_bad_line, skip_reason
from .events import (
    ERROR_CLASSES,
    FINDINGS,
    MAX_GAP,
    MAX_TIME,
    REQUIRED_DEPTH,
    VARIABLE_NAMES,
    Decoded,
    Event,
    Problem,
)
from .framing import decode_framing
from .listing import events_listing, parse_events, seek_listing, threads_listing, vars_listing, zones_listing
from .reader import decode
from .views import Checkpoint, Variable, Zone, seek, variables, zones

__all__ = [
    "ERROR_CLASSES",
    "FINDINGS",
    "MAX_GAP",
    "MAX_TIME",
    "REQUIRED_DEPTH",
    "VARIABLE_NAMES",
    "BadRequest",
    "Checkpoint",
    "Decoded",
    "Event",
    "Problem",
    "Variable",
    "Zone",
    "decode",
    "decode_framing",
    "encode",
    "events_listing",
    "first_bad_line",
    "parse_events",
    "seek",
    "seek_listing",
    "skip_reason",
    "threads_listing",
    "variables",
    "vars_listing",
    "zones",
    "zones_listing",
]
