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

ROOT = Path(__file__).parents[2]
HEADERS = "refcodec/include/tprof"
FREESTANDING_HEADERS = {"stdatomic.h", "stdbool.h", "stddef.h", "stdint.h"}
ON_TOP = ["bench", "examples", "fuzz", "conformance/selftest", "refcodec/assurance"]

SOURCE_FILES = [
    str(path.relative_to(ROOT))
    for folder in ["bench", "conformance", "examples", "fuzz", "refcodec", "runtime", "tools", "vectors"]
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".c", ".h", ".cpp", ".py", ".js", ".mjs", ".rs")
]
SOURCES = {
    path: (ROOT / path).read_text()
    for path in SOURCE_FILES
    if path.endswith((".c", ".h")) and "/tests/" not in path
}


def read_layers():
    """Each folder of the manual's table, with all that it may use. A row can name only rows below it."""
    tree = (ROOT / "docs/architecture.md").read_text().split("\n## ")[1]
    layers = {HEADERS: set()}
    for folders, used in reversed(re.findall(r"^\| `(\S+)` \|.*\|(.*)\|$", tree, re.M)):
        below = {layer for name in re.findall(r"`(\S+)`", used) for layer in expand(name)}
        for folder in expand(folders):
            if folder == folders or folder not in layers:  # a folder's own row beats a pattern
                layers[folder] = below.union([HEADERS], *(layers[layer] for layer in below))
    return layers


def expand(pattern):
    return [str(path.relative_to(ROOT)) for path in ROOT.glob(pattern) if path.is_dir()]


MAY_USE = read_layers()


def layer_of(path):
    """The innermost folder that the table names."""
    return next(str(folder) for folder in Path(path).parents if str(folder) in [*MAY_USE, *ON_TOP])


def is_library(path):
    return path.startswith(("refcodec/", "runtime/")) and layer_of(path) in MAY_USE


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
    if layer in (layer_of(used), "fuzz"):  # a harness may look inside what it tests
        return True
    if is_library(used) and not is_library(path):
        return used.endswith(".c") or str(Path(used).parent) == HEADERS
    if layer in ON_TOP:
        return layer_of(used) in MAY_USE
    return layer_of(used) in MAY_USE[layer] or (path, layer_of(used)) == ("tools/cli/main.c", "conformance")


def test_code_depends_downward_and_on_no_private_header(build):
    assert ("refcodec/read/pieces.c", "refcodec/codec/decoder.c") in dependencies(build)
    expect_none({pair for pair in dependencies(build) if not may_use(*pair)})


def test_no_files_form_a_circle(build):
    edges = dependencies(build)
    reach = collections.defaultdict(set)
    for user, used in edges:
        reach[user].add(used)
    for middle in list(reach):
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    expect_none({(user, used) for user, used in edges if user in reach[used]})


def test_the_conformance_suite_uses_no_analysis_report_or_foreign_format():
    used = {layer.removeprefix("tools/") for layer in MAY_USE["conformance"] if layer.startswith("tools/")}
    assert used == {"base", "capture", "formats/common", "formats/v1", "formats/v2"}


def test_the_reference_codec_includes_no_hosted_header():
    paths = [path for path in SOURCES if path.startswith("refcodec/") and is_library(path)]
    assert {name for path in paths for name in includes(path)} - set(paths) <= FREESTANDING_HEADERS


def test_no_folder_holds_over_30_source_files():
    folder, count = collections.Counter(map(os.path.dirname, SOURCE_FILES)).most_common(1)[0]
    assert count <= 30, folder


def test_a_version_is_a_folder_except_in_the_names_that_users_write():
    numbered = {path for path in SOURCES if re.search(r"(?<!/v)2\.[ch]$", path) and layer_of(path) != HEADERS}
    assert numbered == {"fuzz/candidate2.h", "fuzz/example_decoder2.c"}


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


# The part of the validator that needs threads shares the other part's fields.
PART_OF = {"runtime/validation": "refcodec/read"}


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
