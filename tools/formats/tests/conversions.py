"""What the tests of convert and of the text formats share."""

import json
import re
from pathlib import Path

VECTORS = Path(__file__).parents[3] / "vectors"
CAPTURES = VECTORS / "captures"
DATA = Path(__file__).parent / "data"

# A capture with every kind of event, in the JSON that tprof writes.
OWN = {"cat": "tprof"}
PLACE = {"args": {"file": "game.c", "line": 7}}
ALL_KINDS = json.dumps([
    {"ph": "M", "name": "process_name", **OWN},
    {"ph": "B", "ts": 1, "name": "update", **PLACE},
    {"ph": "C", "ts": 2, "name": "bytes", "args": {"value": 2**53 + 1}},
    {"ph": "I", "ts": 3, "name": "m" * 60000, **PLACE},
    {"ph": "E", "ts": 4},
    {"ph": "I", "ts": 5, "name": "frame boundary", "args": {"thread_cpu_ns": 1234}, **OWN},
    {"ph": "b", "ts": 2, "name": "load", "id": 1, **PLACE},
    {"ph": "b", "ts": 3, "name": "load", "id": 2},
    {"ph": "e", "ts": 6, "name": "load", "id": 1},
    {"ph": "e", "ts": 7, "name": "load", "id": 2},
    {"ph": "I", "ts": 8, "name": "frame boundary", **OWN},
]).encode()

CASES = json.loads((VECTORS / "manifest.json").read_text())["cases"]


def records(tprof, command, data, *options, status=0):
    result = tprof(command, "--format=jsonl", *options, "-", stdin=data, status=status)
    return [json.loads(line) for line in result.stdout.splitlines()]


def zones(tprof, data, *options, status=0):
    """(name, level, start, end) in nanoseconds, parents first."""
    found = [row for row in records(tprof, "zones", data, *options, status=status) if row["id"] is not None]
    found.sort(key=lambda z: (z["thread"], z["id"]))
    return [(z["name"], z["level"], z["start_ns"], z["start_ns"] + z["duration_ns"]) for z in found]


def spans(tprof, data, *options, status=0):
    """(name, start, end) in microseconds, sorted."""
    found = [row for row in records(tprof, "dump", data, *options, status=status) if row["kind"] == "span"]
    return sorted((s["name"], (s["time_ns"] - s["value"]) / 1000, s["time_ns"] / 1000) for s in found)


def listing(tprof, command, data, *options):
    return tprof(command, "--format=listing", *options, "-", stdin=data).stdout


def convert(tprof, to, data, *options):
    return tprof("convert", f"--to={to}", *options, "-", stdin=data).stdout


def losses(result):
    """The counts of the one line on standard error."""
    if not result.stderr:
        return {}
    line = re.fullmatch("tprof: not carried over exactly: (.*)\n", result.stderr.decode())
    assert line, result.stderr
    return {what: int(count) for what, count in (part.rsplit(": ", 1) for part in line[1].split("; "))}


def span(name, ts, dur, **more):
    return {"ph": "X", "name": name, "ts": ts, "dur": dur, **more}


def trace(*events):
    return json.dumps(events).encode()


def stream(tprof, *events):
    """Encodes (time, name) as a start, (time,) as an end and (time, name, type, value) as a variable."""
    lines = []
    for time, *rest in events:
        if len(rest) == 3:
            lines.append(f"{time}\t{rest[1]}\t{rest[2]}")
        else:
            lines.append(f"{time}\t{'zone_start' if rest else 'zone_end'}")
        if rest:
            lines.append(f"{time}\tinfo\t{rest[0].hex()}")
    return tprof("encode", "-", stdin="\n".join(lines).encode()).stdout


def random_nesting(rng, count, names, gaps):
    """Events for `stream`, and their zones as `zones` gives them."""
    events, found, stack, time = [], [], [], 0
    while len(found) < count or stack:
        time += rng.choice(gaps)
        if stack and (len(found) == count or rng.random() < 0.55):
            stack.pop().append(100 * time)
            events.append((time,))
        else:
            name = rng.choice(names)
            found.append([name, len(stack) + 1, 100 * time])
            stack.append(found[-1])
            events.append((time, name.encode()))
    return events, [tuple(zone) for zone in found]
