"""Version 2's cases, one module a topic. Simple valid files come first, so the first failure is the plainest.

Most are the product of two tables: of places, such as fields or kinds of chunk, and of values or flaws.
"""

from ...case import Case
from . import bad_chunks, bad_events, bad_fields, bad_requests, chunks, contents, events, openings, order
from . import times


def all_cases() -> list[Case]:
    valid = (events, chunks, openings, contents)
    topics = (*valid, times, bad_chunks, bad_fields, bad_events, order, bad_requests)
    return [case for topic in topics for case in topic.cases()]
