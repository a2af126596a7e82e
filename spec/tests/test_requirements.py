"""Each spec's requirements are well formed, and its tables agree with its model."""

import re

import pytest

from vectors.generator import requirements
from vectors.generator.v1 import model
from vectors.generator.v2 import model as model2

FOLDER = requirements.SPEC.parent
SPECS = {model: requirements.SPEC.read_text("utf-8"), model2: requirements.SPEC2.read_text("utf-8")}
BOTH = "".join(SPECS.values())
ANNEX = (FOLDER / "annex.md").read_text("utf-8")
RULES = requirements.extract(BOTH)
# In quotes it is the definition of the word.
BINDING = re.compile(r'(?<!")\b(?:MUST|SHALL|REQUIRED)\b')
each_version = pytest.mark.parametrize("oracle", SPECS, ids=["1", "2"])


def test_every_must_has_an_id():
    outside = requirements.REQUIREMENT.sub("", BOTH) + ANNEX
    assert [line for line in outside.splitlines() if BINDING.search(line)] == []


def test_every_id_has_one_must():
    assert {name: text for name, text in RULES if BINDING.findall(text) != ["MUST"]} == {}


def test_ids_are_unique():
    assert len(dict(RULES)) == len(RULES)


def test_every_mention_of_an_id_exists():
    kaitai = "".join(path.read_text("utf-8") for path in FOLDER.glob("*.ksy"))
    mentioned = set(re.findall(r"\b[A-Z]{2,}-\d+\b", BOTH + ANNEX + kaitai))
    assert mentioned - {"UTF-8"} == set(dict(RULES))


@each_version
def test_tables_give_each_error_class_and_finding_its_requirement(oracle):
    rows = re.findall(r"^\| `([a-z-]+)` \| ([A-Z]+-\d+) \|", SPECS[oracle], re.MULTILINE)
    assert set(rows) == {*oracle.ERROR_CLASSES.items(), *oracle.FINDINGS.items()}
    assert [name for name, _ in rows if name in oracle.FINDINGS] == list(oracle.FINDINGS)


@each_version
def test_each_error_class_is_named_by_its_requirement(oracle):
    for name, requirement in oracle.ERROR_CLASSES.items():
        assert f"as `{name}`" in dict(RULES)[requirement]


def test_annex_lists_the_fixed_variable_names():
    rows = re.findall(r"^\| `([a-z ]+)` \| `([0-9a-f]+)` \|$", ANNEX, re.MULTILINE)
    assert rows == [(name.decode(), name.hex()) for name in model.VARIABLE_NAMES]
