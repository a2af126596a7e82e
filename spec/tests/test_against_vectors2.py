"""Version 2's grammar, tables and procedures, taken literally, agree with the model and the vectors."""

import json
import re

from spec.tests import abnf
from vectors.generator import requirements
from vectors.generator.v1 import model
from vectors.generator.v2 import model as model2
from vectors.generator.v2.model import events, fields

SPEC = requirements.SPEC2.read_text("utf-8")
VECTORS = requirements.SPEC2.parents[1] / "vectors"
CASES = json.loads((VECTORS / "manifest2.json").read_bytes())["cases"]
FILES = [(case, (VECTORS / case["input"]).read_bytes()) for case in CASES if case["kind"] == "file2"]
VALID = [(case["name"], data) for case, data in FILES if "error" not in case]


def table(first_heading):
    rows = re.search(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", SPEC, re.MULTILINE)[1]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in rows.splitlines()]


def chunks(data):
    position = len(events.SIGNATURE)
    while position < len(data):
        size = 12 + int.from_bytes(data[position + 4:position + 8], "little")
        yield data[position:position + size]
        position += size


def test_grammar_matches_each_valid_file_and_each_chunk_by_its_own_rule():
    file, unknown = abnf.pattern(SPEC, "file"), abnf.pattern(SPEC, "unknown")
    rules = {b"HEAD": "head", b"SITE": "sites", b"EVTS": "events", b"DONE": "done"}
    patterns = {kind: abnf.pattern(SPEC, rule) for kind, rule in rules.items()}
    for name, data in VALID:
        assert file.fullmatch(data), name
        assert all(patterns.get(chunk[:4], unknown).fullmatch(chunk) for chunk in chunks(data)), name
    assert not any(file.match(data) for case, data in FILES if "CHUNK-1" in case["requirements"])


def test_grammar_gives_each_id_byte_its_payload():
    event = abnf.pattern(SPEC, "event")
    for byte in range(256):
        count, event_id = divmod(byte, 32)
        begun = bytes([byte]) + b"\x81" * count
        if event_id >= len(events.EVENTS):
            assert not event.match(begun + bytes(8))
            continue
        kind, named, number_count = events.EVENTS[event_id]
        name = b"\x81" * event_id if event_id < 4 else b"\0" * named
        payload = name + b"\1" * (kind == "value") + b"\0" * number_count
        assert event.fullmatch(begun + payload), byte
        assert not payload or not event.fullmatch(bytes([byte]) + payload[:-1]), byte


def test_table_of_events_gives_the_models_payloads():
    rows = {
        int(event_id): (re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower(), payload)
        for ids, event, payload, _ in table("Event ID")[:-1]
        for event_id in ids.split(",")
    }
    assert rows.keys() == set(range(len(events.EVENTS)))
    for event_id, (kind, payload) in rows.items():
        named = payload.startswith(("name", "a site"))
        assert (kind, named, payload.count("number")) == events.EVENTS[event_id]


def test_tables_of_types_and_texts_are_the_models():
    assert {int(byte, 16): name for byte, name, _ in table("Type byte")} == events.TYPES
    limits = [int(limit.replace(",", "")) for _, limit in table("Text")]
    assert limits == [events.MAX_INLINE, events.MAX_MARK, events.MAX_TEXT]


def test_table_of_the_listing_gives_each_lines_fields():
    widths = {}
    for _, described in table("Event"):
        kinds = re.findall(r"`(\w+)`", f"`{described}`")
        widths |= dict.fromkeys(kinds, 3 + described.rpartition(kinds[-1])[2].count(","))
    listings = [(VECTORS / case["expected"]["events2"]).read_text("ascii") for case, _ in FILES]
    rows = [line.split("\t") for listing in listings for line in listing.splitlines() if line[0].isdigit()]
    assert {(row[2], len(row)) for row in rows} == set(widths.items())


def test_check_value_of_the_checksum():
    text, value = re.search(r"ASCII bytes `(\d+)` it is `(\w+)`", SPEC).groups()
    assert fields.checksum(text.encode()) == int(value, 16)


def test_version_1_rejects_the_signature_at_offset_0():
    for _, data in VALID:
        assert model.decode(data).fault.offset == model.decode_framing(data).fault.offset == 0


def test_a_chunk_read_alone_gives_the_true_levels_and_starts():
    """Section 7, on each canonical file whose restatings hold every open zone."""
    later_chunks = 0
    for name, data in VALID:
        whole = model2.decode(data)
        pieces = list(chunks(data))
        parts = [piece for piece in pieces if piece[:4] == b"EVTS"]
        if whole.findings or any(
            int.from_bytes(part[12:16], "little") > events.MAX_RESTATED for part in parts
        ):
            continue
        shared = events.SIGNATURE + b"".join(piece for piece in pieces if piece[:4] in (b"HEAD", b"SITE"))
        alone = [model2.decode(shared + part) for part in parts]
        assert not any(read.fault for read in alone), name
        assert set().union(*(ended_zones(read.events) for read in alone)) == ended_zones(whole.events), name
        later_chunks += len(parts) - len({part[8:12] for part in parts})
    assert later_chunks > 0


def ended_zones(delivered):
    stacks, ended = {}, set()
    for event in delivered:
        stack = stacks.setdefault(event.thread, [])
        if event.kind == "zone_start":
            stack.append(event)
        elif event.kind == "zone_end":
            ended.add((len(stack), stack.pop(), event.time))
    return ended
