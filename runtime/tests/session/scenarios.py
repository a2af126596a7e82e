"""Runs the scenarios beside this file, and reads their captures.

TPROF_SCENARIOS names the folder of another build's test programs: one with a sanitizer, or one for Windows,
which the command in TPROF_WINE runs.
"""

import json
import os
import re
import subprocess
import time
from collections import defaultdict, namedtuple
from pathlib import Path

import pytest

WINE = os.environ.get("TPROF_WINE")
IS_SANITIZED = "TPROF_SCENARIOS" in os.environ and not WINE
posix_only = pytest.mark.skipif(bool(WINE), reason="Windows has no such thing")
unsanitized = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer takes this over, or has no such build")
native_only = pytest.mark.skipif("TPROF_SCENARIOS" in os.environ, reason="it builds its own programs")

DUMP_MARK = "tprof dump: "
Event = namedtuple("Event", "thread time kind name file line numbers")
Zone = namedtuple("Zone", "thread name level start duration")
NAMED = {"zone_start", "span", "int", "uint", "float", "double", "mark", "thread_name"}
LOST, STRAY_ENDS, LEFT_OPEN = "012"


def parse_event(line):
    thread, at, kind, *rest = line.split("\t")
    name, file, number = rest[:3] if kind in NAMED else ("", "", 0)
    texts = (bytes.fromhex(text).decode() for text in (name, file))
    return Event(int(thread), int(at), kind, *texts, int(number), rest[3:] if kind in NAMED else rest)


class Capture:
    """A valid file of version 2. Its zones are in the order they end, with the unfinished ones last."""

    def __init__(self, tprof, path):
        verdict = tprof("validate", path).stdout
        assert b"restating" not in verdict, verdict
        lines = tprof("dump", "--format=listing2", path).stdout.decode().splitlines()
        self.header, self.is_whole = lines[0].split("\t"), lines[-1] == "end"
        self.events = [parse_event(line) for line in lines[1:len(lines) - self.is_whole]]
        self.zones, stacks, last = [], defaultdict(list), {}
        for event in self.events:
            last[event.thread] = event.time
            if event.kind == "zone_start":
                stacks[event.thread].append(event)
            elif event.kind == "zone_end":
                self.end_zone(stacks[event.thread], event.time)
        self.all_zones_end = not any(stacks.values())
        for thread, stack in stacks.items():
            while stack:
                self.end_zone(stack, last[thread])
        self.names = [zone.name for zone in self.zones]
        marks = self.of_kind("mark")
        self.marks = [mark.name for mark in marks if not mark.name.startswith(DUMP_MARK)]
        self.causes = [(mark.thread, mark.name.removeprefix(DUMP_MARK)) for mark in marks
                       if mark.name.startswith(DUMP_MARK)]

    def end_zone(self, stack, end):
        start = stack.pop()
        self.zones.append(Zone(start.thread, start.name, len(stack) + 1, start.time, end - start.time))

    def of_kind(self, kind):
        return [event for event in self.events if event.kind == kind]

    def dropped(self, reason):
        return sum(int(event.numbers[1]) for event in self.of_kind("dropped") if event.numbers[0] == reason)


class Scenarios:
    def __init__(self, build, tprof, folder):
        self.programs = Path(os.environ.get("TPROF_SCENARIOS", build / "tests"))
        self.program = "session_scenarios.exe" if WINE else "session_scenarios"
        self.tprof, self.folder, self.output = tprof, folder, folder / "out"

    def start(self, *arguments, stdout=subprocess.PIPE, **settings):
        environment = {name: value for name, value in os.environ.items() if name.startswith("WINE")}
        environment["TSAN_OPTIONS"] = "atexit_sleep_ms=0 halt_on_error=1"
        environment["ASAN_OPTIONS"] = "detect_leaks=0"  # the session never calls malloc
        return subprocess.Popen([*([WINE] if WINE else []), self.programs / self.program, *arguments],
                                env={**environment, "TPROF_OUTPUT": "out", **settings}, cwd=self.folder,
                                bufsize=0, stdin=subprocess.PIPE, stdout=stdout, stderr=subprocess.PIPE)

    def finish(self, process, status=0):
        """Returns standard error, and saves any standard output as the capture. Status None is any but 0."""
        try:
            output, errors = process.communicate(timeout=120)
        finally:
            process.kill()
        assert process.returncode == status or (status is None and process.returncode), errors.decode()
        assert b"Sanitizer" not in errors, errors.decode()
        if output:
            self.output.write_bytes(output)
        # Wine 10 itself may complain when a program exits while another of its threads runs.
        return re.sub(r"wine client error:.*\n?", "", errors.decode().replace("\r\n", "\n"))

    def run(self, *arguments, status=0, **settings):
        return self.finish(self.start(*arguments, **settings), status)

    def capture(self, file="out"):
        return Capture(self.tprof, self.folder / file)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def contents(self):
        """The marks and zones of each file, the named one first."""
        assert all(re.fullmatch(r"out(\.\d+(-\d+)?)?", file) for file in self.files())
        return [capture.marks + capture.names for capture in map(self.capture, self.files())]

    def version_1(self, command, file="out"):
        """What the command prints of a file in version 1, which must be canonical."""
        assert b"canonical multi-thread" in self.tprof("validate", "--strict", self.folder / file).stdout
        lines = self.tprof(command, "--format=jsonl", self.folder / file).stdout.splitlines()
        return json.loads(b"[" + b",".join(lines) + b"]")


def numbered(count):
    return [str(number).zfill(number % 50) for number in range(count)]


def numbers_in(errors, label="result"):
    return tuple(map(int, re.search(rf"^{label} (\d+) (\d+)$", errors, re.M).groups()))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def holds(path, text):
    return lambda: path.exists() and text in path.read_bytes()
