"""`tprof diff` on simulated runs: quiet on noise, loud on a regression."""

import random

import pytest

from tools.tests.analysis_model import lay_out, raw, records


def run(seed, frames=150, physics=1.0, paths=2, path=300, heavy=1.0, collect=3, load=50_000, extra=()):
    """Each time is off by up to 10%, and one in 50 is a spike."""
    rng = random.Random(seed)

    def noisy(ticks):
        return int(ticks * rng.uniform(0.9, 1.1) + (rng.random() < 0.02) * rng.randrange(200_000))

    def frame(number):
        zones = [("physics", noisy(4000 * physics)), ("tiny", rng.randrange(seed % 3 * 2 + 1))]
        zones += [("path", noisy(path)) for _ in range(paths)]
        zones += [("batch", noisy(100)) for _ in range(rng.randrange(4))]
        zones += [("stream", noisy(3000 * heavy if rng.random() < 0.45 else 5))]
        zones += [("collect", noisy(100)) for _ in range(collect if number % 10 == 0 else 0)]
        return ("frame", 10, *zones, *extra, ("render", noisy(30_000)))

    return raw(lay_out([("load", noisy(load), *[("asset", noisy(50))] * 60), *map(frame, range(frames))]))


@pytest.fixture
def verdicts(tprof, tmp_path):
    def compare(base, new, *options, status):
        (tmp_path / "base").write_bytes(base)
        result = tprof("diff", "--format=jsonl", *options, tmp_path / "base", "-", stdin=new, status=status)
        rows = records(result)
        assert any(row["regression"] for row in rows) == (status == 1)
        return {row["name"]: row["verdict"] for row in rows if row["verdict"] != "same"}

    return compare


@pytest.mark.parametrize("seed", range(10))
def test_runs_of_one_program_are_the_same(verdicts, seed):
    lengths = random.Random(seed).choices([15, 60, 400], k=2)
    assert verdicts(run(seed, lengths[0]), run(seed + 100, lengths[1]), status=0) == {}


@pytest.mark.parametrize("frames", [50, 400])
@pytest.mark.parametrize(
    "change, name, worse, better",
    [
        ({"physics": 1.5}, "physics", "slower", "faster"),
        ({"paths": 6}, "path", "more_calls", "fewer_calls"),
    ],
)
def test_a_change_is_found_in_both_directions(verdicts, frames, change, name, worse, better):
    base, new = run(1), run(2, frames, **change)
    assert verdicts(base, new, status=1) == {name: worse}
    assert verdicts(new, base, status=0) == {name: better}


def test_a_run_with_nothing_repeated_can_be_slower(verdicts):
    def batch(parse, tidy):
        return raw(lay_out([("parse", parse), ("link", 5000), ("tidy", tidy)]))

    assert verdicts(batch(9000, 100), batch(9900, 900), status=0) == {"tidy": "unsure"}
    assert verdicts(batch(9000, 100), batch(20000, 100), status=1) == {"parse": "slower"}


def test_a_median_that_moves_without_the_fastest_calls_is_unsure(verdicts):
    def jobs(*ticks):
        return raw(lay_out([("job", time) for time in ticks]))

    base, new = jobs(*[1000] * 200), jobs(*[1000] * 40, *[2000] * 160)
    assert verdicts(base, new, status=0) == {"job": "unsure"}


def test_only_the_heavy_calls_get_slower(verdicts):
    assert verdicts(run(1, 400), run(2, 400, heavy=4), status=1)["stream"] == "slower"


def test_an_occasional_zone_is_called_more(verdicts):
    assert verdicts(run(1), run(2, collect=30), status=1) == {"collect": "more_calls"}


def test_a_single_call_may_be_a_spike(verdicts):
    assert verdicts(run(1), run(1, load=2_000_000), status=0) == {"load": "unsure"}


def test_a_few_calls_must_all_grow_a_lot(verdicts):
    def loads(*times):
        return raw(lay_out([("load", time) for time in times]))

    assert verdicts(loads(100, 110, 120), loads(150, 900, 900), status=0) == {}
    assert verdicts(loads(100, 110, 120), loads(250, 300, 350), status=1) == {"load": "slower"}


def test_a_small_zone_must_grow_a_lot(verdicts):
    assert verdicts(run(1, path=100), run(2, path=160), status=0) == {}
    assert verdicts(run(1, path=100), run(2, path=200), status=1) == {"path": "slower"}


def test_work_that_is_only_split_is_no_regression(verdicts):
    assert verdicts(run(1, paths=2, path=600), run(2, paths=8, path=150), status=0) == {}
    assert verdicts(run(2, paths=8, path=150), run(1, paths=2, path=600), status=0) == {}


def test_the_limits_can_be_set(verdicts):
    base, new = run(1), run(2, physics=1.5)
    assert verdicts(base, new, "--threshold=60%", status=0) == {}
    assert verdicts(base, new, "--min-share=10", status=0) == {}
    assert verdicts(base, run(2, physics=1.15), "--threshold=5", status=1)["physics"] == "slower"


def test_names_in_one_capture_are_shown(verdicts):
    base, new = run(1, extra=[("old", 5)]), run(2, extra=[("new", 5)])
    assert verdicts(base, new, status=0) == {"old": "removed", "new": "added"}


def test_calls_are_compared_without_frames(verdicts):
    def ticks(count, jobs):
        return raw(lay_out([("tick", 9000), *[("job", 10)] * jobs] * count))

    assert verdicts(ticks(50, 2), ticks(500, 2), status=0) == {}
    assert verdicts(ticks(50, 2), ticks(100, 8), status=1) == {"job": "more_calls"}


def test_text_puts_regressions_first(tprof, tmp_path):
    (tmp_path / "base").write_bytes(run(1))
    lines = tprof("diff", tmp_path / "base", "-", stdin=run(2, physics=1.5), status=1).stdout.splitlines()
    assert lines[1].startswith(b"slower") and lines[1].endswith(b"physics")
    assert lines[-1].startswith(b"1 regression past 20%")


@pytest.mark.parametrize(
    "new, cause", [(b"", b"no zones"), (run(1, 20) + b"\x41", b"truncated")], ids=["empty", "cut"]
)
def test_a_broken_run_does_not_pass(tprof, tmp_path, new, cause):
    (tmp_path / "base").write_bytes(run(1, 20))
    assert cause in tprof("diff", tmp_path / "base", "-", stdin=new, status=1).stderr


@pytest.mark.parametrize("arguments", ["-", "- -", "a b c", "--threshold=fast a b"])
def test_wrong_usage(tprof, arguments):
    assert tprof("diff", *arguments.split(), status=2).stderr
