"""What a session records, from one thread and from many, and what it tells of mistakes and losses."""

import errno
import os
import re
import signal
import struct
import time

import pytest

from runtime.tests.session.scenarios import (LEFT_OPEN, LOST, STRAY_ENDS, WINE, holds, numbered, numbers_in,
                                             posix_only, unsanitized, wait_until)

MS = 10**6


@pytest.mark.parametrize("settings", [{}, {"TPROF_OUTPUT": "-"}, {"TPROF_CLOCK": "monotonic"},
                                      {"TPROF_FLIGHT_MIB": "1"}, {"TPROF_FORMAT": "tprof2"}])
def test_the_environment_starts_a_session(scenarios, settings):
    before = time.time_ns()
    assert scenarios.run("few", **settings) == ""
    capture = scenarios.capture()
    assert capture.names == numbered(3) and capture.is_whole
    _, name, wall_start, _, process, zone_cost = capture.header
    assert bytes.fromhex(name).decode() == scenarios.program
    assert before <= int(wall_start) <= time.time_ns() and int(process) > 0 and int(zone_cost) > 0


@pytest.mark.parametrize("settings, message", [
    ({"TPROF_OUTPUT": ""}, "^$"),
    ({"TPROF_OUTPUT": "missing/out"}, "cannot record to missing/out: No such file"),
    ({"TPROF_OUTPUT": "long" * 2000}, "cannot record to"),
    ({"TPROF_FORMAT": "json"}, "TPROF_FORMAT must be"),
    ({"TPROF_FLIGHT_MIB": "1.5"}, "TPROF_FLIGHT_MIB must be a whole number"),
    ({"TPROF_FLIGHT_MIB": "1", "TPROF_SLOW_FRAME_MS": "5ms"}, "TPROF_SLOW_FRAME_MS must be a number"),
    ({"TPROF_SLOW_FRAME_MS": "5"}, "needs TPROF_FLIGHT_MIB"),
    ({"TPROF_FLIGHT_MIB": "1", "TPROF_SLOW_FRAME_MS": "16.7"}, "took over 16.7 ms, so nothing was"),
])
def test_settings_that_write_nothing(scenarios, settings, message):
    assert re.search(message, scenarios.run("few", **settings))
    assert scenarios.files() == []


def test_bad_options_are_refused(scenarios):
    scenarios.run("bad-options")
    assert scenarios.files() == []


def test_each_kind_of_event_is_kept_whole(scenarios, root):
    assert scenarios.run("each-kind") == ""
    capture = scenarios.capture()
    assert [(event.kind, *event.numbers) for event in capture.events if event.name == event.kind] == [
        ("int", "-5000000000"), ("uint", str(2**64 - 1)), ("double", struct.pack(">d", 0.1).hex()),
        ("float", struct.pack(">f", 0.5).hex())]
    assert capture.marks == ["x" * 65536]
    literal = 'joined "literal"'
    assert capture.names == ["record_each_kind", literal, "even", literal, "odd", "x" * 65536, "?", "cut"]
    first, second = (int(event.numbers[0]) for event in capture.of_kind("frame"))
    assert first < second or (WINE and first == second)
    placed = [event for event in capture.events if event.file]
    assert {event.name for event in placed} == {"record_each_kind", literal, "int", "uint", "double", "float"}
    value = next(event for event in placed if event.name == "uint")
    assert '"uint"' in (root / value.file).read_text().splitlines()[value.line - 1]


def test_version_1_gets_each_kind_narrowed_and_counted(scenarios):
    assert "5 values or names were narrowed" in scenarios.run("each-kind", TPROF_FORMAT="despiker")
    values = {row["name"]: row["value"] for row in scenarios.version_1("vars")}
    assert values == pytest.approx({"int": -5e9, "uint": 2**64, "double": 0.1, "float": 0.5})
    data = scenarios.output.read_bytes()
    assert data.count(b"tprof:frame") == 2 and b"\xfftprof:mark=" + b"x" * 244 in data


