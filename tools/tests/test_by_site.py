"""--by-site in each command that takes it."""

import csv

import pytest

from tools.tests.analysis_model import records
from tools.tests.test_dumps import save
from tools.tests.test_version2_analysis import UPDATES, call, cells, file_of
from vectors.generator.v2.cases.pieces import end, evts, mark, short_start, site, sites, span, start, value

PLACE = ("name", "file", "line")


@pytest.fixture
def rows(tprof, tmp_path):
    def run(captures, *arguments, status=0):
        files = save(tmp_path, *captures)
        return records(tprof(*arguments, "--by-site", "--format=jsonl", *files, status=status))

    return run


def game(frame_name=b"frame"):
    """40 frames from two sites. The 21st is slow, in the update of hud.c."""
    named = [site(frame_name, b"main.c", line) for line in (5, 9)]
    named += [site(b"update", b"ai.c", 10), site(b"update", b"hud.c", 20)]
    frames = [
        [short_start(1 + n % 2), mark(b"tick"), call(3, 700), call(4, 5000 if n == 20 else 300), end()]
        for n in range(40)
    ]
    return file_of(sites(1, *named), evts(frames))


def test_tree_keeps_sites_apart_and_has_their_columns_only_when_asked(tprof, rows):
    assert cells(rows([UPDATES], "tree"), "level", *PLACE, "total_ns") == [
        (1, "update", "ai.c", 10, 90),
        (2, "update", "hud.c", 20, 30),
        (1, "draw", "hud.c", 30, 10),
    ]
    assert b"    update (hud.c:20)\n" in tprof("tree", "--by-site", "-", stdin=UPDATES).stdout
    plain = tprof("tree", "--format=csv", "-", stdin=UPDATES).stdout
    assert plain.splitlines()[0].endswith(b",name,too_short") and b"hud.c" not in plain


@pytest.mark.parametrize(
    ("name", "options"),
    [(b"frame", []), (b"Step", []), (b"Step", ["--frame=Step"]), (b"Step", ["--frame=S*p"])],
)
def test_frames_are_found_by_name_and_the_culprit_has_a_site(tprof, rows, name, options):
    summary, cause, worst, zone, *_ = rows([game(name)], "frames", "--worst=1", *options)
    assert (summary["frames"], summary["spikes"]) == (40, 1)
    assert cells([cause, worst], "frame", "culprit", "file", "line") == [(21, "update", "hud.c", 20)] * 2
    assert cells([zone], "parent", *PLACE, "typical_self_ns") == [(name.decode(), "update", "hud.c", 20, 300)]
    text = tprof("frames", "--by-site", *options, "-", stdin=game(name)).stdout
    assert b"Culprit: update (hud.c:20), +" in text


def test_marks_still_make_frames_and_stats_finds_its_frames(rows):
    assert cells(rows([game()], "frames", "--frame=tick", "--table=causes"), "file") == [("hud.c",)]
    assert len(rows([game()], "stats", "--scope=frame", "--frame=frame")) == 40 * 3


@pytest.mark.parametrize("table", ["worst", "causes", "zones", "marks", "unfinished"])
def test_each_row_of_frames_is_as_wide_as_its_heading(tprof, table):
    data = file_of(sites(1, site(b"frame", b"a.c", 1)), evts(call(1, 9) * 20, call(1, 90), short_start(1)))
    arguments = ("frames", "--by-site", "--worst=9", "--format=csv", f"--table={table}", "-")
    text = tprof(*arguments, stdin=game() if table == "marks" else data).stdout.decode()
    heading, *found = csv.reader(text.splitlines())
    assert {len(row) for row in found} == {len(heading)}
    assert (heading[-2:] == ["file", "line"]) == (table != "marks")


def test_a_site_is_one_row_across_files_and_threads_and_no_site_is_a_plain_row(rows):
    here, there, lookalike = site(b"a", b"a.c", 1), site(b"a", b"b.c", 1), start(b"a (a.c:1)") + end(1)
    first = file_of(sites(1, here, there), evts(call(1, 50), call(2, 9)), evts(call(1, 50), thread=1))
    second = file_of(sites(1, there, here), evts(call(2, 50), start(b"a"), end(4), lookalike))
    expected = [("a", "a.c", 1, 3), ("a", "b.c", 1, 1), ("a", None, None, 1), ("a (a.c:1)", None, None, 1)]
    for command in (["stats"], ["tree", "--merge-threads"]):
        assert cells(rows([first, second], *command), *PLACE, "calls") == expected
    totals = [row for row in rows([first, second], "tree", "--calls=a") if row["role"] == "total"]
    assert cells(totals, *PLACE, "calls") == expected[:3]


