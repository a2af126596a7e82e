"""Each generated invalid case outside the `order` groups has one flaw, as each such vector does."""

import json

import pytest

from vectors.generator.case import has_one_flaw
from vectors.generator.v1 import model
from vectors.generator.v2 import model as model2

DECODERS = {"stream": model.decode, "framing": model.decode_framing, "file2": model2.decode}


@pytest.mark.parametrize(
    "level, mode, suffix",
    [("rejects-invalid-2", "events2", "2"), ("rejects-invalid", "events", "")]
    + [(None, mode, "") for mode in ("zones", "vars", "threads")],
)
def test_the_model_without_the_cited_check_accepts_it(tprof, tmp_path, level, mode, suffix):
    choice = [f"--require={level}"] if level else ["--requirement=CLASS-3"]
    tprof("conform", f"--export={tmp_path}", f"--mode={mode}", *choice)
    cases = json.loads((tmp_path / f"manifest{suffix}.json").read_text())["cases"]
    cases = [case for case in cases if "order/" not in case["name"]]
    assert len(cases) > 50
    with_more = []
    for case in cases:
        data, decode = (tmp_path / case["input"]).read_bytes(), DECODERS[case["kind"]]
        assert decode(data).fault == (case["error"]["class"], case["error"]["offset"]), case["name"]
        with_more += [] if has_one_flaw(data, decode) else [case["name"]]
    assert with_more == []
