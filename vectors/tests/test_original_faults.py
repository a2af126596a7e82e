"""Faults of the original that lie in its tools, where no vector reaches, tried on ours."""

import csv
import io
import struct

from vectors.generator.v1 import model
from vectors.generator.v1.cases.pieces import leaf, var, zone


def test_csv_keeps_every_digit_of_a_float_and_a_newline_in_a_name(tprof):
    stream = b"".join(var(bits, "float", name=b"a\nb") for bits in (0x3F800001, 0x40490FDB, 0x42C80001))
    table = tprof("vars", "--format=csv", "-", stdin=stream).stdout.decode()
    rows = list(csv.DictReader(io.StringIO(table, newline="")))
    bits = [int.from_bytes(struct.pack(">f", float(row["value"])), "big") for row in rows]
    assert bits == [variable.value for variable in model.variables(model.decode(stream).events)]
    assert [row["name"] for row in rows] == ["a\nb"] * 3


def test_merging_a_million_zones_finishes(tprof):
    """At the original's quadratic rate, this many would outlast the fixture's time limit."""
    stream = zone(b"frame") + (leaf(b"a") + leaf(b"b")) * 500_000
    table = tprof("tree", "--format=csv", "-", stdin=stream).stdout.decode()
    calls = sorted(int(row["calls"]) for row in csv.DictReader(io.StringIO(table)))
    assert calls == [1, 500_000, 500_000]
