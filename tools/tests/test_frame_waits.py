"""Waits, slack and budgets in `tprof frames`, and blame that follows a wait to another thread."""

import itertools
import random

import pytest

from tools.tests.analysis_model import NS, Zone, found_by_kind, lay_out, raw, records, version2
from vectors.generator.v2 import model as model2

MS = 10_000
PERIOD = 16 * MS


@pytest.fixture
def found_in(tprof):
    return lambda data, *options: found_by_kind(tprof, data, *options)


def paced(work, count=200, wait="vsync", late=lambda number: 0):
    """Each frame is filled up to the period, and the system wakes the thread `late`."""
    rng = random.Random(1)

    def frame(number):
        zones = [("draw", MS + rng.randrange(MS // 10)), *work(number)]
        return ("frame", 0, *zones, (wait, max(PERIOD - sum(own for _, own in zones), 0) + late(number)))

    return lay_out(map(frame, range(1, count + 1)))


def every_tenth(number):
    return [("think", 20 * MS if number % 10 == 0 else 100)]


def causes(found):
    return [(row["culprit"], row["cause"], row["spikes"], row["missed"]) for row in found["cause"]]


def test_missed_frames_are_spikes_and_a_late_wake_is_not(tprof, found_in):
    data = raw(paced(every_tenth, late=lambda number: number % 3 * 6 * MS))
    found = found_in(data)
    (summary,) = found["summary"]
    assert summary["missed"] == summary["spikes"] == 20
    assert summary["period_ns"] == summary["budget_ns"] == PERIOD * NS
    assert causes(found) == [("think", "work", 20, True)]
    assert [(row["name"], row["paces"]) for row in found["wait"]] == [("vsync", True)]
    lines = tprof("frames", "-", stdin=data).stdout.decode().splitlines()
    assert lines[0] == "20 of 200 frames missed the budget of 16.00 ms:"
    assert "Taken for waits: vsync; --idle chooses others." in lines


def test_work_that_grows_into_the_slack_is_a_lasting_change(found_in):
    found = found_in(raw(paced(lambda number: [("think", number * 600)])))
    assert [(row["gradual"], row["culprit"]) for row in found["change"]] == [(True, "think")]
    assert found["summary"][0]["missed"] == 0


def test_frames_that_all_miss_are_compared_with_one_that_did_not(found_in):
    found = found_in(raw(paced(lambda number: [("think", 17 * MS if number > 100 else 100)])))
    assert causes(found) == [("think", "work", 100, True)]
    assert all(row["typical_frame"] <= 100 for row in found["worst"])


def test_a_budget_that_no_frame_meets(found_in):
    found = found_in(raw(lay_out([("frame", 10, ("draw", 3 * MS), ("think", MS))] * 30)), "--budget=2ms")
    assert causes(found) == [("draw", "work", 30, True)]
    assert found["cause"][0]["lost_ns"] == 30 * (2 * MS + 10) * NS
    assert (found["summary"][0]["period_ns"], found["worst"][0]["typical_frame"]) == (None, None)


def test_idle_replaces_the_usual_words_and_budget_the_period(found_in):
    def missed(wait, *options):
        return found_in(raw(paced(every_tenth, wait=wait)), *options)["summary"][0]["missed"]

    assert (missed("flip"), missed("flip", "--idle=none", "--idle=fl*")) == (0, 20)
    assert (missed("WaitForVSync"), missed("WaitForVSync", "--idle=flip")) == (20, 0)
    assert (missed("vsync", "--budget=30ms"), missed("vsync", "--budget=1ms")) == (0, 200)


def test_the_wait_may_lie_between_the_frames(found_in):
    times = [MS, 2 * MS, 3 * MS] * 20 + [18 * MS]
    plan = [[("frame", time), ("sleep", max(PERIOD - time, 0))] for time in times]
    (summary,) = found_in(raw(lay_out(itertools.chain(*plan))))["summary"]
    assert (summary["period_ns"], summary["missed"]) == (PERIOD * NS, 1)


def test_a_fixed_sleep_paces_nothing(found_in):
    rng = random.Random(2)
    data = raw(lay_out([("frame", rng.randrange(4 * MS, 6 * MS), ("sleep", MS)) for _ in range(500)]))
    (summary,) = found_in(data)["summary"]
    assert (summary["period_ns"], summary["missed"]) == (None, 0)


@pytest.mark.parametrize("wait", ["vsync", "wait for lock", "sleep"])
def test_no_wait_hides_a_hang(found_in, wait):
    zones = paced(lambda number: [(wait, 2000 * MS)] * (number == 50))
    assert causes(found_in(raw(zones))) == [(wait, "blocked", 1, True)]


def test_only_the_wait_that_keeps_time_is_slack(found_in):
    rng = random.Random(3)
    zones = paced(lambda n: [("wait for gpu", 20 * MS if n == 50 else rng.randrange(8 * MS, 10 * MS))])
    found = found_in(raw(zones))
    assert {row["name"]: row["paces"] for row in found["wait"]} == {"wait for gpu": False, "vsync": True}
    assert causes(found) == [("wait for gpu", "blocked", 1, True)]


@pytest.mark.parametrize("gap", [0, 4 * MS], ids=["always", "now and then"])
def test_a_thread_with_its_own_affairs_leaves_the_slack_alone(found_in, gap):
    main = paced(every_tenth)
    audio = [Zone("mix", start, start + 7777) for start in range(0, main[-1].end, 7777 + gap)]
    assert causes(found_in(version2([main, audio]))) == [("think", "work", 20, True)]


def joined(wait="wait for jobs", has_idle_zones=False):
    """The main thread waits for a job, which takes 20 times as long in frame 30. Returns the threads."""
    plan = [("frame", 5, ("input", 50), (wait, (100 if n == 30 else 5) * MS + 20)) for n in range(1, 61)]
    main = lay_out(plan)
    jobs = [Zone("pathfind", frame.children[1].start + 10, frame.children[1].end - 10) for frame in main]
    idle = [Zone("idle", one.end, after.start) for one, after in zip(jobs, jobs[1:])] * has_idle_zones
    return [main, sorted(jobs + idle, key=lambda zone: zone.start), [Zone("idle", 0, main[-1].end)]]


@pytest.mark.parametrize("has_idle_zones", [False, True])
@pytest.mark.parametrize("wait", ["wait for jobs", "join"])
@pytest.mark.parametrize("options", [[], ["--thread=0"], ["--frame=tick"]])
def test_the_job_that_ended_a_wait_is_the_cause(tprof, found_in, wait, has_idle_zones, options):
    threads = joined(wait, has_idle_zones)
    ticks = [(frame.start, "mark", "tick") for frame in threads[0]]
    found = found_in(version2(threads, ticks), *options)
    assert causes(found) == [("pathfind", "work", 1, False)]
    assert (found["worst"][0]["culprit_thread"], found["summary"][0]["period_ns"]) == (1, None)
    text = tprof("frames", "--explain=30", *options, "-", stdin=version2(threads, ticks)).stdout.decode()
    assert f"it ran on thread 1 while the frame waited in {wait}\n" in text
    assert "Meanwhile thread 1 worked for 100.00 ms, most in pathfind; thread 2 was idle.\n" in text


def test_a_job_is_the_cause_though_the_waiting_thread_was_off_the_cpu(found_in):
    threads = joined()
    boundaries = [(frame.start, "frame", None, 1000 * (1 + n)) for n, frame in enumerate(threads[0])]
    assert causes(found_in(version2(threads, boundaries))) == [("pathfind", "work", 1, False)]


def test_blame_follows_a_chain_of_waits(found_in):
    main, jobs, _ = joined()
    loads = [Zone("load", job.start + 10, job.end - 10) for job in jobs]
    for job, load in zip(jobs, loads):
        job.children = [Zone("wait for disk", load.start - 1, load.end + 1)]
    (worst,) = found_in(version2([main, jobs, loads]), "--worst=1")["worst"]
    assert (worst["culprit"], worst["culprit_thread"]) == ("load", 2)
    assert worst["culprit_growth_ns"] == 95 * MS * NS


def test_work_that_only_moved_is_no_cause(found_in):
    def frame(number):
        own, draw = (0, 8 * MS) if number == 20 else (8, MS)
        return ("frame", 0, *[("job", MS)] * own, ("wait", (8 - own) * MS), ("draw", draw))

    main = lay_out(map(frame, range(1, 41)))
    found = found_in(version2([main, lay_out([("job", MS)] * 8, main[19].start)]), "--worst=1")
    assert [(row["name"], row["growth_ns"]) for row in found["zone"]] == [("draw", 7 * MS * NS)]


def test_growth_that_is_spread_stops_at_the_parent(tprof):
    def frame(time):
        return ("frame", 0, ("update", 0, ("a", time), ("b", time + time // 9), ("c", time)), ("draw", 50))

    text = tprof("frames", "-", stdin=raw(lay_out(map(frame, [90] * 9 + [900])))).stdout.decode()
    assert "Culprit: update, +252.00 us; spread over the zones inside it, most in b\n" in text


def with_cpu_time(slow_zones, cpu_ticks, notes=(), header=model2.Header()):
    """Frames of 1 ms, but for frame 10, which also has `slow_zones` and uses `cpu_ticks`."""
    plan = [("step", 0, ("solve", MS), *(slow_zones if number == 10 else [])) for number in range(1, 31)]
    steps = lay_out(plan)
    used = itertools.accumulate((cpu_ticks if number == 10 else MS for number in range(1, 31)), initial=5)
    times = [step.start for step in steps] + [steps[-1].end]
    boundaries = [(time, "frame", None, ticks * NS) for time, ticks in zip(times, used)]
    return version2([steps], sorted([*boundaries, *notes]), header)


@pytest.mark.parametrize(
    "slow_zones, cpu_ticks, culprit, cause",
    [
        ([("solve", 80 * MS)], MS + MS // 2, None, "scheduler"),
        ([("solve", 80 * MS)], 30 * MS, "solve", "work"),
        ([("solve", 2000 * MS)], MS, "solve", "blocked"),
        ([("read", 30 * MS)], MS, "read", "blocked"),
    ],
)
def test_the_scheduler_is_blamed_only_if_no_work_is(tprof, found_in, slow_zones, cpu_ticks, culprit, cause):
    data = with_cpu_time(slow_zones, cpu_ticks)
    assert causes(found_in(data)) == [(culprit, cause, 1, False)]
    assert tprof("frames", "-", stdin=data).stdout.lower().count(b"frame 10") == (2 if culprit else 1)


@pytest.mark.parametrize("zone_cost, cause", [(30_000, "recorder"), (0, "scheduler")])
def test_a_sessions_own_stall_is_named(found_in, zone_cost, cause):
    stall = (60 * MS, "wait", None, 50 * MS * NS)
    data = with_cpu_time([("solve", 55 * MS)], MS, [stall], model2.Header(zone_cost=zone_cost))
    assert causes(found_in(data)) == [(None, cause, 1, False)]


def test_the_scheduler_does_not_hide_a_slope(found_in):
    rng = random.Random(4)

    def stall():
        return ("draw", 4000 + (rng.random() < 0.4) * rng.randrange(10 * MS))

    found = found_in(raw(lay_out([("frame", 0, stall(), ("think", 3 * number)) for number in range(1000)])))
    assert [(row["gradual"], row["culprit"]) for row in found["change"]] == [(True, "think")]


def test_diff_leaves_waits_out(tprof, tmp_path):
    for name, ticks in [("base", 1000), ("new", 2000)]:
        (tmp_path / name).write_bytes(raw(paced(lambda number: [("planes", ticks)])))
    for files, status, planes in [(("base", "new"), 1, "slower"), (("new", "base"), 0, "faster")]:
        rows = records(tprof("diff", "--format=jsonl", *files, cwd=tmp_path, status=status))
        assert {row["name"]: row["verdict"] for row in rows if row["verdict"] != "same"} == {
            "planes": planes,
            "vsync": "wait",
        }


def test_a_frame_that_is_named_like_a_wait_is_still_busy(found_in):
    found = found_in(raw(lay_out([("OnIdle", MS)] * 20 + [("OnIdle", 2 * MS)])), "--frame=OnIdle")
    assert causes(found) == [("OnIdle", "work", 1, False)]


def test_the_job_is_found_among_threads_that_are_mostly_quiet(found_in):
    main = lay_out([("frame", 5, ("wait", (4 if number % 3 == 0 else 1) * MS)) for number in range(300)])
    jobs = [Zone("job", frame.start + 1, frame.children[0].end - 1) for frame in main]
    found = found_in(version2([main, *(jobs[worker::50] for worker in range(50))]), "--worst=100")
    assert causes(found) == [("job", "work", 100, False)]
    assert all(row["culprit_thread"] == 1 + (row["frame"] - 1) % 50 for row in found["worst"])
