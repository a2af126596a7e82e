"""`tprof frames` against the brute-force model, and as a person reads it."""

import itertools
import json
import random
import re
import signal
import struct
import subprocess
from pathlib import Path
from time import sleep

import pytest

from tools.tests.analysis_model import (
    NS,
    all_zones,
    found_by_kind,
    frames_of,
    grouped,
    inside,
    lay_out,
    leave_unfinished,
    percentile,
    random_capture,
    raw,
    records,
    version2,
)

USUAL = ("frame", 10, ("update", 10, ("physics", 1000), ("ai", 100, ("path", 50))), ("render", 2000))
SLOW = ("frame", 10, ("update", 10, ("physics", 1000), ("ai", 100, *[("path", 50)] * 201)), ("render", 2500))

PER_FRAME = ("worst", "zone", "variable", "other_thread")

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


def work_in(frame, zones):
    """Self times by thread and name. The frame's own zone has no name."""

    def overlap(zone):
        return max(0, min(zone.end, frame.end) - max(zone.start, frame.start)) * NS

    counted = [*inside(frame), *(zone for zone in zones if zone.thread != frame.thread and overlap(zone))]
    by_key = grouped(counted, lambda zone: (zone.thread, None if zone is frame else zone.name))
    work = {key: sum(overlap(z) - sum(map(overlap, z.children)) for z in own) for key, own in by_key.items()}
    return {key: time for key, time in work.items() if time}


