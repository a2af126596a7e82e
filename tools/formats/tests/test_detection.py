"""What a file is taken for: packing, archives, and version 1's two forms."""

import bz2
import gzip
import io
import lzma
import random
import struct
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent
STREAM = HERE.parents[2] / "vectors/captures/game_loop.tprof"
SAMPLES = [
    STREAM,
    STREAM.with_name("despiker_2threads.despiker"),
    HERE / "data/chrome/clang-time-trace.json",
    HERE / "data/csv/frame.csv",
    HERE / "easy_profiler/nested.prof",
    HERE / "unreal/synthetic-v3.utrace",
]


def pack(packer, data):
    return subprocess.run([packer, "-c"], input=data, capture_output=True, check=True).stdout


@pytest.fixture(params=["gzip", "zstd"])
def packer(request):
    return request.param


@pytest.fixture(params=["file", "pipe"])
def run_on(request, tprof, tmp_path):
    def run(data, *line, **options):
        if request.param == "pipe":
            return tprof(*line, "-", stdin=data, **options)
        (tmp_path / "input").write_bytes(data)
        return tprof(*line, tmp_path / "input", **options)

    return run


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.suffix)
def test_every_format_is_read_packed(tprof, run_on, packer, sample):
    data = sample.read_bytes()
    in_parts = pack(packer, data[:5]) + pack(packer, b"") + pack(packer, data[5:])
    expected = tprof("dump", sample).stdout
    assert run_on(pack(packer, data), "dump").stdout == run_on(in_parts, "dump").stdout == expected


def test_a_file_of_many_reads_is_read_again_and_again(tprof, run_on, packer):
    chance = random.Random(1)
    stream = b"".join(b"\x21\x81\x03\x40%064x\x02" % chance.getrandbits(256) for _ in range(20000))
    trace = tprof("convert", "--to=utrace", "-", stdin=stream).stdout
    assert run_on(pack(packer, trace), "convert", "--to=utrace").stdout == trace
    assert run_on(pack(packer, stream), "recover").stdout == stream


def test_a_named_format_and_a_listing_are_unpacked_too(run_on, packer):
    data = STREAM.read_bytes()
    assert run_on(pack(packer, data), "convert", "--to=tprof", "--input-format=tprof").stdout == data
    assert run_on(pack(packer, STREAM.with_suffix(".events.tsv").read_bytes()), "encode").stdout == data


def test_zstd_may_open_with_a_frame_to_skip(run_on):
    packed = struct.pack("<III", 0x184D2A50, 4, 0) + pack("zstd", STREAM.read_bytes())
    assert b"canonical" in run_on(packed, "validate").stdout


@pytest.mark.parametrize("command", ["stats", "validate", "dump --explain", "recover", "convert --to=chrome"])
def test_a_cut_or_wrong_checksum_is_named_though_all_events_are_there(run_on, packer, command):
    packed = pack(packer, STREAM.read_bytes())
    whole = run_on(packed, *command.split()).stdout
    for bad, cause in [(packed[:-1], "cut short"), (packed[:-1] + bytes([packed[-1] ^ 1]), "damaged")]:
        result = run_on(bad, *command.split(), status=1)
        assert f"{packer} file is {cause}".encode() in result.stderr
        if command == "validate":
            assert b"invalid" in result.stdout
        elif cause == "cut short":
            assert result.stdout == whole


def test_damaged_packing_is_named_when_the_content_fails_first(run_on):
    stored = bytearray(gzip.compress(STREAM.read_bytes() + b"\x02" * 500_000, compresslevel=0))
    stored[100_000] = 0x1F
    assert b"gzip file is damaged" in run_on(bytes(stored), "stats", status=1).stderr


def test_limits_hold_on_what_unpacks(run_on):
    huge = pack("zstd", b"\x01" * (16 << 20)) * 4096
    assert b"deeper than the limit" in run_on(huge, "stats", status=1).stderr


def zipped(data):
    with zipfile.ZipFile(made := io.BytesIO(), "w") as archive:
        archive.writestr("capture", data)
    return made.getvalue()


def tarred_and_packed(data):
    member = tarfile.TarInfo("capture")
    member.size = len(data)
    with tarfile.open(fileobj=(made := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return made.getvalue()


ARCHIVES = {
    "zip;": zipped,
    "tar;": tarred_and_packed,
    "xz;": lzma.compress,
    "bzip2;": bz2.compress,
    "twice": lambda data: gzip.compress(gzip.compress(data)),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_other_archives_are_named(run_on, kind):
    assert f" {kind}".encode() in run_on(ARCHIVES[kind](STREAM.read_bytes()), "stats", status=1).stderr


def test_a_stream_with_a_signature_in_a_name_is_a_stream(run_on):
    stream = b"\x01\x03\x04name\x01\x03\xff" + b"ustar".rjust(252, b"a") + b"aaa"
    assert stream[257:262] == b"ustar" and b"canonical raw stream" in run_on(stream, "validate").stdout


def test_the_form_that_is_valid_throughout_wins(run_on):
    """As a raw stream, this header is an Info, a ZoneEnd and an empty Info."""
    zone = b"\x01\x03\x01a\x02"
    size = 0x00030200
    body = zone * (size // 5 - 1) + b"\x01\x03" + bytes([size % 5 + 1]) + b"a" * (size % 5 + 1) + b"\x02"
    chunk = struct.pack("<II", 771, len(body)) + body
    assert b"tolerated raw stream" in run_on(chunk, "validate", "--input-format=tprof").stdout
    assert b"canonical multi-thread framing" in run_on(chunk + b"\0\0\0\0\5\0\0\0" + zone, "validate").stdout
    assert b"tolerated raw stream" in run_on(chunk + zone, "validate").stdout


@pytest.mark.parametrize("padding", [1, 300_000])
def test_gzip_may_be_padded_with_zeros(run_on, padding):
    padded = gzip.compress(STREAM.read_bytes()) + bytes(padding)
    assert run_on(padded, "dump").stdout == run_on(STREAM.read_bytes(), "dump").stdout
    assert b"gzip file is damaged" in run_on(padded + b"more", "dump", status=1).stderr


def test_commands_offer_only_the_input_options_that_they_use(tprof):
    assert b"--arg" not in tprof("validate", "--help").stdout + tprof("recover", "--help").stdout
    assert b"chrome" in tprof("validate", "--help").stdout
    assert b"chrome" not in tprof("recover", "--help").stdout
