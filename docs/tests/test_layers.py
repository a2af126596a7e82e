"""Holds every #include to the table in docs/architecture.md."""

import re

import pytest

BASE = ["tools/base"]
CAPTURE = ["tools/capture", *BASE]
MAY_USE = {
    "tools/report": ["tools/analysis", *CAPTURE],
    "tools/analysis": CAPTURE,
    "tools/capture": BASE,
    "conformance/runner": ["conformance/adapters", "conformance/generator", *BASE],
    "tools/base": [],
    "refcodec/session": ["refcodec/record", "refcodec/platform"],
}
FREESTANDING_HEADERS = {"stdatomic.h", "stdbool.h", "stddef.h", "stdint.h"}


def includes(folder, pattern):
    return [
        (path, name) for path in folder.glob("*.[ch]") for name in re.findall(pattern, path.read_text(), re.M)
    ]


@pytest.mark.parametrize("layer", MAY_USE)
def test_includes_point_downward(root, layer):
    found = includes(root / layer, r'^#include "(.*)"')
    assert found
    for path, name in found:
        header = path.parent / name if (path.parent / name).exists() else root / name
        assert str(header.resolve().parent.relative_to(root.resolve())) in [layer, *MAY_USE[layer]], (
            path,
            name,
        )


@pytest.mark.parametrize("layer", ["refcodec/codec", "refcodec/read", "refcodec/record", "refcodec/include/tprof"])
def test_the_freestanding_layers_include_no_hosted_header(root, layer):
    assert {name for _, name in includes(root / layer, r"^#include <(?!tprof/)(.*)>")} <= FREESTANDING_HEADERS