def running_medians(frames):
    medians = {}
    for own in grouped(frames.values(), lambda frame: frame.thread).values():
        reach = min(max(len(own) // 8, 8), 50)
        for at, frame in enumerate(own):
            around = own[slice(max(at - reach, 0), at + reach + 1)]
            medians[frame] = percentile([other.ns for other in around if not other.is_cut], 50) or None
    return medians


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("rule", RULES)
def test_frames_match_the_model(tprof, tmp_path, seed, rule):
    threads, data = random_capture(seed)
    (tmp_path / "capture").write_bytes(data)
    command = ["frames", *rule.split(), "--format=jsonl", tmp_path / "capture"]
    zones = all_zones(threads)
    frames = frames_of(zones, RULES[rule])
    result = tprof(*command, "--worst=3", "--zones=999", status=0 if frames else 2)
    if not frames:
        return
    found = grouped(records(result), lambda row: row["kind"])
    whole = [frame for frame in frames.values() if not frame.is_cut]
    times = [frame.ns for frame in whole]
    medians = running_medians(frames)

    (summary,) = found["summary"]
    assert (summary["frames"], summary["cut_frames"]) == (len(whole), len(frames) - len(whole))
    assert (summary["min_ns"], summary["max_ns"]) == (min(times, default=None), max(times, default=None))
    assert [summary[f"p{p}_ns"] for p in (50, 90, 95, 99)] == [percentile(times, p) for p in (50, 90, 95, 99)]
    assert summary["spikes"] == sum(frame.ns > 1.5 * medians[frame] for frame in whole if medians[frame])
    assert summary["spikes"] == sum(row["spikes"] for row in found["cause"])
    assert set(map(key_of, found["unfinished"])) == {key for key, frame in frames.items() if frame.is_cut}
    listed = records(tprof(*command, "--table=all"))
    assert {key_of(row): (row["start_ns"], row["duration_ns"], row["unfinished"]) for row in listed} == {
        key: (frame.start * NS, frame.ns, frame.is_cut) for key, frame in frames.items()
    }

    worst = sorted(frames, key=lambda key: (-frames[key].ns, frames[key].start, key))[:3]
    assert list(map(key_of, found["worst"])) == worst
    for key in worst:
        frame, work = frames[key], work_in(frames[key], zones)
        rows = {kind: [row for row in found[kind] if key_of(row) == key] for kind in PER_FRAME}
        assert rows["worst"][0]["typical_ns"] == medians[frame]
        assert rows["worst"][0]["culprit"] == (rows["zone"][0]["name"] if rows["zone"] else None)
        assert all(row["growth_ns"] == row["total_ns"] - row["typical_total_ns"] for row in rows["zone"])
        if medians[frame]:
            assert frames[frame.thread, rows["worst"][0]["typical_frame"]].ns == medians[frame]
            assert sum(row["growth_ns"] for row in rows["zone"]) >= frame.ns - medians[frame]
        others = {(row["other_thread"], row["name"]): row["self_ns"] for row in rows["other_thread"]}
        assert others == {place: time for place, time in work.items() if place[0] != frame.thread}
        values = grouped((value for zone in inside(frame) for value in zone.values), lambda value: value[0])
        assert {row["name"]: (row["count"], row["max"]) for row in rows["variable"]} == {
            name: (len(own), max(own)[1]) for name, own in values.items()
        }


def test_text_names_the_frame_the_culprit_and_the_variables(tprof):
    text = tprof("frames", "--worst=1", "-", stdin=raw(game())).stdout.decode()
    assert "41 frames: median 317.00 us" in text
    assert "1 spike from path: 1.05 ms lost, in frame 21" in text
    assert "Frame 21 of thread 0, at 6.34 ms, took 1.37 ms, 4.3 x the median" in text
    assert "Culprit: path, in ai, +1.00 ms; 201 calls, where a typical frame has 1" in text
    assert "seekers = 201" in text
    assert "update" not in text


def test_the_rows_of_any_frame_add_up(tprof):
    zones = lay_out([USUAL] * 20 + [("frame", 15, ("update", 10, ("physics", 4000)), ("render", 1500))])
    lines = tprof("frames", "--explain=21", "-", stdin=raw(zones)).stdout.decode().splitlines()
    assert lines[0].startswith("Frame 21 ") and lines[2].endswith("it lost 235.50 us:")
    assert [(line.split()[0], line.split("  ")[-1]) for line in lines[4:]] == [
        ("+300.00", "physics"),
        ("-50.00", "render"),
        ("-14.50", "(all others)"),
    ]
    (row,) = records(tprof("frames", "--explain=3", "--table=worst", "--format=jsonl", "-", stdin=raw(zones)))
    assert row["frame"] == 3
    assert b"the last is 21" in tprof("frames", "--explain=22", "-", stdin=raw(zones), status=2).stderr


@pytest.fixture
def found_in(tprof):
    return lambda data, *options: found_by_kind(tprof, data, *options)


def job_system(slow_jobs):
    """Each frame's 40 jobs go to some worker, while the main thread waits. Frame 31 has `slow_jobs`."""
    main, workers = [], [[], [], []]
    for number in range(1, 61):
        start = main[-1].end + 5 if main else 0
        jobs = lay_out([("job", time) for time in (slow_jobs if number == 31 else [100] * 40)], start + 10)
        workers[number % 3] += jobs
        main += lay_out([("frame", 10, ("wait", jobs[-1].end + 3 - start))], start)
    return [main, *workers]


@pytest.mark.parametrize(
    "jobs, kind, longest",
    [
        ([100] * 39 + [20_100], "one_call", 20_100),
        ([100] * 240, "more_calls", 100),
        ([600] * 40, "slower_calls", 600),
    ],
)
def test_a_job_is_blamed_whoever_took_it(found_in, jobs, kind, longest):
    (culprit,) = found_in(version2(job_system(jobs)), "--worst=1")["zone"]
    assert (culprit["name"], culprit["growth_kind"], culprit["longest_self_ns"]) == (
        "job",
        kind,
        longest * NS,
    )
    assert (culprit["growth_ns"], culprit["typical_calls"]) == (20_000 * NS, 40)


def test_a_thread_that_works_by_itself_is_not_blamed(found_in):
    main = lay_out([USUAL] * 20 + [(*USUAL, ("save", 30_000))] + [USUAL] * 20)
    workers = [lay_out([("job", 777)] * 210, start) for start in (1, 300)]
    assert [row["culprit"] for row in found_in(version2([main, *workers]))["cause"]] == ["save"]


def test_a_lasting_change_is_told_from_spikes(found_in):
    rng = random.Random(1)

    def frame(number):
        rare = [("save", 9000)] if number % 100 == 0 else [("load", 5000)] if number % 250 == 7 else []
        entity = 700 if 1800 < number <= 2500 else 100
        return ("frame", rng.randrange(500, 700), ("entity", entity + rng.randrange(20)), *rare)

    found = found_in(raw(lay_out(map(frame, range(1, 3001)))))
    assert [(row["culprit"], row["spikes"]) for row in found["cause"]] == [("save", 30), ("load", 12)]
    slower, faster = found["change"]
    assert (slower["frame"], faster["frame"]) == (pytest.approx(1801, abs=5), pytest.approx(2501, abs=5))
    assert (slower["culprit"], faster["culprit"], slower["gradual"]) == ("entity", "entity", False)
    assert slower["after_ns"] - slower["before_ns"] == pytest.approx(600 * NS, rel=0.05)


def test_erratic_frames_have_no_lasting_change(found_in):
    rng = random.Random(3)
    assert not found_in(raw(lay_out([("frame", int(10 ** rng.uniform(2, 5))) for _ in range(100)])))["change"]


def test_a_lasting_loss_of_the_cpu_blames_no_zone(found_in):
    steps = lay_out([("step", 0, ("solve", 1000 if number < 50 else 3000)) for number in range(100)])
    boundaries = [(step.start, "frame", None, (1 + number) * 1000 * NS) for number, step in enumerate(steps)]
    (change,) = found_in(version2([steps], boundaries))["change"]
    assert (change["frame"], change["not_running"], change["culprit"]) == (51, True, None)


def test_a_slope_is_one_gradual_change(found_in):
    found = found_in(raw(lay_out([("frame", 100, ("leak", number)) for number in range(2000)])))
    assert [(row["gradual"], row["culprit"]) for row in found["change"]] == [(True, "leak")]
    assert found["summary"][0]["spikes"] == 0


@pytest.mark.parametrize("options", [[], ["--frame=step"]])
@pytest.mark.parametrize("cpu_ticks, is_not_running", [(1900, True), (9500, False)])
def test_cpu_time_tells_when_the_thread_was_not_running(found_in, options, cpu_ticks, is_not_running):
    steps = lay_out([("step", 0, ("solve", 9500 if number == 9 else 1000)) for number in range(20)])
    used = itertools.accumulate((cpu_ticks if number == 9 else 1000 for number in range(20)), initial=5)
    times = [step.start for step in steps] + [steps[-1].end]
    boundaries = [(time, "frame", None, ticks * NS) for time, ticks in zip(times, used)]
    found = found_in(version2([steps], boundaries), "--worst=1", *options)
    assert found["summary"][0]["frames"] == 20
    assert (found["worst"][0]["frame"], found["worst"][0]["wait_ns"]) == (10, (9500 - cpu_ticks) * NS)
    (cause,) = found["cause"]
    assert (cause["not_running"], cause["culprit"]) == (is_not_running, None if is_not_running else "solve")


@pytest.mark.parametrize("options", [[], ["--frame=fl?p"]])
@pytest.mark.parametrize("kind", ["mark", "span"])
def test_marks_and_spans_can_be_frames(found_in, kind, options):
    zones = lay_out(
        [zone for number in range(9) for zone in [("a", 100), ("b", 900 if number == 4 else 100)]]
    )
    name = "flip" if options else "end of frame"
    ends = [
        (b.end, kind, name, *[(b.end - a.start) * NS] * (kind == "span"))
        for a, b in zip(zones[::2], zones[1::2])
    ]
    found = found_in(version2([zones], ends), "--worst=1", *options)
    assert (found["summary"][0]["frames"], found["summary"][0]["p50_ns"]) == (8 + (kind == "span"), 200 * NS)
    assert (found["worst"][0]["duration_ns"], found["worst"][0]["culprit"]) == (1000 * NS, "b")


def test_marks_and_waiting_belong_to_their_frame(tprof):
    zones = lay_out([USUAL, ("frame", 9000, ("tprof:mark=level loaded", 0), ("tprof:meta", 0)), USUAL])
    zones[1].children[1].values = [("tprof:wait_ns", 500_000)]
    first, second = (tprof("frames", f"--explain={n}", "-", stdin=raw(zones)).stdout.decode() for n in (2, 3))
    assert "frame itself" in first and "Marks: level loaded" in first and "Off the CPU for 500.00 us" in first
    assert "Marks" not in second and "CPU" not in second


def test_a_hung_frame_shows_however_short_it_looks(tprof, tmp_path):
    zones = game() + lay_out([("frame", 0, ("input", 5), ("take lock", 0))], game()[-1].end)
    leave_unfinished(zones)
    (tmp_path / "main").write_bytes(raw(zones))
    (tmp_path / "worker").write_bytes(raw(lay_out([("job", 10**7)], zones[-1].end)))
    text = tprof("frames", tmp_path / "main", tmp_path / "worker").stdout.decode()
    line = text.splitlines()[0]
    assert line.startswith("Frame 42 ") and "inside take lock, while other threads go on for 1.00 s" in line
    assert "41 frames" in text and "min 317.00 us" in text


@pytest.mark.parametrize("ends", [True, False])
def test_a_hang_outside_the_frames_shows(tprof, ends):
    zones = lay_out([USUAL] * 20 + [("autosave", 10**7)] + [USUAL] * 20 * ends)
    if not ends:
        leave_unfinished(zones)
    (row,) = records(tprof("frames", "--table=outside", "--format=jsonl", "-", stdin=raw(zones)))
    assert (row["frame"], row["name"], row["unfinished"]) == (20, "autosave", not ends)
    assert row["duration_ns"] >= 10**9 or not ends
    assert b"autosave" in tprof("frames", "-", stdin=raw(zones)).stdout


def test_usual_work_between_frames_is_no_hang(tprof):
    data = raw(lay_out([USUAL, ("vsync", 20_000)] * 20))
    assert not records(tprof("frames", "--table=outside", "--format=jsonl", "-", stdin=data))


@pytest.mark.parametrize("command", ["frames", "stats --scope=frame"])
def test_an_empty_range_is_not_blamed_on_names(tprof, command):
    assert b"no zones at all" in tprof(*command.split(), "--start=9s", "-", stdin=raw(game())).stderr


def test_a_clipped_frame_is_marked_and_not_typical(tprof):
    result = tprof("frames", "--format=jsonl", "--start=6.35ms", "-", stdin=raw(game()))
    found = grouped(records(result), lambda row: row["kind"])
    assert (found["summary"][0]["max_ns"], found["summary"][0]["cut_frames"]) == (317_000, 1)
    assert found["worst"][0]["clipped"] and found["worst"][0]["culprit"] == "path"


def test_a_pattern_that_matches_nothing_is_an_error(tprof):
    data = raw(lay_out([("load", 5), *[("tick", 1, ("inner", 1))] * 3]))
    result = tprof("frames", "--frame=tock*", "-", stdin=data, status=2)
    assert (
        result.stdout == b"" and b"'tock*'" in result.stderr and result.stderr.endswith(b"'tick', 'inner'\n")
    )


def test_only_the_default_name_ignores_case(tprof):
    data = raw(lay_out([("Frame", 5)]))
    assert b"1 frame:" in tprof("frames", "-", stdin=data).stdout
    assert b"no frames" in tprof("frames", "--frame=frame", "-", stdin=data, status=2).stderr


NUMBERED = [zone for n in range(8, 13) for zone in [(f"Step#{n}", 9000 if n == 10 else 3000), ("tidy", 50)]]


@pytest.mark.parametrize(
    "plan, pattern, count",
    [
        ([("main", 9, ("load", 900), *[("pass", 1, *[("draw", 9)] * 9)] * 30)], "pass", 30),
        ([("level", 1, *[("cycle", 1, ("draw", 9))] * 50)] * 2, "cycle", 100),
        ([("f(int*)[1]", 1, ("g", 9))] * 4, r"f(int\*)\[1]", 4),
        ([("call", 1, *[("cycle", 1, ("call", 3), ("draw", 9))] * 9)], "cycle", 9),
        (NUMBERED, "Step#*", 5),
    ],
)
def test_the_likeliest_zones_are_frames(tprof, plan, pattern, count):
    data = raw(lay_out(plan))
    guessed = tprof("frames", "-", stdin=data)
    assert f"'{pattern}'".encode() in guessed.stderr and guessed.stdout.startswith(b"%d frames" % count)
    assert tprof("frames", f"--frame={pattern}", "-", stdin=data).stdout == guessed.stdout


def test_numbered_frames_are_compared_with_each_other(found_in):
    (zone,) = found_in(raw(lay_out(NUMBERED)), "--frame=Step#*")["zone"]
    assert (zone["name"], zone["typical_self_ns"], zone["growth_ns"]) == ("Step#10", 3000 * NS, 6000 * NS)


def test_many_frames_keep_their_error_bound(tprof):
    times = [160_000 + index * 7919 % 20_000 for index in range(6000)]
    data = raw(lay_out([("frame", time) for time in times]))
    (summary,) = records(tprof("frames", "--table=summary", "--format=jsonl", "-", stdin=data))
    for percent in (50, 90, 99):
        assert summary[f"p{percent}_ns"] == pytest.approx(percentile(times, percent) * NS, rel=1 / 256)


@pytest.mark.parametrize("name", ["frame", "guessed"])
def test_a_long_capture_is_exact(found_in, name):
    def frames(*extra):
        return raw(lay_out([(name, 10, *[("t", 1)] * 500, *extra)]))

    spikes = [frames(("save", 2000)), frames(("hog", 5000)), frames(("save", 1000))]
    after_idling = raw(lay_out([(name, 10, *[("t", 1)] * 500)], start=40_000))
    found = found_in(b"".join(frames() * 2999 + after_idling + spike for spike in spikes) + frames() * 15_000)
    assert (found["summary"][0]["frames"], found["outside"]) == (24_003, [])
    grown = [(row["frame"], row["name"], row["growth_ns"] // NS) for row in found["zone"]]
    assert grown == [(6002, "hog", 5000), (3001, "save", 2000), (9003, "save", 1000)]
    assert [(row["culprit"], row["spikes"]) for row in found["cause"]] == [("hog", 1), ("save", 2)]


def test_frames_that_come_late_replace_a_guess(found_in):
    found = found_in(raw(lay_out([("load", 1, *[("t", 1)] * 499)])) * 10_000 + raw(game()))
    assert (found["summary"][0]["frames"], found["worst"][0]["culprit"]) == (41, "path")


def test_a_gap_of_minutes_is_exact(found_in):
    ticks = 3 * 10**9 + 1
    found = found_in(raw(lay_out([USUAL, USUAL, (*USUAL, ("hang", ticks))])))
    assert (found["zone"][0]["name"], found["zone"][0]["self_ns"]) == ("hang", ticks * NS)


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


@pytest.mark.parametrize("table", ["summary", "worst", "all"])
def test_an_interrupt_gives_a_table_too(tprof, build, table):
    options = [f"--table={table}", "--format=csv"]
    with start_live(build, *options) as process:
        status = Path(f"/proc/{process.pid}/status")
        while not int(re.search(r"SigCgt:\s*(\w+)", status.read_text())[1], 16) & 1 << signal.SIGINT - 1:
            assert process.poll() is None
            sleep(0.01)
        process.send_signal(signal.SIGINT)
        printed = process.stdout.read()
    assert (process.returncode, printed) == (0, tprof("frames", *options, "-", stdin=raw(game())).stdout)


def test_a_pipe_lists_frames_before_it_ends(build):
    with start_live(build, "--table=all", "--format=jsonl") as process:
        assert json.loads(process.stdout.readline())["frame"] == 1
        process.stdin.close()
        assert len(process.stdout.readlines()) == 40


def test_stats_takes_boundaries_as_frames(tprof):
    zones = lay_out([("main", 5, *[("a", 10), ("b", 20)] * 3)])
    data = version2([zones], [(time, "frame", None, 0) for time in (10, 40, 50, 90)])
    rows = records(tprof("stats", "--scope=frame", "--format=jsonl", "--sort=name", "-", stdin=data))
    found = [(row["frame"], row["name"], row["total_ns"] // NS, row["cut_calls"]) for row in rows]
    assert found == [
        *[(1, "a", 10, 0), (1, "b", 20, 0), (2, "b", 10, 1)],
        *[(3, "a", 10, 0), (3, "b", 30, 1)],
    ]


@pytest.mark.parametrize("options", [[], ["--frame=flip"], ["--frame=frame"], ["--level=2"]])
def test_stats_has_the_same_frames(tprof, options):
    zones = lay_out([("frame", 10, ("work", 40)), ("vsync", 110)] * 4)
    notes = [(160 * n, *note) for n in range(1, 5) for note in [("frame", None, 0), ("mark", "flip")]]
    command = [*options, "--format=jsonl", "-"]
    data = version2([zones], notes)
    frames = records(tprof("frames", "--table=all", *command, stdin=data))
    rows = grouped(records(tprof("stats", "--scope=frame", *command, stdin=data)), key_of)
    assert {key_of(row): row["duration_ns"] for row in frames} == {
        key: sum(row["self_ns"] for row in own) for key, own in rows.items()
    }


def test_a_thread_is_chosen_by_name(tprof, tmp_path):
    def named(*names):
        calls = [{"ph": "X", "name": "frame", "ts": 0, "dur": n, "tid": n} for n in range(1, len(names) + 1)]
        labels = [
            {"ph": "M", "name": "thread_name", "tid": n, "args": {"name": name}}
            for n, name in enumerate(names, 1)
        ]
        return json.dumps([{**event, "pid": 1} for event in calls + labels]).encode()

    data = named("main", "render", "pool", "pool")
    for command in ["frames", "stats", "dump"]:
        by_name, by_number = (tprof(command, f"--thread={each}", "-", stdin=data) for each in ("render", 1))
        assert (by_name.stdout, by_name.stderr) == (by_number.stdout, by_number.stderr)
    assert b"such as 2, 3" in tprof("frames", "--thread=pool", "-", stdin=data, status=2).stderr
    assert b"'main', 'render'" in tprof("frames", "--thread=absent", "-", stdin=data, status=2).stderr
    (tmp_path / "base").write_bytes(data)
    command = ["diff", "--thread=render", "--format=jsonl", tmp_path / "base", "-"]
    (row,) = records(tprof(*command, stdin=named("render")))
    assert (row["base_self_ns"], row["new_self_ns"]) == (2000, 1000)
