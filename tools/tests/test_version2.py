"""Version 2 through convert, dump, validate and recover."""

import json
import random
import re
import struct

import pytest

from vectors.generator.v2 import model as model2
from vectors.generator.v2.cases import pieces

FRAMES = 40


def chunks_of(data):
    offset = 8
    while offset < len(data):
        end = offset + 12 + struct.unpack_from("<I", data, offset + 4)[0]
        yield data[offset:offset + 4], offset, end
        offset = end


def lines(tprof, data):
    return [
        line.split("\t")
        for line in tprof("dump", "--format=listing2", "-", stdin=data).stdout.decode().splitlines()
    ]


def zones(data):
    """Those that ended, as (thread, level, name, start, end), by the model."""
    decoded = model2.decode(data)
    assert decoded.stream_class == "canonical"
    listed = model2.listing(decoded.header, decoded.events, decoded.finished).splitlines()
    stacks, found = {}, set()
    for thread, time, kind, *rest in (line.split("\t") for line in listed[1:-1]):
        stack = stacks.setdefault(thread, [])
        if kind == "zone_start":
            stack.append((bytes.fromhex(rest[0]).decode(), int(time)))
        elif kind == "zone_end":
            found.add((int(thread), len(stack), *stack.pop(), int(time)))
    return found


@pytest.fixture(scope="module")
def recording():
    """Two threads, whose every chunk ends one frame and starts the next, inside a zone that lasts the run."""
    body = [pieces.sites(1, pieces.site(b"run", b"main.c", 3), pieces.site(b"frame"), pieces.site(b"work"))]
    for frame in range(FRAMES):
        for thread in (0, 1):
            work = pieces.short_start(2, gap=10) + pieces.short_start(3, gap=5) + pieces.end(20)
            if frame == 0:
                body.append(pieces.evts(pieces.short_start(1), work, thread=thread))
                continue
            restated = [(0, 1), (frame * 100 - 90, 2)]
            last = pieces.end(1) * 2 if frame == FRAMES - 1 else b""
            body.append(
                pieces.evts(pieces.end(), work, last, thread=thread, time=frame * 100, zones=restated)
            )
    return pieces.assemble([pieces.whole(*body)])[0]


def test_convert_loses_no_time_name_or_value(tprof):
    name = "n" * 70000
    trace = [
        {"ph": "X", "ts": 0.001, "dur": 0.076, "name": name, "pid": 1, "tid": 1},
        {"ph": "C", "ts": 1, "name": "bytes", "args": {"bytes": 5000000000}, "pid": 1, "tid": 1},
        {"ph": "C", "ts": 2, "name": "share", "args": {"share": 0.1}, "pid": 1, "tid": 1},
        {"ph": "i", "ts": 3, "name": name, "pid": 1, "tid": 1},
        {"ph": "X", "ts": 1e12, "dur": 1, "name": "after eleven days", "pid": 1, "tid": 1},
    ]
    source = json.dumps(trace).encode()
    result = tprof("convert", "--to=tprof2", "-", stdin=source)
    assert result.stderr == b""
    assert {(0, 1, name, 1, 77), (0, 1, "after eleven days", 10**15, 10**15 + 1000)} == zones(
        result.stdout
    )
    listed = lines(tprof, result.stdout)
    assert {"5000000000", struct.pack(">d", 0.1).hex()} <= {line[-1] for line in listed}
    assert ["3000", "mark", name.encode().hex(), "", "0"] in [line[1:] for line in listed]
    assert listed == lines(tprof, source)


@pytest.mark.parametrize(
    "name", ["game_loop.tprof", "full_mid_zone.tprof", "extreme_values.tprof", "deep_600.tprof"]
)
def test_version_1_lists_the_same_after_conversion(tprof, root, name):
    path = root / "vectors/captures" / name
    converted = tprof("convert", "--to=tprof2", path).stdout
    for command in ("zones", "vars"):
        listing = tprof(command, "--format=listing", "--thread=0", "-", stdin=converted).stdout
        assert listing == tprof(command, "--format=listing", path).stdout


def test_version_1s_listing_keeps_what_reserved_zones_can_carry(tprof):
    trace = [
        {"ph": "M", "name": "thread_name", "args": {"name": "main"}},
        {"ph": "i", "ts": 1, "name": "saved"},
        {"ph": "b", "ts": 2, "name": "load", "id": 1},
        {"ph": "e", "ts": 3e6, "name": "load", "id": 1},
    ]
    data = tprof("convert", "--to=tprof2", "-", stdin=json.dumps(trace).encode()).stdout
    listed = tprof("dump", "--format=listing", "--thread=0", "-", stdin=data)
    stream = tprof("encode", "-", stdin=listed.stdout).stdout
    assert listed.stderr == b"" and lines(tprof, stream) == lines(tprof, data)


@pytest.mark.parametrize(
    ("phase", "to"), [("b", "tprof2"), ("b", "despiker"), ("B", "chrome"), ("B", "utrace")]
)
def test_what_never_ended_is_kept_and_counted(tprof, phase, to):
    trace = [{"ph": phase, "ts": 1, "name": "hang", "id": 1}, {"ph": "X", "ts": 2, "dur": 3, "name": "tick"}]
    result = tprof("convert", f"--to={to}", "-", stdin=json.dumps(trace).encode())
    assert b"written as finished: 1" in result.stderr
    assert b'"hang",1,4000,' in tprof("stats", "--format=csv", "-", stdin=result.stdout).stdout


def test_deep_nesting_stays_linear(tprof):
    sizes = [
        len(tprof("convert", "--to=tprof2", "-", stdin=b"\x21\x81\x03\x01a" * depth).stdout)
        for depth in (90000, 900000)
    ]
    assert sizes[1] < 10.5 * sizes[0]


