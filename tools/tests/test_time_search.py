"""--start and --end search a raw file, and give what reading all of it from a pipe gives."""

import pytest

FRAMES = 30000


def checkpoint(time):
    return b"\0" + bytes(0x80 | time >> 7 * i & 0x7F for i in range(8))


def stream(frames_per_checkpoint, name):
    """Four frames share each tick, so that checkpoints fall between events of one time."""
    zone = b"\x03" + bytes([len(name)]) + name + b"\x04\x02\x81\x80\x80\x80\x80\x03\x03fps"
    parts = []
    for index in range(FRAMES):
        if index % frames_per_checkpoint == 0:
            parts.append(checkpoint(index // 4))
        parts.append(b"\x01" + zone + (b"\x22\x81" if index % 4 == 3 else b"\x02"))
    return b"".join(parts)


@pytest.mark.parametrize("frames_per_checkpoint", [1, 7001, FRAMES])
@pytest.mark.parametrize("name", [b"a name of some length", checkpoint(0) + checkpoint(2**40) + b"\x02"])
def test_a_search_finds_what_a_whole_read_finds(tprof, tmp_path, frames_per_checkpoint, name):
    data = stream(frames_per_checkpoint, name)
    path = tmp_path / "long.tprof"
    path.write_bytes(data)
    for start in (1, 1750, 3751, 5250, FRAMES // 4 - 1):
        for command in ("dump", "vars"):
            options = [command, "--format=listing", f"--start={start}ticks", f"--end={start + 2}ticks"]
            found = tprof(*options, path).stdout
            assert found and found == tprof(*options, "-", stdin=data).stdout


def test_only_damage_near_the_range_is_met(tprof, tmp_path):
    data = bytearray(stream(1, b"a name of some length"))
    fault = data.index(checkpoint(3750))
    for time in (900, 3750, 7000):
        data[data.index(checkpoint(time))] = 0x1F
    path = tmp_path / "damaged.tprof"
    path.write_bytes(data)
    assert tprof("dump", "--start=5800ticks", "--end=5801ticks", path).stdout
    errors = tprof("dump", "--start=3749ticks", "--end=3751ticks", path, status=1).stderr
    assert f"byte {fault}: reserved-id".encode() in errors
