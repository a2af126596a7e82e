"""`tprof frames` against the brute-force model, and as a person reads it."""

import json
import signal
import struct
import subprocess

import pytest

from tools.tests.analysis_model import (
    NS,
    all_zones,
    frames_of,
    grouped,
    inside,
    lay_out,
    leave_unfinished,
    percentile,
    random_capture,
    raw,
    records,
)

USUAL = ("frame", 10, ("update", 10, ("physics", 1000), ("ai", 100, ("path", 50))), ("render", 2000))
SLOW = ("frame", 10, ("update", 10, ("physics", 1000), ("ai", 100, *[("path", 50)] * 201)), ("render", 2500))

RULES = {
    "--frame=frame": lambda zone: zone.name == "frame",
    "--level=2": lambda zone: len(zone.ancestors) == 1,
    "--frame=a --level=1": lambda zone: zone.name == "a" and not zone.ancestors,
}


def game():
    zones = lay_out([USUAL] * 20 + [SLOW] + [USUAL] * 20)
    zones[20].children[0].values = [("seekers", 201)]
    return zones


def key_of(row):
    return row["thread"], row["frame"]


def self_times(frame):
    by_name = grouped(inside(frame), lambda zone: zone.name)
    return {name: sum(zone.self_ns for zone in zones) for name, zones in by_name.items()}


def expected_growth(frame, whole_frames):
    typical = {
        name: percentile([f.get(name, 0) for f in whole_frames], 50) or 0 for name in self_times(frame)
    }
    growth = [(name, own - typical[name]) for name, own in self_times(frame).items() if own > typical[name]]
    return sorted(growth, key=lambda pair: (-pair[1], pair[0].encode()))


def expected_other_work(frame, zones):
    def overlap(zone):
        return max(0, min(zone.end, frame.end) - max(zone.start, frame.start)) * NS

    others = grouped((z for z in zones if z.thread != frame.thread), lambda z: (z.thread, z.name))
    work = {key: sum(overlap(z) - sum(map(overlap, z.children)) for z in own) for key, own in others.items()}
    return {key: time for key, time in work.items() if time}


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("rule", RULES)
def test_frames_match_the_model(tprof, tmp_path, seed, rule):
    threads, data = random_capture(seed)
    (tmp_path / "capture").write_bytes(data)
    command = ["frames", *rule.split(), "--format=jsonl", tmp_path / "capture"]
    found = grouped(records(tprof(*command, "--worst=3", "--zones=999")), lambda row: row["kind"])
    zones = all_zones(threads)
    frames = frames_of(zones, RULES[rule])
    whole = [frame for frame in frames.values() if not frame.is_cut]
    times = [frame.ns for frame in whole]

    (summary,) = found["summary"]
    assert (summary["frames"], summary["cut_frames"]) == (len(whole), len(frames) - len(whole))
    assert (summary["min_ns"], summary["max_ns"]) == (min(times, default=None), max(times, default=None))
    assert [summary[f"p{p}_ns"] for p in (50, 90, 95, 99)] == [percentile(times, p) for p in (50, 90, 95, 99)]
    assert summary["spikes"] == sum(time > 1.5 * summary["p50_ns"] for time in times)
    assert set(map(key_of, found["unfinished"])) == {key for key, frame in frames.items() if frame.is_cut}
    listed = records(tprof(*command, "--table=all"))
    assert {key_of(row): (row["start_ns"], row["duration_ns"], row["unfinished"]) for row in listed} == {
        key: (frame.start * NS, frame.ns, frame.is_cut) for key, frame in frames.items()
    }

    worst = sorted(frames, key=lambda key: (-frames[key].ns, frames[key].start, key))[:3]
    assert list(map(key_of, found["worst"])) == worst
    whole_frames = list(map(self_times, whole))
    for key in worst:
        frame = frames[key]
        rows = {
            kind: [row for row in found[kind] if key_of(row) == key] for kind in found.keys() - {"summary"}
        }
        growth = [(row["name"], row["growth_ns"]) for row in rows.get("zone", [])]
        assert growth == expected_growth(frame, whole_frames)
        assert rows["worst"][0]["culprit"] == (growth[0][0] if growth else None)
        work = {(row["other_thread"], row["name"]): row["self_ns"] for row in rows.get("other_thread", [])}
        assert work == expected_other_work(frame, zones)
        values = grouped((value for zone in inside(frame) for value in zone.values), lambda value: value[0])
        assert {row["name"]: (row["count"], row["max"]) for row in rows.get("variable", [])} == {
            name: (len(own), max(own)[1]) for name, own in values.items()
        }


def test_text_names_the_frame_the_culprit_and_the_variables(tprof):
    text = tprof("frames", "--worst=1", "-", stdin=raw(game())).stdout.decode()
    assert "41 frames: median 317.00 us" in text
    assert "Frame 21 of thread 0, at 6.34 ms, took 1.37 ms, 4.3 x the median" in text
    assert "Culprit: path, in ai, +1.00 ms; 201 calls, where a typical frame has 1" in text
    assert "seekers = 201" in text
    assert "update" not in text


