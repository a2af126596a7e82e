"""What the tests of the foreign formats read back from the command."""

import json
import re
import resource
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def zones(result):
    """(thread, level, start, end, name) of each zone in `zones --format=jsonl`, parents first."""
    return [
        (row["thread"], row["level"], row["start_ns"], row["start_ns"] + row["duration_ns"], row["name"])
        for row in sorted(rows(result), key=lambda row: (row["thread"], row["id"]))
    ]


def sites(tprof, data):
    """(name, file, line) of each zone, mark and span, as Chrome JSON shows them."""
    events = json.loads(tprof("convert", "--to=chrome", "-", stdin=data).stdout)["traceEvents"]
    places = [(event["name"], event.get("args", {})) for event in events if event["ph"] in "BIb"]
    return [(name, place.get("file"), place.get("line")) for name, place in places]


def losses(result):
    line = re.search(r"not carried over exactly: (.*)", result.stderr.decode())
    return {what: int(count) for what, count in re.findall(r"(?:^|; )(.*?): (\d+)", line[1])} if line else {}


def fault(result):
    """(offset, cause) of the one fault reported."""
    [(offset, cause)] = re.findall(r"byte (\d+): (.*)", result.stderr.decode())
    return int(offset), cause


def memory_limit(build, mebibytes):
    """For `preexec_fn`."""
    if b"__asan_init" in (build / "tprof").read_bytes():
        pytest.skip("ASan needs more address space than any useful limit")
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20,) * 2)
