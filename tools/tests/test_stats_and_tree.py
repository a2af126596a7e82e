"""`tprof stats` and `tprof tree` against the brute-force model."""

import csv
import io
import random

import pytest

from tools.tests.analysis_model import (
    NS,
    Zone,
    all_zones,
    callers_and_callees,
    clipped,
    frames_of,
    grouped,
    inside,
    lay_out,
    percentile,
    random_capture,
    raw,
    records,
)
from vectors.generator.v1 import model

SEEDS = range(12)


@pytest.fixture
def rows(tprof):
    return lambda data, *arguments: records(tprof(*arguments, "--format=jsonl", "-", stdin=data))


def whole_mean(zones):
    whole = [zone.ns for zone in zones if not zone.is_cut]
    return sum(whole) // len(whole) if whole else None


def check_pool(row, zones, active, outer_levels=0):
    durations = [zone.ns for zone in zones]
    assert (row["calls"], row["total_ns"]) == (len(zones), sum(durations))
    assert row["self_ns"] == sum(zone.self_ns for zone in zones)
    whole = [zone.ns for zone in zones if not zone.is_cut]
    assert (row["min_ns"], row["max_ns"]) == (min(whole, default=None), max(durations))
    assert row["mean_ns"] == whole_mean(zones)
    assert row["cut_calls"] == sum(zone.is_cut for zone in zones)
    places = {(zone.ns, zone.thread, zone.start * NS) for zone in zones}
    for extreme in ("min", "max") if whole else ("max",):
        assert (row[f"{extreme}_ns"], row[f"{extreme}_thread"], row[f"{extreme}_start_ns"]) in places
    covered = sum(z.ns for z in zones if all(outer.name != z.name for outer in z.ancestors[outer_levels:]))
    assert row["share_percent"] == pytest.approx(100 * covered / active if active else 0, abs=0.001)
    for percent in (50, 90, 95, 99):
        error = 1 / 64 if len(whole) > 128 else 0
        assert row[f"p{percent}_ns"] == pytest.approx(percentile(whole, percent), rel=error)


def check_pools(found, row_key, zones, zone_key, active):
    pools = grouped(zones, zone_key)
    assert len(found) == len(pools)
    for row in found:
        check_pool(row, pools[row_key(row)], active(row))


def active_time(threads):
    return sum(zone.ns for zones in threads for zone in zones)


def parent_name(zone):
    return zone.ancestors[-1].name if zone.ancestors else None


@pytest.mark.parametrize("seed", SEEDS)
def test_each_scope_matches_the_model(rows, seed):
    threads, data = random_capture(seed)
    zones, active = all_zones(threads), active_time(threads)
    found = rows(data, "stats")
    check_pools(found, lambda row: row["name"], zones, lambda zone: zone.name, lambda row: active)
    assert found == sorted(found, key=lambda row: (-row["total_ns"], row["name"].encode()))
    check_pools(
        rows(data, "stats", "--scope=thread"),
        lambda row: (row["thread"], row["name"]),
        zones,
        lambda zone: (zone.thread, zone.name),
        lambda row: active_time([threads[row["thread"]]]),
    )
    check_pools(
        rows(data, "stats", "--scope=parent"),
        lambda row: (row["parent"], row["name"]),
        zones,
        lambda zone: (parent_name(zone), zone.name),
        lambda row: active,
    )
    frames = frames_of(zones)
    frame_rows = rows(data, "stats", "--scope=frame") if frames else []
    by_frame = grouped(frame_rows, lambda row: (row["thread"], row["frame"]))
    assert by_frame.keys() == frames.keys()
    for key, frame in frames.items():
        pools = grouped(inside(frame), lambda zone: zone.name)
        assert sorted(row["name"] for row in by_frame[key]) == sorted(pools)
        for row in by_frame[key]:
            check_pool(row, pools[row["name"]], frame.ns, len(frame.ancestors))


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_a_time_range_matches_the_model(rows, seed):
    threads, data = random_capture(seed)
    times = {time for zone in all_zones(threads) for time in (zone.start, zone.end)}
    edges = sorted(time + 1 for time in times if time + 1 not in times)
    start, end = sorted(random.Random(seed).sample(edges, 2))
    threads = [clipped(zones, start, end) for zones in threads]
    found = rows(data, "stats", f"--start={start}ticks", f"--end={end}ticks")
    check_pools(
        found, lambda r: r["name"], all_zones(threads), lambda z: z.name, lambda r: active_time(threads)
    )


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_threads_and_variables_match_the_model(rows, seed):
    threads, data = random_capture(seed)
    by_thread = grouped(all_zones(threads), lambda zone: zone.thread)
    found = rows(data, "stats", "--table=threads")
    assert [row["thread"] for row in found] == list(range(len(threads)))
    for row, top in zip(found, threads):
        zones = by_thread[row["thread"]]
        assert (row["active_ns"], row["top_level_zones"]) == (active_time([top]), len(top))
        assert (row["zones"], row["nodes"]) == (len(zones), sum(1 + len(zone.values) for zone in zones))
        assert row["depth"] == max(len(zone.ancestors) + 1 for zone in zones)
        assert row["node_depth"] == max(len(zone.ancestors) + 1 + bool(zone.values) for zone in zones)
    values = [(name, zone.start, number) for zone in all_zones(threads) for name, number in zone.values]
    values = grouped(values, lambda value: value[0])
    found = rows(data, "stats", "--table=variables")
    assert [row["name"] for row in found] == sorted(values)
    for row in found:
        _, times, numbers = zip(*values[row["name"]])
        assert (row["count"], row["min"], row["max"]) == (len(numbers), min(numbers), max(numbers))
        assert (max(times), row["last"]) in zip(times, numbers)


