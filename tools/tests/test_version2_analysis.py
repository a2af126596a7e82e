"""Version 2 in `stats`, `tree`, `zones` and `vars`: sites, spans, ranges, one clock and its cost."""

import os
import random

import pytest

from tools.tests.analysis_model import records
from tools.tests.test_version2 import chunks_of
from vectors.generator.v2 import model as model2
from vectors.generator.v2.cases import pieces
from vectors.generator.v2.cases.pieces import end, evts, short_start, site, sites, span

NO_SPANS = 2**63
DRIFT = "bench/reading/captures/drift.despiker.zst"


def file_of(*chunks, **options):
    return pieces.assemble([pieces.whole(*chunks, **options)])[0]


def call(number, duration):
    return short_start(number) + end(duration)


@pytest.fixture
def rows(tprof):
    return lambda data, *arguments: records(tprof(*arguments, "--format=jsonl", "-", stdin=data))


def cells(found, *keys):
    return [tuple(row[key] for key in keys) for row in found]


UPDATES = file_of(
    sites(1, site(b"update", b"ai.c", 10), site(b"update", b"hud.c", 20), site(b"draw", b"hud.c", 30)),
    evts(short_start(1), call(2, 30), end(60), call(3, 10)),
)


def test_equal_names_are_one_row_until_parted_by_site(tprof, rows):
    keys = ("name", "file", "line", "total_ns", "share_percent")
    draw = ("draw", "hud.c", 30, 10, 10)
    assert cells(rows(UPDATES, "stats"), *keys) == [("update", None, None, 120, 90), draw]
    parted = [("update", "ai.c", 10, 90, 90), ("update", "hud.c", 20, 30, 30), draw]
    assert cells(rows(UPDATES, "stats", "--by-site"), *keys) == parted
    text = tprof("stats", "-", stdin=UPDATES).stdout
    assert b"hud.c:30" in text and b"--by-site" in text


SPANS = file_of(
    evts(pieces.start(b"load", 1000), span(900, 200, b"load"), end(100), pieces.event("frame", b"\0")),
    evts(span(4000, 3700, b"load"), time=1300),
)


def as_version(tprof, data, version):
    return tprof("convert", f"--to={version}", "-o", "-", "-", stdin=data).stdout


@pytest.mark.parametrize("version", ["tprof", "tprof2"])
def test_spans_count_with_the_zones_of_their_name(tprof, rows, version):
    data = as_version(tprof, SPANS, version)
    found = cells(rows(data, "stats"), "kind", "calls", "total_ns", "self_ns", "min_start_ns")
    assert found == [("both", 3, 5200, 300, 1000)]
    threads = rows(data, "stats", "--table=threads")
    assert cells(threads, "active_ns", "spans", "frame_boundaries", "variables") == [(300, 2, 1, 0)]
    assert b"spans" in tprof("tree", "-", stdin=data).stderr


@pytest.mark.parametrize("version", ["tprof", "tprof2"])
def test_a_range_cuts_the_spans_that_reach_into_it(tprof, rows, version):
    found = rows(as_version(tprof, SPANS, version), "stats", "--start=1100ns", "--end=2000ns")
    assert cells(found, "kind", "total_ns", "cut_calls") == [("both", 100 + 900 + 200, 3)]


def test_a_span_of_many_seconds_survives_version_1(tprof, rows):
    data = as_version(tprof, file_of(evts(span(7_000_000_123, 8 * 10**9))), "tprof")
    assert cells(rows(data, "stats"), "kind", "total_ns", "self_ns") == [("span", 7_000_000_123, None)]


def test_the_first_frame_may_be_empty_and_the_last_unfinished(rows):
    boundary, hang = pieces.event("frame", b"\0"), short_start(1) + pieces.beat(90)
    data = file_of(sites(1, site(b"a")), evts(boundary * 2, call(1, 5), boundary, hang))
    assert cells(rows(data, "stats", "--scope=frame"), "frame", "total_ns") == [(2, 5), (3, 90)]


def test_zones_lists_spans(tprof, rows):
    found = cells(rows(SPANS, "zones"), "level", "start_ns", "duration_ns")
    assert found == [(None, 300, 900), (1, 1000, 300), (None, 1000, 4000)]
    lines = tprof("zones", "--format=listing2", "--thread=0", "-", stdin=SPANS).stdout.splitlines()
    assert lines[:2] == [b"0\t0\t0\t300\t900\t6c6f6164", b"1\t0\t1\t1000\t300\t6c6f6164"]


