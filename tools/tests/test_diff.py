"""`tprof diff` on simulated runs: quiet on noise, loud on a regression."""

import random

import pytest

from tools.tests.analysis_model import NS, lay_out, leave_unfinished, raw, records, version2

MS = 10_000


def run(seed, frames=120, physics=lambda number: 1, paths=4, path=1500, load=50_000, extra=(), after=()):
    """Frames of 4 ms. Each time is off by up to 10%, and one in 200 is held up for as much as 3 ms."""
    rng = random.Random(seed)

    def noisy(ticks):
        return int(ticks * rng.uniform(0.9, 1.1) + (rng.random() < 0.005) * rng.randrange(3 * MS))

    def frame(number):
        zones = [("physics", noisy(4000 * physics(number))), ("tiny", rng.randrange(seed % 3 * 2 + 2))]
        zones += [("path", noisy(path)) for _ in range(paths)]
        return [("frame", 10, *zones, *extra, ("render", noisy(30_000))), *after]

    return lay_out(
        [("load", load, *[("asset", 50)] * 60), *(zone for n in range(frames) for zone in frame(n))]
    )


def slowed(factor):
    return {"physics": lambda number: factor}


@pytest.fixture
def diff(tprof, tmp_path):
    """Each side is a list of runs, each the zones of one thread or a whole file."""

    def compare(base, new, *options, status):
        files = []
        for side, runs in {"base": base, "new": new}.items():
            for number, zones in enumerate(runs):
                path = tmp_path / f"{side}{number}"
                path.write_bytes(zones if isinstance(zones, bytes) else raw(zones))
                files.append(f"--{side}={path}")
        return tprof("diff", *options, *files, status=status)

    return compare


@pytest.fixture
def verdicts(diff):
    """Of the names that changed and are not minor."""

    def compare(base, new, *options, status):
        rows = records(diff(base, new, "--format=jsonl", *options, status=status))
        assert any(row["regression"] for row in rows) == (status == 1)
        assert [row["gain_ns"] for row in rows] == sorted((row["gain_ns"] for row in rows), reverse=True)
        if not options:
            assert all(abs(row["change_percent"] or 0) <= 20 for row in rows if row["verdict"] == "same")
        return {row["name"]: row["verdict"] for row in rows if row["verdict"] not in ("same", "minor")}

    return compare


@pytest.mark.parametrize("seed", range(10))
def test_runs_of_one_program_pass_whatever_their_lengths(verdicts, seed):
    lengths = random.Random(seed).choices([15, 60, 300], k=2)
    found = verdicts([run(seed, lengths[0])], [run(seed + 100, lengths[1])], status=0)
    assert set(found.values()) <= {"unsure"} and "load" not in found


def test_work_in_one_frame_does_not_grow_in_a_shorter_run(verdicts):
    def warming_up(frames, ticks):
        return lay_out([("frame", 10, ("shaders", ticks)), *[("frame", 10, ("draw", MS))] * frames])

    base = warming_up(200, 50 * MS)
    assert verdicts([base], [warming_up(100, 50 * MS)], status=0) == {}
    assert verdicts([base], [warming_up(400, 100 * MS)], status=0) == {"shaders": "unsure"}
    assert verdicts([base] * 3, [warming_up(400, 100 * MS)] * 3, status=1) == {"shaders": "slower"}
    assert verdicts([base], [warming_up(400, 200 * MS)], status=1) == {"shaders": "slower"}


@pytest.mark.parametrize(
    "change, name, worse, better",
    [
        (slowed(1.5), "physics", "slower", "faster"),
        ({"physics": lambda number: 1 if number % 5 == 0 else 2.25}, "physics", "slower", "faster"),
        ({"paths": 6}, "path", "more_calls", "fewer_calls"),
        ({"after": [("sync", 70 * MS)]}, "sync", "added", "removed"),
    ],
)
def test_a_change_is_found_in_both_directions(verdicts, change, name, worse, better):
    base, new = [run(1)], [run(2, 200, **change)]
    assert verdicts(base, new, status=1) == {name: worse}
    assert verdicts(new, base, status=0) == {name: better}


@pytest.mark.parametrize("period", [4, 40])
def test_new_spikes_are_a_regression(verdicts, period):
    base, new = [run(1)], [run(2, 200, physics=lambda number: 50 if number % period == 0 else 1)]
    assert verdicts(base, new, status=1) == {"physics": "spikes"}
    assert verdicts(new, new, status=0) == verdicts(new, base, status=0) == {}


def test_a_slow_stretch_is_a_regression(verdicts):
    stretch = run(2, 600, physics=lambda number: 6 if 200 < number < 500 else 1)
    assert verdicts([run(1, 600)], [stretch], status=1) == {"physics": "spikes"}


