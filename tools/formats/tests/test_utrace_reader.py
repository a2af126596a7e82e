"""The Unreal reader on files from an independent builder."""

import os
from struct import pack

import pytest

from tools.formats.tests.foreign import HERE, fault, losses, memory_limit, rows, sites, zones
from tools.formats.tests.utrace_builder import START, Trace, packet, record, varint

SAMPLE = HERE / "unreal" / "synthetic-v3.utrace"
SKIPPED = "Unreal events other than CPU scopes left out"


@pytest.fixture
def read(tprof, tmp_path):
    """Reads a trace from a file, and requires the same of a pipe."""

    def run(trace, view="zones", **options):
        data = trace.to_bytes() if isinstance(trace, Trace) else trace
        (tmp_path / "trace").write_bytes(data)
        result = tprof(view, "--format=jsonl", tmp_path / "trace", **options)
        assert tprof(view, "--format=jsonl", "-", stdin=data, **options).stdout == result.stdout
        return result

    return run


def with_one_zone(**options):
    trace = Trace(**options)
    trace.specs("a", "b")
    trace.batch(2, (1, "enter", 1), (2, "leave"))
    return trace


ONE_ZONE = [(0, 1, 1, 2, "a")]


def test_the_sample(read):
    result = read(SAMPLE.read_bytes(), "stats")
    figures = {row["name"]: (row["calls"], row["total_ns"]) for row in rows(result)}
    assert figures == {"Frame": (20, 1800000), "Update": (20, 600000), "Job": (1, 500000)}
    assert result.stderr == b""


def two_threads(**options):
    trace = Trace(frequency=10**7, **options)
    trace.specs("Frame", "Update")
    trace.add(1, "Logging.LogCategory", Name="Temp")
    trace.add(900, "$Trace.ThreadTiming", BaseTimestamp=5)
    trace.batch(900, (50, "enter", 2))
    trace.batch(3, (1000, "enter", 1), (1100, "enter", 2), (1100, "leave"))
    trace.pieces.append((3, b"\x08"))
    trace.add(3, "Logging.LogMessage", Cycle=7, Text="\6\2 hello")
    trace.pieces.append((3, b"\x0a"))
    trace.batch(900, (70, "leave"))
    trace.batch(3, (1900, "leave"), (2000, "enter", 1), (2500, "leave"))
    trace.add(1, "$Trace.ThreadInfo", ThreadId=3, Name="Game")
    trace.add(0, "$Trace.ThreadInfo", ThreadId=900, Name="Worker")
    return trace


TWO_THREADS = [
    (0, 1, 100000, 190000, "Frame"),
    (0, 2, 110000, 110000, "Update"),
    (0, 1, 200000, 250000, "Frame"),
    (1, 1, 5000, 7000, "Update"),
]


@pytest.mark.parametrize("protocol", [5, 6, 7])
@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("packet_size, aux_size", [(60000, 60000), (1, 60000), (7, 3)])
def test_every_encoding(read, protocol, version, compress, packet_size, aux_size):
    result = read(
        two_threads(protocol=protocol, version=version, aux_size=aux_size).to_bytes(compress, packet_size)
    )
    assert zones(result) == TWO_THREADS and losses(result) == {SKIPPED: 2}


def test_declarations_specs_and_the_clock_may_come_last(read):
    trace = two_threads()
    trace.pieces.sort(key=lambda piece: -piece[0])
    assert zones(read(trace)) == TWO_THREADS
    names = {row["thread"]: row["name"] for row in rows(read(trace, "dump")) if row["kind"] == "thread_name"}
    assert names == {0: "Game", 1: "Worker"}


def test_one_thread_has_no_thread_column(tprof):
    trace = with_one_zone(frequency=10**7)
    trace.add(5, "Logging.LogMessage")
    assert tprof("zones", "--format=listing", "-", stdin=trace.to_bytes()).stdout == b"1\t0\t1\t1\t1\t61\n"


def test_fields_are_found_by_name(read):
    trace = Trace(
        events={"CpuProfiler.EventSpec": (7, {"File": "text", "New": "d", "Name": "wide", "Id": "H"})}
    )
    trace.specs("é€\U0001f600")
    trace.batch(2, (1, "enter", 1), (2, "leave"))
    assert zones(read(trace)) == [(0, 1, 1, 2, "é€\U0001f600")]


