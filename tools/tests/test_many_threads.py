"""A program that starts a thread for each job, so that nearly all of its threads have ended."""

import json

import pytest

from tools.formats.tests.foreign import memory_limit
from tools.report.tests.test_report import LARGEST_PAGE
from tools.tests.analysis_model import records
from tools.tests.test_version2_analysis import call, cells, file_of
from vectors.generator.v2.cases import pieces
from vectors.generator.v2.cases.pieces import end, evts, short_start, site, sites

JOBS, JOBS_A_FRAME = 70_000, 100
FRAMES, SLOW_JOB = JOBS // JOBS_A_FRAME, 69_050
NAMES = sites(1, site(b"frame"), site(b"job"), site(b"part"))


@pytest.fixture(scope="module")
def churn(tmp_path_factory):
    chunks, time = [NAMES], 0
    for first in range(1, JOBS, JOBS_A_FRAME):
        jobs, start = [], time
        for thread in range(first, first + JOBS_A_FRAME):
            length = 50_000 if thread == SLOW_JOB else 90
            jobs.append(evts(short_start(2), call(3, length), end(10), thread=thread, time=time))
            time += length + 10
        chunks += [evts(call(1, time - start), time=start), *jobs]
    path = tmp_path_factory.mktemp("churn") / "churn.tprof"
    path.write_bytes(file_of(*chunks))
    return path


@pytest.fixture
def run(tprof, build):
    return lambda *arguments, **options: tprof(*arguments, preexec_fn=memory_limit(build, 128), **options)


def test_stats_counts_every_job(run, churn):
    found = records(run("stats", "--format=jsonl", "--sort=name", churn))
    assert cells(found, "name", "calls") == [("frame", FRAMES), ("job", JOBS), ("part", JOBS)]
    assert found[1]["max_thread"] == SLOW_JOB
    by_thread = records(run("stats", "--format=jsonl", "--scope=thread", churn))
    assert len(set(cells(by_thread, "thread", "name"))) == 2 * JOBS + 1
    assert {row["calls"] for row in by_thread} == {1, FRAMES}


@pytest.mark.parametrize(
    ("command", "words"),
    [("stats", "--table=threads has all 70001"), ("tree", "69901 other threads"), ("frames", "thread 69050")],
)
def test_text_stays_short(run, churn, command, words):
    text = run(command, churn).stdout.decode()
    assert words in text and text.count("\n") < 500


def test_lists_have_every_job(run, churn):
    assert run("zones", "--format=listing2", churn).stdout.count(b"\n") == 2 * JOBS + FRAMES
    assert len(records(run("tree", "--format=jsonl", churn))) == 2 * JOBS + 1
    assert "same" in run("diff", churn, churn).stdout.decode()


def test_the_report_stays_small(run, churn, tmp_path):
    run("report", "-o", tmp_path / "page.html", churn)
    assert (tmp_path / "page.html").stat().st_size < LARGEST_PAGE


@pytest.mark.parametrize("command", [("convert", "--to=tprof2"), ("recover",)])
def test_a_copy_keeps_every_thread(run, churn, tmp_path, command):
    run(*command, "-o", tmp_path / "copy", churn)
    assert b"canonical" in run("validate", tmp_path / "copy").stdout
    tables = [run("stats", "--table=threads", path).stdout for path in (churn, tmp_path / "copy")]
    assert tables[0] == tables[1]


def test_json_keeps_every_thread(run, churn):
    trace = json.loads(run("convert", "--to=chrome", churn).stdout)["traceEvents"]
    assert len({event["tid"] for event in trace if event["ph"] == "B"}) == JOBS + 1


@pytest.mark.parametrize(("to", "limit"), [("tprof", b"65536"), ("despiker", b"1023"), ("utrace", b"16380")])
def test_a_format_with_fewer_threads_says_so(run, churn, tmp_path, to, limit):
    assert limit in run("convert", f"--to={to}", "-o", tmp_path / "out", churn, status=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_thread_that_seemed_to_have_ended_goes_on(tprof):
    def with_second_chunk(time, called):
        first = evts(pieces.rename(b"late"), call(2, 10), thread=5000)
        other = evts(call(2, 7), thread=5001)
        return file_of(NAMES, first, other, evts(call(2, 20), thread=5000, time=time, called=called))

    data = with_second_chunk(10, b"late")
    for copy in (data, tprof("convert", "--to=tprof2", "-", stdin=data).stdout):
        assert b"canonical" in tprof("validate", "-", stdin=copy).stdout
        found = records(tprof("stats", "--scope=thread", "--format=jsonl", "-", stdin=copy))
        assert cells(found, "thread", "calls", "total_ns") == [(5000, 2, 30), (5001, 1, 7)]
    assert b"wrong-restating" in tprof("validate", "-", stdin=with_second_chunk(10, b"other")).stdout
    for command in ("validate", "stats"):
        result = tprof(command, "-", stdin=with_second_chunk(9, b"late"), status=1)
        assert b"time-backward" in result.stdout + result.stderr
