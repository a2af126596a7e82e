"""tprof conform --export, checked against the vectors' schema and the Python model."""

import json

import jsonschema

from vectors.generator import model

FAMILIES = "tolerated-4 damaged-7 bad-request-7 canonical-3 sampled-fault-20 full-9 chunked-9 deep-1"


def check_reading(case, given, expected):
    read = (model.decode if case["kind"] == "stream" else model.decode_framing)(given)
    problems = [case["error"]] if "error" in case else case.get("findings", [])
    assert read.stream_class == case["class"]
    assert [(each["class"], each["offset"]) for each in problems] == (
        [read.fault] if read.fault else list(read.findings)
    )
    if "events" in expected:
        assert expected["events"].decode() == model.events_listing(read.events)
    if "zones" in expected:
        assert expected["zones"].decode() == model.zones_listing(model.zones(read.events))


def test_exported_cases_are_vectors(tprof, root, tmp_path):
    filters = [f"--filter=/{name}" for name in FAMILIES.split()]
    tprof("conform", "--export=out", *filters, cwd=tmp_path)
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    jsonschema.validate(manifest, json.loads((root / "vectors/manifest.schema.json").read_text()))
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


def test_an_export_overwrites_nothing(tprof, tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    assert b"not empty" in tprof("conform", f"--export={tmp_path}", status=2).stderr
    assert (tmp_path / "manifest.json").read_text() == "mine"