def test_reference_and_definition_fields_have_the_size_of_their_type(read):
    trace = with_one_zone()
    fields = pack("<BxHHBB", 1, 0, 40, 0x03, 1) + pack("<BxH3xB", 2, 8, 0x02)
    trace.pieces[1:1] = [(0, record(0, pack("<HBBBB", 999, 2, 12, 1, 1) + fields + b"LER"))]
    trace.pieces[2:2] = [(2, pack("<H", 999 << 1 | 1) + b"\xff" * 12)]
    assert zones(read(trace)) == ONE_ZONE


def test_times_are_told_from_differences_by_size(read):
    trace = Trace()
    trace.specs("a")
    trace.raw_batch(2, varint(10 << 2 | 1) + b"\2")
    trace.raw_batch(2, varint(5 << 2) + varint(START + 40 << 2 | 1) + b"\2" + varint(0))
    assert zones(read(trace)) == [(0, 1, 10, 15, "a"), (0, 1, 40, 40, "a")]


def test_cycles_are_rounded_once_and_counted(read):
    trace = Trace(frequency=3 * 10**9)
    trace.specs("a")
    trace.batch(2, (2, "enter", 1))
    trace.batch(2, (3 * 10**17 + 3, "leave"))
    result = read(trace)
    assert zones(result) == [(0, 1, 1, 10**17 + 1, "a")] and losses(result) == {
        "times rounded to a nanosecond": 1
    }


@pytest.mark.parametrize("version", [2, 3])
def test_coroutines(read, version):
    trace = Trace(version=version)
    trace.specs("a")
    trace.batch(2, (1, "enter", 1), (2, "resume", 99, 1), (3, "enter", 1), (4, "suspend", 2), (5, "leave"))
    expected = [(1, 1, 5, "a"), (2, 2, 4, "Coroutine"), (3, 2, 4, "(resumed scope)"), (4, 3, 4, "a")]
    assert [zone[1:] for zone in zones(read(trace))] == expected


def test_metadata_scopes_take_their_specs_names(read):
    trace = Trace()
    trace.specs("plain")
    trace.batch(2, *[step for i in (7, 8, 4000, 5) for step in [(1, "metadata", i), (1, "leave")]])
    for number, spec in (7, 20), (4000, 21), (8, 1):
        trace.add(3, "CpuProfiler.Metadata", Id=number, SpecId=spec, Metadata=b"\x01")
    trace.add(1, "CpuProfiler.MetadataSpec", Id=20, Name="Frame", NameFormat="%d")
    trace.add(1, "CpuProfiler.MetadataSpec", Id=21, NameFormat="Load %s")
    result = read(trace)
    assert [zone[4] for zone in zones(result)] == ["Frame", "plain", "Load %s", "(metadata 5)"]
    assert losses(result) == {"metadata values of scopes left out": 3, "scopes that the trace never names": 1}


@pytest.mark.parametrize("packet_size", [1, 60000])
def test_events_may_stand_inside_others(read, packet_size):
    trace = Trace(aux_size=2, events={"Cpu.Load": (2, {"Path": "text"})})
    trace.specs("a")
    trace.timed(2, 1, True)
    trace.add(2, "Cpu.Load", Path="file")
    trace.batch(2, (2, "enter", 1), (3, "leave"))
    trace.add(2, "Logging.LogMessage", Text="text")
    trace.timed(2, 4, False)
    start, scope, batch, log, end = (data for _, data in trace.pieces[-5:])
    after_a_block = batch.index(pack("<I", 2 | 2 << 13)) + 6
    batch = batch[:after_a_block] + log + batch[after_a_block:]
    trace.pieces[-5:] = [(2, start + scope[:-1] + batch + scope[-1:] + end)]
    assert zones(read(trace.to_bytes(packet_size=packet_size))) == [(0, 1, 1, 4, "Load"), (0, 2, 2, 3, "a")]


def test_specs_give_sites_which_are_written_again(tprof):
    trace = Trace()
    trace.specs("a", "a")
    trace.add(1, "CpuProfiler.EventSpec", Id=3, Name="a")
    trace.batch(2, (1, "enter", 1), (2, "enter", 2), (3, "enter", 3), (4, "enter", 1))
    expected = [("a", "game.cpp", 1), ("a", "game.cpp", 2), ("a", None, None), ("a", "game.cpp", 1)]
    assert sites(tprof, trace.to_bytes()) == expected
    for to in ["utrace", "chrome"]:
        assert sites(tprof, tprof("convert", f"--to={to}", "-", stdin=trace.to_bytes()).stdout) == expected


