"""convert to raw streams and the framing: merging, splitting, cutting, and what a failed run leaves."""

import functools
import itertools
import os
import random
import resource

import pytest

from tools.formats.tests.conversions import (
    ALL_KINDS, CAPTURES, CASES, DATA, VECTORS, convert, listing, losses, random_nesting, records, span,
    stream, trace, zones,
)

TWO_THREADS = CAPTURES / "despiker_2threads.despiker"
GAME_LOOP = CAPTURES / "game_loop.tprof"


def streams(kind):
    return [case for case in CASES if case["kind"] == "stream" and case["class"] == kind]


@pytest.fixture(scope="module")
def long_streams(tprof):
    """Each fills several pieces."""
    rng, names = random.Random(1), ["a" * 100, "b" * 200]
    return [stream(tprof, *random_nesting(rng, 700, names, [0, 1, 300])[0]) for _ in range(2)]


def test_a_canonical_stream_converts_to_itself(tprof, long_streams):
    for data in [(VECTORS / case["input"]).read_bytes() for case in streams("canonical")] + long_streams:
        assert convert(tprof, "tprof", data) == data


def test_a_tolerated_stream_becomes_canonical_with_the_same_times(tprof):
    for case in streams("tolerated"):
        data = (VECTORS / case["input"]).read_bytes()
        converted = convert(tprof, "tprof", data)
        tprof("validate", "--strict", "-", stdin=converted)
        assert [z[1:] for z in zones(tprof, converted)] == [z[1:] for z in zones(tprof, data)], case["name"]


def test_stray_events_are_counted(tprof):
    result = tprof("convert", "--to=tprof", "-", stdin=bytes.fromhex("02 030161 04018080808080"))
    assert (result.stdout, losses(result)) == (b"", {"stray ends, stray Infos and unnamed variables": 3})


def test_merge_then_split(tprof, tmp_path, long_streams):
    for index, data in enumerate(long_streams):
        (tmp_path / f"in{index}").write_bytes(data)
    tprof("convert", "--to=despiker", "-o", "both", "in0", "in1", cwd=tmp_path)
    assert b"canonical" in tprof("validate", "--strict", tmp_path / "both").stdout
    result = tprof("convert", "--to=tprof", "-o", "run.tprof", "both", cwd=tmp_path)
    assert b"2 files: run.tN.tprof" in result.stderr
    assert sorted(os.listdir(tmp_path)) == ["both", "in0", "in1", "run.t0.tprof", "run.t1.tprof"]
    for index, data in enumerate(long_streams):
        part = (tmp_path / f"run.t{index}.tprof").read_bytes()
        assert listing(tprof, "zones", part) == listing(tprof, "zones", data)


def test_split_matches_the_originals_reader(tprof, tmp_path):
    tprof("convert", "--to=tprof", "-o", tmp_path / "out", TWO_THREADS)
    for index in (0, 1):
        part = (tmp_path / f"out.t{index}").read_bytes()
        assert listing(tprof, "zones", part) == TWO_THREADS.with_suffix(f".t{index}.zones.tsv").read_bytes()
        assert convert(tprof, "tprof", TWO_THREADS.read_bytes(), f"--thread={index}") == part


