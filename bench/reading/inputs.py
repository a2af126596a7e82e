"""The files that the cases read. Each is made on first use, in TMPDIR, and has no name."""

import functools
import os
import struct
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

File = IO[bytes]
CYCLES_PER_TICK = 300


class settings:
    build = Path("build")
    is_quick = False


def scaled(amount: int) -> int:
    return (amount + 99) // 100 if settings.is_quick else amount


@dataclass(frozen=True)
class Input:
    """What a shell line prints, when its standard input is `source`; or else what `convert` makes of that."""

    line: str = ""
    source: "Input | None" = None
    convert: Callable[[File], Iterator[bytes]] | None = None
    size: int = 0  # for $SIZE, which --quick scales
    is_framed: bool = False
    counted_as: "Input | None" = None  # the same events in version 1, if this is not that

    def through(self, line: str) -> "Input":
        return Input(line, self, counted_as=self.counted_as or self)

    def open(self) -> File:
        file = _made(self)
        file.seek(0)
        os.lseek(file.fileno(), 0, os.SEEK_SET)
        return file

    def count(self, what: str = "events") -> int:
        return _counts(self.counted_as or self)[what]

    def library(self, *words: str) -> list[str]:
        """What bench/library prints for it."""
        command = [str(settings.build / "bench/library"), *["--framed"] * self.is_framed, *words]
        return subprocess.check_output(command, stdin=self.open(), text=True).split()


@functools.cache
def _made(wanted: Input) -> File:
    file = tempfile.TemporaryFile()
    source = wanted.source.open() if wanted.source else None
    if wanted.convert and source:
        file.writelines(wanted.convert(source))
        file.flush()
    else:
        path = f"{settings.build}:{settings.build}/bench:{os.environ['PATH']}"
        quick = "--end=10ms" if settings.is_quick else ""
        variables = os.environ | {"PATH": path, "SIZE": str(scaled(wanted.size)), "QUICK": quick}
        made = subprocess.run(wanted.line, shell=True, stdin=source or subprocess.DEVNULL, stdout=file,
                              stderr=subprocess.PIPE, env=variables, text=True)
        if made.returncode != 0:
            raise SystemExit(f"cannot make an input: {wanted.line}: {made.stderr}")
    os.fsync(file.fileno())  # or the writing back would fall in some trial
    return file


@functools.cache
def _counts(counted: Input) -> dict[str, int]:
    return dict(zip(("events", "zones", "last_time"), map(int, counted.library())))


def forget_all() -> None:
    _made.cache_clear()


def workload(size: int, options: str = "", threads: int = 0) -> Input:
    """A made-up raw stream of about that size, or with `threads` a framing of so many."""
    return Input(f"workload --size=$SIZE --threads={threads} {options}", size=size, is_framed=threads > 0)


def capture(file: str, form: str) -> Input:
    """A capture of a real program. One that was recorded in `form` stays as it is, but for --quick."""
    convert = f"tprof convert --to={form} $QUICK -o - -"
    if file.endswith(form):
        convert = f'if [ "$QUICK" ]; then {convert}; else cat; fi'
    line = f"zstd -dc bench/reading/captures/{file}.zst | {convert}"
    counted = None if form == "despiker" else capture(file, "despiker")
    return Input(line, is_framed=form == "despiker", counted_as=counted)


def _prof_blocks(listing: File) -> Iterator[bytes]:
    """Version 2.1, with a descriptor for each name and a clock of 3 GHz."""
    names: dict[bytes, int] = {}
    threads: dict[bytes, list[bytes]] = defaultdict(list)
    last = 0
    for line in listing:
        *place, start, duration, name = line.split()
        begin, end = int(start) * CYCLES_PER_TICK, (int(start) + int(duration)) * CYCLES_PER_TICK
        block = struct.pack("<HQQIx", 21, begin, end, names.setdefault(name, len(names)))
        threads[place[0] if len(place) > 3 else b""].append(block)
        last = max(last, end)
    texts = [bytes.fromhex(name.decode()) for name in names]
    descriptors = b"".join(
        struct.pack("<HI8xBBH", 18 + len(text), number, 1, 1, len(text) + 1) + text + b"\0\0"
        for number, text in enumerate(texts)
    )
    count = sum(map(len, threads.values()))
    yield struct.pack("<4sIQQQQQQIII4x", b"ysaE", 0x02010000, 1, 10**7 * CYCLES_PER_TICK, 0, last, 21 * count,
                      len(descriptors), count, len(texts), len(threads)) + descriptors
    for number, blocks in enumerate(threads.values(), 1):
        yield struct.pack("<Q6xI", number, len(blocks)) + b"".join(blocks)
    yield b"ysaE"


def _csv_rows(listing: File) -> Iterator[bytes]:
    for line in listing:
        time, kind, payload = line.decode().rstrip("\n").split("\t")
        event = kind.title().replace("_", "")
        if kind == "info":
            payload = bytes.fromhex(payload).decode()
        elif kind in ("int", "uint", "float"):
            number = f"{struct.unpack('>f', bytes.fromhex(payload))[0]:.9g}" if kind == "float" else payload
            event, payload = "Variable", f"{event}: {number}"
        yield f"{event},{time},{payload}\n".encode()


def in_form(native: Input, form: str) -> Input:
    """A version 1 input as a listing, or in the format that `convert --to` calls so, or as .prof or CSV."""
    if form == "prof":
        zones = native.through("tprof zones --format=listing -")
        return Input(source=zones, convert=_prof_blocks, counted_as=native)
    if form == "csv":
        return Input(source=in_form(native, "listing"), convert=_csv_rows, counted_as=native)
    if form == "listing":
        return native.through("tprof dump --format=listing -")
    return native.through(f"tprof convert --to={form} -") if form else native
