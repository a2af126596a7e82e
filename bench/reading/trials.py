"""The ways of timing one trial. Commands are timed as whole processes, on files in the page cache."""

import contextlib
import json
import os
import tempfile
import time
from dataclasses import dataclass, field

from .inputs import File, Input, scaled, settings


@dataclass
class Trial:
    ns: float
    units: float
    figures: dict[str, float] = field(default_factory=dict)


def library(jobs: str, read: Input, counts_cpu: bool = False) -> Trial:
    """Of several jobs, the fastest counts."""
    ns, zones = read.library(*["--cpu-time"] * counts_cpu, *jobs.split())
    if int(zones) != read.count("zones"):
        raise SystemExit(f"{jobs}: the two versions hold different zones")
    return Trial(float(ns), read.count())


def _run(words: list[str], read: Input, out: File, is_piped: bool, counts_cpu: bool) -> float:
    source = read.open().fileno()
    reader, writer = os.pipe() if is_piped else (source, -1)
    with tempfile.TemporaryFile() as messages:
        standard = (reader, out.fileno(), messages.fileno())
        actions = [(os.POSIX_SPAWN_DUP2, file, number) for number, file in enumerate(standard)]
        start = time.perf_counter_ns()
        child = os.posix_spawnp(words[0], words, os.environ, file_actions=actions)
        if is_piped:
            os.close(reader)
            with contextlib.suppress(BrokenPipeError):
                while os.sendfile(writer, source, None, 1 << 30) > 0:
                    pass
            os.close(writer)
        _, status, usage = os.wait4(child, 0)
        elapsed = time.perf_counter_ns() - start
        if status != 0:
            messages.seek(0)
            raise SystemExit(f"{' '.join(words)}: {messages.read(500).decode(errors='replace')}")
    return float((usage.ru_utime + usage.ru_stime) * 1e9 if counts_cpu else elapsed)


def command(arguments: str, read: Input, per_run: bool = False, out: File | None = None,
            has_peak: bool = False, is_piped: bool = False, counts_cpu: bool = False) -> Trial:
    """In `arguments`, {} stands for the input, which is standard input too."""
    again = f"/proc/{os.getpid()}/fd/{read.open().fileno()}"
    words = [str(settings.build / "tprof"), *arguments.format(again).split(), "-"]
    with tempfile.NamedTemporaryFile() as peak, open(os.devnull, "wb") as nowhere:
        # A child of this large process would count our memory as its own, so GNU time starts the command.
        timer = ["time", "--format=%M", f"--output={peak.name}"] * has_peak
        ns = _run(timer + words, read, out or nowhere, is_piped, counts_cpu)
        figures = {"peak_MiB": int(peak.read()) / 1024} if has_peak else {}
    return Trial(ns, 1 if per_run else read.count(), figures)


def checked_stats(read: Input, is_piped: bool) -> Trial:
    with tempfile.TemporaryFile() as out:
        trial = command("stats --format=jsonl", read, out=out, has_peak=True, is_piped=is_piped)
        out.seek(0)
        if sum(json.loads(row)["calls"] for row in out) != read.count("zones"):
            raise SystemExit("the statistics differ from what was written")
    trial.figures["zones"] = read.count("zones")
    return trial


def _per_byte(ns: float, out: File) -> Trial:
    size = os.fstat(out.fileno()).st_size
    return Trial(ns, size, {"MB_per_s": 1000 * size / ns})


def writing(arguments: str, read: Input) -> Trial:
    with tempfile.TemporaryFile() as out:
        return _per_byte(command(arguments, read, out=out).ns, out)


def bare_write() -> Trial:
    text = b"x" * (128 * 1024)
    with tempfile.TemporaryFile() as out:
        start = time.perf_counter_ns()
        for _ in range(scaled(2000)):
            os.write(out.fileno(), text)
        return _per_byte(time.perf_counter_ns() - start, out)


def packing(plain: Input, utrace: Input) -> Trial:
    """Times zstd -1, and gives the bytes a zone before and after, and in our .utrace export."""
    with tempfile.TemporaryFile() as out:
        ns = _run(["zstd", "-1", "--single-thread"], plain, out, False, False)
        files = {"bytes": plain.open(), "zstd_bytes": out, "utrace_bytes": utrace.open()}
        sizes = {name: os.fstat(file.fileno()).st_size for name, file in files.items()}
    zones = plain.count("zones")
    return Trial(ns, zones, {name: size / zones for name, size in sizes.items()})