def test_listing2_has_whole_values(tprof):
    data = file_of(evts(pieces.value("int", -(2**40)), pieces.value("double", 0x3FF8 << 48), time=7))
    lines = tprof("vars", "--format=listing2", "-", stdin=data).stdout.splitlines()
    assert lines == [b"0\t7\t76\tint\t%d" % -(2**40), b"0\t7\t76\tdouble\t3ff8000000000000"]


@pytest.mark.parametrize("command", ["stats", "tree"])
def test_the_cost_of_recording_is_told(tprof, rows, command):
    chunks = [sites(1, site(b"long"), site(b"tiny")), evts(call(1, 1940), call(2, 20) * 3)]
    data = file_of(*chunks, head=pieces.header(numbers=(0, 0, 0, 25_000)))
    assert cells(rows(data, command), "name", "too_short") == [("long", False), ("tiny", True)]
    assert b"100 ns, 5.0%" in tprof(command, "-", stdin=data).stdout
    assert cells(rows(file_of(*chunks), command), "too_short") == [(None,), (None,)]


@pytest.mark.parametrize("order", [1, -1])
def test_one_files_cost_is_not_charged_to_another(tprof, tmp_path, order):
    (tmp_path / "plain").write_bytes(UPDATES)
    timed = file_of(sites(1, site(b"a")), evts(call(1, 5)), head=pieces.header(b"", (0, 0, 0, 20_000)))
    files = [tmp_path / "plain", "-"][::order]
    threads = records(tprof("stats", "--table=threads", "--format=jsonl", *files, stdin=timed))
    assert cells(threads, "recording_ns") == [(None,), (None,)]


def test_waiting_shows_only_where_it_was_measured(tprof, rows):
    assert b"waiting" not in tprof("stats", "-", stdin=UPDATES).stdout
    data = file_of(evts(pieces.event("wait", pieces.number(9))), evts(pieces.beat(), thread=1))
    assert cells(rows(data, "stats", "--table=threads"), "wait_ns") == [(9,), (0,)]


@pytest.mark.parametrize("version", ["tprof", "tprof2", "chrome"])
def test_unpaired_zones_are_told_and_are_no_lost_events(tprof, version):
    dropped = [pieces.event("dropped", pieces.number(why), pieces.number(10 + why)) for why in range(3)]
    data = as_version(tprof, file_of(evts(*dropped)), version)
    result = tprof("stats", "--table=threads", "--format=jsonl", "-", stdin=data)
    assert cells(records(result), "dropped_events") == [(10,)]
    assert b"open: 11" in result.stderr and b"open: 12" in result.stderr


def test_any_thread_number_finds_an_index(rows):
    data = file_of(*(evts(pieces.beat(), thread=number) for number in (2, 2**32 - 1, 3, 0)))
    found = cells(rows(data, "stats", "--table=threads"), "thread", "os_id")
    assert found == [(0, None), (2, None), (3, 2**32 - 1), (4, 3)]


@pytest.mark.parametrize("piped", [None, 0, 1])
def test_files_of_one_run_line_up(tprof, tmp_path, piped):
    day = 86400 * 10**9
    clocks = [(day + 9000, 9000), (day + 5000, 5000), (2 * day, 1000)]  # the last is from another boot
    events = evts(pieces.start(gap=7), end(1))
    files = [file_of(events, head=pieces.header(numbers=(*clock, 1, 0))) for clock in clocks]
    paths = [tmp_path / str(index) for index in range(len(files))]
    for path, data in zip(paths, files):
        path.write_bytes(data)
    names = ["-" if index == piped else path for index, path in enumerate(paths)]
    options = ["--format=jsonl", *names]
    stdin = b"" if piped is None else files[piped]
    assert cells(records(tprof("zones", *options, stdin=stdin)), "start_ns") == [(4007,), (7,), (7,)]
    found = records(tprof("stats", "--start=4us", *options, stdin=stdin))
    assert cells(found, "calls", "max_thread") == [(1, 0)]


