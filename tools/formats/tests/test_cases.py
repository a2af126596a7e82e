"""The right result for each file in data/cases. test_consumers.py has the one that needs Perfetto."""

import re

import pytest

from tools.formats.tests.conversions import DATA, convert, records, zones
from tools.formats.tests.foreign import memory_limit


def case(name):
    return (DATA / "cases" / name).read_bytes()


@pytest.mark.parametrize("name, options, totals", [
    ("async-only.json", [], {"request": 100, "query": 60}),
    ("clang19-source.json", [], {"Source": 800, "Frontend": 1000}),
    ("overlap-kernels.json", [], {"gemm": 100, "softmax": 100, "reduce": 100}),
    ("detail-in-args.json", ["--arg=detail"], {"Source: big.h": 700, "Source: small.h": 100}),
    ("clang-totals.json", [], {"Compile": 1000, "Parse": 700}),
    ("packed.json.gz", [], {"build": 10}),
])
def test_totals(tprof, name, options, totals):
    found = records(tprof, "stats", case(name), *options)
    assert {row["name"]: row["total_ns"] / 1000 for row in found} == totals


def test_clangs_totals_take_no_share(tprof):
    assert re.search(rb" 100\.0% .* Compile\n", tprof("stats", "-", stdin=case("clang-totals.json")).stdout)


@pytest.mark.parametrize("name, threads", [
    ("process-names.json", ["cpu", "gpu"]), ("thread-info-without-id.utrace", ["GameThread"]),
])
def test_thread_names(tprof, name, threads):
    assert [row["name"] for row in records(tprof, "stats", case(name), "--table=threads")] == threads


@pytest.mark.parametrize("name, quoted", [
    ("infinity-arg.json", b"Infinity"), ("backslash-name.json", b"model.py"),
])
def test_a_bad_event_is_named_between_two_that_count(tprof, name, quoted):
    assert zones(tprof, case(name), status=1) == [("step", 1, 0, 10000), ("step", 1, 40000, 50000)]
    assert quoted in tprof("stats", "-", stdin=case(name), status=1).stderr


@pytest.mark.parametrize("name, expected", [
    ("float-tid.json", [("a", 1), ("b", 2)]),
    ("nested-event.utrace", [("Tick", 1)] * 3),
    ("terminal-per-field.utrace", [("Frame %d", 1)]),
    ("end-capture.utrace", [("Tick", 1)] * 2),
    ("thread-info-without-id.utrace", [("Tick", 1)]),
])
def test_zones(tprof, name, expected):
    assert [zone[:2] for zone in zones(tprof, case(name))] == expected


def test_each_process_has_its_own_counter(tprof):
    found = records(tprof, "stats", case("counter-two-processes.json"), "--table=variables")
    assert {row["name"]: row["max"] for row in found} == {"heap (pid 1)": 1, "heap (pid 2)": 2000}


def test_no_folded_name_is_misread(tprof):
    lines = convert(tprof, "folded", case("folded-names.json")).decode().splitlines()
    names = {line.removesuffix(" 10000") for line in lines}
    assert len(lines) == 18 and {"x_3", "x_\uff13", "job_(k)", "tail_", "7"} <= names
    assert not [name for name in names if re.search(r"^\s|\s[\d.]*$|_\[[kwij]\]$|;", name)]


@pytest.mark.parametrize("name", ["many-resumes.utrace", "many-open-resumes.utrace"])
def test_a_small_trace_makes_little_work(tprof, build, name):
    limit = memory_limit(build, 32)
    result = tprof("dump", "--format=csv", "-", stdin=case(name), status=1, preexec_fn=limit)
    assert b"for each byte of the file" in result.stderr and result.stdout.count(b"\n") < 600_000