def test_stalls_that_hit_every_name_are_no_regression(verdicts):
    def stalled(chance):
        rng = random.Random(1)

        def zone(name, ticks):
            return name, ticks + (rng.random() < chance * ticks / MS) * rng.randrange(10 * MS)

        return [lay_out(("frame", 0, zone("a", 6000), zone("b", 3000), zone("c", 1000)) for _ in range(500))]

    assert verdicts(stalled(0), stalled(0.3), status=0) == {}


def test_a_run_that_did_not_finish_fails_where_the_base_did(diff):
    def ending(*notes):
        return version2([run(1, 9)], [(10**7, *note) for note in notes])

    whole, stopped = ending(), run(1, 9)
    leave_unfinished(stopped)
    lacks_end = whole[: whole.rindex(b"EVTS")]
    for cut in [stopped, lacks_end, ending(("mark", "tprof dump: SIGSEGV"))]:
        assert b"new0 crashed or was cut short" in diff([whole], [cut], status=1).stderr
        diff([cut], [cut], status=0)
    diff([whole], [ending(("mark", "tprof dump: a frame of 80 ms"))], status=0)


@pytest.mark.parametrize("is_finished", [True, False])
@pytest.mark.parametrize("frames", [0, 120])
def test_a_hang_is_a_regression(verdicts, frames, is_finished):
    zones = run(2, frames)
    zones += lay_out(
        [("frame", 0, ("physics", 0, ("lock", 0), ("path", 120_000 * MS), ("tiny", 0)))], zones[-1].end
    )
    if not is_finished:
        leave_unfinished(zones)
    assert verdicts([run(1)], [zones], status=1)["path"] in ("slower", "spikes")
    found = verdicts([run(1), run(3), run(4)], [run(5), zones, run(6)], status=1)
    assert found["path"] in ("slower", "spikes")


def test_one_stall_is_no_regression(diff, verdicts):
    stalled = run(2, physics=lambda number: 60 if number == 7 else 1)
    assert verdicts([run(1)], [stalled], status=0) == {}
    assert b"--base=FILE" in diff([run(1)], [run(2, load=30 * MS)], status=0).stderr
    assert verdicts([run(1), run(3), run(4)], [stalled, run(5), run(6)], status=0) == {}


def test_several_runs_show_the_noise_between_them(verdicts):
    def runs(*factors):
        return [run(int(100 * factor), **slowed(factor)) for factor in factors]

    assert verdicts(runs(1, 1.1, 1.7), runs(1.2, 1.6, 1.8), status=0) == {"physics": "unsure"}
    assert verdicts(runs(1, 1.1, 1.3), runs(1.5, 1.6, 2.4), status=1) == {"physics": "slower"}


def test_a_hot_function_without_frames(diff):
    def calls(ns):
        """Twenty thousand calls in nanoseconds, where the model counts in ticks."""
        return version2([lay_out([("main", 10**6 / NS, *[("compare", ns / NS)] * 20_000)])])

    rows = records(diff([calls(76)], [calls(153)], "--format=jsonl", status=1))
    assert (rows[0]["name"], rows[0]["base_cost_ns"], rows[0]["new_cost_ns"]) == (
        "compare",
        1_520_000,
        3_060_000,
    )


def test_without_frames_the_whole_run_counts(verdicts):
    def batch(parse=9000, jobs=100, stall=0):
        return [lay_out([("parse", parse), ("job", 100 + stall), *[("job", 100)] * jobs])]

    assert verdicts(batch(), batch(parse=14_000), status=1) == {"parse": "slower"}
    assert verdicts(batch(), batch(jobs=150), status=1) == {"job": "more_calls"}
    assert verdicts(batch(), batch(stall=9000), status=0) == {"job": "unsure"}


def test_numbered_steps_are_frames_and_one_name(verdicts):
    def steps(numbers, own=500):
        return [lay_out([(f"Step#{number}", own, ("work", 900)) for number in numbers])]

    assert verdicts(steps(range(5)), steps(range(100, 140)), status=0) == {}
    assert verdicts(steps(range(2)), steps(range(3)), "--frame=Step#*", status=0) == {}
    assert verdicts(steps(range(5)), steps(range(5, 9), 900), status=1) == {"Step#*": "slower"}


@pytest.mark.parametrize("waits", [True, False])
def test_work_that_only_moves_between_threads(verdicts, waits):
    """The main thread either waits for the jobs that it gives away, or has shorter frames."""

    def shared(own):
        main = lay_out([("frame", 100 + waits * (8 - own) * 500, *[("job", 500)] * own)] * 40)
        return [
            version2(
                [main, [job for frame in main for job in lay_out([("job", 500)] * (8 - own), frame.start)]]
            )
        ]

    assert verdicts(shared(7), shared(4), status=0) == ({"frame": "moved"} if waits else {})
    assert verdicts(shared(4), shared(7), status=0) == ({"frame": "moved"} if waits else {})


