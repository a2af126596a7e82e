"""Runs the scenarios beside this file. TPROF_SCENARIOS names a build of them with a sanitizer."""

import errno
import json
import os
import re
import signal
import subprocess
import time

import pytest

IS_SANITIZED = "TPROF_SCENARIOS" in os.environ


class Scenarios:
    def __init__(self, build, tprof, folder):
        self.program = os.environ.get("TPROF_SCENARIOS", build / "tests/session_scenarios")
        self.tprof, self.folder, self.output = tprof, folder, folder / "out"

    def start(self, name, stdout=subprocess.PIPE, **settings):
        environment = {"TPROF_OUTPUT": "out", **settings}
        environment["TSAN_OPTIONS"] = "atexit_sleep_ms=0 halt_on_error=1"
        environment["ASAN_OPTIONS"] = f"detect_leaks={int(name != 'fork')}"
        return subprocess.Popen([self.program, name], env=environment, cwd=self.folder, bufsize=0,
                                stdin=subprocess.PIPE, stdout=stdout, stderr=subprocess.PIPE)

    def finish(self, process, status=0):
        """Answers standard error, and saves any standard output as the capture."""
        try:
            output, errors = process.communicate(timeout=120)
        finally:
            process.kill()
        assert process.returncode == status and b"Sanitizer" not in errors, errors.decode()
        if output:
            self.output.write_bytes(output)
        return errors.decode()

    def run(self, name, status=0, **settings):
        return self.finish(self.start(name, **settings), status)

    def records(self, command, file="out"):
        assert b"canonical multi-thread" in self.tprof("validate", "--strict", self.folder / file).stdout
        lines = self.tprof(command, "--format=jsonl", self.folder / file).stdout.splitlines()
        return json.loads(b"[" + b",".join(lines) + b"]")

    def zones(self, file="out"):
        return [zone for zone in self.records("zones", file) if zone["name"] != "tprof:meta"]

    def names(self, file="out"):
        return [zone["name"] for zone in self.zones(file)]

    def total(self, variable):
        return sum(record["value"] for record in self.records("vars") if record["name"] == variable)

    def all_zones_end(self, file="out"):
        listing = self.tprof("dump", "--format=listing", self.folder / file).stdout
        return listing.count(b"\tzone_start\t") == listing.count(b"\tzone_end\t") > 0

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


@pytest.fixture
def scenarios(build, tprof, tmp_path):
    return Scenarios(build, tprof, tmp_path)


def numbered(count):
    return [str(number).zfill(number % 50) for number in range(count)]


def result_in(errors):
    return tuple(map(int, re.search(r"^result (\d+) (\d+)$", errors, re.M).groups()))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def holds(path, text, count=1):
    return lambda: path.exists() and path.read_bytes().count(text) >= count


@pytest.mark.parametrize("settings", [{}, {"TPROF_OUTPUT": "-"}, {"TPROF_CLOCK": "monotonic"},
                                      {"TPROF_FLIGHT_MIB": "1"}])
def test_the_environment_starts_a_session(scenarios, settings):
    scenarios.output.write_bytes(b"an older and longer file" * 100)
    assert scenarios.run("few", **settings) == ""
    assert scenarios.names() == numbered(3)


@pytest.mark.parametrize("settings, message", [
    ({"TPROF_OUTPUT": ""}, "^$"),
    ({"TPROF_OUTPUT": "missing/out"}, "cannot record to missing/out: No such file"),
    ({"TPROF_FLIGHT_MIB": "1.5"}, "TPROF_FLIGHT_MIB must be a whole number"),
    ({"TPROF_FLIGHT_MIB": "1", "TPROF_SLOW_FRAME_MS": "5ms"}, "TPROF_SLOW_FRAME_MS must be a number"),
    ({"TPROF_SLOW_FRAME_MS": "5"}, "needs TPROF_FLIGHT_MIB"),
    ({"TPROF_FLIGHT_MIB": "1", "TPROF_SLOW_FRAME_MS": "16.7"}, '"frame" took over 16.7 ms, so nothing was'),
])
def test_settings_that_write_nothing(scenarios, settings, message):
    assert re.search(message, scenarios.run("few", **settings))
    assert scenarios.files() == []


