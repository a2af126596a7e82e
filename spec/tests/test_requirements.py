"""The spec's requirements are well formed, and its tables agree with the model."""

import re

from vectors.generator import model, requirements

SPEC = requirements.SPEC.read_text("utf-8")
ANNEX = requirements.SPEC.with_name("annex.md").read_text("utf-8")
RULES = requirements.extract(SPEC)
# In quotes it is the definition of the word.
BINDING = re.compile(r'(?<!")\b(?:MUST|SHALL|REQUIRED)\b')


def test_every_must_has_an_id():
    outside = requirements.REQUIREMENT.sub("", SPEC) + ANNEX
    assert [line for line in outside.splitlines() if BINDING.search(line)] == []


def test_every_id_has_one_must():
    assert {name: text for name, text in RULES if BINDING.findall(text) != ["MUST"]} == {}


def test_ids_are_unique():
    assert len(dict(RULES)) == len(RULES)


def test_every_mention_of_an_id_exists():
    kaitai = "".join(path.read_text("utf-8") for path in requirements.SPEC.parent.glob("*.ksy"))
    mentioned = set(re.findall(r"\b[A-Z]{2,}-\d+\b", SPEC + ANNEX + kaitai))
    assert mentioned - {"UTF-8"} == set(dict(RULES))


def test_tables_give_each_error_class_and_finding_its_requirement():
    rows = re.findall(r"^\| `([a-z-]+)` \| ([A-Z]+-\d+) \|", SPEC, re.MULTILINE)
    assert set(rows) == {*model.ERROR_CLASSES.items(), *model.FINDINGS.items()}
    assert [name for name, _ in rows if name in model.FINDINGS] == list(model.FINDINGS)


def test_each_error_class_is_named_by_its_requirement():
    for name, requirement in model.ERROR_CLASSES.items():
        assert f"as `{name}`" in dict(RULES)[requirement]


def test_annex_lists_the_fixed_variable_names():
    rows = re.findall(r"^\| `([a-z ]+)` \| `([0-9a-f]+)` \|$", ANNEX, re.MULTILINE)
    assert rows == [(name.decode(), name.hex()) for name in model.VARIABLE_NAMES]
