"""Every command, on bad files and with a system that fails it."""

import gzip
import os
import random
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STREAM = ROOT / "vectors/captures/game_loop.tprof"
LISTING = STREAM.with_suffix(".events.tsv")
FRAMING = ROOT / "vectors/captures/despiker_2threads.despiker"
FORMATS = ["tprof", "despiker", "chrome", "folded", "utrace"]

# IN and OUT stand for files.
PRINTERS = [
    "dump IN",
    "dump --explain IN",
    "zones IN",
    "vars IN",
    "validate IN",
    "stats IN",
    "tree IN",
    "frames IN",
    "diff IN IN",
]
WRITERS = [
    "encode -o OUT IN",
    "recover -o OUT IN",
    "report -o OUT IN",
    *(f"convert --to={to} -o OUT IN" for to in FORMATS),
]
READERS = [command for command in PRINTERS + WRITERS if not command.startswith("encode")]
OTHERS = ["conform"]


def arguments(command, source=None, target="-"):
    source = source or (LISTING if command.startswith("encode") else STREAM)
    return [{"IN": source, "OUT": target}.get(word, word) for word in command.split()]


def copy_of_input(command, folder):
    copy = folder / "input"
    copy.write_bytes(arguments(command)[-1].read_bytes())
    return copy


def conform_arguments(build):
    return ["conform", "--filter=basic/empty", "--", build / "tprof-adapter"]


@pytest.fixture(scope="module")
def samples(tprof):
    """A small file of each input format."""
    made = {
        to: tprof("convert", f"--to={to}", "--end=3ms", FRAMING).stdout
        for to in ["despiker", "chrome", "utrace"]
    }
    return {
        **made,
        "tprof": tprof("convert", "--to=tprof", "--end=10ms", STREAM).stdout,
        "easy-profiler": next(ROOT.glob("tools/**/values.prof")).read_bytes(),
        "gzip": gzip.compress(made["despiker"], mtime=0),
        "zstd": subprocess.run(["zstd"], input=made["utrace"], capture_output=True, check=True).stdout,
        "csv": b"ZoneStart,5,\nInfo,5,frame\nVariable,6,Int:-2\nInfo,6,v\nZoneEnd,9,\n",
    }


@pytest.fixture
def failing_system(build):
    return {
        **os.environ,
        "LD_PRELOAD": str(build / "tests/failing_system.so"),
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }


@pytest.mark.parametrize("first", ["help", "--help", "-h"])
@pytest.mark.parametrize("second", ["help", "--help", "-h"])
def test_help_on_help_is_the_help(tprof, first, second):
    assert tprof(first, second).stdout == tprof("--help").stdout


def test_every_command_is_listed_here(tprof):
    commands = re.findall(r"^  (\w+)  ", tprof("--help").stdout.decode(), re.MULTILINE)
    assert set(commands) == {command.split()[0] for command in PRINTERS + WRITERS + OTHERS}


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    "damage, cause", [(b"\x42\x81", "truncated"), (b"\x42\x81\x01\x02", "unmarked-group")]
)
def test_damage_is_named_and_the_intact_part_is_given(tprof, tmp_path, command, damage, cause):
    source = copy_of_input(command, tmp_path)
    intact = tprof(*arguments(command, source)).stdout
    source.write_bytes(STREAM.read_bytes() + damage)
    result = tprof(*arguments(command, source), status=1)
    assert cause.encode() in result.stderr and b"%d" % STREAM.stat().st_size in result.stderr
    if not command.startswith(("validate", "report")):
        assert result.stdout.startswith(intact)


@pytest.mark.parametrize("command", READERS)
def test_cut_and_flipped_files_of_every_format(tprof, tmp_path, samples, command):
    chance = random.Random(command)
    source = tmp_path / "input"
    for name, sample in samples.items():
        for attempt in range(6):
            place = chance.randrange(len(sample))
            flipped = bytearray(sample)
            flipped[place] ^= 1 << chance.randrange(8)
            source.write_bytes(sample[:place] if attempt % 2 else flipped)
            result = tprof(*arguments(command, source, tmp_path / "out"), status=None)
            if result.returncode == 2:
                assert (
                    command in ("dump --explain IN", "recover -o OUT IN") and b"this is" in result.stderr
                ), name
            elif result.returncode != 0:
                assert result.returncode == 1 and re.search(rb"bytes? \d+", result.stderr), (name, place)