def test_bad_options_are_refused(scenarios):
    scenarios.run("bad-options")
    assert scenarios.files() == []


def test_every_event_is_saved_once_while_threads_run(scenarios):
    assert result_in(scenarios.run("flush-while-recording")) == (0, 0)
    zones = scenarios.zones()
    threads = sorted([zone["name"] for zone in zones if zone["thread"] == index] for index in range(3))
    assert threads == [[f"tprof:thread={name}", *numbered(10000), "left open"] for name in "abc"]
    assert scenarios.all_zones_end()


def test_indices_are_reused_last_and_renamed(scenarios):
    assert result_in(scenarios.run("threads-in-turn")) == (0, 0)
    zones = scenarios.zones()
    names = [zone for zone in zones if zone["name"].startswith("tprof:thread=")]
    names.sort(key=lambda zone: zone["start_ns"])
    assert [zone["thread"] for zone in names[:1024]] == list(range(1024))
    assert [zone["name"] for zone in names[1024:]] == [f"tprof:thread=thread {n}" for n in range(1024, 1100)]
    assert [zone["level"] for zone in zones] == [1] * 2200
    assert scenarios.all_zones_end()


def test_threads_beyond_the_limit_are_reported(scenarios):
    errors = scenarios.run("threads-at-once")
    assert result_in(errors) == (0, 18) and "18 events were dropped" in errors
    assert scenarios.total("tprof:dropped_events") == 18
    names = scenarios.names()
    assert names.count("0") == 1024 and "tprof:mark=after" in names


def test_sessions_restart_while_threads_record(scenarios):
    scenarios.run("restart")
    assert scenarios.files() == ["run0", "run1", "run2", "run3"]
    for file in scenarios.files():
        assert "outer" in scenarios.names(file) and scenarios.all_zones_end(file)


def test_nesting_may_outgrow_a_block(scenarios):
    assert result_in(scenarios.run("deep")) == (0, 0)
    assert [zone["level"] for zone in scenarios.zones()] == list(range(5000, 0, -1))
    assert scenarios.all_zones_end()


