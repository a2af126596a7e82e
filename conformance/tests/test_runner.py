"""tprof conform, on correct and faulty adapters."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

ONE_CASE = "--filter=events:basic/one-zone"
LEVELS = [
    "reads canonical",
    "reads tolerated",
    "rejects invalid",
    "zones",
    "variables",
    "writes",
    "threads",
    "seek",
    "writes bounded",
    "writes threads",
    "reads canonical 2",
    "reads tolerated 2",
    "rejects invalid 2",
    "writes 2",
]


def outcomes(result):
    return {case["outcome"] for case in result["cases"]}


def verdicts(result):
    return {name: level["verdict"] for name, level in result["levels"].items()}


def test_the_reference_meets_every_level_and_leaves_no_file(report, reference, tmp_path):
    result = report("--serve", adapter=reference, status=0)
    assert verdicts(result) == dict.fromkeys(LEVELS, "met")
    assert result["notes"] == []
    assert list(tmp_path.iterdir()) == []


def test_a_copy_of_the_program_needs_no_other_file(build, reference, tmp_path):
    copy = shutil.copy(build / "tprof", tmp_path)
    subprocess.run([copy, "conform", "--filter=basic/", "--", *reference], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    "mistake, cases, outcome, requirement",
    [
        ("time_in_double", "events:time/", "wrong result", r"Tests \S+"),
        ("quiets_nan", "vars:value/", "wrong result", r"Tests \S+"),
        ("unswapped_value", "events:basic/one-variable", "wrong result", r"Tests \S+"),
        ("signed_uint", "events:value/uint", "wrong result", r"Tests \S+"),
        ("c_string", "events:string/", "wrong result", r"Tests \S+"),
        ("unchecked_mark_in=2", "events:seeded/fault-5?", "wrong acceptance", "Breaks GRP-1"),
        ("allows_cut_after=1", "vars:seeded/cut-", "wrong acceptance", "Breaks EVT-1"),
        ("zero_tail_as_cut", "events:tail/", "wrong result", "Breaks CLASS-4"),
        ("prints_faulty_event", "events:backward/", "wrong result", "Breaks CLASS-3"),
        ("throws_on_fault", "events:type/", "crash", "Breaks SAFE-1"),
        ("stray_end_crashes", "zones:stray/", "crash", "Breaks SAFE-1"),
        ("short_read_ends_input=16", "events:seeded/pieces-0", "wrong rejection", "Tests CLASS-1"),
        ("depth_limit=639", "zones:large/deep-0", "wrong rejection", "Tests ZONE-8"),
        ("parent_bits=16", "zones:large/many", "wrong result", r"Tests \S+"),
        ("writes_long_gap_at=3", "write:large/sweep-0", "wrong result", "Breaks GAP-1"),
        ("repair_keeps_end", "write:seeded/bad-request-5?", "wrong acceptance", "Breaks ZONE-1"),
        ("repair_drops_all", "write:write/bad-", "wrong result", "Breaks WRITE-3"),
        ("full_drops_name_of=4", "seeded/full-", "wrong result", "Breaks NAME-1"),
        ("chunk_lacks_checkpoint", "seeded/chunked-1", "wrong result", "Breaks MT-5"),
        ("chunk_parts_name_of=1", "seeded/chunked-1", "wrong result", "Breaks MT-6"),
        ("v2_ignores_reach", "v2-times/reach-", "wrong acceptance", "Breaks EVENT-4"),
        ("v2_always_finished", "v2-unfinished/", "wrong result", r"Tests \S+"),
        ("v2_delivers_hidden_end", "v2-first/", "wrong result", r"Tests \S+"),
        ("v2_forgets_thread_name", "write2:v2-seeded/canonical-3", "wrong result", "Breaks OPEN-7"),
        ("v2_repair_drops_chunk", "write2:*bad-request-0", "wrong result", "Breaks PUT-2"),
    ],
)
def test_a_mistake_gets_its_outcome_and_requirement(conform, faulty, mistake, cases, outcome, requirement):
    text = conform("--fail-fast", "--shrink-time=0", f"--filter={cases}", adapter=faulty(mistake), status=1)
    assert re.match(rf"FAIL \S+: {outcome}\n  Outcome: .*\n  {requirement}: .*MUST", text), text


@pytest.mark.parametrize(
    "habit, cases",
    [
        ("prints_part_of_prefix=2", "events:backward/"),
        ("stops_reading_at_fault", "reserved/first-byte"),
        ("refuses_beyond_640", "zones:zone/depth"),
        ("loose_listing", "string/"),
        ("repairs", "write:*bad-*1"),
        ("recorder", "write:seeded/*1"),
        ("v2_pads_numbers", "write2:v2-seeded/canonical-?3"),
        ("v2_drops_bad_requests", "write2:*/bad-"),
        ("keeps_back=750", "write-bounded:"),
        ("one_chunk_a_thread", "seeded/chunked-1"),
    ],
)
def test_a_harmless_habit_passes(conform, faulty, habit, cases):
    assert "PASSED" in conform(f"--filter={cases}", adapter=faulty(habit), status=0)


def test_the_score_counts_catches_and_survivors(root, build):
    command = [
        "python3",
        root / "conformance/selftest/faulty/score.py",
        build / "tprof",
        build / "tprof-faulty",
    ]
    result = subprocess.run(
        [*command, "--only=un*_int", "--filter=value/int-"], capture_output=True, text=True
    )
    assert (result.returncode, "Caught 1 of 1" in result.stdout) == (0, True)
    result = subprocess.run(
        [*command, "--only=un*_int", "--filter=basic/empty"], capture_output=True, text=True
    )
    assert (result.returncode, "SURVIVED: unsigned_int" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    "mistake, cases, most_bytes",
    [
        ("names_across=3", "vars:seeded/tolerated-6", 15),
        ("unchecked_mark_in=2", "events:seeded/fault-58", 7),
        ("writes_short_gap_at=4", "write:large/sweep-0", 50),
        ("short_read_ends_input=16", "events:seeded/pieces-0", 9),
        ("v2_unsigned_int", "events2:v2-seeded/canonical-31", 130),
        ("v2_unchecked_checksum=1", "events2:v2-seeded/fault-12", 45),
        ("v2_allows_stray_end", "events2:v2-seeded/fault-252", 80),
        ("v2_writes_quiet_nan", "write2:v2-seeded/canonical-33", 50),
    ],
)
def test_a_failure_is_shrunk_saved_and_replayed(conform, faulty, tmp_path, mistake, cases, most_bytes):
    text = conform(
        "--fail-fast", "--shrink-time=5min", f"--filter={cases}", adapter=faulty(mistake), status=1
    )
    assert [path.name for path in tmp_path.iterdir()] == ["tprof-failures"]
    (saved,) = tmp_path.glob("tprof-failures/*.input")
    assert saved.stat().st_size <= most_bytes
    command = shlex.split(re.search("Replay: (.*)", text)[1])
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1
    assert subprocess.run([*command[:-1], "version2"], cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "mode, spoiler, most_bytes",
    [
        ("threads", "sed s/zone_end/end/", 13),
        ("seek", "sed s/-/none/", 2),
    ],
)
def test_framings_and_seeks_shrink(conform, script, tmp_path, mode, spoiler, most_bytes):
    adapter = script(f'"$0" "$1" | {spoiler}')
    conform(
        "--fail-fast",
        "--shrink-time=5min",
        f"--mode={mode}",
        "--filter=seeded/canonical-4",
        adapter=adapter,
        status=1,
    )
    (saved,) = tmp_path.glob("tprof-failures/*.input")
    assert saved.stat().st_size <= most_bytes


def test_a_failure_shows_the_bytes_the_line_and_tamed_messages(conform, script):
    text = conform(
        ONE_CASE, adapter=script(r'printf "\033[2Jhello\n" >&2; "$0" "$1" | tr "\t" " "'), status=1
    )
    assert "ZoneStart (ID 1" in text
    assert re.search(r"expected  \d+\\tzone_start\\t\n +got +\d+ zone_start", text)
    assert "\\x1b[2Jhello" in text and "\x1b" not in text


def test_an_unwritable_folder_costs_only_the_saved_input(conform, faulty):
    text = conform(
        "--failures=/dev/null/x", "--filter=events:basic/empty", adapter=faulty("rejects_empty"), status=1
    )
    assert "could not be saved: Not a directory" in text


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["--", "./absent"], b"./absent: cannot start the adapter: No such file"),
        ([], b"an adapter is needed"),
        (["--mode=all", "--", "true"], b"not one of events"),
        (["--requirement=GRP-99", "--", "true"], b"no 'GRP-99'"),
        (["--filter=nothing-has-this", "--", "true"], b"select no case"),
        (["--require=all", "--", "true"], b"not one of reads-canonical"),
        (["--replay=x", "--", "true"], b"needs one --mode"),
        (["--format=html", "--compare=/dev/null"], b"not a report"),
    ],
)
def test_wrong_usage_exits_2(tprof, arguments, words):
    assert words in tprof("conform", *arguments, status=2).stderr


def test_skipping_everything_fails(conform, script):
    assert "case was skipped" in conform("--filter=basic/", adapter=script("exit 77"), status=1)


def test_a_mode_may_be_missing(report, script):
    result = report("--filter=basic", adapter=script('[ "$1" = write ] && exit 77; exec "$0" "$1"'), status=0)
    assert (verdicts(result)["writes"], verdicts(result)["zones"]) == ("skipped", "incomplete")


@pytest.mark.parametrize("asked", ["--mode=events --mode=zones", "--require=zones"])
def test_what_is_asked_for_is_held(conform, script, asked):
    adapter = script('[ "$1" = zones ] && exit 77; exec "$0" "$1"')
    conform(*asked.split(), "--filter=basic/", adapter=adapter, status=1)
    conform("--filter=basic/", adapter=adapter, status=0)


def test_a_required_level_runs_alone_and_must_be_met_in_full(report, conform, faulty, reference, tmp_path):
    result = report("--require=reads-tolerated", adapter=faulty("throws_on_fault"), status=0)
    assert {case["level"] for case in result["cases"]} == {"reads tolerated"}
    assert verdicts(result)["reads tolerated"] == "met"
    assert "incomplete" in conform("--require=seek", "--filter=seek/", adapter=reference, status=1)
    options, adapter = ["--require=writes-bounded", "--shrink-time=0"], faulty("full_cuts_event")
    conform(*options, "--write-known-failures=known", adapter=adapter, status=1)
    assert "by cause" in conform(*options, "--known-failures=known", adapter=adapter, status=1)


def test_a_skip_that_is_not_allowed_forfeits_the_level(report, faulty):
    result = report(
        "--filter=write/bad-end", "--filter=write/basic", adapter=faulty("skips_bad_requests"), status=1
    )
    assert verdicts(result)["writes"] == "forfeited"


def test_optional_modes_bind_only_when_named(report, faulty):
    cases = ["--filter=framing/one-chunk", ONE_CASE]
    assert "--mode=threads" in report(*cases, adapter=faulty("usage_error=2"), status=0)["notes"][0]
    assert outcomes(report("--mode=threads", *cases, adapter=faulty("usage_error=2"), status=1)) == {"crash"}


def test_a_broken_mode_is_told_from_a_missing_one(report, script):
    cases = ["--filter=events2:v2-basic/", ONE_CASE]
    broken = script('[ "$1" = events2 ] && exit 65; exec "$0" "$1"')
    assert verdicts(report(*cases, adapter=broken, status=1))["reads canonical 2"] == "failed"
    by_prefix = script('case $1 in events*) exec "$0" events;; esac; exit 77')
    assert verdicts(report(*cases, adapter=by_prefix, status=0))["reads canonical 2"] == "skipped"


def test_ignoring_times_forgives_nothing_else(conform, faulty):
    cases = ["--filter=write/value-float", "--filter=write/bad-end"]
    conform(*cases, "--shrink-time=0", adapter=faulty("writes_own_times"), status=1)
    conform(*cases, "--ignore-times", adapter=faulty("writes_own_times"), status=0)
    for mistake in ["writes_quiet_nan", "writes_zero_gap", "unchecked_end"]:
        conform(*cases, "--ignore-times", "--shrink-time=0", adapter=faulty(mistake), status=1)


def test_filters_by_requirement(report, reference):
    cases = report("--requirement=VAL-2", "--mode=events", "--vectors-only", adapter=reference, status=0)[
        "cases"
    ]
    assert len(cases) > 9 and all("VAL-2" in case["requirements"] for case in cases)


def test_a_seed_fixes_the_cases(conform, script, tmp_path):
    def input_of(seed):
        conform(
            f"--seed={seed}",
            "--filter=events:seeded/canonical-5",
            adapter=script('tee seen | "$0" "$1"'),
            status=0,
        )
        return (tmp_path / "seen").read_bytes()

    assert input_of(7) == input_of(7) != input_of(8)


def test_each_requirement_of_version_2_has_a_mistake_that_the_score_holds_to_it(root, build):
    listed = subprocess.check_output([build / "tprof-faulty", "--list"], text=True)
    requirements = json.loads((root / "vectors/manifest2.json").read_bytes())["requirements"]
    assert set(re.findall(r"\t([A-Z]+-\d+): ", listed)) == {rule["id"] for rule in requirements}
