"""A flight recorder's dumps: read together, and the mark that says why one was made."""

import gzip
import random

import pytest

from tools.tests.analysis_model import records
from tools.tests.test_version2 import chunks_of
from tools.tests.test_version2_analysis import cells, chunked_run, file_of
from vectors.generator.v2.cases import pieces
from vectors.generator.v2.cases.pieces import end, evts, start

RUN = pieces.header(numbers=(10**18, 10**9, 42, 0))


def save(folder, *files):
    paths = [folder / f"dump.{index}" for index in range(len(files))]
    for path, data in zip(paths, files):
        path.write_bytes(data)
    return paths


def frames(first, last, thread=0, head=RUN):
    """A dump of a frame every 100 ns, one to a chunk, inside a zone that lasts the run."""
    frame = [start(b"frame"), end(90), pieces.event("frame", pieces.number(0))]
    chunks = [evts(frame, thread=thread, time=100 * n, zones=[(0, b"run")]) for n in range(first, last)]
    return file_of(*chunks, head=head)


def calls(tprof, *arguments, **options):
    found = records(tprof("stats", "--format=jsonl", "--sort=name", *arguments, **options))
    return cells(found, "name", "calls", "total_ns")


@pytest.mark.parametrize("seed", range(6))
def test_overlapping_dumps_give_what_the_whole_run_gives(tprof, tmp_path, seed):
    data = chunked_run(seed, deep=False)
    _, sites, *chunks, _ = (data[first:last] for _, first, last in chunks_of(data))
    windows = [chunks[:50], chunks[:20], chunks[10:70], chunks[30:60], chunks[40:]]
    random.Random(seed).shuffle(windows)
    whole, *dumps = save(tmp_path, *(file_of(sites, *part, head=RUN) for part in [chunks, *windows]))
    for limits in ([], ["--thread=1"], ["--start=15us", "--end=21us"]):
        for command in ("stats", "tree"):
            expected = tprof(command, "--format=csv", *limits, whole).stdout
            found = tprof(command, "--format=csv", *limits, *dumps).stdout
            assert sorted(found.splitlines()) == sorted(expected.splitlines())
    listed = [tprof("dump", "--format=listing2", *files).stdout for files in ([whole], dumps)]
    assert listed[0].splitlines()[1:] == listed[1].splitlines()[1:]


def test_dumps_may_be_packed_or_piped(tprof, tmp_path):
    paths = save(tmp_path, gzip.compress(frames(6, 10)), frames(0, 5))
    found = calls(tprof, "-", *paths, stdin=gzip.compress(frames(3, 8)))
    assert found == [("frame", 10, 900), ("run", 1, 990)]


def test_events_at_one_time_are_told_apart(tprof, tmp_path):
    chunks = [evts(pieces.mark(b"m"), time=time) for time in (1, 5, 5, 5, 5)]
    paths = save(tmp_path, file_of(*chunks[:3], head=RUN), file_of(*chunks, head=RUN))
    assert cells(records(tprof("stats", "--table=threads", "--format=jsonl", *paths)), "marks") == [(5,)]


def test_a_large_thread_number_keeps_its_index(tprof, tmp_path):
    other = file_of(evts(pieces.beat(), thread=70000, time=150), head=RUN)
    paths = save(tmp_path, frames(0, 5, thread=90000), other, frames(3, 8, thread=90000))
    found = records(tprof("stats", "--table=threads", "--format=jsonl", *paths))
    assert cells(found, "os_id", "zones") == [(90000, 9), (70000, 0)]


def test_a_gap_is_no_frame_and_no_time_counts_twice(tprof, tmp_path):
    paths = save(tmp_path, frames(50, 55), frames(0, 5), frames(52, 60))
    assert calls(tprof, *paths) == [("frame", 15, 1350), ("run", 2, 5990)]
    result = tprof("frames", "--table=all", "--format=jsonl", *paths)
    assert max(row["duration_ns"] for row in records(result)) == 100
    assert result.stderr.count(b"there is a gap") == 1


def test_a_later_dump_makes_up_for_damage(tprof, tmp_path):
    paths = save(tmp_path, frames(0, 6)[:-40], frames(3, 10))
    assert calls(tprof, *paths, status=1) == [("frame", 10, 900), ("run", 1, 990)]


def test_a_zone_whose_end_no_dump_has_is_cut(tprof, tmp_path):
    earlier = file_of(evts(start(b"lost"), pieces.beat(10)), evts(pieces.beat(), thread=1, time=99), head=RUN)
    later = file_of(evts(start(b"next"), end(5), time=50), head=RUN)
    found = records(tprof("tree", "--format=jsonl", *save(tmp_path, earlier, later)))
    assert cells(found, "name", "level", "total_ns", "cut_calls") == [("lost", 1, 10, 1), ("next", 1, 5, 0)]


@pytest.mark.parametrize("numbers", [(10**18, 10**9, 43, 0), (10**18 + 1, 10**9 + 1, 42, 0)])
def test_other_runs_add_up(tprof, tmp_path, numbers):
    paths = save(tmp_path, frames(0, 5), frames(0, 5, head=pieces.header(numbers=numbers)))
    assert calls(tprof, *paths)[0] == ("frame", 10, 900)


def dump_mark(cause, **opening):
    return evts(pieces.mark(b"tprof dump: " + cause), **opening)


@pytest.mark.parametrize("command", ["frames", "stats"])
@pytest.mark.parametrize("padding", [0, 300000], ids=["whole", "in halves"])
def test_the_last_dumps_cause_is_told(tprof, tmp_path, command, padding):
    last = dump_mark(b"SIGSEGV", thread=1, time=9000, called=b"audio")
    work = [evts((start(b"frame") + end()) * (padding // 4 + 1), time=10) for _ in range(4)]
    (path,) = save(tmp_path, file_of(last, *work, dump_mark(b"a frame of 80 ms", time=2000)))

    def notes(*options):
        return [line for line in tprof(command, *options, path).stdout.splitlines() if b"Dumped" in line]

    assert notes() == [b"Dumped because of SIGSEGV, on thread 1 (audio), at 9 us."]
    assert notes("--end=5us") == [b"Dumped because of a frame of 80 ms, on thread 0, at 2 us."]
    assert notes("--end=1us") == notes("--format=csv") == []


def test_dump_marks_are_not_guessed_to_be_frames(tprof):
    def run(name):
        data = file_of(*(evts(pieces.mark(name), time=1000 * n) for n in range(9)))
        return tprof("frames", "-", stdin=data, status=None)

    assert run(b"a frame of 80 ms").stdout.startswith(b"8 frames")
    result = run(b"tprof dump: a frame of 80 ms")
    assert result.stdout.startswith(b"Dumped") and b"no frames" in result.stderr