@pytest.mark.parametrize("older", ["run.t0.tprof", "run.t17.tprof", "run.tprof"])
def test_a_split_neither_replaces_nor_joins_older_files(tprof, tmp_path, older):
    unrelated = ["run.t.tprof", "run.t1", "run.t1x.tprof", "rerun.t1.tprof"]
    for name in [older, *unrelated]:
        (tmp_path / name).write_text("precious")
    line = ["convert", "--to=tprof", "-o", tmp_path / "run.tprof", TWO_THREADS]
    assert older.encode() in tprof(*line, status=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"] * 5
    (tmp_path / older).unlink()
    tprof(*line)
    assert sorted(os.listdir(tmp_path)) == sorted([*unrelated, "run.t0.tprof", "run.t1.tprof"])


def test_a_split_that_fails_leaves_no_file(tprof, tmp_path):
    inputs = [tmp_path / "short", tmp_path / "long"]
    inputs[0].write_bytes(b"\x01\x03\x01a")
    inputs[1].write_bytes(b"\x01\x03\x01a\x02" * 100)
    limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    tprof("convert", "--to=tprof", "-o", tmp_path / "out", *inputs, status=2, preexec_fn=limit)
    assert set(tmp_path.iterdir()) == set(inputs)


@pytest.mark.parametrize("target", ["-", "/dev/null", "/dev/stdout"])
def test_several_threads_cannot_go_to_one_stream(tprof, target):
    result = tprof("convert", "--to=tprof", "-o", target, TWO_THREADS, status=2)
    assert result.stdout == b"" and b"--thread=N" in result.stderr


def test_framing_with_one_thread_needs_no_split(tprof, long_streams):
    back = convert(tprof, "tprof", convert(tprof, "despiker", long_streams[0]))
    assert zones(tprof, back) == zones(tprof, long_streams[0])


def test_more_threads_than_the_framing_holds(tprof, tmp_path):
    data = trace(*(span("z", 0, 1, tid=tid) for tid in range(1025)))
    result = tprof("convert", "--to=despiker", "-o", tmp_path / "out", "-", stdin=data, status=1)
    assert b"thread 1024" in result.stderr and not os.listdir(tmp_path)
    assert zones(tprof, convert(tprof, "despiker", data, "--thread=1024")) == [("z", 1, 0, 1000)]


@pytest.mark.parametrize("to", ["tprof", "despiker", "chrome"])
def test_a_cut_reopens_zones_and_keeps_the_threads_name(tprof, to):
    data = stream(
        tprof, (0, b"tprof:thread=main"), (0,), (1, b"frame"), (2, b"early"), (3,), (4, b"ai"), (20,),
        (30, b"late"), (31,), (40,),
    )
    cut = convert(tprof, "tprof", convert(tprof, to, data, "--start=1us", "--end=2.5us"))
    assert zones(tprof, cut) == [
        ("tprof:thread=main", 1, 1000, 1000), ("frame", 1, 1000, 2500), ("ai", 2, 1000, 2000),
    ]


@pytest.mark.parametrize("to", ["tprof", "despiker"])
def test_a_foreign_file_gets_checkpoints_and_crosses_any_gap(tprof, to):
    far = 2**49 // 10 + 10**6
    data = trace(*(span("n" * 200, ts, 1) for ts in range(1000)), span("far", far, far))
    converted = convert(tprof, to, data)
    tprof("validate", "--strict", "-", stdin=converted)
    assert zones(tprof, converted) == zones(tprof, data)
    assert listing(tprof, "dump", converted).count(b"checkpoint") >= len(converted) // 33000 + 2


def test_what_a_stream_cannot_hold_is_counted(tprof):
    data = trace(
        span("é" * 200, 0.04, 0.96), span("", 2, 1), span("a\0b", 4, 1),
        {"ph": "C", "name": "big", "ts": 6, "args": {"value": 2**40 + 1}},
    )
    result = tprof("convert", "--to=tprof", "-", stdin=data)
    assert losses(result) == {
        "times rounded to a tick of 100 ns": 1,
        "names cut to 255 bytes or at a NUL, or written as ? if empty": 3,
        "64-bit values rounded to a 32-bit float": 1,
    }
    assert [zone[0] for zone in zones(tprof, result.stdout)] == ["é" * 127, "?", "a"]


def test_a_long_wait_is_written_in_parts(tprof):
    data = trace({"ph": "C", "cat": "tprof", "name": "tprof:wait_ns", "ts": 1, "args": {"value": 10**10}})
    parts = records(tprof, "vars", convert(tprof, "tprof", data))
    assert sum(part["value"] for part in parts) == 10**10
    assert {(part["name"], part["type"]) for part in parts} == {("tprof:wait_ns", "uint")}


@pytest.mark.parametrize("to", ["tprof", "despiker", "chrome", "folded"])
def test_failed_runs_harm_nothing(tprof, tmp_path, to):
    out = tmp_path / "out"
    for wrong in (b"plain text\n", b'{"name": "not a trace"}'):
        tprof("convert", f"--to={to}", "-o", out, "-", stdin=wrong, status=1)
        assert tprof("convert", f"--to={to}", "-", stdin=wrong, status=1).stdout == b""
    tprof("convert", f"--to={to}", "-o", out, tmp_path / "missing", status=2)
    assert not os.listdir(tmp_path)

    intact = GAME_LOOP.read_bytes()
    out.write_bytes(intact)
    tprof("convert", f"--to={to}", "-o", out, out, status=2)
    result = tprof("convert", f"--to={to}", "-o", out, "-", stdin=intact + b"\x1f", status=1)
    assert f"byte {len(intact)}: reserved-id".encode() in result.stderr
    assert out.read_bytes() == intact
    assert (tmp_path / "out.partial").read_bytes() == convert(tprof, to, intact)


@pytest.mark.parametrize("sample, to", [("csv/frame.csv", "chrome"), ("chrome/every-kind.json", "folded")])
def test_any_allocation_may_fail(tprof, build, tmp_path, sample, to):
    if b"__asan_init" in (build / "tprof").read_bytes():
        pytest.skip("ASan has its own allocator")
    marker = tmp_path / "failed"
    failing = {"LD_PRELOAD": str(build / "tests/failing_system.so"), "FAILED_MARKER": str(marker)}
    expected = tprof("convert", f"--to={to}", DATA / sample).stdout
    for number in itertools.count(1):
        environment = {**failing, "FAIL_ALLOCATION": str(number)}
        result = tprof("convert", f"--to={to}", DATA / sample, env=environment, status=None)
        if not marker.exists():
            break
        marker.unlink()
        if (result.returncode, result.stdout) != (0, expected):
            assert result.returncode == 2 and b"memory" in result.stderr
    assert number > 10


def test_usage(tprof):
    assert b"--to=FORMAT is needed" in tprof("convert", GAME_LOOP, status=2).stderr
    assert b"chrome, folded" in tprof("convert", "--to=svg", GAME_LOOP, status=2).stderr


def test_chrome_carries_every_kind(tprof):
    result = tprof("convert", "--to=chrome", "-", stdin=ALL_KINDS)
    found = records(tprof, "dump", result.stdout)
    assert losses(result) == {} and found == records(tprof, "dump", ALL_KINDS)
    assert [event["value"] for event in found if event["value"]] == [2**53 + 1, 1234, 4000, 4000]
    assert convert(tprof, "chrome", result.stdout) == result.stdout


NO_ZONES = {"variables left out": 1, "marks left out": 1, "spans left out": 2, "frame boundaries left out": 2}
BEYOND_VERSION_1 = {
    "64-bit values rounded to a 32-bit float": 1,
    "names cut to 255 bytes or at a NUL, or written as ? if empty": 1,
    "CPU times of frames left out": 1,
    "source locations left out": 3,
}


@pytest.mark.parametrize("to, lost", [
    ("utrace", NO_ZONES),
    ("folded", {**NO_ZONES, "source locations left out": 3}),
    ("tprof", BEYOND_VERSION_1),
    ("despiker", BEYOND_VERSION_1),
])
def test_what_is_not_carried_is_counted(tprof, to, lost):
    assert losses(tprof("convert", f"--to={to}", "-", stdin=ALL_KINDS)) == lost