@pytest.mark.parametrize("seed", SEEDS[:6])
@pytest.mark.parametrize("merges", [False, True])
@pytest.mark.parametrize("least", [0, 2])
def test_the_tree_matches_the_model(rows, seed, merges, least):
    threads, data = random_capture(seed)
    paths = grouped(
        all_zones(threads), lambda z: (None if merges else z.thread, *(a.name for a in z.ancestors), z.name)
    )
    totals = {path: sum(zone.ns for zone in zones) for path, zones in paths.items()}
    expected = sorted(
        (path for path in paths if 100 * totals[path] >= least * active_time(threads)),
        key=lambda p: (p[0], [(-totals[p[:n + 1]], p[n].encode()) for n in range(1, len(p))]),
    )
    found = rows(data, "tree", f"--threshold={least}%", *["--merge-threads"] * merges)
    by_id = {}
    for row in found:
        path = by_id[row["id"]] = (*by_id.get(row["parent"], [row["thread"]]), row["name"])
        zones = paths[path]
        assert (row["level"], row["calls"], row["total_ns"]) == (len(path) - 1, len(zones), totals[path])
        assert (row["self_ns"], row["max_ns"]) == (sum(z.self_ns for z in zones), max(z.ns for z in zones))
        assert (row["cut_calls"], row["mean_ns"]) == (sum(zone.is_cut for zone in zones), whole_mean(zones))
    assert list(by_id.values()) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_callers_and_callees_match_the_model(rows, seed):
    threads, data = random_capture(seed)
    zones = all_zones(threads)
    for name in sorted({zone.name for zone in zones})[:3]:
        found = rows(data, "tree", f"--calls={name}")
        figures = [((row["role"], row["name"]), [row["calls"] or 0, row["time_ns"]]) for row in found]
        roles = ["total", "caller", "self", "callee"]
        assert figures == sorted(
            callers_and_callees(zones, name).items(),
            key=lambda row: (roles.index(row[0][0]), -row[1][1], (row[0][1] or "").encode()),
        )


def test_callers_and_callees_as_text_and_csv(tprof):
    data = raw(lay_out([("a", 10, ("b", 20, ("a", 30, ("c", 40))))]))
    text, table = (
        tprof("tree", "--calls=a", f"--format={kind}", "-", stdin=data).stdout.decode().splitlines()
        for kind in ("text", "csv")
    )
    assert [" ".join(line.split()) for line in text[1:-1]] == [
        "total 2 10.00 us 100.0% a",
        "caller 1 10.00 us 100.0% (top level)",
        "caller 1 0 ns 0.0% b",
        "self 4.00 us 40.0% a",
        "callee 1 4.00 us 40.0% c",
        "callee 1 2.00 us 20.0% b",
    ]
    assert (table[0], table[2]) == ("role,calls,time_ns,share_percent,name", "caller,1,10000,100.000,")
    assert b"neither" in tprof("tree", "--calls=a", "--depth=1", "-", stdin=data, status=2).stderr


def test_the_tree_says_what_it_hides(tprof):
    data = raw(lay_out([("a", 1, ("long", 100, ("deep", 100)), ("short", 9))]))
    lines = tprof("tree", "--threshold=1us", "--depth=2", "-", stdin=data).stdout.decode().splitlines()
    assert [line[lines[0].index("name"):] for line in lines[1:-1]] == ["a", "  long"]
    assert lines[-1] == "2 paths hidden"


def test_metadata_is_no_zone(rows):
    zones = lay_out([("tprof:thread=Main", 0), ("a", 5, ("tprof:mark=hit", 0), ("tprof:meta", 0))])
    zones[1].children[1].values = [("tprof:wait_ns", 70), ("tprof:dropped_events", 3), ("tprof:wait_ns", 7)]
    for command in ("stats", "tree"):
        assert [(row["name"], row["calls"]) for row in rows(raw(zones), command)] == [("a", 1)]
    assert rows(raw(zones), "stats", "--table=variables") == []
    (row,) = rows(raw(zones), "stats", "--table=threads")
    assert [row[key] for key in ("name", "wait_ns", "dropped_events", "marks")] == ["Main", 77, 3, 1]