@pytest.mark.parametrize("command", PRINTERS + WRITERS)
def test_an_empty_file_is_said_to_hold_no_capture(tprof, tmp_path, command):
    (tmp_path / "empty").touch()
    result = tprof(*arguments(command, tmp_path / "empty", tmp_path / "out"), status=int("diff" in command))
    assert (tmp_path / "out").exists() == (command in WRITERS), result.stderr
    assert b"holds no capture" in result.stderr or command.startswith("encode")


@pytest.mark.parametrize("command", PRINTERS + WRITERS)
@pytest.mark.parametrize(
    "content", [b"\x89PNG\r\n\x1a\n" + bytes(range(1, 256)), b"Dear reader,\n"], ids=["image", "text"]
)
def test_a_wrong_kind_of_file_harms_no_output(tprof, tmp_path, command, content):
    (tmp_path / "input").write_bytes(content)
    (tmp_path / "out").write_text("precious")
    assert b"byte 0" in tprof(*arguments(command, tmp_path / "input", tmp_path / "out"), status=1).stderr
    assert (tmp_path / "out").read_text() == "precious"
    assert len(list(tmp_path.iterdir())) == 2 or command.startswith("recover")


@pytest.mark.parametrize("command", PRINTERS + WRITERS)
def test_an_input_that_cannot_be_read(tprof, tmp_path, command):
    assert b"Is a directory" in tprof(*arguments(command, tmp_path, tmp_path / "out"), status=2).stderr
    assert (
        b"No such file" in tprof(*arguments(command, tmp_path / "missing", tmp_path / "out"), status=2).stderr
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", PRINTERS + WRITERS)
def test_a_file_that_shrinks(tprof, tmp_path, failing_system, command):
    source = copy_of_input(command, tmp_path)
    result = tprof(
        *arguments(command, source, tmp_path / "out"), status=2, env={**failing_system, "SHRINK_FILE": source}
    )
    assert b"shrank" in result.stderr
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("command", PRINTERS + WRITERS + OTHERS)
def test_a_full_disk_and_a_closed_pipe(build, command):
    line = [build / "tprof", *(conform_arguments(build) if command == "conform" else arguments(command))]
    reader, writer = os.pipe()
    os.close(reader)
    with open("/dev/full", "wb") as full, open(writer, "wb") as pipe:
        on_full, on_pipe = (subprocess.run(line, stdout=out, stderr=subprocess.PIPE) for out in (full, pipe))
    assert on_full.returncode == 2 and b"No space left" in on_full.stderr
    assert on_pipe.returncode == 128 + signal.SIGPIPE and b"pipe" not in on_pipe.stderr


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/{}", "link"])
@pytest.mark.parametrize("mode", ["wb", "ab"])
def test_an_open_file_is_written_where_it_stands(tprof, build, tmp_path, command, name, mode):
    with open(tmp_path / "log", mode, buffering=0) as log:
        (tmp_path / "link").symlink_to(f"/proc/self/fd/{log.fileno()}")
        log.write(b"before")
        line = [build / "tprof", *arguments(command, target=name.format(log.fileno()))]
        subprocess.run(line, stdout=log, pass_fds=[log.fileno()], cwd=tmp_path, check=True)
        log.write(b"after")
    assert (tmp_path / "log").read_bytes() == b"before" + tprof(*arguments(command)).stdout + b"after"


def test_a_file_that_another_process_has_open_is_added_to(tprof, tmp_path):
    with open(tmp_path / "log", "ab", buffering=0) as log:
        log.write(b"before")
        tprof("convert", "--to=tprof", "-o", f"/proc/{os.getpid()}/fd/{log.fileno()}", STREAM)
    assert (tmp_path / "log").read_bytes() == b"before" + STREAM.read_bytes()


@pytest.mark.parametrize("command", WRITERS)
def test_links_stay_links(tprof, tmp_path, command):
    (tmp_path / "folder").mkdir()
    (tmp_path / "out").symlink_to("folder/next")
    (tmp_path / "folder/next").symlink_to("target")
    for _ in ["dangling", "whole"]:
        tprof(*arguments(command, target=tmp_path / "out"))
        assert (tmp_path / "out").is_symlink() and (tmp_path / "folder/next").is_symlink()
        assert (tmp_path / "folder/target").read_bytes() == tprof(*arguments(command)).stdout
    (tmp_path / "loop").symlink_to("loop")
    assert b"symbolic links" in tprof(*arguments(command, target=tmp_path / "loop"), status=2).stderr


def test_a_made_up_name_replaces_nothing(tprof, tmp_path):
    for name in ["out", "out.partial"]:
        (tmp_path / name).write_text("precious")
    (tmp_path / "out.partial2").symlink_to("nowhere")
    damaged = STREAM.read_bytes() + b"\x42"
    result = tprof("convert", "--to=tprof", "-o", "out", "-", stdin=damaged, status=1, cwd=tmp_path)
    assert b"out.partial3" in result.stderr and (tmp_path / "out.partial3").read_bytes() == damaged[:-1]
    assert (tmp_path / "out.partial").read_text() == "precious" and (tmp_path / "out.partial2").is_symlink()


@pytest.mark.parametrize("command", WRITERS)
def test_an_existing_output_survives_a_failed_write(tprof, tmp_path, command):
    target = tmp_path / "out"
    target.write_text("precious")
    result = tprof(
        *arguments(command, target=target),
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert b"File too large" in result.stderr
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "precious"


@pytest.mark.parametrize("command", [command for command in WRITERS if not command.startswith("recover")])
def test_an_existing_output_survives_a_damaged_input(tprof, tmp_path, command):
    source = copy_of_input(command, tmp_path)
    source.write_bytes(source.read_bytes() + b"\x42")
    (tmp_path / "out").write_text("precious")
    assert b"out.partial" in tprof(*arguments(command, source, tmp_path / "out"), status=1).stderr
    assert (tmp_path / "out").read_text() == "precious"
    assert (tmp_path / "out.partial").read_bytes() == tprof(*arguments(command, source), status=1).stdout


def test_an_interrupted_run_leaves_nothing(build, tmp_path):
    with subprocess.Popen(
        [build / "tprof", "encode", "-o", tmp_path / "out", "-"], stdin=subprocess.PIPE
    ) as running:
        while not list(tmp_path.iterdir()):
            assert running.poll() is None
            time.sleep(0.01)
        running.terminate()
        assert running.wait() == -signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", PRINTERS + WRITERS)
def test_the_input_is_never_overwritten(tprof, build, tmp_path, command):
    source = copy_of_input(command, tmp_path)
    before = source.read_bytes()
    with source.open("ab") as appended:
        results = [
            subprocess.run(
                [build / "tprof", *arguments(command, source)], stdout=appended, stderr=subprocess.PIPE
            )
        ]
    if command in WRITERS:
        (tmp_path / "soft").symlink_to(source)
        os.link(source, tmp_path / "hard")
        results += [
            tprof(*arguments(command, source, tmp_path / name), status=None)
            for name in ["input", "soft", "hard"]
        ]
    assert all(result.returncode == 2 and b"both input and output" in result.stderr for result in results)
    assert source.read_bytes() == before


def fail_allocations_in_turn(tprof, line, environment, folder):
    """Fails each early allocation, then ever sparser ones. The run says so, or its result is whole."""
    whole = tprof(*line).stdout
    marker = folder / "failed"
    number = 1
    while True:
        result = tprof(
            *line, status=None, env={**environment, "FAIL_ALLOCATION": str(number), "FAILED_MARKER": marker}
        )
        if not marker.exists():
            return number
        marker.unlink()
        if result.returncode != 0 or (result.stdout != whole and line[0] != "conform"):
            assert result.returncode == 2 and b"memory" in result.stderr, (
                number,
                result.returncode,
                result.stderr,
            )
        number += 1 + number // 40


@pytest.mark.parametrize("command", PRINTERS + WRITERS + OTHERS)
def test_a_failed_allocation(tprof, build, tmp_path, failing_system, command):
    line = conform_arguments(build) if command == "conform" else arguments(command)
    assert fail_allocations_in_turn(tprof, line, failing_system, tmp_path) > 3


def test_a_failed_allocation_in_each_input_format(tprof, tmp_path, samples, failing_system):
    for sample in samples.values():
        (tmp_path / "input").write_bytes(sample)
        assert fail_allocations_in_turn(tprof, ["zones", tmp_path / "input"], failing_system, tmp_path) > 3
