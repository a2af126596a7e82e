"""The flight recorder."""

import re
import signal

import pytest

from runtime.tests.session.scenarios import WINE, holds, numbered, posix_only, unsanitized, wait_until

MS = 10**6


def test_a_dump_restates_open_zones_and_thread_names(scenarios):
    assert re.search(r"cannot dump to .*missing.file: No such", scenarios.run("flight"))
    assert scenarios.files() == ["named", "out", "out.2"]
    assert 0.7 < scenarios.output.stat().st_size / 2**20 < 1.3
    capture = scenarios.capture()
    kept = [zone.name for zone in capture.zones if zone.level == 3]
    assert 1000 < len(kept) < 50000 and kept == numbered(50000)[-len(kept):] and capture.is_whole
    names = {event.thread: event.name for event in capture.of_kind("thread_name")}
    assert {(names[zone.thread], zone.name, zone.duration) for zone in capture.zones if zone.level < 3} == {
        ("idle", "asleep", 5 * MS), ("busy", "outer", 5 * MS), ("busy", "inner", 5 * MS)}
    assert [(names[thread], cause) for thread, cause in capture.causes] == [
        ("busy", "a call of tprof_session_dump")]


@pytest.mark.parametrize("version", ["tprof2", "despiker"])
def test_a_dump_restates_as_many_levels_as_the_format_allows(scenarios, version):
    scenarios.run("flight-deep", TPROF_FORMAT=version)
    if version == "tprof2":
        names = scenarios.capture().names
    else:
        names = [row["name"] for row in scenarios.version_1("zones")]
    assert names.count("level") == 1024


def test_slow_frames_are_dumped_up_to_a_limit(scenarios):
    process = scenarios.start("flight-slow")
    for file in ("out", "out.2"):
        wait_until(holds(scenarios.folder / file, b"DONE"))
        process.stdin.write(b"\n")
    assert "later ones are not" in scenarios.finish(process)
    assert scenarios.files() == ["out", "out.2"]
    zones = scenarios.capture("out.2").zones
    assert [zone.duration // MS for zone in zones if zone.name == "tick"] == [20, 20, 21, 22]


def test_frame_boundaries_make_slow_frames_too(scenarios):
    assert scenarios.run("flight-boundaries") == ""
    assert scenarios.files() == ["out"]
    capture = scenarios.capture()
    assert [event.time // MS for event in capture.of_kind("frame")] == [100, 120, 141]
    assert capture.causes == [(0, "a frame of 21 ms")]


def test_what_follows_a_slow_frame_does_not_push_it_out(scenarios):
    scenarios.run("flight-buried")
    assert scenarios.capture().names == ["tick"]


def test_a_slow_frame_that_outgrows_the_window_has_its_true_length(scenarios):
    scenarios.run("flight-outgrown")
    capture = scenarios.capture()
    assert "forgotten" not in capture.marks
    assert [(zone.name, zone.duration) for zone in capture.zones] == [("Frame", 500 * MS)]
    scenarios.run("flight-outgrown", TPROF_FORMAT="despiker")
    rows = scenarios.version_1("zones")
    assert [row["duration_ns"] for row in rows if row["name"] == "Frame"] == [500 * MS]


@unsanitized
@pytest.mark.parametrize("how, cause", [
    ("fault", signal.SIGSEGV), ("abort", signal.SIGABRT), ("wait", signal.SIGINT),
    pytest.param("overflow", signal.SIGSEGV, marks=pytest.mark.skipif(bool(WINE), reason="Wine cannot")),
    *(pytest.param("wait", getattr(signal, f"SIG{name}"), marks=posix_only)
      for name in "TERM HUP QUIT PIPE ALRM XCPU XFSZ SYS USR1".split())])
def test_a_dying_program_leaves_a_dump_and_still_dies(scenarios, how, cause):
    process = scenarios.start("die", how, TPROF_FLIGHT_MIB="1", TPROF_SLOW_FRAME_MS="1000")
    if how == "wait":
        assert process.stderr.readline().startswith(b"ready")
        process.send_signal(cause)
    if WINE and how == "wait":  # Wine 8 gives 0, and Wine 10 the last byte of STATUS_CONTROL_C_EXIT
        assert process.wait(timeout=120) in (0, 0x3A)
        scenarios.finish(process, process.returncode)
    else:
        scenarios.finish(process, None if WINE else -cause)
    capture = scenarios.capture()
    assert scenarios.files() == ["out"] and capture.is_whole and capture.names[-1] == "dying"
    ((thread, said),) = capture.causes
    assert (WINE or said == cause.name) and (how == "wait" or thread == capture.zones[-1].thread)


@posix_only
@unsanitized
def test_a_crash_is_dumped_however_many_dumps_came_before(scenarios):
    scenarios.run("crash-late", status=-signal.SIGSEGV)
    causes = [scenarios.capture(file).causes[-1][1] for file in scenarios.files()]
    assert causes == ["a frame of 30 ms", "SIGTERM", "SIGSEGV"]


@posix_only
@unsanitized
def test_a_dump_that_fails_inside_the_allocator_lets_the_program_die(scenarios):
    errors = scenarios.run("dump-in-malloc", status=-signal.SIGABRT, TPROF_FLIGHT_MIB="1", LC_ALL="C.UTF-8")
    assert re.search("cannot dump to .*: File too large", errors)


@posix_only
def test_a_signal_that_the_program_uses_makes_no_dump(scenarios):
    scenarios.run("timer", TPROF_FLIGHT_MIB="1")
    assert scenarios.files() == ["out"] and scenarios.capture().causes == [(0, "the end of the session")]


@posix_only
@pytest.mark.parametrize("how, status, dumps", [
    ("ignored", 0, [["before", "after"]]),
    ("earlier", 0, [["before"], ["before", "after"]]),
    ("later", 0, [["before"], ["before", "after"]]),
    ("exits", signal.SIGTERM, [["before"]]),
])
def test_the_programs_own_handlers_are_respected(scenarios, how, status, dumps):
    scenarios.run("own-handler", how, status=status, TPROF_FLIGHT_MIB="1")
    assert scenarios.contents() == dumps


@posix_only
@unsanitized
@pytest.mark.parametrize("name, status", [("restored-handler", -signal.SIGTERM),
                                          ("small-stack", signal.SIGTERM)])
def test_a_program_that_sets_up_its_signals_ends_as_it_would_have(scenarios, name, status):
    scenarios.run(name, status=status, TPROF_FLIGHT_MIB="1")
    assert scenarios.contents() == [["before"]]
