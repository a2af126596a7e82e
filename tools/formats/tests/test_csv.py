"""Tharsis.prof's CSV, as it writes it and as spreadsheets save it."""

import csv
import io

import pytest

from tools.formats.tests.conversions import CAPTURES, DATA, convert, listing, records, zones

SAMPLE = (DATA / "csv/frame.csv").read_bytes()
ROWS = list(csv.reader(io.StringIO(SAMPLE.decode())))
IDS = {"checkpoint": "Checkpoint", "zone_start": "ZoneStart", "zone_end": "ZoneEnd", "info": "Info"}


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def test_sample(tprof):
    assert zones(tprof, SAMPLE) == [("frame", 1, 500, 12345678901200), ('say "hi", twice', 2, 2000, 3000)]
    assert [(v["name"], v["type"], v["value"]) for v in records(tprof, "vars", SAMPLE)] == [
        (" padded ", "int", -2), ("größe", "uint", 2**32 - 1), ("pi", "float", 3.14),
    ]


def test_a_real_capture_comes_back_byte_for_byte(tprof):
    data = (CAPTURES / "game_loop.tprof").read_bytes()
    rows = []
    for event in records(tprof, "dump", data):
        time, kind = event["time_ns"] // 100, event["kind"]
        payload = "" if kind in IDS else f"{kind.title()}:{event['value']}"
        rows.append([IDS.get(kind, "Variable"), time, payload])
        if event["name"]:
            rows.append(["Info", time, event["name"]])
    assert convert(tprof, "tprof", saved(rows)) == data


@pytest.mark.parametrize("data", [
    b"\xef\xbb\xbf" + saved(ROWS),
    SAMPLE.rstrip(),
    SAMPLE.replace(b"\n", b"\r"),
    b"\n" + SAMPLE.replace(b"\n", b"\n\n,,\n"),
    saved(ROWS, delimiter=";"),
    saved(ROWS, delimiter="\t"),
    saved(ROWS, quoting=csv.QUOTE_ALL),
    saved(row + ["", ""] for row in ROWS),
    b"id,time,payload\n" + SAMPLE,
    saved([kind, f" {time}.00", f" {payload}"] for kind, time, payload in ROWS),
], ids="mark no-last-newline cr blank-rows semicolons tabs quoted empty-columns heading spaced".split())
def test_as_people_save_it(tprof, data):
    assert listing(tprof, "dump", data) == listing(tprof, "dump", SAMPLE)


def test_an_info_names_only_the_event_before_it_in_the_same_tick(tprof):
    data = b'ZoneStart,1,\nInfo,2,late\nZoneStart,2,\nInfo,2,"two\nlines"\nInfo,2,again\nZoneStart,3,\n'
    assert zones(tprof, data) == [("", 1, 100, 300), ("two\nlines", 2, 200, 300), ("", 3, 300, 300)]


@pytest.mark.parametrize("row, cause", [
    (b"rest of a name\n", "line break"),
    (b"ZoneEnd,1.23457E+11,\n", "plain digits"),
    (b"ZoneEnd,9.5,\n", "whole ticks"),
    (b"ZoneEnd,72057594037927936,\n", "below 2^56"),
    (b"ZoneEnd,4,\n", "earlier than"),
    (b"ZoneEnd,9,x\n", "has none"),
    (b"Info,9,a,b\n", "cells after"),
    (b"Variable,9,Int:2147483648\n", "32-bit"),
    (b"Variable,9,Uint:-1\n", "32-bit"),
    (b"Variable,9,Float:\n", "32-bit"),
    (b'Info,9,a"b\n', "inside a cell"),
    (b'Info,9,"cut\nshort', "never closed"),
    pytest.param(b"Info,9," + b"x" * 200000, "64 KiB", id="long"),
])
def test_damage_gives_the_intact_part(tprof, row, cause):
    intact = b"ZoneStart,5,\r\nInfo,5,a\r\nCheckpoint,7,\r\n"
    assert zones(tprof, intact + row, status=1) == [("a", 1, 500, 700)]
    message = tprof("zones", "-", stdin=intact + row, status=1).stderr.decode()
    assert f"byte {len(intact)}: line 4: " in message and cause in message


def test_utf16(tprof):
    assert b"save it as UTF-8" in tprof("zones", "-", stdin=SAMPLE.decode().encode("utf-16"), status=1).stderr
