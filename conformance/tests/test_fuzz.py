"""tprof conform --fuzz."""

import re
import shlex
import subprocess
import sys

import pytest

LONG = "--fuzz=5min"  # It ends at the first difference.


def replay(text, folder, swap=lambda word: word):
    command = [swap(word) for word in shlex.split(re.search("Replay: (.*)", text)[1])]
    return subprocess.run(command, cwd=folder, capture_output=True).returncode


def test_the_reference_passes_in_every_mode_and_leaves_nothing(conform, reference, tmp_path):
    text = conform("--fuzz=2s", "--serve", "--seed=1", adapter=reference, status=0)
    modes = re.fullmatch(r"PASSED: \d+ inputs passed in (.*) \(seed 1, [\d.]+ s\)\n", text)[1]
    assert {"events", "write", "events2", "write2"} <= set(modes.split(", "))
    assert list(tmp_path.iterdir()) == []


def test_only_the_modes_that_it_has_or_that_are_asked_for_are_tried(conform, script, reference):
    only_zones = script('[ "$1" = zones ] && exec "$0" zones; exit 77')
    assert " passed in zones (" in conform("--fuzz=0.3", adapter=only_zones, status=0)
    assert " passed in write2 (" in conform("--fuzz=0.3", "--mode=write2", adapter=reference, status=0)
    assert "skips the mode vars" in conform(LONG, "--mode=vars", adapter=only_zones, status=1)
    assert "Every case was skipped" in conform(LONG, adapter=["sh", "-c", "exit 77"], status=1)


def test_each_run_has_a_new_seed_and_a_seed_repeats_its_run(conform, faulty):
    def run(*options):
        text = conform(LONG, "-j1", "--mode=events", *options, adapter=faulty("quiets_nan"), status=1)
        return re.search(r"\(seed (\d+)", text)[1], text.partition("FAILED")[0]

    seed, report = run()
    assert run()[0] != seed
    assert run(f"--seed={seed}") == (seed, report)


@pytest.mark.parametrize(
    "mistake, mode",
    [
        ("depth_limit=639", "zones"),
        ("thread_limit_off_by=1", "threads"),
        ("gap_limit_off_by=1", "write"),
        ("v2_delivers_hidden_end", "events2"),
        ("v2_depth_limit=1024", "events2"),
        ("v2_text_limit_over=65536", "events2"),
        ("v2_text_limit_under=1048576", "events2"),
        ("v2_size_limit_off_by=1", "events2"),
        ("v2_size_limit_off_by=-1", "events2"),
        ("v2_unchecked_request=5", "write2"),
    ],
)
def test_a_mistake_at_a_limit_is_found_saved_and_replayed(conform, faulty, tmp_path, mistake, mode):
    text = conform(LONG, "--seed=1", "--shrink-time=0.2", f"--mode={mode}", adapter=faulty(mistake), status=1)
    assert text.count("FAIL ") == len(list(tmp_path.glob("tprof-failures/*.input"))) == 1
    assert replay(text, tmp_path) == 1
    assert replay(text, tmp_path, lambda word: "version2" if word == mistake else word) == 0


def test_skipping_what_is_hard_is_a_difference(conform, script, tmp_path):
    shy = script('cat > "in$$"; [ "$(wc -c < "in$$")" -lt 2000 ] || exit 77; "$0" "$1" < "in$$"')
    text = conform(LONG, "--mode=events", adapter=shy, status=1)
    assert ": wrong skip" in text and replay(text, tmp_path) == 1


PLANTED = {
    "python/adapter.py": ("MAX_TIME = 2**56 - 1", "MAX_TIME = 2**56"),
    "python/adapter2.py": ("MAX_RESTATED = 1024", "MAX_RESTATED = 1023"),
    "javascript/adapter.mjs": ("name.length > 255", "name.length > 254"),
    "rust/adapter.rs": ("MAX_GAP: u64 = (1 << 49) - 1", "MAX_GAP: u64 = 1 << 49"),
}


@pytest.mark.parametrize("source", PLANTED)
def test_a_mistake_planted_in_an_example_adapter_is_found(conform, root, tmp_path, source):
    right, wrong = PLANTED[source]
    text = (root / "conformance/adapters" / source).read_text()
    assert text.count(right) == 1
    planted = tmp_path / source.partition("/")[2]
    planted.write_text(text.replace(right, wrong))
    if planted.suffix == ".rs":
        subprocess.run(["rustc", "--edition=2021", "-o", "adapter", planted], cwd=tmp_path, check=True)
    adapter = {".py": [sys.executable, planted], ".mjs": ["node", planted], ".rs": ["./adapter"]}
    text = conform(LONG, "--serve", "--seed=1", "--shrink-time=1", adapter=adapter[planted.suffix], status=1)
    assert re.match(r"FAIL \w+:fuzz/input-\d+: wrong ", text) and replay(text, tmp_path) == 1


@pytest.mark.parametrize("option", ["--fuzz=0", "--vectors-only", "--format=json", "--known-failures=x"])
def test_options_that_cannot_apply_are_refused(tprof, reference, option):
    assert b"--fuzz" in tprof("conform", "--fuzz=1", option, "--", *reference, status=2).stderr
