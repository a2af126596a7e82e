"""A large file is read ahead on a second thread, and gives what the same bytes give on a pipe."""

import os
import random
import struct
import subprocess
from subprocess import PIPE

import pytest

PIECE = 128 * 1024
SIZE = 19 * PIECE


def name(text):
    return b"\x03" + bytes([len(text)]) + text


def requests(chance):
    """Long names, so that pieces end inside events of every kind, canonical or not."""
    text = bytes(chance.choices(b"abcdefgh", k=chance.randrange(100, 250)))
    return chance.choice(
        [
            b"\x21\x85" + name(text) + b"\x42\x81\x81",
            b"\x04\x02\x81\x80\x80\x80\x80" + name(text),
            b"\x01\x23\x81" + name(text)[1:] + b"\x02",
        ]
    )


@pytest.fixture(scope="module")
def inputs():
    chance = random.Random(1)
    pool = [requests(chance) for _ in range(200)]
    parts = chance.choices(pool, k=SIZE // 170)
    raw = b"".join(parts)
    canonical = b"".join(part for part in parts * 2 if part[0] != 1)
    framed = b"".join(struct.pack("<II", chance.randrange(3), len(part)) + part for part in parts)
    middle = 9 * PIECE + 5
    return {
        "raw": raw,
        "canonical": canonical,
        "framed": framed,
        "whole pieces": canonical[:SIZE],
        "damaged": canonical[:middle] + b"\x1f" * 600 + canonical[middle:],
        "damaged framing": framed[:middle] + b"\x1f" * 600 + framed[middle:],
        "zero tail": parts[0] + bytes(SIZE),
    }


@pytest.mark.parametrize("command", ["dump --format=listing", "validate"])
@pytest.mark.parametrize(
    "kind", ["raw", "canonical", "framed", "whole pieces", "damaged", "damaged framing", "zero tail"]
)
def test_a_file_gives_what_a_pipe_gives(tprof, tmp_path, inputs, kind, command):
    assert len(inputs[kind]) >= SIZE
    (tmp_path / "standard input").write_bytes(inputs[kind])
    piped = tprof(*command.split(), "-", stdin=inputs[kind], status=None)
    read = tprof(*command.split(), "standard input", cwd=tmp_path, status=piped.returncode)
    assert piped.stdout and (read.stdout == piped.stdout, read.stderr) == (True, piped.stderr)


def test_an_info_that_spans_pieces_after_an_unnamed_zone_keeps_its_text(tprof, tmp_path):
    stray = b"\x01\x23\x81\xc8" + b"s" * 200
    filler = b"\x01" + name(b"f" * 252) + b"\x02"
    data = filler * (PIECE // 256 - 1) + b"\x02" * 200 + stray + filler * (PIECE // 128)
    (tmp_path / "in").write_bytes(data)
    assert (b"s" * 200).hex().encode() in tprof("dump", "--format=listing", tmp_path / "in").stdout


def test_one_byte_events_fill_a_piece(tprof, tmp_path):
    (tmp_path / "in").write_bytes(b"\x01\x02" * (SIZE // 2))
    assert b'"calls":%d,' % (SIZE // 2) in tprof("stats", "--format=jsonl", tmp_path / "in").stdout


def test_a_file_that_shrinks_gives_a_message(build, tmp_path, inputs):
    path = tmp_path / "in"
    path.write_bytes(inputs["canonical"])
    with subprocess.Popen([build / "tprof", "dump", path], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.read(1)  # The full pipe now holds it back.
        os.truncate(path, PIECE)
        errors = process.communicate()[1]
    assert process.returncode == 2 and b"shrank" in errors
