"""Faults of the original that lie in its tools, where no vector reaches, tried on ours."""

import csv
import io
import struct

from vectors.generator import model
from vectors.generator.cases.pieces import var


def test_csv_keeps_every_digit_of_a_float_and_a_newline_in_a_name(tprof):
    stream = b"".join(var(bits, "float", name=b"a\nb") for bits in (0x3F800001, 0x40490FDB, 0x42C80001))
    table = tprof("vars", "--format=csv", "-", stdin=stream).stdout.decode()
    rows = list(csv.DictReader(io.StringIO(table, newline="")))
    bits = [int.from_bytes(struct.pack(">f", float(row["value"])), "big") for row in rows]
    assert bits == [variable.value for variable in model.variables(model.decode(stream).events)]
    assert [row["name"] for row in rows] == ["a\nb"] * 3