def test_a_long_trace_may_resume_many_scopes(tprof):
    trace = Trace()
    for time in range(0, 8000, 2000):
        pairs = [[(t, "resume", 1, 40), (t, "suspend", 40)] for t in range(time, time + 2000)]
        trace.batch(2, *(step for pair in pairs for step in pair))
    found = rows(tprof("stats", "--format=jsonl", "-", stdin=trace.to_bytes()))
    assert {row["name"]: row["calls"] for row in found} == {"Coroutine": 8000, "(resumed scope)": 320000}


@pytest.mark.parametrize("fields, end", [({"Cycle": "Q"}, 50), ({}, 20)])
def test_end_thread(read, fields, end):
    trace = Trace(events={"CpuProfiler.EndThread": (4, fields)})
    trace.batch(2, (5, "leave"), (10, "enter", 6), (20, "enter", 6))
    trace.add(2, "CpuProfiler.EndThread", Cycle=START + 50)
    trace.batch(2, (60, "enter", 6))
    result = read(trace)
    assert zones(result) == [(0, 1, 10, end, "(spec 6)"), (0, 2, 20, end, "(spec 6)")]
    assert losses(result) == {
        "ends of scopes that opened before the trace": 1,
        "scopes that the trace never names": 2,
        "CPU events after their thread's end left out": 1,
    }


@pytest.mark.parametrize("protocol, is_absolute", [(5, False), (6, False), (7, False), (7, True)])
def test_timed_scopes_merge_with_batches_that_come_later(read, protocol, is_absolute):
    trace = Trace(protocol)
    trace.specs("a")
    for stream, start, end in (2, 20, 50), (2, 90, 95), (3, 1, 2):
        trace.timed(stream, start, True, is_absolute)
        trace.add(stream, "Cpu.Load")
        trace.timed(stream, start, True, is_absolute)
        trace.add(stream, "Logging.LogMessage")
        trace.timed(stream, start, False, is_absolute)
        trace.timed(stream, end, False, is_absolute)
    trace.batch(
        2, (10, "enter", 1), (30, "enter", 1), (40, "leave"), (50, "enter", 1), (60, "leave"), (90, "leave")
    )
    assert zones(read(trace)) == [
        (0, 1, 10, 90, "a"),
        (0, 2, 20, 50, "Load"),
        (0, 3, 30, 40, "a"),
        (0, 2, 50, 60, "a"),
        (0, 1, 90, 95, "Load"),
        (1, 1, 1, 2, "Load"),
    ]


