"""Holds libtprof to the Python model on every byte string of up to 3 bytes.

usage: python3 -m refcodec.assurance.short_inputs PROGRAM

PROGRAM is short_inputs.c, built. Events, findings, zones, variables, error class and offset must agree.
"""
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import Iterator

from vectors.generator.v1 import model

LONGEST = 3


def with_extensions(data: bytes) -> Iterator[bytes]:
    yield data
    if 0 < len(data) < LONGEST:
        for byte in range(256):
            yield from with_extensions(data + bytes([byte]))


def expected_report(data: bytes, decoded: model.Decoded) -> str:
    ending = "%s %d\n" % (decoded.fault or ("done", len(data)))
    if not decoded.events:
        return 3 * ending
    return "".join([model.events_listing(decoded.events), ending,
                    *("%s %d\n" % finding for finding in decoded.findings),
                    model.zones_listing(model.zones(decoded.events)), ending,
                    model.vars_listing(model.variables(decoded.events)), ending])


def check(program: str, opening: bytes) -> Counter[str]:
    printed = subprocess.run([program, *map(str, opening)], check=True, capture_output=True, text=True).stdout
    classes: Counter[str] = Counter()
    for data, report in zip(with_extensions(opening), printed.split(";")[:-1], strict=True):
        decoded = model.decode(data)
        if report != (expected := expected_report(data, decoded)):
            raise SystemExit(f"on {data.hex(' ')}, libtprof gives\n{report}but the model\n{expected}")
        classes[decoded.stream_class] += 1
    return classes


def main() -> None:
    openings = [b"", *(bytes([byte]) for byte in range(256))]
    with ProcessPoolExecutor() as pool:
        classes = sum(pool.map(check, [sys.argv[1]] * len(openings), openings), Counter[str]())
    print(f"{classes.total()} byte strings read as the model reads them:",
          ", ".join(f"{count} {name}" for name, count in sorted(classes.items())))


if __name__ == "__main__":
    main()
