"""Lays the cases out as files, and describes them in the manifest."""

import json
from pathlib import Path

from . import model, requirements
from .case import Case
from .cases import all_cases
from .cases.captures import CAPTURES

INPUT_SUFFIXES = {"stream": "tprof", "framing": "despiker", "seek": "seek-input", "write": "events.tsv"}


class Files:
    """Stores each content once, so a write case shares its read case's files and captures stay in place."""

    def __init__(self) -> None:
        self.generated = {"golden/empty": b""}
        self._paths = {path.read_bytes(): f"captures/{path.name}" for path in sorted(CAPTURES.glob("*.*"))}
        self._paths[b""] = "golden/empty"

    def add(self, name: str, suffix: str, content: bytes) -> str:
        if content not in self._paths:
            self._paths[content] = f"golden/{name}.{suffix}"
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
            mode: files.add(case.name, "tprof" if mode == "write" else f"{mode}.tsv", content)
            for mode, content in case.expected.items()
        },
        **case.details,
    }


def _requirement_entry(name: str, text: str) -> dict[str, object]:
    test = requirements.TESTED_ELSEWHERE.get(name)
    return {"id": name, "text": text, **({"test": test} if test else {})}


def _one_a_line(entries: list[dict[str, object]]) -> str:
    return "[\n" + ",\n".join("  " + json.dumps(entry) for entry in entries) + "\n ]"


def generate() -> dict[str, bytes]:
    """Every generated file, by its path under vectors/."""
    files = Files()
    cases = [_case_entry(case, files) for case in all_cases()]
    rules = [_requirement_entry(*rule) for rule in requirements.extract(requirements.SPEC.read_text("utf-8"))]
    names = json.dumps([name.decode() for name in model.VARIABLE_NAMES])
    manifest = (
        f'{{\n "version": 1,\n "variable_names": {names},\n'
        f' "requirements": {_one_a_line(rules)},\n "cases": {_one_a_line(cases)}\n}}\n'
    )
    return {**files.generated, "manifest.json": manifest.encode()}


def write(folder: Path) -> None:
    """Brings `folder` up to date. Files already right keep their dates, so they cause no rebuild."""
    files = {folder / name: content for name, content in generate().items()}
    for path in sorted((folder / "golden").rglob("*")):
        if path.is_file() and path not in files:
            path.unlink()
    for path, content in files.items():
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
