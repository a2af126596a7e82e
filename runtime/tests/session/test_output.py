"""A recorder never deletes or overwrites a capture."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from runtime.tests.session.scenarios import (WINE, holds, numbered, numbers_in, posix_only, unsanitized,
                                             wait_until)

FEW = numbered(3)
FLIGHT = {"TPROF_FLIGHT_MIB": "1"}


def plugin(scenarios, kind):
    return scenarios.programs / f"session_plugin_{kind}.{'dll' if WINE else 'so'}"


@pytest.mark.parametrize("name, settings, expected", [
    ("helper", {}, [["parent"], FEW]),
    ("read-then-helper", {}, [["before", "after"], FEW]),
    ("helpers-first", {}, [["parent"], FEW, FEW]),
    ("by-name-after-helper", {"TPROF_OUTPUT": ""}, [["parent"], FEW]),
    ("dump-then-helper", FLIGHT, [["parent"], FEW]),
    pytest.param("exec", {}, [FEW, ["before"]], marks=posix_only),
    pytest.param("exec", FLIGHT, [FEW, ["before"]], marks=posix_only),
    pytest.param("fork", {}, [["forking", "parent"], ["child"]], marks=posix_only),
    pytest.param("fork", FLIGHT, [["forking", "parent"], ["child"]], marks=posix_only),
    pytest.param("daemon", {}, [["before"], ["after"]], marks=posix_only),
    pytest.param("daemon", FLIGHT, [["before"], ["after"]], marks=posix_only),
    pytest.param("fork-exec", {}, [["spawn"]], marks=posix_only),
])
def test_each_recorder_gets_a_file_and_says_so(scenarios, name, settings, expected):
    errors = scenarios.run(name, **settings)
    first, *others = scenarios.contents()
    assert first == expected[0] and sorted(others) == sorted(expected[1:])
    assert sorted(re.findall(r"(out\.[-\d]+)\n", errors)) == scenarios.files()[1:] and "stray" not in errors


@posix_only
def test_a_helper_that_outlives_the_program_keeps_its_capture(scenarios):
    process = scenarios.start("outlived")
    process.wait()
    scenarios.finish(process)
    assert scenarios.contents() == [FEW, ["parent"]]


@pytest.mark.parametrize("settings", [{}, FLIGHT])
def test_runs_that_overlap_in_any_way_all_keep_their_captures(scenarios, settings):
    for process in [scenarios.start("few", **settings) for _ in range(12)]:
        scenarios.finish(process)
    assert scenarios.contents() == [FEW] * 12


@posix_only
@unsanitized
def test_a_worker_that_leaves_by_exit_has_an_unfinished_file(scenarios):
    process = scenarios.start("worker")
    wait_until(lambda: len(scenarios.files()) == 2)
    wait_until(holds(scenarios.folder / scenarios.files()[1], b"EVTS"))
    scenarios.finish(process)
    assert scenarios.contents() == [["parent"], ["worker"]]
    assert b"unfinished" in scenarios.tprof("validate", scenarios.folder / scenarios.files()[1]).stdout


@posix_only
def test_a_flight_recorder_saves_its_window_at_each_fork(scenarios):
    scenarios.run("late-daemon", **FLIGHT)
    capture = scenarios.capture()
    assert capture.marks == ["before"] and capture.names[-20000:] == numbered(10000) * 2
    assert not capture.is_whole and scenarios.output.stat().st_size < 3.1 * 2**20


@posix_only
def test_a_flight_recorder_that_ends_unawares_leaves_an_empty_file(scenarios):
    scenarios.run("_exit", **FLIGHT)
    assert scenarios.output.read_bytes() == b""


@pytest.mark.parametrize("how, file", [("./out", "out"), ("other", "other"),
                                       pytest.param("removed", "out", marks=posix_only)])
def test_the_file_that_awaits_a_dump_is_never_in_the_way(scenarios, how, file):
    assert scenarios.run("meddle", how, **FLIGHT) == ""
    capture = scenarios.capture(file)
    assert scenarios.files() == [file] and capture.marks == ["before", "after"] and capture.is_whole


def test_a_path_that_is_named_again_has_the_newest_and_the_older_is_kept(scenarios):
    errors = scenarios.run("start-twice")
    assert scenarios.contents() == [["second", "both"], ["first", "both"]]
    assert errors.count("\n") == errors.count(scenarios.files()[1]) == 1


@unsanitized
@pytest.mark.parametrize("kind", ["archive", "shared", "single"])
def test_a_host_and_a_plugin_each_keep_a_capture(scenarios, kind):
    scenarios.run("host", plugin(scenarios, kind))
    assert scenarios.contents() == [["before", "after", "plugin"], ["plugin"] * 2]


@posix_only
@unsanitized
@pytest.mark.parametrize("kind", ["archive", "shared", "single"])
def test_a_host_that_exports_the_library_shares_its_session(scenarios, kind):
    scenarios.program = "session_scenarios_exporting"
    assert scenarios.run("host", plugin(scenarios, kind)) == ""
    assert scenarios.contents() == [["before", "after", *["plugin"] * 3]]


@unsanitized
@pytest.mark.parametrize("kind, files", [("archive", 3), ("single", 3), ("shared", 3 if WINE else 1)])
def test_every_load_of_a_plugin_survives(scenarios, kind, files):
    scenarios.run("reload", plugin(scenarios, kind))
    assert scenarios.contents() == [["plugin"] * (6 // files)] * files


@posix_only
@unsanitized
@pytest.mark.parametrize("kind", ["archive", "single"])
@pytest.mark.parametrize("how, status", [("default", -signal.SIGTERM), ("handled", signal.SIGTERM)])
def test_a_signal_is_not_passed_to_a_plugin_that_has_gone(scenarios, kind, how, status):
    scenarios.run("plugin-first", plugin(scenarios, kind), how, status=status, **FLIGHT)
    assert scenarios.contents() == [["plugin"] * 2, ["host"]]


@pytest.mark.skipif(not WINE, reason="only Windows has a loader's lock")
def test_a_plugin_that_writes_to_a_pipe_can_be_unloaded(scenarios):
    scenarios.run("unload-while-piping", plugin(scenarios, "archive"),
                  TPROF_OUTPUT=rf"\\.\pipe\{os.getpid()}")
    assert scenarios.capture().names == ["plugin"] * 10002


@posix_only
@pytest.mark.parametrize("settings", [{}, {"TPROF_OUTPUT": "-"}, FLIGHT])
def test_closing_every_descriptor_harms_neither_file(scenarios, settings):
    assert numbers_in(scenarios.run("closefrom", **settings)) == (0, 0)
    assert (scenarios.folder / "save").read_bytes() == b"saved"
    assert scenarios.capture().marks == ["before", "after"]


@pytest.mark.parametrize("settings", [{}, FLIGHT, {**FLIGHT, "TPROF_SLOW_FRAME_MS": "1000"}])
def test_a_new_run_keeps_every_older_file(scenarios, settings):
    scenarios.run("three-dumps", **FLIGHT)
    (scenarios.folder / "out.3").write_text("the user's")
    older = {path.read_bytes() for path in scenarios.folder.iterdir()}
    assert scenarios.run("few", **settings).count("is now in") == 1
    assert older <= {path.read_bytes() for path in scenarios.folder.iterdir()}


@posix_only
def test_a_link_and_its_files_permissions_stay(scenarios):
    private = scenarios.folder / "private"
    private.write_text("older")
    private.chmod(0o600)
    scenarios.output.symlink_to("private")
    scenarios.run("few")
    assert scenarios.output.is_symlink() and scenarios.capture("private").names == FEW
    assert [(scenarios.folder / file).stat().st_mode & 0o777 for file in scenarios.files()] == [0o600] * 3


def test_dumps_skip_a_file_that_is_there(scenarios):
    (scenarios.folder / "out.2").write_text("the user's")
    assert "out.2 is not from this session" in scenarios.run("three-dumps", **FLIGHT)
    assert scenarios.files() == ["out", "out.2", "out.3", "out.4"]
    assert (scenarios.folder / "out.2").read_text() == "the user's"


def test_a_path_may_have_any_characters(scenarios):
    assert scenarios.run("few", TPROF_OUTPUT="запись 記録", LC_ALL="C.UTF-8") == ""
    assert scenarios.capture("запись 記録").names == FEW


@posix_only
@pytest.mark.parametrize("path", ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "log"])
def test_appended_output_is_not_truncated(scenarios, path):
    log = scenarios.folder / "log"
    log.write_bytes(b"earlier\n")
    with log.open("ab") as appended:
        assert scenarios.run("few", stdout=appended, TPROF_OUTPUT=path) == ""
    earlier, capture = log.read_bytes().split(b"\n", 1)
    scenarios.output.write_bytes(capture)
    assert earlier == b"earlier" and scenarios.capture().names == FEW


@pytest.mark.parametrize("name, kept", [("helper", ["parent"]),
                                        pytest.param("fork", ["forking", "parent"], marks=posix_only),
                                        pytest.param("exec", ["before"], marks=posix_only)])
def test_standard_output_holds_one_capture_and_the_rest_are_told(scenarios, name, kept):
    assert "another recorder has it" in scenarios.run(name, TPROF_OUTPUT="-")
    assert scenarios.contents() == [kept]


@posix_only
def test_a_helpers_own_standard_output_gets_no_capture(scenarios):
    assert "cannot record to -" in scenarios.run("redirected-helper", TPROF_OUTPUT="-")
    assert (scenarios.folder / "save").read_bytes() == b"" and scenarios.capture().marks == ["parent"]


@posix_only
def test_a_pipe_with_no_reader_is_told_and_a_helper_gets_a_file(scenarios):
    pipe = scenarios.folder / "pipe"
    os.mkfifo(pipe)
    process = scenarios.start("helper", TPROF_OUTPUT="pipe")
    assert b"waiting for a reader" in process.stderr.readline()
    scenarios.output.write_bytes(pipe.read_bytes())
    scenarios.finish(process)
    assert scenarios.capture().marks == ["parent"] and scenarios.capture(scenarios.files()[2]).names == FEW


@pytest.mark.parametrize("blocks", [True, pytest.param(False, marks=posix_only)])
def test_a_stalled_reader_is_told_and_loses_nothing(scenarios, blocks):
    reader, writer = os.pipe()
    os.set_blocking(writer, blocks)
    process = scenarios.start("lot", stdout=writer, TPROF_OUTPUT="-")
    os.close(writer)
    with open(reader, "rb") as pipe:
        assert b"waiting for the reader" in process.stderr.readline()
        scenarios.output.write_bytes(pipe.read())
    assert scenarios.finish(process) == "result 0 0\n"
    capture = scenarios.capture()
    assert capture.names == numbered(20000) and capture.of_kind("wait")


@posix_only
@unsanitized
@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("setcap"), reason="only root can grant one")
def test_a_program_with_file_capabilities_ignores_the_environment(scenarios):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        program = shutil.copy(scenarios.programs / scenarios.program, folder)
        for output in ("plain", "capable"):
            subprocess.run([program, "few"], env={"TPROF_OUTPUT": output}, cwd=folder, user=65534, check=True)
            if subprocess.run(["setcap", "cap_net_bind_service=ep", program]).returncode != 0:
                pytest.skip("this file system keeps no capabilities")
        assert (folder / "plain").exists() and not (folder / "capable").exists()
