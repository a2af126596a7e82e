"""Lists of known failures: those written by hand, and by --write-known-failures."""

import pytest


@pytest.mark.parametrize(
    "entries, status, stale",
    [
        ("basic/empty  # why\n", 0, []),
        ("\ufeff# a comment\r\nseed=1\r\n*:basic/emp*\r\n", 0, []),
        ("{events,zones,vars}:basic/{empty}\n", 0, []),
        ("events:basic/empty\n", 1, []),
        ("basic/empty\nbasic/one-zone\nno/case-{1..2}\n", 1, ["basic/one-zone", "no/case-1", "no/case-2"]),
        ("basic/empty\nzone/tree\n", 0, []),
        ("basic/*\n", 1, ["basic/*"]),
    ],
)
def test_a_list_must_be_exact(report, faulty, tmp_path, entries, status, stale):
    (tmp_path / "known").write_bytes(entries.encode())
    result = report(
        "--known-failures=known", "--filter=basic", adapter=faulty("rejects_empty"), status=status
    )
    assert result["stale"] == stale
    assert result["levels"]["zones"]["verdict"] == "failed"


@pytest.mark.parametrize(
    "entry, words",
    [
        ("zones:CLASS-3", b"--write-known-failures"),
        ("cut/{a,{b}}", b"braces"),
        ("cut/a}", b"braces"),
        ("cut-{0..99999999999}", b"entries"),
        ("modes=events,all", b"no mode 'all'"),
        ("seed=one", b"whole number"),
    ],
)
def test_a_bad_entry_is_refused(tprof, reference, tmp_path, entry, words):
    (tmp_path / "known").write_text(f"# first\n{entry}\n")
    errors = tprof("conform", "--known-failures=known", "--", *reference, status=2, cwd=tmp_path).stderr
    assert b"line 2" in errors and words in errors


def test_a_written_list_holds_under_another_seed_and_hides_no_regression(report, faulty, tmp_path):
    cases = [
        "--mode=zones",
        "--filter=seeded/tolerated-1[3-9]",
        "--filter=seeded/canonical-3",
        "--filter=stray/",
    ]
    adapter = faulty("stray_end_crashes")
    first = report(*cases, "--write-known-failures=known", adapter=adapter, status=0)
    assert first["known"] > 8 and len((tmp_path / "known").read_text().splitlines()) < 9

    cases += ["--known-failures=known", "--seed=2"]
    again = report(*cases, adapter=adapter, status=0)
    assert again["known"] == first["known"] and again["digest"] != first["digest"]

    longer = 'out=$("$0" "$@") || exit; printf %s "$out" | sed "s/\t/\t1/4"'
    assert report(*cases, adapter=["sh", "-c", longer, *adapter], status=1)["failed"] > 0


@pytest.mark.parametrize("status", [1, 77])
def test_a_mode_that_passed_cannot_go_missing(conform, reference, script, status):
    cases = ["--filter=framing/one-chunk", "--filter=events:basic/empty"]
    conform(*cases, "--write-known-failures=known", adapter=reference, status=0)
    broken = script(f'[ "$1" = threads ] && exit {status}; exec "$0" "$1"')
    conform(*cases, adapter=broken, status=0)
    conform(*cases, "--known-failures=known", adapter=broken, status=1)


def test_a_run_that_stops_early_leaves_the_old_list(conform, tmp_path):
    (tmp_path / "known").write_text("basic/empty\n")
    conform("--write-known-failures=known", "--shrink-time=0", adapter=["false"], status=1)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("known", "basic/empty\n")]
