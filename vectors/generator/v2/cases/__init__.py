"""Version 2's cases, ordered and built as `cases` says of version 1's."""

from ...case import Case
from . import bad_chunks, bad_events, bad_fields, bad_openings, bad_requests, chunks, events, openings


def all_cases() -> list[Case]:
    topics = (events, chunks, openings, bad_chunks, bad_fields, bad_openings, bad_events, bad_requests)
    return [case for topic in topics for case in topic.cases()]
