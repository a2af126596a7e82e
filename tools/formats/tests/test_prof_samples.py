"""Our figures for real easy_profiler captures are those of its own reader."""

import re

import pytest

from tools.formats.tests.foreign import HERE, fault, rows, zones

SAMPLES = HERE / "easy_profiler"


def samples_with(table):
    return pytest.mark.parametrize(
        "name", [p.name[: -len(table) - 5] for p in sorted(SAMPLES.glob(f"*.{table}.tsv"))]
    )


def table(name, kind):
    lines = (SAMPLES / f"{name}.{kind}.tsv").read_text().splitlines()
    return [[int(cell) if cell.isdigit() else cell for cell in line.split("\t")] for line in lines]


def events(tprof, name):
    return rows(tprof("dump", "--format=jsonl", SAMPLES / f"{name}.prof"))


def thread_numbers(tprof, name):
    return {row["name"]: row["thread"] for row in events(tprof, name) if row["kind"] == "thread_name"}


@samples_with("zones")
def test_zones(tprof, name):
    numbers = thread_numbers(tprof, name)
    expected = [(numbers[thread], *rest) for _, thread, *rest in table(name, "zones")]
    expected.sort(key=lambda zone: zone[0])
    path = SAMPLES / f"{name}.prof"
    assert zones(tprof("zones", "--format=jsonl", path)) == expected
    assert zones(tprof("zones", "--format=jsonl", "-", stdin=path.read_bytes())) == expected


@samples_with("stats")
def test_stats(tprof, name):
    ours = [
        [thread, row["name"], row["calls"], row["total_ns"], row["min_ns"], row["max_ns"]]
        for thread, number in thread_numbers(tprof, name).items()
        for row in rows(tprof("stats", "--format=jsonl", f"--thread={number}", SAMPLES / f"{name}.prof"))
    ]
    assert sorted(ours) == sorted(row[1:] for row in table(name, "stats"))


def instants(all_events):
    """One (kind, time, name) for each of the file's records, with arrays and text taken together again."""
    for row in all_events:
        if row["kind"] == "mark":
            yield "value" if "=" in row["name"] else "event", row["time_ns"], row["name"].split("=")[0]
        elif row["kind"] in ("int", "uint", "float", "double") and not re.search(r"]\[[1-9]]$", row["name"]):
            yield "value", row["time_ns"], row["name"].removesuffix("[0]")


@samples_with("marks")
def test_marks(tprof, name):
    expected = [
        (kind.replace("bookmark", "event"), time, text) for kind, _, time, text in table(name, "marks")
    ]
    assert list(instants(events(tprof, name))) == expected


@samples_with("threads")
def test_threads(tprof, name):
    [[_, thread, *figures]] = table(name, "threads")
    assert thread_numbers(tprof, name) == {thread: 0}
    listed = events(tprof, name)
    if name == "bookmarks":
        listed = [row for row in listed if row["kind"] != "mark"]
    depth = levels = 0
    for row in listed:
        if row["kind"] not in ("zone_end", "wait_ns"):
            levels = max(levels, depth + 1)
        depth += (row["kind"] == "zone_start") - (row["kind"] == "zone_end")
    blocks = zones(tprof("zones", "--format=jsonl", SAMPLES / f"{name}.prof"))
    frames = [end - start for _, level, start, end, _ in blocks if level == 1]
    wait = sum(row["value"] for row in listed if row["kind"] == "wait_ns")
    assert [levels, len(frames), len(blocks) + len(list(instants(listed))), sum(frames), wait] == figures


@pytest.mark.parametrize("name", ["bookmarks", "legacy-1.0.0"])
def test_a_cut_file_gives_the_blocks_before_the_cut(tprof, name):
    data = (SAMPLES / f"{name}.prof").read_bytes()
    whole = {zone[2:] for zone in zones(tprof("zones", "--format=jsonl", "-", stdin=data))}
    kept = set()
    for size in [*range(4, len(data), 11), len(data) - 1]:
        result = tprof("zones", "--format=jsonl", "-", stdin=data[:size], status=1)
        offset, cause = fault(result)
        assert offset <= size and " end" in cause
        earlier, kept = kept, {zone[2:] for zone in zones(result)}
        assert earlier <= kept <= whole
    assert len(kept) >= len(whole) - 1
