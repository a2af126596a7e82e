"""What the runner tells someone whose adapter, or command line, is not right yet."""

import re
import subprocess

import pytest

ONE_CASE = "--filter=events:basic/one-zone"


@pytest.mark.parametrize("text", ['[ "$1" = serve ] && exit 77', '[ "$1" = serve ] && cat && exit 77'])
def test_status_77_falls_back_to_a_process_for_each_case(report, script, text):
    result = report("--serve", ONE_CASE, adapter=script(f'{text}; exec "$0" "$1"'), status=0)
    assert "does not serve" in result["notes"][0]


@pytest.mark.parametrize(
    "serving, timeout, outcome, words",
    [
        ('echo debug; exec "$0" serve', "1min", "crash", r'annex B.4; it sent "debug\x0a'),
        ('"$0" serve | tac', "0.5", "time-out", "no reply came in time: does it flush"),
        ("read line && echo 0 5 0 && exec cat", "2", "time-out", r'It sent "0 5 0\x0a"'),
        ("read line; exit 3", "1min", "crash", "it exited 3 while serving"),
        ("read line; exit 0", "1min", "crash", "it exited 0 while serving"),
    ],
)
def test_a_broken_serve_fails_before_any_case(report, script, serving, timeout, outcome, words):
    adapter = script(f'if [ "$1" = serve ]; then {serving}; else exec "$0" "$1"; fi')
    result = report("--serve", f"--timeout={timeout}", adapter=adapter, status=1)
    (case,) = result["cases"]
    assert case["outcome"] == outcome and words in case["summary"]
    assert "serve mode is broken" in result["notes"][0]


def test_an_exception_while_serving_shows_its_status_and_message(conform, script):
    adapter = script(
        'while read mode size; do [ "$size" = 0 ] || { echo Oops >&2; exit 1; }; echo 0 0 0; done'
    )
    text = conform("--serve", ONE_CASE, adapter=adapter, status=1)
    assert "it exited 1 while serving" in text and "      Oops\n" in text


def test_a_log_gets_plain_progress_lines_even_within_one_case(tprof, build, script, reference, tmp_path):
    waiting = script('until grep -q testing log; do sleep 0.01; done; exec "$0" "$1"')
    with open(tmp_path / "log", "w") as log:
        command = [build / "tprof", "conform", "--progress=0.01", "--timeout=1min", ONE_CASE, "--", *waiting]
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=log, cwd=tmp_path, check=True)
    assert re.search(rb"(?m)^testing: 0 of 1 cases after \d+ s$", (tmp_path / "log").read_bytes())
    assert tprof("conform", "--progress=0", ONE_CASE, "--", *reference).stderr == b""


@pytest.mark.parametrize(
    "line, words",
    [
        ("tprof-error: reserved-id at 8", "wrong form"),
        ("tprof-error:reserved-id 8", "wrong form"),
        ("tprof-error: reserved-id", "wrong form"),
        ("tprof-error: truncated 8", "another error than reserved-id"),
    ],
)
def test_a_malformed_error_line_is_told_from_a_wrong_one(conform, script, line, words):
    adapter = script(f"echo '{line}' >&2; exit 65")
    assert words in conform("--fail-fast", "--filter=events:reserved/first-byte", adapter=adapter, status=1)


@pytest.mark.parametrize("mode", ["events", "zones"])
@pytest.mark.parametrize("spoiler", ["tr '\\t' ' '", "tr '\\t' ,", "sed 1idebug"])
def test_a_malformed_listing_is_blamed_on_no_requirement(conform, script, mode, spoiler):
    text = conform(f"--filter={mode}:basic/one-zone", adapter=script(f'"$0" "$1" | {spoiler}'), status=1)
    assert "line 1 of the output is malformed" in text and "MUST" not in text
    assert "\nFAILED: 0 passed, 1 wrong result (" in text


def test_an_incomplete_level_is_explained(conform, reference):
    text = conform("--vectors-only", "--serve", "--mode=vars", adapter=reference, status=0)
    assert "but --vectors-only left out cases" in text


def test_a_quoted_command_gets_one_error_and_a_hint(tprof):
    errors = tprof("conform", "-j8", "--", "python3 adapter.py", status=2).stderr.decode()
    assert errors.count("cannot start") == 1 and "separate words" in errors


def test_an_adapter_in_this_folder_gets_a_hint(tprof, tmp_path):
    def errors():
        return tprof("conform", "--", "my-adapter", cwd=tmp_path, status=2).stderr.decode()

    assert "./my-adapter" not in errors()
    (tmp_path / "my-adapter").touch(0o755)
    assert "write ./my-adapter" in errors()