@pytest.mark.parametrize("name, status, also", [
    ("exit", 7, "tprof:mark=at exit"),
    ("exit-while-recording", 0, "outer"),
    pytest.param("main-thread-exits", 0, "left open",
                 marks=pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer's own thread never ends")),
])
def test_exit_ends_the_open_zones(scenarios, name, status, also):
    assert scenarios.run(name, status) == ""
    assert {"left open", also} <= set(scenarios.names()) and scenarios.all_zones_end()


@pytest.mark.parametrize("cause", [signal.SIGKILL, signal.SIGABRT])
def test_a_hung_threads_zone_survives_a_crash(scenarios, cause):
    process = scenarios.start("hang")
    wait_until(holds(scenarios.output, b"hangs"))
    if cause == signal.SIGKILL:
        process.kill()
    scenarios.finish(process, -cause)
    assert scenarios.names() == [*numbered(100), "the zone in which this thread hangs"]


@pytest.mark.parametrize("name, in_parent, in_child", [
    ("fork", ["0", "parent"], ["child"]),
    ("exec", ["parent"], numbered(3)),
])
def test_a_child_records_beside_its_parent(scenarios, name, in_parent, in_child):
    scenarios.run(name)
    parent, child = scenarios.files()
    assert re.fullmatch(r"out\.\d+", child)
    assert (scenarios.names(parent), scenarios.names(child)) == (in_parent, in_child)


@pytest.mark.parametrize("name, message", [("fork", "cannot share - with its parent"), ("exec", "busy")])
def test_a_child_keeps_out_of_its_parents_pipe(scenarios, name, message):
    assert message in scenarios.run(name, TPROF_OUTPUT="-")
    assert set(scenarios.names()) - {"0"} == {"parent"} and scenarios.files() == ["out"]


def test_a_full_disk_leaves_a_whole_file_that_notes_the_loss(scenarios):
    errors = scenarios.run("small-disk")
    error, lost = result_in(errors)
    names = scenarios.names()
    assert error == errno.EFBIG and errors.count("cannot write to") == 1
    assert len(names) > 1000 and names == numbered(len(names))
    assert 3 * len(names) + lost >= 60000
    assert scenarios.total("tprof:dropped_events") == lost or scenarios.output.stat().st_size > 99900


def test_a_disk_with_no_room_is_reported(scenarios):
    error, lost = result_in(scenarios.run("lot", TPROF_OUTPUT="/dev/full"))
    assert error == errno.ENOSPC and lost >= 60000


def test_a_closed_pipe_does_not_kill_the_program(scenarios):
    reader, writer = os.pipe()
    os.close(reader)
    errors = scenarios.run("lot", stdout=writer, TPROF_OUTPUT="-")
    os.close(writer)
    assert result_in(errors)[0] == errno.EPIPE and "events could not be written" in errors


def test_a_slow_reader_makes_threads_wait(scenarios):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    process = scenarios.start("lot", stdout=writer, TPROF_OUTPUT="-")
    os.close(writer)
    with open(reader, "rb") as pipe:
        first = pipe.read(1)
        time.sleep(0.1)
        scenarios.output.write_bytes(first + pipe.read())
    assert result_in(scenarios.finish(process)) == (0, 0)
    assert scenarios.names() == numbered(20000)
    assert scenarios.total("tprof:wait_ns") > 0


def test_dropping_is_counted_exactly(scenarios):
    process = scenarios.start("drop", TPROF_OUTPUT="-")
    assert process.stderr.readline() == b"recorded\n"
    error, lost = result_in(scenarios.finish(process))
    *inner, outer = scenarios.zones()
    assert error == 0 and lost == scenarios.total("tprof:dropped_events") == 3 * (20000 - len(inner)) > 0
    assert outer["name"] == "outer" and {zone["level"] for zone in inner} == {2}


def test_a_dump_reopens_zones_and_keeps_thread_names(scenarios):
    assert "cannot dump to missing/file" in scenarios.run("flight")
    assert scenarios.files() == ["named", "out", "out.2"]
    assert 0.7 < scenarios.output.stat().st_size / 2**20 < 1.01
    assert scenarios.output.read_bytes() == (scenarios.folder / "out.2").read_bytes()
    zones = scenarios.zones()
    kept = [zone["name"] for zone in zones if zone["level"] == 3]
    assert kept == numbered(60000)[-len(kept):]
    assert {(zone["thread"], zone["name"], zone["duration_ns"]) for zone in zones if zone["level"] < 3} == {
        (0, "tprof:thread=idle", 0), (0, "asleep", 5000000),
        (1, "tprof:thread=busy", 0), (1, "outer", 5000000), (1, "inner", 5000000)}


def test_a_dump_reopens_deep_zones_without_their_names(scenarios):
    scenarios.run("flight-deep")
    assert scenarios.names() == ["?"] * 6 + ["level"] * 1024


def test_slow_frames_are_dumped_up_to_a_limit(scenarios):
    process = scenarios.start("flight-slow")
    for file, frames in (("out", 3), ("out.2", 4)):
        wait_until(holds(scenarios.folder / file, b"tick", frames))
        process.stdin.write(b"\n")
    assert "later ones are not" in scenarios.finish(process)
    assert scenarios.files() == ["out", "out.2"]
    durations = [zone["duration_ns"] // 10**6 for zone in scenarios.zones("out.2") if zone["name"] == "tick"]
    assert durations == [20, 20, 21, 22]


def test_what_follows_a_slow_frame_does_not_push_it_out(scenarios):
    scenarios.run("flight-buried")
    assert scenarios.names()[0] == "tick"
