"""Exports, opened in Chrome DevTools' trace engine and in speedscope: they must load the capture's zones."""

import json
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from tools.formats.tests.conversions import CAPTURES, convert, random_nesting, stream, zones

ODD_NAME = '<b>"é"\\\n'


def run_node(script, *files):
    command = ["node", Path(__file__).parent / script, *files]
    result = subprocess.run(command, capture_output=True, timeout=300)
    assert (result.returncode, result.stderr) == (0, b"")
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def capture(tprof, tmp_path_factory):
    """Two real threads, whose chunks interleave, and a third with metadata, ties and an odd name."""
    made_up = tmp_path_factory.mktemp("capture") / "third"
    made_up.write_bytes(stream(
        tprof, (0, b"tprof:thread=audio"), (0,), (1, b"mix"), (1, ODD_NAME.encode()), (3, b"n", "int", -1),
        (3, b"x", "float", "7fc00000"), (7,), (7, b"next"), (8, b"tprof:mark=beat"), (8,), (13,), (13,),
    ))
    third = convert(tprof, "despiker", made_up.read_bytes())
    return (CAPTURES / "despiker_2threads.despiker").read_bytes() + b"\x02" + third[1:]


@pytest.fixture(scope="module")
def expected(tprof, capture):
    threads = [zones(tprof, capture, f"--thread={index}") for index in range(3)]
    return [[zone for zone in thread if not zone[0].startswith("tprof:")] for thread in threads]


def to_ns(microseconds):
    return round(1000 * microseconds)


def test_devtools(tprof, tmp_path, capture, expected):
    (tmp_path / "trace.json").write_bytes(convert(tprof, "chrome", capture))
    threads = sorted(run_node("devtools.mjs", tmp_path / "trace.json"), key=lambda thread: thread["tid"])
    assert [thread["name"] for thread in threads] == [None, None, "audio"]
    for thread, wanted in zip(threads, expected):
        spans = [entry for entry in thread["entries"] if "dur" in entry]
        assert [(e["name"], e["level"], to_ns(e["ts"]), to_ns(e["ts"] + e["dur"])) for e in spans] == wanted
    assert [e["name"] for e in threads[2]["entries"] if "dur" not in e] == ["beat"]


def zones_of(saved, profile, origin):
    found, stack = [], []
    for event in profile["events"]:
        time = origin + to_ns(event["at"])
        if event["type"] == "O":
            found.append([saved["shared"]["frames"][event["frame"]]["name"], len(stack) + 1, time])
            stack.append(found[-1])
        else:
            stack.pop().append(time)
    return [tuple(zone) for zone in found]


def lasting(found):
    """speedscope keeps no empty zone."""
    return [zone for zone in found if zone[3] > zone[2]]


def test_speedscope(tprof, tmp_path, capture, expected):
    events, ties = random_nesting(random.Random(1), 500, ["a", "b"], [0, 0, 1])
    with_ties = capture + b"\x03" + convert(tprof, "despiker", stream(tprof, *events))[1:]
    folded = convert(tprof, "folded", capture)
    (tmp_path / "trace.json").write_bytes(convert(tprof, "chrome", with_ties))
    (tmp_path / "stacks.folded").write_bytes(folded)
    timeline, flames = run_node("speedscope.mjs", tmp_path / "trace.json", tmp_path / "stacks.folded")
    assert timeline["errors"] == flames["errors"] == []

    assert len(timeline["profiles"]) == 4 and "audio" in timeline["profiles"][2]["name"]
    for profile, thread in zip(timeline["profiles"], expected + [ties]):
        assert lasting(zones_of(timeline, profile, origin=thread[0][2])) == lasting(thread)

    totals = Counter()
    for name, _, start, end in zones_of(flames, flames["profiles"][0], origin=0):
        totals[name] += (end - start) // 1000
    every_zone = sum(expected, [])
    assert len(totals) == len({zone[0] for zone in every_zone})
    for name in ("frame", "physics", "mix"):
        assert totals[name] == sum(end - start for other, _, start, end in every_zone if other == name)
