"""The committed vectors are what the generator writes, fit their schema, and cover what they should."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

from vectors.generator import manifest
from vectors.generator.v1 import model
from vectors.generator.v2 import model as model2

VECTORS = Path(__file__).resolve().parents[1]
MANIFESTS = {suffix: json.loads((VECTORS / f"manifest{suffix}.json").read_bytes()) for suffix in ("", "2")}
CASES = {case["name"]: case for described in MANIFESTS.values() for case in described["cases"]}
each_version = pytest.mark.parametrize("suffix", MANIFESTS, ids=["1", "2"])


def schema(suffix):
    return jsonschema.Draft7Validator(json.loads((VECTORS / f"manifest{suffix}.schema.json").read_bytes()))


def generated_files(folder):
    paths = [folder / "manifest.json", folder / "manifest2.json", *folder.glob("golden*/**/*")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def names_a_test(reference):
    """FILE::NAME, where FILE defines a pytest or Criterion test called NAME."""
    file, _, name = reference.partition("::")
    path = VECTORS.parent / file
    definition = rf"^(def {name}\(|Test\(\w+, {name}\b)"
    return bool(name and path.is_file() and re.search(definition, path.read_text("utf-8"), re.MULTILINE))


def test_regenerating_changes_no_byte_and_leaves_no_stale_file(tmp_path):
    (tmp_path / "golden").mkdir()
    (tmp_path / "golden/stale.tprof").write_bytes(b"\x01")
    (tmp_path / "golden/empty").write_bytes(b"damaged")
    manifest.write(tmp_path)
    fresh, committed = generated_files(tmp_path), generated_files(VECTORS)
    changed = sorted(name for name in {*fresh, *committed} if fresh.get(name) != committed.get(name))
    assert changed == [], "run `make vectors`"


@each_version
def test_manifest_fits_its_schema(suffix):
    jsonschema.Draft7Validator.check_schema(schema(suffix).schema)
    schema(suffix).validate(MANIFESTS[suffix])


@pytest.mark.parametrize(
    "suffix, name, field",
    [
        ("", "tail/zeros-1", "error"),
        ("", "stray/end-alone", "findings"),
        ("", "write/bad-end-first", "first_bad_line"),
        ("", "basic/empty", "reason"),
        ("2", "v2-end/first", "error"),
        ("2", "v2-unfinished/after-head", "findings"),
        ("2", "v2-write/bad-end-first", "first_bad_line"),
    ],
)
def test_schema_notices_a_missing_field(suffix, name, field):
    case = {key: value for key, value in CASES[name].items() if key != field}
    assert not schema(suffix).is_valid({**MANIFESTS[suffix], "cases": [case]})


def test_names_are_unique():
    assert len(CASES) == sum(len(described["cases"]) for described in MANIFESTS.values())


def test_every_file_is_there_and_used():
    used = {path for case in CASES.values() for path in (case["input"], *case["expected"].values())}
    assert [path for path in used if not (VECTORS / path).is_file()] == []
    others = {"manifest.json", "manifest2.json", "golden/.gitattributes", "golden2/.gitattributes"}
    assert set(generated_files(VECTORS)) - used == others


@each_version
def test_every_requirement_has_a_case_or_else_a_test(suffix):
    cases, rules = MANIFESTS[suffix]["cases"], MANIFESTS[suffix]["requirements"]
    cited = {name for case in cases for name in case["requirements"]}
    assert cited == {rule["id"] for rule in rules if "test" not in rule}
    assert [rule["test"] for rule in rules if "test" in rule and not names_a_test(rule["test"])] == []


@pytest.mark.parametrize("suffix, oracle", [("", model), ("2", model2)])
def test_every_error_class_and_finding_has_a_case(suffix, oracle):
    cases = MANIFESTS[suffix]["cases"]
    assert {case["error"]["class"] for case in cases if "error" in case} == set(oracle.ERROR_CLASSES)
    found = {finding["class"] for case in cases for finding in case.get("findings", [])}
    assert found == set(oracle.FINDINGS)


def test_every_capture_is_a_case():
    inputs = {VECTORS / case["input"] for case in CASES.values()}
    assert {*VECTORS.glob("captures/*.tprof"), *VECTORS.glob("captures/*.despiker")} - inputs == set()


def test_every_fault_of_the_original_has_a_case_or_a_test():
    table = (VECTORS / "original-faults.md").read_text("utf-8")
    rows = [line.split(" | ") for line in table.splitlines() if line.startswith("| ")][1:]
    assert len(rows) == 14
    for row in rows:
        references = re.findall(r"`([^`]+)`", row[-1])
        assert references, row[0]
        assert [name for name in references if name not in CASES and not names_a_test(name)] == []


def test_write_cases_hold_only_whole_requests():
    """Annex B.2 promises this to adapters."""
    for case in CASES.values():
        if case["kind"] == "write":
            events = model.parse_events((VECTORS / case["input"]).read_text("ascii"))
            wanting = [
                (index + 1, event.time)
                for index, event in enumerate(events)
                if event.kind in ("zone_start", "int", "uint", "float")
            ]
            assert wanting == [
                (index, event.time) for index, event in enumerate(events) if event.kind == "info"
            ]
            assert all(event.time < 2**57 for event in events)
