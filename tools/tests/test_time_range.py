"""--start and --end give the same result and status from a file as from a pipe."""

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


@pytest.mark.parametrize("command", ["dump", "vars"])
@pytest.mark.parametrize("start", [1, 7000])
def test_a_second_recording_in_the_file_is_damage_in_any_range(tprof, tmp_path, command, start):
    first = stream(1, b"first")
    data = first + stream(1, b"second").replace(b"fps", b"FPS") * 3
    path = tmp_path / "appended.tprof"
    path.write_bytes(data)
    options = [command, f"--start={start}ticks", f"--end={start + 1}ticks"]
    found = tprof(*options, path, status=1)
    assert b"fps" in found.stdout and b"FPS" not in found.stdout
    assert f"byte {len(first)}:".encode() in found.stderr
    assert found.stdout == tprof(*options, "-", stdin=data, status=1).stdout
