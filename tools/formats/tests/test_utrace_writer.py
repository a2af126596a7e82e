"""The Unreal writer: round trips, and its bytes as a reader that goes by position sees them."""

from struct import unpack_from

import pytest

from tools.formats.tests.foreign import HERE, losses, memory_limit, rows, zones
from tools.formats.tests.prof_builder import block, descriptor, prof, thread
from tools.formats.tests.utrace_builder import Trace, packet, unpack_packets

CAPTURES = HERE.parents[2] / "vectors" / "captures"
SECOND = 10**9


def convert(tprof, data, *options, **more):
    return tprof("convert", "--to=utrace", *options, "-", stdin=data, **more)


def list_zones(tprof, data):
    return zones(tprof("zones", "--format=jsonl", "-", stdin=data))


def thread_names(tprof, data):
    listed = rows(tprof("dump", "--format=jsonl", "-", stdin=data))
    return {row["thread"]: row["name"] for row in listed if row["kind"] == "thread_name"}


def of_spans(*spans):
    return prof([descriptor(b"a")], [thread([block(*span) for span in spans])])


@pytest.mark.parametrize(
    "path",
    [
        *sorted(HERE.glob("*/*.prof")),
        *sorted(HERE.glob("*/*.utrace")),
        *(
            CAPTURES / f"{name}.tprof"
            for name in ("deep_600", "full_mid_zone", "game_loop", "gap_boundaries", "names")
        ),
        CAPTURES / "despiker_2threads.despiker",
    ],
    ids=lambda path: path.name,
)
def test_round_trip(tprof, path):
    data = path.read_bytes()
    written = convert(tprof, data).stdout
    assert list_zones(tprof, written) == list_zones(tprof, data) != []
    assert thread_names(tprof, written) == thread_names(tprof, data)
    assert list_zones(tprof, convert(tprof, written).stdout) == list_zones(tprof, data)


def batches(data):
    """The times in each batch as they are written, once the start cycle and the frequency."""
    known_specs = set()
    for stream, payload in unpack_packets(data):
        at = 0
        while stream == 1 and at < len(payload):
            uid, size = unpack_from("<HH", payload, at)
            if uid == 16:
                yield unpack_from("<QQ", payload, at + 4)
            if uid == 18:
                known_specs.add(unpack_from("<I", payload, at + 4)[0])
            at += 4 + size
        if stream > 1:
            assert (
                unpack_from("<HI", payload) == (19 << 1 | 1, 2 | len(payload) - 7 << 13) and payload[-1] == 6
            )
            numbers = varints(payload[6:-1])
            times = []
            for number in numbers:
                times.append(number >> 2)
                assert number & 3 == 0 or next(numbers) / 2 in known_specs
            yield times


def varints(data):
    number = shift = 0
    for byte in data:
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield number
            number = shift = 0


@pytest.mark.parametrize(
    "spans",
    [
        pytest.param([(0, 0), (0, 1), (1, 1)], id="time zero"),
        pytest.param([(7 * i, 7 * i + 3) for i in range(5000)], id="many batches of tiny gaps"),
        pytest.param(
            [(1, 2), (10**6 * SECOND + 5, 10**8 * SECOND), (4 * 10**18, 4 * 10**18 + 1)], id="years"
        ),
    ],
)
def test_every_batch_is_written_in_plain_cycles(tprof, spans):
    result = convert(tprof, of_spans(*spans))
    (start, frequency), *written = batches(result.stdout)
    assert frequency == SECOND and result.stderr == b""
    cycles = []
    for first, *differences in written:
        assert 0 < first < 2**62
        cycles.append(first)
        for difference in differences:
            assert difference < cycles[-1]
            cycles.append(cycles[-1] + difference)
    assert [cycle - start for cycle in cycles] == [time for span in spans for time in span]
    assert [zone[2:4] for zone in list_zones(tprof, result.stdout)] == spans


def test_the_most_threads(tprof, tmp_path):
    threads = [thread([block(i, i + 1)], b"t%d" % i) for i in range(16381)]
    data = prof([descriptor(b"a")], threads)
    written = convert(tprof, data).stdout
    assert list_zones(tprof, written) == [(i, 1, i, i + 1, "a") for i in range(16381)]
    assert thread_names(tprof, written)[16380] == "t16380"
    result = convert(tprof, prof([descriptor(b"a")], threads + threads[:1]), "-o", tmp_path / "out", status=1)
    assert b"threads 0 to 16380" in result.stderr and list(tmp_path.iterdir()) == []


def test_a_thread_keeps_its_last_name_and_needs_no_zones(tprof):
    assert thread_names(tprof, convert(tprof, prof([], [thread(name=b"idle")])).stdout) == {0: "idle"}
    zone = "0\tzone_start\t\n0\tinfo\t{}\n0\tzone_end\t\n".format
    listing = zone(b"tprof:thread=old".hex()) + zone("61") * 3000 + zone(b"tprof:thread=new".hex())
    stream = tprof("encode", "-", stdin=listing.encode()).stdout
    assert thread_names(tprof, convert(tprof, stream).stdout) == {0: "new"}


def test_what_cannot_be_held_is_counted(tprof):
    long_name = "é" * 32499 + "€€"
    result = convert(tprof, of_spans((1, 2, 0, long_name.encode()), (5 * 10**18, 6 * 10**18)))
    assert losses(result) == {"names cut to 65000 bytes": 1, "times cut to 146 years": 2}
    assert list_zones(tprof, result.stdout)[0] == (0, 1, 1, 2, "é" * 32499)
    sample = (HERE / "easy_profiler" / "bookmarks.prof").read_bytes()
    assert losses(convert(tprof, sample)) == {"marks left out": 2, "waits left out": 8}
    assert losses(convert(tprof, (CAPTURES / "extreme_values.tprof").read_bytes())) == {
        "variables left out": len((CAPTURES / "extreme_values.vars.tsv").read_text().splitlines())
    }


def test_an_empty_capture_and_an_empty_name(tprof):
    written = convert(tprof, b"").stdout
    assert written.startswith(b"2CRT") and list_zones(tprof, written) == []
    data = prof([descriptor(b"")], [thread([block(1, 2)])])
    written = convert(tprof, data).stdout
    assert list_zones(tprof, written) == [(0, 1, 1, 2, "")]
    important = b"".join(payload for stream, payload in unpack_packets(written) if stream == 1)
    assert b"\1\1\0\0\1\2" in important and b"\1\3\0\0\3" in important, "each name has an empty block"


def test_a_long_trace_passes_through_in_little_memory(tprof, build):
    trace = Trace()
    trace.raw_batch(2, b"\x05\x02\x04" * 20000)
    data = trace.to_bytes() + packet(*trace.pieces[-1]) * 199
    trace.specs("late")
    limit = memory_limit(build, 8)
    written = convert(tprof, data + packet(*trace.pieces[-1]), preexec_fn=limit).stdout
    [row] = rows(tprof("stats", "--format=jsonl", "-", stdin=written, preexec_fn=limit))
    assert (row["name"], row["calls"], row["total_ns"]) == ("late", 4 * 10**6, 4 * 10**6)