@pytest.mark.parametrize(
    "damage, cause",
    [
        (packet(2, b"\xff\xff"), "never declared"),
        (packet(2, b"\x02"), "never declared"),
        (packet(2, pack("<H", Trace().uids["CpuProfiler.EventBatchV3"] << 1 | 1) + b"\4"), "never declared"),
        (packet(1, record(Trace().uids["CpuProfiler.EventSpec"], bytes(8) + b"\x07")), "no proper end"),
        (pack("<HHH", 9, 0x8002, 100) + b"\xf0\xff\xff", "LZ4"),
        (pack("<HHH", 8, 0x8002, 100) + b"\x10\x08", "LZ4"),
        (packet(0, record(0, b"\x10\0\x09\0\1\1")), "too short"),
        (packet(0, record(0, b"\x03\0\0\0\0\0")), "reserved uid"),
        (packet(0, record(0, pack("<H4x", Trace().uids["Cpu.Load"]))), "two different ways"),
        (packet(1, record(Trace().uids["$Trace.NewTrace"], b"short")), "larger than its record"),
        (packet(1, record(Trace().uids["$Trace.NewTrace"], b"\1" * 19)), "another clock"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_damage_to_one_stream_spares_the_others(read, damage, cause):
    trace = with_one_zone()
    before = trace.to_bytes()
    trace.batch(3, (3, "enter", 2), (4, "leave"))
    result = read(before + damage + packet(*trace.pieces[-1]), status=1)
    assert zones(result) == ONE_ZONE + [(1, 1, 3, 4, "b")]
    assert fault(result)[0] == len(before) and cause in fault(result)[1]


def batch_packet(data):
    trace = Trace()
    trace.raw_batch(2, data)
    return packet(*trace.pieces[-1])


@pytest.mark.parametrize(
    "damage, cause",
    [
        (pack("<HH", 3, 2), "smaller than its header"),
        (pack("<HH", 4, 0x4002), "check values"),
        (packet(2, b"\x10"), "ends inside an event"),
        (batch_packet(b"\x81"), "cut short"),
        (batch_packet(b"\xff" * 9 + b"\2"), "too large"),
        (batch_packet(b"\3\1" + varint(2**60)), "limit of 1024"),
        (batch_packet(varint(2**64 - 4) + varint(400)), "2^62"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_damage_at_the_end(read, build, damage, cause):
    before = with_one_zone().to_bytes()
    result = read(before + damage, status=1, preexec_fn=memory_limit(build, 16))
    assert zones(result) == ONE_ZONE
    assert fault(result)[0] == len(before) and cause in fault(result)[1]


def without_clock():
    trace = with_one_zone()
    del trace.pieces[1]
    return trace


@pytest.mark.parametrize(
    "trace, cause",
    [
        (b"TRC2\0\0\4\7", "big-endian"),
        (b"ECRT\3\4", "protocol 4"),
        (b"ECRT\3\x08", "protocol 8"),
        (b"ECRT\2\5", "transport 2"),
        (b"2CRT\xff\xff\4\7", "inside its header"),
        (with_one_zone(frequency=0), "frequency of 0"),
        (without_clock(), "no NewTrace"),
        (with_one_zone(events={"CpuProfiler.EventBatchV3": (6, {"Other": "bytes"})}), "without a field"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_refusals(read, trace, cause):
    result = read(trace, status=1)
    assert zones(result) == [] and cause in fault(result)[1]


@pytest.mark.parametrize("compress", [False, True])
def test_a_cut_packet_gives_its_whole_events(tprof, compress):
    trace = Trace()
    trace.specs("a")
    before = trace.to_bytes()
    for time in range(1, 60, 10):
        trace.batch(2, (time, "enter", 1), (time + 5, "leave"))
    last = packet(2, b"".join(data for stream, data in trace.pieces if stream == 2), compress)
    counts = set()
    for size in range(1, len(last)):
        result = tprof("zones", "--format=jsonl", "-", stdin=before + last[:size], status=1)
        found = zones(result)
        assert found == [(0, 1, time, time + 5, "a") for time in range(1, 60, 10)][: len(found)]
        assert fault(result) == (len(before), "the file ends inside a packet")
        counts.add(len(found))
    assert counts == set(range(6))


def test_an_endless_event_is_refused_at_the_limit(tprof):
    trace = with_one_zone()
    start = packet(3, pack("<H", trace.uids["CpuProfiler.EventBatchV3"] << 1 | 1))
    # Four literals, a match that repeats them, and eight more: 15,308 empty aux blocks.
    lz4 = b"\x4f\2\0\0\0\4\0" + b"\xff" * 240 + b"\1\x80" + b"\2\0\0\0" * 2
    empty_blocks = pack("<HHH", 6 + len(lz4), 0x8003, 4 * 15308) + lz4
    result = tprof(
        "zones", "--format=jsonl", "-", stdin=trace.to_bytes() + start + empty_blocks * 1200, status=1
    )
    assert zones(result) == ONE_ZONE and "limit of 64 MiB" in fault(result)[1]


def test_timed_scopes_wait_for_a_batch_only_up_to_the_limit(tprof):
    trace = Trace()
    trace.specs("a")
    trace.timed(2, 5, True)
    trace.add(2, "Cpu.Load")
    trace.timed(2, 5, False)
    scopes = packet(2, b"".join(data for stream, data in trace.pieces if stream == 2) * 2000)
    before = trace.to_bytes()
    trace.batch(2, (1, "enter", 1), (2, "leave"))
    for count, total, lost in (262, 1, {}), (263, 0, {"times moved because scopes overlap": 2}):
        data = before + scopes * count + packet(*trace.pieces[-1])
        result = tprof("stats", "--format=jsonl", "-", stdin=data)
        figures = {row["name"]: (row["calls"], row["total_ns"]) for row in rows(result)}
        assert figures == {"Load": (2000 * count + 1, 0), "a": (1, total)} and losses(result) == lost


def test_a_pipe_leaves_no_scratch_file(tprof, tmp_path):
    options = {"stdin": SAMPLE.read_bytes(), "env": {**os.environ, "TMPDIR": str(tmp_path)}}
    tprof("zones", "-", **options)
    tmp_path.rmdir()
    assert b"cannot create a scratch file" in tprof("zones", "-", status=2, **options).stderr
