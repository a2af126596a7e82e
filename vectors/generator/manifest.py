"""Lays the cases out as files, and describes them in the manifest."""

import json
from pathlib import Path

from . import requirements
from .case import Case
from .v1 import cases, model
from .v1.cases.captures import CAPTURES
from .v2 import cases as cases2

INPUT_SUFFIXES = {"stream": "tprof", "framing": "despiker", "seek": "seek-input", "write": "events.tsv"}
INPUT_SUFFIXES |= {"file2": "tprof2", "write2": "events2.tsv"}
OUTPUT_SUFFIXES = {"write": "tprof", "write2": "kept.tsv"}


class Files:
    """Stores each content once, so a write case shares its read case's files and captures stay in place."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.generated = {f"{folder}/empty": b""}
        self._paths = {path.read_bytes(): f"captures/{path.name}" for path in sorted(CAPTURES.glob("*.*"))}
        self._paths[b""] = f"{folder}/empty"

    def add(self, name: str, suffix: str, content: bytes) -> str:
        if content not in self._paths:
            self._paths[content] = f"{self._folder}/{name.removeprefix('v2-')}.{suffix}"
            self.generated[self._paths[content]] = content
        return self._paths[content]


def _case_entry(case: Case, files: Files) -> dict[str, object]:
    return {
        "name": case.name,
        "kind": case.kind,
        "class": case.stream_class,
        "reason": case.reason,
        "requirements": case.requirements,
        "input": files.add(case.name, INPUT_SUFFIXES[case.kind], case.input),
        "expected": {
            mode: files.add(case.name, OUTPUT_SUFFIXES.get(mode, f"{mode}.tsv"), content)
            for mode, content in case.expected.items()
        },
        **case.details,
    }


def _requirement_entry(name: str, text: str) -> dict[str, object]:
    test = requirements.TESTED_ELSEWHERE.get(name)
    return {"id": name, "text": text, **({"test": test} if test else {})}


def _one_a_line(entries: list[dict[str, object]]) -> str:
    return "[\n" + ",\n".join("  " + json.dumps(entry) for entry in entries) + "\n ]"


def _generate(version: int, members: list[Case], spec: Path, preamble: str = "") -> dict[str, bytes]:
    suffix = "" if version == 1 else version
    files = Files(f"golden{suffix}")
    entries = [_case_entry(case, files) for case in members]
    rules = [_requirement_entry(*rule) for rule in requirements.extract(spec.read_text("utf-8"))]
    manifest = (
        f'{{\n "version": {version},\n{preamble}'
        f' "requirements": {_one_a_line(rules)},\n "cases": {_one_a_line(entries)}\n}}\n'
    )
    return {**files.generated, f"manifest{suffix}.json": manifest.encode()}


def generate() -> dict[str, bytes]:
    """Every generated file, by its path under vectors/."""
    names = json.dumps([name.decode() for name in model.VARIABLE_NAMES])
    first = _generate(1, cases.all_cases(), requirements.SPEC, f' "variable_names": {names},\n')
    # Inside each folder, so that Git converts no line endings in a copy of it either.
    attributes = {f"{folder}/.gitattributes": b"* -text\n" for folder in ("golden", "golden2")}
    return first | _generate(2, cases2.all_cases(), requirements.SPEC2) | attributes


def write(folder: Path) -> None:
    """Brings `folder` up to date. Files already right keep their dates, so they cause no rebuild."""
    files = {folder / name: content for name, content in generate().items()}
    for path in sorted(folder.glob("golden*/**/*")):
        if path.is_file() and path not in files:
            path.unlink()
    for path, content in files.items():
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
