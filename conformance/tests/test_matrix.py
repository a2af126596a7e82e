"""The HTML matrix, as someone who is sent the file uses it. matrix.mjs does that in a browser."""

import html
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

CASE = re.compile(r'<li id="[^"]*-cause-\d+/(.*?)">.*?<pre class="replay">(.*?)</pre>', re.DOTALL)


def failures_in(report):
    """What was sent and what came back, for each case that failed."""
    return {
        case["name"]: (case["outcome"], (case["detail"] or "").split("  Replay: ")[0])
        for case in report["cases"]
        if "detail" in case
    }


@pytest.fixture
def check_replays(tprof, report, build, tmp_path):
    """Pastes each command of the page into a shell, in an empty folder. Returns the commands."""

    def check(*options, adapter):
        result = report(*options, adapter=adapter, status=1)
        page = tprof("conform", "--format=html", "--compare=-", stdin=json.dumps(result).encode()).stdout
        assert b"tprof-failures" not in page
        commands = {name: html.unescape(command) for name, command in CASE.findall(page.decode())}
        assert len(commands) > 1
        for number, (name, command) in enumerate(commands.items()):
            folder = tmp_path / str(number)
            folder.mkdir()
            as_json = 'tprof() { shift; "$0" conform --format=json --shrink-time=0 "$@"; }; '
            replayed = subprocess.run(
                ["sh", "-c", as_json + command, build / "tprof"], cwd=folder, capture_output=True
            )
            assert failures_in(json.loads(replayed.stdout)) == {name: failures_in(result)[name]}
        return list(commands.values())

    return check


@pytest.mark.parametrize(
    "mistake, options",
    [
        ("rejects_empty", "--filter=basic/"),
        ("names_by_time", f"--filter=zones:seeded/tolerated- --seed={2**64 - 1}"),
        ("v2_unchecked_mark=0", "--filter=events2:v2-seeded/fault- --seed=7 --serve"),
        ("skips_bad_requests", "--mode=write --vectors-only"),
    ],
)
def test_a_command_replays_its_case_and_no_other(check_replays, faulty, mistake, options):
    check_replays(*options.split(), adapter=faulty(mistake))


def test_a_command_has_the_seed_that_its_case_was_made_with(check_replays, tmp_path):
    (tmp_path / "known").write_text("seed=5\nzones:seeded/canonical-1\n")
    options = ["--known-failures=known", "--seed=6", "--filter=[es]s:seeded/canonical-1$"]
    commands = check_replays(*options, "--filter=write:seeded/canonical-1$", adapter=["true"])
    assert {re.search(r"--seed=\d+", command)[0] for command in commands} == {"--seed=5", "--seed=6"}


def test_a_command_keeps_the_time_limit(check_replays, script):
    slow = script('sleep 2; exec "$0" "$1"')
    check_replays("--timeout=100ms", "--filter=[et]s:basic/empty$", adapter=slow)


def test_a_command_keeps_every_byte_of_the_adapter(check_replays):
    words = ["it's <b> &amp; $HOME `x` \\ *", "", "é\n", os.fsdecode(b"\r\t\1\xff'\n")]
    echo = ["sh", "-c", 'printf "[%s]" "$@" >&2; exit 1', "sh"]
    check_replays("--filter=basic/empty$", adapter=[*echo, *words])


def test_a_long_list_is_cut_and_counted(conform):
    page = conform("--filter=events:seeded/fault-1?$", "--format=html", adapter=["false"], status=1)
    assert len(CASE.findall(page)) == 10 and ">10 new</p>" in page and " more</li>" not in page
    page = conform("--filter=events:seeded/fault-[12]?$", "--format=html", adapter=["false"], status=1)
    assert len(CASE.findall(page)) == 10 and ">20 new</p>" in page and "and 10 more" in page


def test_the_page_in_a_browser(conform, report, faulty, reference, tmp_path):
    cases = ["--vectors-only", "--serve", "--mode=events", "--mode=events2"]
    adapter = faulty("v2_unchecked_mark=0")
    failures = list(failures_in(report(*cases, adapter=adapter, status=1)))
    (tmp_path / "known").write_text(f"{failures[0]} # <b>waits</b> for {'a' * 200}\n{failures[1]}\n")
    conform(*cases, f"--name={'long ' * 60}", "--format=json", "-o", "ours.json", adapter=reference, status=0)
    options = ["--known-failures=known", "--name=<i>", "--format=html", "--compare=ours.json"]
    text = conform(*cases, *options, "-o", "page.html", adapter=adapter, status=1)
    new = re.search(r"(\d+) wrong acceptance, 2 known to fail", text)[1]
    command = ["node", Path(__file__).with_name("matrix.mjs"), tmp_path / "page.html", new]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