def test_stats_parts_spans_but_neither_parents_nor_variables(rows):
    named = [site(name, b"a.c", line) for name in (b"outer", b"load", b"v") for line in (1, 2)]
    zones = [[short_start(number), start(b"inner"), end(5), end()] for number in (1, 2)]
    others = [span(3, called=3), span(2, called=4), value("uint", 1, 5), value("uint", 2, 6)]
    data = file_of(sites(1, *named), evts(zones, others))
    found = cells(rows([data], "stats", "--scope=parent"), "parent", "name", "line", "calls")
    assert found[2:] == [(None, "load", 1, 1), (None, "load", 2, 1), ("outer", "inner", None, 2)]
    assert cells(rows([data], "stats", "--table=variables"), "name", "count") == [("v", 2)]


def test_a_zone_that_is_open_at_the_start_of_the_range_keeps_its_site(rows):
    found = rows([UPDATES], "tree", "--start=10ns", "--end=20ns")
    assert cells(found, "file", "cut_calls") == [("ai.c", 1), ("hud.c", 1)]


def test_a_path_stays_text(tprof):
    data = file_of(sites(1, site(b"a", b"=%s\x1b[2J", 7)), evts(call(1, 5)))
    assert b"a (=%s\\x1b[2J:7)\n" in tprof("tree", "--by-site", "-", stdin=data).stdout
    assert b"'=%s\\x1b[2J" in tprof("tree", "--by-site", "--format=csv", "-", stdin=data).stdout


def build(*places):
    """Each place is a file, a line and the duration of its one call."""
    named = [site(b"update", file.encode(), line) for file, line, _ in places]
    return file_of(sites(1, *named), evts([call(n, place[2]) for n, place in enumerate(places, 1)]))


BUILDS = {
    "lines shift onto each other, and are met in another order": (
        [("ai.c", 10, 100), ("ai.c", 20, 200)],
        [("ai.c", 30, 200), ("ai.c", 20, 100)],
        {("ai.c", 20, 100, 100), ("ai.c", 30, 200, 200)},
    ),
    "the folder changes": (
        [("/old/ai.c", 10, 100), ("/old/hud.c", 5, 200)],
        [("C:\\new\\ai.c", 12, 100), ("C:\\new\\hud.c", 50, 200)],
        {("C:\\new\\ai.c", 12, 100, 100), ("C:\\new\\hud.c", 50, 200, 200)},
    ),
    "two folders have a file of one name": (
        [("old/a/u.c", 10, 100), ("old/b/u.c", 20, 200)],
        [("new/a/u.c", 25, 100), ("new/b/u.c", 20, 200)],
        {("new/a/u.c", 25, 100, 100), ("new/b/u.c", 20, 200, 200)},
    ),
    "a file gains a site, so only equal lines match": (
        [("old/ai.c", 10, 100), ("old/ai.c", 20, 200)],
        [("new/ai.c", 10, 100), ("new/ai.c", 15, 1), ("new/ai.c", 22, 199)],
        {("new/ai.c", 10, 100, 100), ("new/ai.c", 15, 0, 1), ("new/ai.c", 22, 0, 199),
         ("old/ai.c", 20, 200, 0)},
    ),
    "another file is another site": (
        [("ai.c", 10, 100)],
        [("hud.c", 10, 100)],
        {("ai.c", 10, 100, 0), ("hud.c", 10, 0, 100)},
    ),
}


@pytest.mark.parametrize("case", BUILDS)
def test_diff_matches_the_sites_of_two_builds(rows, case):
    base, new, expected = BUILDS[case]
    found = rows([build(*base), build(*new)], "diff")
    assert sorted(cells(found, "file", "line", "base_cost_ns", "new_cost_ns")) == sorted(expected)


def test_diff_finds_a_slower_site_that_its_name_hides(tprof, tmp_path):
    base, new = save(
        tmp_path, build(("ai.c", 1, 900), ("hud.c", 2, 100)), build(("ai.c", 3, 900), ("hud.c", 4, 200))
    )
    runs = [f"--base={base}", f"--new={new}"] * 3
    tprof("diff", *runs, status=0)
    first = tprof("diff", "--by-site", *runs, status=1).stdout.splitlines()[1]
    assert first.startswith(b"slower") and first.endswith(b"  update (hud.c:4)")


def test_diff_keeps_the_sites_of_the_frames(rows):
    found = rows([game(), game()], "diff", "--frame=frame")
    assert sorted(row["line"] for row in found) == [5, 9, 10, 20]
