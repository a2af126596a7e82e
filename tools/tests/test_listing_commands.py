"""What dump, zones, vars and encode do beyond the exact listing: ranges, threads, text, saved files."""

import csv
import io
import json
import os
import subprocess

import pytest


def start(time, name):
    return f"{time}\tzone_start\t\n{time}\tinfo\t{name.hex()}\n"


def end(time):
    return f"{time}\tzone_end\t\n"


# a [10, 100) holds b [20, 30), an empty c at 30, and d [30, 60).
NESTED = (
    start(10, b"a")
    + start(20, b"b")
    + end(30)
    + start(30, b"c")
    + end(30)
    + start(30, b"d")
    + end(60)
    + end(100)
)
HOSTILE_NAMES = [
    b"=1+1",
    b"+x",
    b"-2",
    b"@a",
    b" =a",
    b"\t=a",
    b"007",
    b"\x1b[2J",
    b"\xc2\x9b",
    b"\xff\xfe",
    b'a"b,c',
    b"two\r\nlines",
    "\u202eevil".encode(),
    b"\xed\xa0\x80",
    b"\\x1b",
]


@pytest.fixture
def stream(tprof):
    return lambda listing: tprof("encode", "-", stdin=listing.encode()).stdout


@pytest.fixture
def hostile(stream):
    return stream("".join(start(1, name) + end(1) for name in HOSTILE_NAMES))


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_text_never_holds_a_control_character(tprof, hostile):
    for command in (["dump"], ["dump", "--explain"], ["zones"]):
        text = tprof(*command, "-", stdin=hostile).stdout.decode()
        assert text.replace("\n", "").isprintable()
        assert r"\x1b[2J" in text and r"\\x1b" in text


def test_csv_cells_are_never_formulas(tprof, hostile):
    text = tprof("zones", "--format=csv", "-", stdin=hostile).stdout.decode()
    names = [row["name"] for row in csv.DictReader(io.StringIO(text, newline=""))]
    assert names[:7] == ["'" + name.decode() for name in HOSTILE_NAMES[:7]]
    assert names[10:12] == ['a"b,c', "two\r\nlines"]


def test_json_is_valid_whatever_a_name_holds(tprof, hostile):
    names = [zone["name"] for zone in records(tprof("zones", "--format=jsonl", "-", stdin=hostile))]
    assert names == [name.decode(errors="backslashreplace") for name in HOSTILE_NAMES]


def test_values_read_back_from_json(tprof, root):
    variables = records(tprof("vars", "--format=jsonl", root / "vectors/captures/extreme_values.tprof"))
    values = [variable["value"] for variable in variables]
    assert {-(2**31), 2**32 - 1, 3.14, 1.0000001, "inf", "-inf", "nan"} <= set(values)


@pytest.mark.parametrize(
    "first, last, names",
    [
        ("0", "1us", ""),
        ("0", "1.001us", "a"),
        ("3us", "3.1us", "cda"),
        ("29ticks", "30ticks", "ba"),
        ("6us", "1s", "a"),
        ("0.01ms", "1min", ""),
        ("4us", "4us", ""),
    ],
)
def test_zones_overlap_a_half_open_range(tprof, stream, first, last, names):
    whole = records(tprof("zones", "--format=jsonl", "-", stdin=stream(NESTED)))
    part = records(
        tprof("zones", "--format=jsonl", f"--start={first}", f"--end={last}", "-", stdin=stream(NESTED))
    )
    assert part == [zone for zone in whole if zone["name"] in names]


@pytest.mark.parametrize(
    "ticks, shown", [(9_999_949, b" 999.99 ms"), (9_999_950, b" 1.00 s"), (9, b" 900 ns")]
)
def test_a_duration_is_rounded_into_its_unit(tprof, stream, ticks, shown):
    assert shown in tprof("zones", "-", stdin=stream(start(0, b"a") + end(ticks))).stdout