def test_marks_and_waiting_belong_to_their_frame(tprof):
    zones = lay_out([USUAL, ("frame", 9000, ("tprof:mark=level loaded", 0), ("tprof:meta", 0)), USUAL])
    zones[1].children[1].values = [("tprof:wait_ns", 500_000)]
    first, second = tprof("frames", "--worst=2", "-", stdin=raw(zones)).stdout.decode().split("\n\n")[-2:]
    assert "frame itself" in first and "Marks: level loaded" in first and "Off the CPU for 500.00 us" in first
    assert "Marks" not in second and "CPU" not in second


def test_a_hung_frame_shows_however_short_it_looks(tprof, tmp_path):
    zones = game() + lay_out([("frame", 0, ("input", 5), ("take lock", 0))], game()[-1].end)
    leave_unfinished(zones)
    (tmp_path / "main").write_bytes(raw(zones))
    (tmp_path / "worker").write_bytes(raw(lay_out([("job", 10**7)], zones[-1].end)))
    text = tprof("frames", tmp_path / "main", tmp_path / "worker").stdout.decode()
    (line,) = (line for line in text.splitlines() if "unfinished" in line)
    assert line.startswith("Frame 42 ") and "inside take lock, while other threads go on for 1.00 s" in line
    assert "41 frames" in text and "min 317.00 us" in text


def test_a_clipped_frame_is_marked_and_not_typical(tprof):
    result = tprof("frames", "--format=jsonl", "--start=6.35ms", "-", stdin=raw(game()))
    found = grouped(records(result), lambda row: row["kind"])
    assert (found["summary"][0]["max_ns"], found["summary"][0]["cut_frames"]) == (317_000, 1)
    assert found["worst"][0]["clipped"] and found["worst"][0]["culprit"] == "path"


def test_no_match_suggests_the_top_level_names(tprof):
    result = tprof("frames", "-", stdin=raw(lay_out([("load", 5), *[("tick", 1, ("inner", 1))] * 3])))
    assert result.stdout == b""
    assert b"no zone is named 'frame'" in result.stderr and result.stderr.endswith(b"'tick', 'load'\n")


def test_only_the_default_name_ignores_case(tprof):
    data = raw(lay_out([("Frame", 5)]))
    assert b"1 frame:" in tprof("frames", "-", stdin=data).stdout
    assert b"no frames" in tprof("frames", "--frame=frame", "-", stdin=data).stderr


def test_many_frames_keep_their_error_bound(tprof):
    times = [160_000 + index * 7919 % 20_000 for index in range(6000)]
    data = raw(lay_out([("frame", time) for time in times]))
    (summary,) = records(tprof("frames", "--table=summary", "--format=jsonl", "-", stdin=data))
    for percent in (50, 90, 99):
        assert summary[f"p{percent}_ns"] == pytest.approx(percentile(times, percent) * NS, rel=1 / 256)


@pytest.mark.parametrize("order", [("main", "worker"), ("worker", "main")])
def test_other_threads_outlast_a_full_log(tprof, tmp_path, order):
    """More zones than the log holds, and only one that is long."""
    tiny = b"\x01\x03\x01t\x22\x81"
    (tmp_path / "worker").write_bytes(tiny * 1000 + raw(lay_out([("hog", 5000)])) + tiny * 400_000)
    (tmp_path / "main").write_bytes(raw(lay_out([("frame", 7000), *[("frame", 10)] * 3])))
    files = [tmp_path / name for name in order]
    rows = records(tprof("frames", "--worst=1", "--table=other-threads", "--format=jsonl", *files))
    assert (rows[0]["name"], rows[0]["self_ns"]) == ("hog", 5000 * NS)
    if order[0] == "main":
        assert (rows[1]["calls"], rows[1]["missing_below_ns"]) == (2000, 0)
    else:
        assert NS < rows[0]["missing_below_ns"] < 2 * NS


def start_live(build, *options, pipe="-"):
    command = [build / "tprof", "frames", *options, pipe]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes
    )
    data = raw(game())
    process.stdin.write(struct.pack("<II", 0, len(data)) + data)
    process.stdin.flush()
    return process


@pytest.mark.parametrize("form", ["text", "csv", "jsonl"])
def test_a_pipe_reports_before_it_ends_and_ends_as_a_file_does(tprof, build, tmp_path, form):
    with start_live(build, f"--format={form}") as process:
        spike = (process.stderr if form == "csv" else process.stdout).readline()
        process.stdin.close()
        rest = process.stdout.read()
    assert process.returncode == 0
    if form == "jsonl":
        assert [json.loads(spike)[key] for key in ("kind", "frame", "culprit")] == ["live_spike", 21, "path"]
    else:
        assert b"Frame 21 " in spike and b"path" in spike
    (tmp_path / "capture").write_bytes(raw(game()))
    expected = tprof("frames", f"--format={form}", tmp_path / "capture").stdout
    assert rest == expected if form == "csv" else rest.endswith(expected)


@pytest.mark.parametrize("pipe", ["-", "/dev/stdin"])
def test_an_interrupt_gives_the_result_so_far(build, pipe):
    with start_live(build, pipe=pipe) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert b"Culprit: path" in process.stdout.read()
    assert process.returncode == 0