def test_a_damaged_or_unfinished_capture_does_not_become_a_whole_one(tprof, recording):
    _, offset, _ = list(chunks_of(recording))[-2]
    for cut, status in ((offset, 0), (offset + 5, 1)):
        result = tprof("convert", "--to=tprof2", "-", stdin=recording[:cut], status=status)
        assert b"unfinished" in tprof("validate", "--strict", "-", stdin=result.stdout, status=1).stdout


def test_validate_sees_every_flipped_bit_and_every_cut(tprof, tmp_path):
    data = pieces.assemble(
        [pieces.whole(pieces.sites(1, pieces.site(b"a")), pieces.evts(pieces.short_start(1)))]
    )[0]
    variants = [data[:size] for size in range(len(data))]
    variants += [
        data[:i] + bytes([data[i] ^ 1 << bit]) + data[i + 1:] for i in range(len(data)) for bit in range(8)
    ]
    paths = [tmp_path / str(index) for index in range(len(variants))]
    for path, variant in zip(paths, variants):
        path.write_bytes(variant)
    tprof("validate", "--strict", "-", stdin=data)
    assert b"holds no capture" in tprof("validate", "--strict", paths[0]).stderr
    verdicts = re.findall(
        rb": (canonical|tolerated|invalid) ", tprof("validate", *paths[1:], status=1).stdout
    )
    assert len(verdicts) == len(paths) - 1 and b"canonical" not in verdicts


def test_explain_shows_every_byte_once(tprof, root):
    manifest = json.loads((root / "vectors/manifest2.json").read_text())
    valid = [case for case in manifest["cases"] if case["kind"] == "file2" and case["class"] != "invalid"]
    for case in valid[::3]:
        path = root / "vectors" / case["input"]
        shown = re.findall(
            rb"^ *\d+  ((?:[0-9a-f]{2} ?){1,8})", tprof("dump", "--explain", path).stdout, re.M
        )
        assert bytes.fromhex(b" ".join(shown).decode()) == path.read_bytes(), case["name"]


def test_explain_names_sites_and_faults(tprof, recording):
    text = tprof("dump", "--explain", "-", stdin=recording[:-1], status=1).stdout
    assert b'site 3, "work"' in text and b"invalid: truncated-chunk" in text


def test_recover_copies_a_whole_file(tprof, recording):
    result = tprof("recover", "-", stdin=recording)
    assert (result.stdout, result.stderr) == (recording, b"")


@pytest.mark.parametrize("seed", range(12))
def test_recover_loses_only_the_chunks_hit_and_keeps_the_nesting(tprof, recording, seed):
    chance = random.Random(seed)
    events = [chunk for chunk in chunks_of(recording) if chunk[0] == b"EVTS"]
    hit = sorted(chance.sample(range(2, len(events) - 2), 3), reverse=True)
    damaged = bytearray(recording)
    for index in hit:
        _, start, end = events[index]
        place = chance.randrange(start, end - 1)
        damaged[place:place + 1] = chance.choice([b"", b"junk", bytes([damaged[place] ^ 4])])
    saved = zones(tprof("recover", "-", stdin=bytes(damaged), status=1).stdout)
    lost = {(index % 2, index // 2) for index in hit}

    def ends_in_lost_chunk(zone):
        return (zone[0], zone[4] // 100) in lost

    assert {zone for zone in zones(recording) if not ends_in_lost_chunk(zone)} <= saved
    assert {zone[:4] for zone in saved} <= {zone[:4] for zone in zones(recording)}


@pytest.mark.parametrize("start, end", [(0, 1), (0, 20), (9, 10), (4, 6)])
def test_recover_gets_past_a_damaged_start(tprof, recording, start, end):
    damaged = recording[:start] + bytes(end - start) + recording[end:]
    assert zones(tprof("recover", "-", stdin=damaged, status=1).stdout) == zones(recording)


def test_recover_keeps_events_whose_names_are_lost(tprof, recording):
    result = tprof("recover", "-", stdin=recording.replace(b"main.c", b"main.d"), status=1)
    numbers = {"run": 1, "frame": 2, "work": 3}
    assert zones(result.stdout) == {
        (*zone[:2], f"(lost name {numbers[zone[2]]})", *zone[3:]) for zone in zones(recording)
    }


def test_recover_reports_a_chunk_that_was_taken_out_whole(tprof, recording):
    _, start, end = list(chunks_of(recording))[10]
    result = tprof("recover", "-", stdin=recording[:start] + recording[end:], status=1)
    assert b"chunk-count" in result.stderr
    assert len(zones(recording) - zones(result.stdout)) == 2


def test_recover_finishes_an_unfinished_recording(tprof, recording):
    _, start, _ = list(chunks_of(recording))[-1]
    result = tprof("recover", "-", stdin=recording[:start])
    assert b"did not finish" in result.stderr and zones(result.stdout) == zones(recording)


def test_recover_parts_appended_recordings(tprof, recording, tmp_path):
    _, start, _ = list(chunks_of(recording))[-1]
    tprof("recover", "-o", tmp_path / "out", "-", stdin=recording + recording[:start] + recording)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "out.2", "out.3"]
    assert all(zones(path.read_bytes()) == zones(recording) for path in tmp_path.iterdir())
    assert b"not saved" in tprof("recover", "-", stdin=recording * 2, status=1).stderr


def test_recover_makes_a_canonical_file_of_every_vector(tprof, root):
    for path in sorted((root / "vectors/golden2").rglob("*.tprof2")):
        result = tprof("recover", "--input-format=tprof2", path, status=None)
        assert result.returncode in (0, 1) and model2.decode(result.stdout).stream_class == "canonical", path