def test_a_random_mixture_of_calls_comes_back_as_it_was_made(scenarios):
    assert scenarios.run("mixture") == ""
    events = [event for event in scenarios.capture().events if event.kind not in ("wait", "heartbeat")]
    expected = (scenarios.folder / "expected").read_text().splitlines()
    assert [" ".join([event.kind, event.name, *event.numbers]).strip() for event in events] == expected


def test_a_thread_has_the_counts_that_a_recorder_on_a_buffer_would(scenarios):
    scenarios.run("counts")


@posix_only
@unsanitized
def test_exit_handlers_that_a_signal_runs_inside_the_session_do_not_hang(scenarios):
    assert "last moments are missing" in scenarios.run("exit-inside", status=signal.SIGUSR1, TPROF_OUTPUT="-")


def test_a_scope_ends_the_zone_at_its_level(scenarios):
    assert scenarios.run("paused-scope") == ""
    assert [(zone.name, zone.level) for zone in scenarios.capture().zones] == [
        ("before", 2), ("after", 2), ("last", 2), ("outer", 1)]


@unsanitized
def test_run_time_names_stay_right_when_the_sites_run_out(scenarios):
    scenarios.run("many-names")
    assert scenarios.capture().names == [str(i // 3) for i in range(3 * 34000)]


@pytest.mark.parametrize("version", ["tprof2", "despiker"])
def test_every_event_is_saved_once_while_threads_run(scenarios, version):
    assert scenarios.run("flush-while-recording", TPROF_FORMAT=version) == "result 0 0\n"
    if version == "tprof2":
        capture = scenarios.capture()
        assert sorted(event.name for event in capture.of_kind("thread_name")) == ["a", "b", "c"]
        zones = [(zone.thread, zone.name) for zone in capture.zones]
    else:
        rows = scenarios.version_1("zones")
        zones = [(row["thread"], row["name"]) for row in rows if not row["name"].startswith("tprof:")]
    for index in range(3):
        assert [name for thread, name in zones if thread == index] == [*numbered(10000), "all"]


def test_each_of_many_short_threads_is_itself(scenarios):
    assert scenarios.run("threads-in-turn") == "result 0 0\n"
    capture = scenarios.capture()
    assert [(zone.thread, zone.name) for zone in capture.zones] == [(i, str(i)) for i in range(1100)]
    assert [(event.thread, event.name) for event in capture.of_kind("thread_name")] == [
        (i, str(i)) for i in range(1024)]


def test_version_1_reuses_indices_last_and_renames_them(scenarios):
    assert scenarios.run("threads-in-turn", TPROF_FORMAT="despiker") == "result 0 0\n"
    threads = {row["name"]: row["thread"] for row in scenarios.version_1("zones")}
    assert [threads[str(i)] for i in range(1100)] == [i % 1024 for i in range(1100)]
    assert scenarios.output.read_bytes().count(b"tprof:thread=thread 1") == 1100 - 1024


@unsanitized
def test_only_version_1_limits_the_threads_that_record_at_once(scenarios):
    assert scenarios.run("threads-at-once") == "result 0 0\n"
    assert scenarios.capture().names == ["waiting"] * 1030
    errors = scenarios.run("threads-at-once", TPROF_FORMAT="despiker")
    assert numbers_in(errors)[1] >= 6 and "1024 threads" in errors
    assert [row["name"] for row in scenarios.version_1("zones")].count("waiting") >= 1024
    assert b"tprof:dropped_events" in scenarios.output.read_bytes()


def test_sessions_restart_while_threads_record(scenarios):
    assert scenarios.run("restart") == ""
    assert scenarios.files() == ["run0", "run1", "run2", "run3"]
    for capture in map(scenarios.capture, scenarios.files()):
        assert "outer" in capture.names and capture.all_zones_end and capture.is_whole


def test_a_call_that_the_stop_overtakes_is_no_loss(scenarios):
    assert scenarios.run("stop-while-full") == ""


def test_nesting_may_outgrow_the_ring_and_the_restating(scenarios):
    assert numbers_in(scenarios.run("deep")) == (0, 0)
    capture = scenarios.capture()
    assert [zone.level for zone in capture.zones] == list(range(5000, 0, -1)) and capture.all_zones_end


def test_a_handle_records_to_whichever_thread_uses_it(scenarios):
    assert scenarios.run("shared-handle") == ""
    zones = scenarios.capture().zones
    assert sorted((zone.thread, zone.level) for zone in zones) == [(i // 5000, 1) for i in range(15000)]


def test_zones_that_end_on_another_thread_are_reported_and_spoil_no_frame(scenarios):
    assert re.search(r"stray ends: 4; zones left open: 4\b.*span", scenarios.run("ends-elsewhere"))
    capture = scenarios.capture()
    assert [zone.name for zone in capture.zones if zone.level == 1] == ["frame"] * 20
    assert (capture.dropped(STRAY_ENDS), capture.dropped(LEFT_OPEN)) == (4, 4)


@posix_only
def test_a_coroutine_carries_a_zone_and_a_span_to_another_thread(scenarios):
    assert scenarios.run("coroutine") == ""
    capture = scenarios.capture()
    assert [(zone.thread, zone.duration // MS) for zone in capture.zones if zone.name == "worker"] == [
        (0, 2), (1, 2)]
    spans = [(event.name, int(*event.numbers) // MS) for event in capture.of_kind("span")]
    assert spans[:2] == [("held", 2), ("a span with a temporary name", 2)] and spans[4:] == [("moved", 0)]
    assert spans[2] != spans[3] and all(name.startswith("x" * 240) for name, _ in spans[2:4])


@posix_only
@unsanitized
@pytest.mark.parametrize("flushing", [[], ["flushing"]])
def test_scopes_that_cross_keep_their_starts_and_ends(scenarios, flushing):
    assert scenarios.run("fibers", "inner", *flushing) == ""
    capture = scenarios.capture()
    assert [(span.name, (span.time - int(*span.numbers)) // MS, span.time // MS)
            for span in capture.of_kind("span")] == [("inner", 2, 4), ("slow", 2, 104)]
    assert capture.zones[-1] == (0, "quick", 1, MS, 2 * MS)


@posix_only
@unsanitized
def test_the_writer_is_neither_pinned_nor_real_time(scenarios):
    scenarios.run("pinned")


@unsanitized
def test_each_of_65279_sites_has_its_whole_name_and_its_line(scenarios):
    assert scenarios.run("many-sites") == ""
    starts = scenarios.capture().of_kind("zone_start")
    assert [(int(start.name), start.line) for start in starts] == [(i, (i + 1) % 65280) for i in range(65280)]


def test_a_span_ends_on_another_thread(scenarios):
    assert scenarios.run("span") == ""
    (span,) = scenarios.capture().events
    assert (span.name, span.time, span.numbers) == ("load level", 5003 * MS, [str(5001 * MS)])
    scenarios.output.unlink()
    assert scenarios.run("span", TPROF_FORMAT="despiker") == ""
    assert re.search(rb"(?s)tprof:span=load level.*duration_s.*duration_ns", scenarios.output.read_bytes())


@pytest.mark.parametrize("arguments", [[], ["flushing"]])
def test_time_goes_on_when_the_counter_restarts(scenarios, arguments):
    assert scenarios.run("clock-restarts", *arguments) == ""
    capture = scenarios.capture()
    assert [(zone.start / MS, zone.duration / MS) for zone in capture.zones] == [
        (10 * i, 10) for i in range(6)]
    assert [event.time for event in capture.of_kind("mark")] == [10 * MS, 60 * MS]
    assert [event.numbers for event in capture.of_kind("span")] == [[str(60 * MS)]]


@posix_only
def test_a_signal_handlers_zones_are_kept_or_counted(scenarios):
    errors = scenarios.run("timer")
    rounds, signals = numbers_in(errors, "counts")
    capture = scenarios.capture()
    assert [(zone.name, zone.level) for zone in capture.zones if zone.name != "handler"] == [
        ("inner", 2), ("outer", 1)] * rounds
    lost = numbers_in(errors)[1]
    assert lost == capture.dropped(LOST) == 2 * (signals - capture.names.count("handler"))
    assert ("signal handler" in errors) == (lost > 0) and "stray" not in errors


@posix_only
@unsanitized
def test_zones_inside_malloc_need_no_message(scenarios):
    scenarios.program = "session_zoned_malloc"
    assert scenarios.run() == ""
    assert scenarios.capture().names.count("asked for") == 2000


@pytest.mark.parametrize("name, status", [("exit", 7), ("exit-while-recording", 0)])
def test_exit_ends_the_open_zones(scenarios, name, status):
    assert scenarios.run(name, status=status) == ""
    capture = scenarios.capture()
    assert "exiting" in capture.names and capture.all_zones_end and capture.is_whole
    assert capture.marks == ["at exit"] * (name == "exit")


@pytest.mark.parametrize("name", [
    "no-end", pytest.param("main-thread-exits", marks=[unsanitized, posix_only])])
def test_a_zone_that_never_ends_is_reported(scenarios, name):
    assert "zones left open: 1" in scenarios.run(name)
    capture = scenarios.capture()
    assert capture.names == ["left open"] and capture.all_zones_end and capture.dropped(LEFT_OPEN) == 1


@pytest.mark.parametrize("cause", [signal.SIGKILL, signal.SIGABRT])
def test_a_hung_threads_zone_survives_a_crash(scenarios, cause):
    process = scenarios.start("hang")
    wait_until(lambda: holds(scenarios.output, b"hangs")() and len(scenarios.capture().names) == 101)
    if cause == signal.SIGKILL:
        process.kill()
    scenarios.finish(process, None if WINE else -cause)
    capture = scenarios.capture()
    assert capture.names == [*numbered(100), "the zone in which this thread hangs"] and not capture.is_whole


@posix_only
def test_a_full_disk_leaves_a_valid_file_that_notes_the_loss(scenarios):
    errors = scenarios.run("small-disk")
    error, lost = numbers_in(errors)
    capture = scenarios.capture()
    assert error == errno.EFBIG and errors.count("cannot write to") == 1 and not capture.is_whole
    assert len(capture.names) > 1000 and capture.names == numbered(len(capture.names))
    assert len(capture.of_kind("zone_start") + capture.of_kind("zone_end")) + lost == 40000
    assert capture.dropped(LOST) == lost or scenarios.output.stat().st_size > 99900


@posix_only
def test_a_disk_with_no_room_is_reported(scenarios):
    assert numbers_in(scenarios.run("lot", TPROF_OUTPUT="/dev/full")) == (errno.ENOSPC, 40000)


def test_a_closed_pipe_does_not_kill_the_program(scenarios):
    reader, writer = os.pipe()
    os.close(reader)
    errors = scenarios.run("lot", stdout=writer, TPROF_OUTPUT="-")
    os.close(writer)
    assert numbers_in(errors) == (errno.EPIPE, 40000) and "events could not be written" in errors


def test_dropping_is_counted_exactly(scenarios):
    process = scenarios.start("drop", TPROF_OUTPUT="-")
    while not process.stderr.readline().startswith(b"recorded"):
        assert process.poll() is None
    errors = scenarios.finish(process)
    error, lost = numbers_in(errors)
    capture = scenarios.capture()
    assert error == 0 and lost == capture.dropped(LOST) == 2 * (20201 - len(capture.zones)) > 0
    levels = {"outer": 1, "first": 2, "second": 2}
    assert all(zone.level == levels.get(zone.name, 3) for zone in capture.zones) and "stray" not in errors


def test_a_site_made_at_run_time_has_its_place_in_every_session(scenarios):
    scenarios.run("made-sites")
    update, bare = ("update", "ai.lua", 7), ("?", "", 0)
    for file in ["out", "second"]:
        starts = scenarios.capture(file).of_kind("zone_start")
        assert [(at.name, at.file, at.line) for at in starts] == [update, *[update, bare, update] * 2]
