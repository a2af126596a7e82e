"""tprof conform --export, checked against the vectors' schema and the Python model."""

import json

import jsonschema

from vectors.generator.v1 import model
from vectors.generator.v2 import model as model2

FAMILIES = "tolerated-4 damaged-7 bad-request-7 canonical-3 sampled-fault-20 full-9 chunked-9 deep-1"


def check_class(case, read):
    problems = [case["error"]] if "error" in case else case.get("findings", [])
    assert read.stream_class == case["class"]
    assert [(each["class"], each["offset"]) for each in problems] == (
        [read.fault] if read.fault else list(read.findings)
    )


def check_reading(case, given, expected):
    read = (model.decode if case["kind"] == "stream" else model.decode_framing)(given)
    check_class(case, read)
    if "events" in expected:
        assert expected["events"].decode() == model.events_listing(read.events)
    if "zones" in expected:
        assert expected["zones"].decode() == model.zones_listing(model.zones(read.events))


def test_exported_cases_are_vectors(tprof, root, tmp_path):
    filters = [f"--filter=/{name}" for name in FAMILIES.split()]
    tprof("conform", "--export=out", *filters, cwd=tmp_path)
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    jsonschema.validate(manifest, json.loads((root / "vectors/manifest.schema.json").read_text()))
    assert (tmp_path / "out/golden/.gitattributes").read_text() == "* -text\n"
    cases = manifest["cases"]
    assert len({case["name"] for case in cases}) == len(cases)
    assert len({case["kind"] for case in cases}) == 6
    for case in cases:
        given = (tmp_path / "out" / case["input"]).read_bytes()
        expected = {mode: (tmp_path / "out" / path).read_bytes() for mode, path in case["expected"].items()}
        if case["kind"] in ("stream", "framing"):
            check_reading(case, given, expected)
        elif case["kind"] == "write":
            requests = model.parse_events(given.decode())
            assert model.first_bad_line(requests) == case.get("first_bad_line")
            assert model.encode(requests[: case.get("first_bad_line")]) == expected["write"]


def test_version_2_has_its_own_manifest(tprof, root, tmp_path):
    filters = [
        f"--filter=v2-seeded/{name}"
        for name in ["tolerated-?3", "fault-*00", "bad-request-?3", "canonical-9"]
    ]
    tprof("conform", f"--export={tmp_path}", *filters)
    manifest = json.loads((tmp_path / "manifest2.json").read_text())
    jsonschema.validate(manifest, json.loads((root / "vectors/manifest2.schema.json").read_text()))
    assert len({(case["kind"], case["class"]) for case in manifest["cases"]}) == 5
    for case in manifest["cases"]:
        given = (tmp_path / case["input"]).read_bytes()
        (expected,) = [(tmp_path / path).read_text() for path in case["expected"].values()]
        if case["kind"] == "file2":
            read = model2.decode(given)
            check_class(case, read)
            assert expected == model2.listing(read.header, read.events, read.finished)
        else:
            bad_line = model2.first_bad_line(*model2.parse_listing(given.decode()))
            assert bad_line == case.get("first_bad_line")
            assert expected.splitlines() == given.decode().splitlines()[:bad_line]


def test_an_export_overwrites_nothing(tprof, tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    assert b"not empty" in tprof("conform", f"--export={tmp_path}", status=2).stderr
    assert (tmp_path / "manifest.json").read_text() == "mine"