def chunked_run(seed, deep):
    """Three threads in short chunks, with zones and spans that last for many of them."""
    chance = random.Random(seed)
    chunks = [sites(1, *(site(b"z%d" % number) for number in range(5)))]
    threads = [{"time": chance.randrange(20000), "open": []} for _ in range(3)]
    for turn in range(90):
        number = chance.randrange(3)
        thread = threads[number]
        time, stack, events, reach = thread["time"], thread["open"], [], NO_SPANS
        opening = {"time": time, "zones": stack[:1024], "depth": len(stack), "thread": number}
        for step in range(1100 if deep and turn == 30 else chance.randrange(1, 12)):
            gap = chance.choice([0, 100, 300]) if step < 12 else 0
            time += gap
            if step < 12 and chance.random() < 0.05:
                duration = chance.randrange(time // 100 + 1) * 100
                events.append(span(duration, gap))
                reach = min(reach, time - duration)
            elif step < 12 and stack and chance.random() < 0.45:
                stack.pop()
                events.append(end(gap))
            else:
                stack.append((time, chance.randrange(1, 6)))
                events.append(short_start(stack[-1][1], gap=gap))
        thread["time"] = time
        chunks.append(evts(*events, reach=reach, **opening))
    return file_of(*chunks)


@pytest.mark.parametrize("seed", range(4))
def test_a_range_of_chunks_gives_what_all_of_them_give(tprof, tmp_path, rows, seed):
    data = chunked_run(seed, deep=seed == 3)
    assert model2.decode(data).stream_class == "canonical"
    (tmp_path / "run").write_bytes(data)
    in_one_chunk_a_thread = as_version(tprof, data, "tprof2")
    keys = ("thread", "level", "name", "calls", "total_ns", "self_ns", "cut_calls")
    for start in (0, 15000, 21050, 30000):
        limits = [f"--start={start}ns", f"--end={start + 3000}ns"]
        for command, shown in (("tree", keys), ("stats", keys[2:])):
            found = records(tprof(command, *limits, "--format=jsonl", tmp_path / "run"))
            assert found == rows(data, command, *limits)
            assert cells(found, *shown) == cells(rows(in_one_chunk_a_thread, command, *limits), *shown)


def test_damage_gives_one_answer_from_a_file_and_a_pipe(tprof, tmp_path):
    data, chance, statuses = chunked_run(0, deep=False), random.Random(0), set()
    for attempt in range(40):
        damaged = bytearray(data)
        damaged[chance.randrange(8, len(data))] ^= 1 << chance.randrange(8)
        damaged = [damaged, data[:chance.randrange(8, len(data))], damaged, data * 2][attempt % 4]
        (tmp_path / "standard input").write_bytes(damaged)
        command = ["dump", "--start=20us", "--end=25us"]
        piped = tprof(*command, "-", stdin=damaged, status=None)
        read = tprof(*command, "standard input", cwd=tmp_path, status=piped.returncode)
        assert (read.stdout, read.stderr) == (piped.stdout, piped.stderr)
        statuses.add(read.returncode)
    assert statuses == {0, 1}


def check_on_one_processor(tprof, *arguments):
    one = [min(os.sched_getaffinity(0))]
    alone = tprof(*arguments, "--format=csv", status=None, preexec_fn=lambda: os.sched_setaffinity(0, one))
    together = tprof(*arguments, "--format=csv", status=alone.returncode)
    assert alone.stdout and (alone.stdout, alone.stderr) == (together.stdout, together.stderr)


@pytest.mark.parametrize("command", ["stats", "stats --scope=parent", "stats --table=threads", "tree"])
def test_one_processor_gives_what_two_give(tprof, root, command):
    check_on_one_processor(tprof, *command.split(), "--end=1s", root / DRIFT)


FILLER = pieces.assemble([pieces.chunk(b"fill", bytes(400_000))])[0]


def with_filler(data, place):
    """Chunks of an unknown kind, which make the file large and put its middle before chunk `place`."""
    chunks = [data[start:stop] for _, start, stop in chunks_of(data)][:-1]
    return b"".join([data[:8], *chunks[:place], FILLER * 3, *chunks[place:]])


@pytest.mark.parametrize("seed", range(4))
def test_the_halves_of_a_large_file_add_up(tprof, tmp_path, seed):
    data = chunked_run(seed, deep=seed == 3)
    for place in (2, 4, 50, 88):
        (tmp_path / "run").write_bytes(with_filler(data, place))
        for table in ("zones", "threads"):
            check_on_one_processor(tprof, "stats", f"--table={table}", tmp_path / "run")


def test_the_halves_of_a_real_capture_add_up(tprof, root, tmp_path):
    tprof("convert", "--to=tprof2", "-o", tmp_path / "run", root / DRIFT)
    for table in ("zones", "threads", "variables"):
        check_on_one_processor(tprof, "stats", f"--table={table}", tmp_path / "run")


@pytest.mark.parametrize("restated", [(0, b"a"), (3, b"a"), (0, b"lie")])
@pytest.mark.parametrize("fault", [b"", b"\x1f"])
def test_halves_trust_no_restating_and_miss_no_damage(tprof, tmp_path, restated, fault):
    dropped = pieces.event("dropped", pieces.number(0), pieces.number(4))
    first = evts(pieces.rename(b"true"), pieces.start(), dropped, fault)
    later = [evts(event, time=9, zones=[restated], called=b"false") for event in (pieces.beat(), end(1))]
    (tmp_path / "run").write_bytes(with_filler(file_of(first, *later), 3))
    for table in ("zones", "threads"):
        check_on_one_processor(tprof, "stats", f"--table={table}", tmp_path / "run")


@pytest.mark.parametrize("version", [1, 2])
def test_open_zones_keep_their_names_while_others_are_forgotten(tprof, version):
    names = [b"%07d" % number for number in range(70000)]
    if version == 1:
        data = b"\x01\x03\x05outer" + b"".join(b"\x01\x03\x07" + name + b"\x02" for name in names) + b"\x02"
    else:
        inner = b"".join(b"\x04\x00\x01\x87" + name + b"\x00" for name in names)
        events = short_start(1) + inner + call(1, 0) + end()
        data = file_of(sites(1, site(b"outer")), evts(events))
        names.append(b"outer")
    lines = tprof("zones", "--format=listing2", "-", stdin=data).stdout.splitlines()
    assert [bytes.fromhex(line.split(b"\t")[-1].decode()) for line in lines] == [*names, b"outer"]


def test_a_file_keeps_its_thread_numbers(tprof):
    numbers = [2**32 - 1, 0, 7, 9000]
    data = file_of(*(evts(pieces.event("wait", pieces.number(9)), thread=number) for number in numbers))
    listed = tprof("dump", "--format=listing2", "-", stdin=data).stdout
    assert tprof("dump", "--format=listing2", "--end=1s", "-", stdin=data).stdout == listed
    converted = tprof("convert", "--to=tprof2", "-", stdin=data).stdout
    assert tprof("dump", "--format=listing2", "-", stdin=converted).stdout == listed


def test_thread_ids_are_carried_or_counted(tprof, rows):
    threads = [(1, 500, 1), (1, 9000, 1), (1, 9001, 40_000), (2, 9000, 1), (2, 2**40, 1)]
    zone = '{"ph":"X","name":"a","pid":%d,"tid":%d,"ts":%d,"dur":1}'
    zones = (zone % (pid, tid, 2 * i) for pid, tid, count in threads for i in range(count))
    trace = f"[{','.join(zones)}]".encode()
    result = tprof("convert", "--to=tprof2", "-", stdin=trace)
    assert b"thread IDs left out: 3" in result.stderr
    found = cells(rows(result.stdout, "stats", "--table=threads"), "thread", "os_id")
    assert found == list(enumerate([None, 9000, 9001, None, None]))
    for other in ("despiker", "chrome", "folded"):
        assert b"thread IDs left out: 5" in tprof("convert", f"--to={other}", "-", stdin=trace).stderr


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("other", "merged"), [(0, None), (20_000, 20), (22_000, 20), (60_000, None)])
def test_merged_files_have_a_cost_only_if_it_suits_all(tprof, rows, tmp_path, order, other, merged):
    files = [tmp_path / "a", tmp_path / "b"]
    for path, cost in zip(files[::order], (20_000, other), strict=True):
        head = pieces.header(b"", (0, 0, 0, cost))
        path.write_bytes(file_of(sites(1, site(b"a")), evts(call(1, 500)), head=head))
    result = tprof("convert", "--to=tprof2", *files)
    assert (b"costs of recording" in result.stderr) == (other != 20_000)
    direct = records(tprof("stats", "--table=threads", "--format=jsonl", *files))
    for found in (direct, rows(result.stdout, "stats", "--table=threads")):
        assert cells(found, "recording_ns") == [(merged,)] * 2


def test_explain_chooses_threads_as_other_commands_do(tprof):
    waits = [(9000, 111), (0, 222)]
    data = file_of(*(evts(pieces.event("wait", pieces.number(ns)), thread=number) for number, ns in waits))
    for index, shown, hidden in [(0, b" 111", b" 222"), (1, b" 222", b" 111")]:
        text = tprof("dump", "--explain", f"--thread={index}", "-", stdin=data).stdout
        assert shown in text and hidden not in text
    for absent in (data, b"\x01\x02"):
        result = tprof("dump", "--explain", "--thread=9000", "-", stdin=absent, status=2)
        assert b"no thread 9000" in result.stderr
