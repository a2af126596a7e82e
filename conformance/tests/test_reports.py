"""The reports of tprof conform."""

import re
from xml.etree import ElementTree

import pytest


@pytest.fixture
def mixed_run(conform, script, tmp_path):
    """A pass, a failure with markup in its messages, a known failure, a skipped mode and a stale entry."""
    (tmp_path / "known").write_text("zones:basic/one-zone\nnothing/such\n")
    adapter = script(
        r'case $1 in events) exec "$0" $1;; write) exit 77;; esac; printf "<b>&\1\377\357\277\277" >&2'
    )
    options = [
        "--known-failures=known",
        "--filter=[st]:basic?one-zone",
        "--filter=write:write/basic-one-zone",
        "--filter=vars:basic/one-variable",
        "--name=<i>",
    ]
    return lambda *more: conform(*options, *more, adapter=adapter, status=1)


def test_junit_report(mixed_run):
    suites = ElementTree.fromstring(mixed_run("--format=junit"))
    assert suites.get("name") == "<i>"
    assert [len(suites.findall(f".//{tag}")) for tag in ["testcase", "failure", "skipped"]] == [6, 2, 2]
    assert sum(int(suite.get("tests")) for suite in suites) == 6
    assert "<b>&\\x01\\xff" in suites.find(".//failure").text


def test_tap_report(mixed_run):
    lines = [line for line in mixed_run("--format=tap").splitlines() if not line.startswith("#")]
    assert lines[:3] == ["TAP version 13", "1..6", "ok 1 - events:basic/one-zone"]
    assert "not ok 2 - zones:basic/one-zone # TODO known failure" in lines
    assert lines[-1] == "not ok 6 - run"


def test_html_matrix(tprof, conform, mixed_run, reference, tmp_path):
    assert "FAILED" in mixed_run("--format=json", "-o", "mixed.json")
    conform("--filter=basic/", "--name=ours", "--format=json", "-o", "ours.json", adapter=reference, status=0)
    page = tprof(
        "conform", "--format=html", "--compare=ours.json", "--compare=mixed.json", cwd=tmp_path
    ).stdout
    assert re.findall(rb'scope="col"><div>(.*?)<', page) == [b"ours", b"&#60;i&#62;"] * 3
    assert re.search(rb'id="VAR-1".*?class="pass".*?"fail".*?>failed: 1&nbsp;new</a><small>1 passed', page)
    assert re.search(rb'id="EVT-1".*<code>truncated</code>.*>not run<', page)
    assert re.search(rb'id="SEEK-3".*>not testable<', page)
    assert "&#60;i&#62;" in mixed_run("--format=html")


@pytest.mark.parametrize("form", ["text", "junit", "tap", "json", "html"])
def test_every_report_has_the_digest_and_both_ends_of_a_long_message(
    conform, report, reference, script, form
):
    case = "--filter=events:basic/empty"
    crash = script("echo the-head >&2; seq 100000 >&2; echo the-tail >&2; exit 1")
    text = conform(case, f"--format={form}", adapter=crash, status=1)
    assert "the-head" in text and "the-tail" in text and "50000" not in text
    assert report(case, adapter=reference, status=0)["digest"] in text


def test_the_digest_follows_the_cases(report, reference):
    def digests(*options):
        result = report(
            "--serve", "--filter=canonical-3", "--filter=basic/", *options, adapter=reference, status=0
        )
        return result["digest"], result["levels"]["zones"]["digest"]

    whole, zones = digests()
    assert digests("--mode=zones") == (zones, zones) and whole != zones
    assert whole != digests("--seed=2")[0]


def test_each_failed_level_is_counted_by_cause(conform, script):
    adapter = script(
        'case $1 in write) exit 65;; zones) echo "bad index $$" >&2; exit 1;; esac; exec "$0" "$1"'
    )
    text = conform(
        "--filter=basic", "--shrink-time=0", "--format=json", "-o", "r.json", adapter=adapter, status=1
    )
    assert re.search(r'"zones", by cause:\n +\d+  crash .*\n +bad index \d+\n\n', text)
    assert re.search(r'"writes", by cause:\n +\d+  wrong rejection +WRITE-1 .*\n.*\n\n', text)
    assert "FAIL zones:" in text and "FAIL write:" in text


@pytest.mark.parametrize(
    "mistake, cases, broken",
    [
        ("stray_end_crashes", "zones:*tolerated- zones:stray/ zones:basic/", {"SAFE-1", "ZONE-3"}),
        ("drops_variable_outside_zone", "vars:overlong/ vars:value/ vars:basic/", {"VAR-1"}),
        ("names_by_time", "zones:*tolerated- zones:unnamed/", {"ZONE-3"}),
        ("unchecked_mark_in=2", "events:seeded/fault-5?", {"GRP-1", "CLASS-3"}),
    ],
)
def test_a_rule_is_blamed_only_on_evidence(report, faulty, mistake, cases, broken):
    result = report(*(f"--filter={case}" for case in cases.split()), adapter=faulty(mistake), status=1)
    assert {rule for rule, counts in result["requirements"].items() if counts["failed"]} == broken


def test_the_greatest_seed_is_in_every_report(conform, report, reference):
    options = (f"--seed={2**64 - 1}", "--filter=basic/")
    assert report(*options, adapter=reference, status=0)["seed"] == 2**64 - 1
    assert "</html>" in conform(*options, "--format=html", adapter=reference, status=0)
