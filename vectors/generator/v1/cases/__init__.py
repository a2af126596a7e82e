"""The cases, one module a topic. Simple valid streams come first, so the first failure is the plainest."""

from ...case import Case
from . import bad_chunks, bad_fields, bad_requests, bad_times, captures, cuts, marks, names, seeking
from . import mid_stream, threads, times, tolerated, values, zero_tails, zones


def all_cases() -> list[Case]:
    valid = (zones, times, names, values, tolerated)
    invalid = (bad_fields, bad_times, zero_tails, marks, cuts, mid_stream)
    topics = (*valid, *invalid, bad_requests, threads, bad_chunks, seeking, captures)
    return [case for topic in topics for case in topic.cases()]