def test_chance_does_not_hide_a_slowdown(verdicts):
    def sort(own, inner):
        return [lay_out([("compare", own, ("strings", inner))] * 100)]

    assert verdicts(sort(100, 500), sort(150, 480), status=1) == {"compare": "slower"}
    stalled = run(2, physics=lambda number: 90 if number == 7 else 1.5)
    assert verdicts([run(1)], [stalled], status=1) == {"physics": "slower"}


def test_a_zone_that_is_taken_out_slows_nothing(verdicts):
    base, new = (
        lay_out([("frame", own, ("draw", 900), *rest)] * 20) for own, *rest in [(50, ("ai", 99)), (149,)]
    )
    assert verdicts([base], [new], status=0) == {"frame": "moved", "ai": "removed"}


def test_work_that_is_only_split_or_renamed(verdicts):
    assert verdicts([run(1, paths=2, path=3000)], [run(2, paths=8, path=750)], status=0) == {}
    base, new = [run(1, extra=[("old", 9000)])], [run(2, extra=[("new", 9000)])]
    assert verdicts(base, new, status=0) == {"old": "removed", "new": "added"}


def test_small_names_matter_only_together(verdicts):
    def files(*times):
        return [
            lay_out([(f"{chr(97 + at // 26)}{chr(97 + at % 26)}.c", time) for at, time in enumerate(times)])
        ]

    assert verdicts(files(*[100] * 200), files(200, *[100] * 199), status=0) == {}
    assert len(verdicts(files(*[100] * 200), files(*[200] * 200), status=1)) == 200


def test_the_limits_can_be_set(verdicts):
    base, new = [run(1)], [run(2, **slowed(1.5))]
    assert verdicts(base, new, "--threshold=70%", status=0) == {}
    assert verdicts(base, new, "--min-share=10", status=0) == {}
    assert verdicts(base, [run(1, **slowed(1.15))], "--threshold=5", status=1) == {"physics": "slower"}


def test_text_has_the_greatest_gain_first(tprof, tmp_path):
    (tmp_path / "base").write_bytes(raw(run(1)))
    lines = tprof(
        "diff", tmp_path / "base", "-", stdin=raw(run(2, **slowed(1.5))), status=1
    ).stdout.splitlines()
    assert lines[1].startswith(b"slower") and lines[1].endswith(b"physics")
    assert lines[-1].startswith(b"1 regression past 20%")


@pytest.mark.parametrize(
    "base, new, option, status, cause",
    [
        (run(1, 9), b"", "--start=0", 1, b"new0 has no zones"),
        (b"", run(1, 9), "--start=0", 1, b"base0 has no zones"),
        (run(1, 9), run(1, 9), "--start=1h", 1, b"in that range"),
        (run(1, 9), run(1, 9), "--frame=tick", 2, b"'tick'"),
    ],
    ids=["new", "base", "range", "frames"],
)
def test_nothing_to_compare_is_an_error(diff, base, new, option, status, cause):
    result = diff([base], [new], option, status=status)
    assert cause in result.stderr and not result.stdout


def test_a_damaged_run_does_not_pass(diff):
    assert b"truncated" in diff([run(1, 20)], [raw(run(1, 20)) + b"\x41"], status=1).stderr


@pytest.mark.parametrize(
    "arguments", ["", "-", "- -", "a b c", "--threshold=fast a b", "--base=a", "--new=a b"]
)
def test_wrong_usage(tprof, arguments):
    assert tprof("diff", *arguments.split(), status=2).stderr


def test_spans_have_costs(verdicts):
    def requests(ticks, frames):
        zones = lay_out([("frame", 100)] * frames)
        return [version2([zones], [(zone.end, "span", "request", ticks * NS) for zone in zones])]

    assert verdicts(requests(50, 20), requests(50, 60), status=0) == {}
    assert verdicts(requests(50, 20), requests(80, 60), status=1) == {"request": "slower"}


def test_a_load_on_the_machine_is_noise_but_a_steady_slowing_of_everything_is_not(verdicts):
    def six_names(factor):
        return [
            lay_out([("frame", 0, *[(name, int(1000 * factor(n))) for name in "abcdef"]) for n in range(80)])
        ]

    base = six_names(lambda number: 1)
    assert verdicts(base, six_names(lambda number: 1.8 if number < 40 else 1.1), status=0) == {}
    assert set(verdicts(base, six_names(lambda number: 1 + number / 40), status=0).values()) == {"unsure"}
    assert set(verdicts(base, six_names(lambda number: 1.45), status=1).values()) == {"slower"}
