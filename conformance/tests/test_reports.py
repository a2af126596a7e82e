"""Known failures, and the reports of tprof conform."""

import re
from xml.etree import ElementTree

import pytest


@pytest.mark.parametrize(
    "entries, status, stale",
    [
        ("basic/empty  # why\n", 0, []),
        ("\ufeff# a comment\r\n*:basic/emp*\r\n", 0, []),
        ("events:basic/empty\n", 1, []),
        ("basic/empty\nbasic/one-zone\nno/such-case\n", 1, ["basic/one-zone", "no/such-case"]),
        ("basic/empty\nzone/tree\n", 0, []),
        ("basic/empty\nGRP-1\n", 0, []),
        ("events:CLASS-1\nzones:ZONE-3\nVAR-1\n", 0, []),
        ("vars:CLASS-1\nzones:ZONE-3\nVAR-1\n", 1, []),
    ],
)
def test_known_failures(report, faulty, tmp_path, entries, status, stale):
    (tmp_path / "known").write_bytes(entries.encode())
    result = report(
        "--known-failures=known", "--filter=basic", adapter=faulty("rejects_empty"), status=status
    )
    assert result["stale"] == stale
    assert result["levels"]["zones"]["verdict"] == "failed"


@pytest.fixture
def mixed_run(conform, script, tmp_path):
    """A pass, a failure with markup in its messages, a known failure, a skipped mode and a stale entry."""
    (tmp_path / "known").write_text("zones:basic/one-zone\nnothing/such\n")
    adapter = script(
        r'case $1 in events) exec "$0" $1;; write) exit 77;; esac; printf "<b>&\1\377\357\277\277" >&2'
    )
    options = [
        "--known-failures=known",
        "--filter=basic?one-zone",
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
    assert re.findall(rb'scope="col">(.*?)<', page) == [b"ours", b"&#60;i&#62;"]
    assert re.search(rb'id="VAR-1".*?class="pass".*?class="fail">1 of 2 fail', page)
    assert "&#60;i&#62;" in mixed_run("--format=html")


def test_a_requirement_is_stale_once_its_whole_mode_passes(report, reference, tmp_path):
    (tmp_path / "known").write_text("seek:SEEK-1\nSEEK-1\n")
    result = report("--known-failures=known", "--mode=seek", "--serve", adapter=reference, status=1)
    assert result["stale"] == ["seek:SEEK-1"]
