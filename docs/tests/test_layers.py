"""Holds the C sources to the rules of docs/architecture.md: code depends downward only, with no circles, and
nothing reads another layer's private fields or headers.

A file depends on those that it includes, and on those whose symbols its object needs."""

import collections
import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEADERS = "refcodec/include/tprof"
CAPTURE = ["tools/capture", "tools/base"]
RUNNER = ["conformance/runner", "conformance/adapters", "conformance/generator"]

# A layer is a folder with all below it. Those outside refcodec/ may also use the library's public headers.
MAY_USE = {
    HEADERS: [],
    "refcodec/codec": [],
    "refcodec/read": ["refcodec/codec"],
    "refcodec/parallel": ["refcodec/platform", "refcodec/read", "refcodec/codec"],
    "refcodec/record": ["refcodec/codec"],
    "refcodec/platform": [],
    "refcodec/session": ["refcodec/platform", "refcodec/record", "refcodec/read", "refcodec/codec"],
    "tools/base": [],
    "tools/capture": ["tools/base"],
    "tools/analysis": CAPTURE,
    "tools/formats": ["tools/analysis", *CAPTURE],
    "tools/report": ["tools/analysis", *CAPTURE],
    "conformance/generator": [],
    "conformance/adapters": [],
    "conformance/runner": [*RUNNER, "tools/formats", "tools/base"],
    "tools/cli": ["tools/report", "tools/formats", "tools/analysis", *CAPTURE, *RUNNER],
    "examples": [],
}
FREESTANDING = [HEADERS, "refcodec/codec", "refcodec/read", "refcodec/record"]
FREESTANDING_HEADERS = {"stdatomic.h", "stdbool.h", "stddef.h", "stdint.h"}

# The part of the validator that needs threads has a folder of its own, but is not another layer.
PART_OF = {"refcodec/parallel": "refcodec/read"}

SOURCES = {
    str(path.relative_to(ROOT)): path.read_text()
    for folder in [*MAY_USE, "tools", "bench", "fuzz"]
    for path in (ROOT / folder).rglob("*.[ch]")
    if "tests" not in path.relative_to(ROOT).parts
}


def layer_of(path):
    return next((layer for layer in MAY_USE if path.startswith(layer + "/")), path.partition("/")[0])


def is_library(path):
    return path.startswith("refcodec/")


def includes(path):
    for name in re.findall(r'^#\s*include ["<](.*)[">]', SOURCES[path], re.M):
        folders = (Path(path).parent, ".", "refcodec/include")
        places = (os.path.normpath(f"{folder}/{name}") for folder in folders)
        yield next((place for place in places if place in SOURCES), name)


@functools.cache
def dependencies(build):
    """Pairs of a file and one that it uses."""
    objects = {f"{build}/obj/{path[:-2]}.o": path for path in SOURCES if path.endswith(".c")}
    listing = subprocess.check_output(["nm", "-gAP", *filter(os.path.exists, objects)], text=True)
    symbols = [(objects[file], name, kind) for file, name, kind in re.findall(r"(.*): (\S+) (\S)", listing)]
    homes = {name: path for path, name, kind in symbols if kind != "U" and layer_of(path) in MAY_USE}
    return {(path, homes[name]) for path, name, kind in symbols if kind == "U" and name in homes} | {
        (path, used) for path in SOURCES for used in includes(path) if used in SOURCES
    }


def expect_none(uses):
    assert not uses, "".join(f"\n{user} uses {used}" for user, used in sorted(uses))


def may_use(path, used):
    layer = layer_of(path)
    if layer == "fuzz" or layer == layer_of(used):  # a harness may look inside what it tests
        return True
    if is_library(used) and not is_library(path):
        return used.endswith(".c") or str(Path(used).parent) == HEADERS
    if layer == "bench":
        return layer_of(used) != "fuzz"
    return layer_of(used) in [HEADERS, *MAY_USE[layer]]


def test_code_depends_downward_and_on_no_private_header(build):
    assert ("refcodec/read/pieces.c", "refcodec/codec/decoder.c") in dependencies(build)
    expect_none({pair for pair in dependencies(build) if not may_use(*pair)})


def test_no_files_form_a_circle(build):
    """A .c file and its .h count as one."""
    edges = {(path[:-2], used[:-2]) for path, used in dependencies(build) if path[:-2] != used[:-2]}
    reach = collections.defaultdict(set)
    for user, used in edges:
        reach[user].add(used)
    for middle in list(reach):
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    expect_none({(user, used) for user, used in edges if user in reach[used]})


@pytest.mark.parametrize("layer", FREESTANDING)
def test_the_freestanding_layers_include_no_hosted_header(layer):
    used = {name for path in SOURCES if layer_of(path) == layer for name in includes(path)}
    assert used - set(SOURCES) <= FREESTANDING_HEADERS


# A comment says "private" of the fields after it, or of the whole struct that follows it.
PRIVATE_FIELDS = re.compile(
    r"(?:Private\.|is private\.) \*/\n(?:typedef struct \w+ \{\n)?(.*?)^\}", re.M | re.S
)
DECLARATOR = re.compile(r"(\w+)(?:\[[^]]*\])?(?=[,;](?![^(]*\)))")


def mark_private_fields(header, names):
    """The header, with its private fields deprecated so that a compiler reports each use. Adds to `names`."""

    def mark(fields):
        code = re.sub(r"/\*.*?\*/", "", fields[1], flags=re.S)
        names.update(DECLARATOR.findall(code))
        marked = DECLARATOR.sub(rf'\g<0> __attribute__((deprecated("private to {header}")))', code)
        return fields[0].replace(fields[1], marked)

    return PRIVATE_FIELDS.sub(mark, SOURCES[header])


def owns(path, header):
    """Whether the file's layer defines one of the header's functions. All the library shares internal/."""
    if not is_library(path):
        return False
    layer = PART_OF.get(layer_of(path), layer_of(path))
    code = "".join(text for other, text in SOURCES.items() if layer_of(other) == layer)
    functions = re.compile(r"^\w[\w *]*[ *(](tprof\w+)\)?\(", re.M)
    declared = set(functions.findall(SOURCES[header]))
    return "/internal/" in header or not declared or bool(declared & set(functions.findall(code)))


def test_nothing_reads_the_private_fields_of_another_layer(build, tmp_path):
    shutil.copytree(ROOT / HEADERS, tmp_path / HEADERS)
    names = set()
    for header in SOURCES:
        if layer_of(header) == HEADERS:
            (tmp_path / header).write_text(mark_private_fields(header, names))
    suspect = re.compile(rf"(\.|->)({'|'.join(names)})\b")
    compiled = {path for path, _ in dependencies(build) if os.path.exists(f"{build}/obj/{path[:-2]}.o")}
    files = [path for path in compiled if path.endswith(".c")]
    files = [path for path in files if suspect.search(SOURCES[path] + SOURCES.get(path[:-1] + "h", ""))]
    result = subprocess.run(
        ["gcc", "-fsyntax-only", "-D_GNU_SOURCE", "-I.", f"-I{build}/generated", "-isystem"]
        + [tmp_path / "refcodec/include", *files],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    warning = r"^([\w/.]+):\d+:\d+: warning: .(\w+). is deprecated: private to (\S+)"
    uses = set(re.findall(warning, result.stderr, re.M))
    assert ("refcodec/read/pieces.c", "carry", f"{HEADERS}/decoder.h") in uses
    foreign = {pair for pair in {(path, header) for path, _, header in uses} if not owns(*pair)}
    expect_none({(path, f"{field} of {header}") for path, field, header in uses if (path, header) in foreign})
