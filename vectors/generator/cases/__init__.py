"""The cases, one module a topic. Simple valid streams come first, so the first failure is the plainest."""

from ..case import Case
from . import (
    bad_requests,
    captures,
    cuts,
    faults,
    marks,
    names,
    seeking,
    threads,
    times,
    tolerated,
    values,
    zones,
)


def all_cases() -> list[Case]:
    topics = (
        zones,
        times,
        names,
        values,
        tolerated,
        faults,
        marks,
        cuts,
        bad_requests,
        threads,
        seeking,
        captures,
    )
    return [case for topic in topics for case in topic.cases()]