def test_a_nan_hides_no_other_value(rows):
    events = []
    for kind, bits in [("float", 0x7FC00000), ("int", -2), ("uint", 2**32 - 1), ("float", 0x7FC00000)]:
        events += [model.Event(0, kind, value=bits), model.Event(0, "info", b"v")]
    (row,) = rows(model.encode(events), "stats", "--table=variables")
    assert (row["min"], row["max"], row["last"]) == (-2, 2**32 - 1, "nan")


def test_percentiles_hold_when_buckets_carry(rows):
    durations = [3] * 700 + [1000] * 600 + [10**7] * 20
    (row,) = rows(raw(lay_out([("a", duration) for duration in durations])), "stats")
    assert [row["p50_ns"], row["p90_ns"], row["p99_ns"]] == pytest.approx([300, 10**5, 10**9], rel=1 / 64)


def test_sorting_and_top(rows):
    data = raw(lay_out([("outer", 1, ("busy", 50), *[("often", 1)] * 3), ("alone", 52)]))
    firsts = {"total": "outer", "self": "alone", "calls": "often", "max": "outer", "name": "alone"}
    for key, first in firsts.items():
        assert [row["name"] for row in rows(data, "stats", f"--sort={key}", "--top=1")] == [first]


def test_text_has_three_tables_and_marks_a_cut(tprof):
    data = raw([Zone("hung", 0, 0, values=[("fps", 60)], is_cut=True)])
    zones, threads, variables = tprof("stats", "-", stdin=data).stdout.decode().split("\n\n")
    assert "1  hung" in zones and "A cut call" in zones
    assert "active" in threads and "60  fps" in variables


def test_deep_recursion_stays_linear(tprof, rows):
    depth = 100_000
    data = b"\x21\x81\x03\x01a" * depth + b"\x22\x81" * depth
    (row,) = rows(data, "stats")
    assert (row["calls"], row["total_ns"], row["share_percent"]) == (depth, depth**2 * NS, 100)
    assert row["self_ns"] == (2 * depth - 1) * NS
    assert len(tprof("tree", "-", stdin=data).stdout) < 200 * depth
    assert rows(data, "tree", "--calls=a")[0]["time_ns"] == (2 * depth - 1) * NS


def test_a_sum_too_great_is_reported(tprof):
    starts = [model.Event(0, "zone_start"), model.Event(0, "info", b"a")] * 3
    ends = [model.Event(model.MAX_TIME, "checkpoint"), *[model.Event(model.MAX_TIME, "zone_end")] * 3]
    result = tprof("stats", "--format=jsonl", "-", stdin=model.encode(starts + ends))
    assert records(result)[0]["total_ns"] == 2**64 - 1
    assert b"2^64" in result.stderr


@pytest.mark.parametrize("command", ["stats", "tree"])
def test_damaged_input_gives_the_intact_part(tprof, command):
    result = tprof(command, "--format=jsonl", "-", stdin=raw(lay_out([("a", 5)] * 9)) + b"\x41", status=1)
    assert records(result)[0]["calls"] == 9 and b"truncated" in result.stderr


@pytest.mark.parametrize(
    "command", ["stats", "stats --scope=parent", "tree", "frames --level=1 --table=zones"]
)
def test_names_stay_text(tprof, command):
    data = raw(lay_out([("top", 1)] * 2 + [("top", 1, ("=1+1", 5, ("\x1b[2J", 5)))]))
    cells = csv.DictReader(
        io.StringIO(tprof(*command.split(), "--format=csv", "-", stdin=data).stdout.decode())
    )
    assert "'=1+1" in [row["name"] for row in cells]
    assert b"\x1b" not in tprof(*command.split(), "-", stdin=data).stdout


@pytest.mark.parametrize("command", ["stats", "stats --scope=frame", "tree"])
def test_an_empty_capture_has_no_rows(rows, command):
    assert rows(b"", *command.split()) == []


@pytest.mark.parametrize(
    "command",
    ["stats --level=1", "stats --scope=frame --table=threads", "tree --threshold=5", "tree --threshold=x%",
     "tree --calls=absent"],
)
def test_wrong_usage(tprof, command):
    assert b"--" in tprof(*command.split(), "-", status=2).stderr


@pytest.mark.parametrize("sample", ["cswitch", "nested", "values"])
def test_threads_match_easy_profilers_own_reader(rows, root, sample):
    folder = root / "tools/formats/tests/easy_profiler"
    keys = ["os_id", "name", "node_depth", "top_level_zones", "nodes", "active_ns", "wait_ns"]
    expected = dict(zip(keys, (folder / f"{sample}.threads.tsv").read_text().split()))
    if sample == "values":
        del expected["nodes"]  # an array is one node there, and a variable for each element here
    (row,) = rows((folder / f"{sample}.prof").read_bytes(), "stats", "--table=threads")
    if sample != "cswitch":
        assert row["wait_ns"] is None  # nothing shows that switches were logged
        del expected["wait_ns"]
    assert {key: str(row[key]) for key in expected} == expected