def test_dump_takes_a_half_open_range(tprof, stream):
    result = tprof("dump", "--format=listing", "--start=2us", "--end=6us", "-", stdin=stream(NESTED))
    assert result.stdout.decode() == start(20, b"b") + end(30) + start(30, b"c") + end(30) + start(30, b"d")


@pytest.mark.parametrize(
    "argument",
    [
        "--start=5",
        "--start=ms",
        "--start=1.2.3s",
        "--start=-1s",
        "--end=1e3s",
        "--end=99999999999999999999s",
        "--thread=-1",
        "--thread=1",
        "--format=xml",
        "--input-format=xml",
        "--nothing",
    ],
)
def test_wrong_usage(tprof, argument):
    assert tprof("dump", argument, "-", status=2).stderr.startswith(b"tprof")


def test_several_files_are_threads(tprof, stream, tmp_path):
    for name in "xy":
        (tmp_path / name).write_bytes(stream(start(1, name.encode()) + end(2)))
    files = [tmp_path / "x", tmp_path / "y"]
    assert (
        tprof("zones", "--format=listing", *files).stdout == b"0\t1\t0\t1\t1\t1\t78\n1\t1\t0\t1\t1\t1\t79\n"
    )
    assert tprof("zones", "--format=listing", "--thread=1", *files).stdout == b"1\t0\t1\t1\t1\t79\n"


def test_damage_ends_open_zones_at_the_last_event(tprof, stream):
    intact = stream(start(10, b"a") + start(25, b"b"))
    result = tprof("zones", "--format=listing", "-", stdin=intact + b"\x42\x81", status=1)
    assert result.stdout == b"2\t1\t2\t25\t0\t62\n1\t0\t1\t10\t15\t61\n"
    assert b"byte %d: truncated" % len(intact) in result.stderr


def test_depth_limit(tprof):
    assert tprof("zones", "--format=listing", "-", stdin=b"\x01" * 1000000).stdout.count(b"\n") == 1000000
    result = tprof("zones", "--format=listing", "-", stdin=b"\x01" * 1000001, status=1)
    assert b"limit of 1000000 levels" in result.stderr


def test_names_across_read_boundaries(tprof, stream):
    listing = "".join(start(i, b"%d" % i * (i % 40 + 1)) + end(i) for i in range(20000))
    assert tprof("dump", "--format=listing", "-", stdin=stream(listing)).stdout.decode() == listing


def test_a_running_program_is_listed_before_it_ends(build, stream):
    with subprocess.Popen(
        [build / "tprof", "zones", "--format=listing", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as reader:
        os.write(reader.stdin.fileno(), stream(start(1, b"frame") + end(9)))
        assert reader.stdout.readline() == b"1\t0\t1\t1\t8\t6672616d65\n"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("\t\n", "\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text + "\t\t\r\n",
        lambda text: text.replace("7a", "7A"),
    ],
)
def test_encode_takes_a_listing_as_people_save_it(stream, save):
    listing = NESTED + start(100, b"z")
    assert stream(save(listing)) == stream(listing)


@pytest.mark.parametrize(
    "listing, cause",
    [
        (NESTED.encode("utf-16"), b"UTF-16"),
        (NESTED.replace("\n", "\r").encode(), b"lone CR"),
        (b"1\tcheckpoint\n2\tzone\n", b"line 2 (byte 13): the kind"),
        (b"1\tint\t2147483648\n", b"an int is"),
        (b"x" * 100000, b"longer than any"),
        (b"1\tinfo\t61\n", b"must directly follow"),
        (b"1\tinfo\t616\0\t\r\n", rb'is "1\x09info\x09616\x00\x09"'),
        (b"1,info," + b"61" * 40, b'begins "1,info,' + b"61" * 26 + b'6"'),
    ],
    ids=range(8),
)
def test_encode_names_the_cause(tprof, listing, cause):
    assert cause in tprof("encode", "-", stdin=listing, status=1).stderr
