import json
import random

import pytest

from margay import DATA, SEEDS, records, refusal, repairs, report, rows, spans, write

EVERYTHING = SEEDS / "trace-event-json" / "seed"
PROCESS = "/café 😀 (1)"


def slices(*events):
    return json.dumps(
        [
            {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": start, "dur": length}
            for name, start, length in events
        ],
        indent=0,
    )


def test_slices_of_every_sort():
    assert sorted(spans("state", EVERYTHING, unit=1000)) == [
        (f"{PROCESS}/main (18446744073709551615)", 'a"b', 0, 10),
        (f"{PROCESS}/thread 2", "fetch", 1, 9),
        (f"{PROCESS}/thread 2", "fetch", 5, 15),
        (f"{PROCESS}/thread 2", "outer", 11, 20),
    ]
    assert repairs(EVERYTHING) == {"end-without-start": 1}
    fields = {row["name"]: json.loads(row["fields"]) for row in records("state", EVERYTHING)}
    assert fields['a"b'] == {"n": 9007199254740993, "o": '{"k": [1, "]"]}', "cpu_ns": 4000}
    assert fields["outer"] == {"status": 0}


def test_flows_counters_instants_and_samples():
    assert sorted(span[2:] for span in spans("link", EVERYTHING, unit=1000)) == [
        (0, 11),
        (2, 4),
        (4, 8),
    ]
    assert [
        (row["resource"], row["name"], row["value"]) for row in records("variable", EVERYTHING)
    ] == [(PROCESS, "heap used", "1.5"), (PROCESS, "heap", "2")]
    tick, sample = records("event", EVERYTHING)
    assert (tick["resource"], sample["name"], sample["value"]) == (PROCESS, "leaf", "3")
    assert json.loads(sample["fields"])["stack"] == ["root", "leaf"]


@pytest.mark.parametrize(
    "name, lengths, warns",
    [
        ("unterminated", [20000, 30000], False),
        ("overlap", [40000, 50000], False),
        ("tie-order", [10000, 10000, 15000, 15000, 60000], False),
        ("exponent-epoch", [2, 2500], False),
        ("string-pid", [5000, 25000], False),
        ("unit-and-header", [250000], False),
        ("stray-end", [5000, 6000, 10000, 20000], True),
    ],
)
def test_reported_oddities(name, lengths, warns):
    trace = DATA / "json" / f"json-{name}.json"
    assert sorted(end - start for _, _, start, end in spans("state", trace)) == lengths
    assert bool(repairs(trace)) == warns


def test_depths_overlap_and_exact_times():
    depths = {
        row["name"]: row["depth"] for row in records("state", DATA / "json/json-tie-order.json")
    }
    assert depths == {"outer": "0", "inner": "1", "tail": "1", "twin_a": "0", "twin_b": "1"}
    assert (
        sum(float(row["value"]) for row in rows("model", DATA / "json/json-overlap.json")) == 70000
    )
    assert [span[2] for span in spans("state", DATA / "json/json-exponent-epoch.json")] == [0, 9876]


def test_chain_of_overlaps_stays_shallow(tmp_path):
    trace = write(tmp_path, slices(*[("link", 2 * i, 3) for i in range(50)]))
    assert [int(row["depth"]) for row in records("state", trace)] == [0, 1] * 25


def test_events_across_blocks_and_one_to_a_line(tmp_path):
    events = [("n" * (i % 97) + "\\é", i, 0.5) for i in range(9000)] + [("x" * 900000, 9000, 1)]
    lines = "\n".join(json.dumps(event) for event in json.loads(slices(*events)))
    for text in (slices(*events), lines):
        found = report("dump", write(tmp_path, text), "--strict")["records"]
        assert [each["name"] for each in found] == [event[0] for event in events]


def test_damage_costs_one_event(tmp_path):
    text = slices(("a", 0, 1), ("b", 1, 1), ("c", 2, 1))
    for damaged, names, repair in (
        (text.replace('"b"', '"b'), "ac", "malformed-json"),
        (text[:-12], "ab", "cut-record"),
    ):
        trace = write(tmp_path, damaged)
        assert "".join(span[1] for span in spans("state", trace)) == names
        assert repairs(trace) == {repair: 1}


def test_clang_totals_stay_out_of_the_overview():
    trace = DATA.parents[1] / "data/samples/clang-words-regex.json.xz"
    assert report("aggregate", trace)["leaves"] == 1
    assert report("aggregate", trace, "--track", "Totals")["leaves"] > 50


@pytest.mark.parametrize("text", ['{"name": "package"}', '[{"a": 1}]'])
def test_other_json_is_refused(tmp_path, text):
    assert "not in the Trace Event format" in refusal("info", write(tmp_path, text))


def test_a_wrong_guess_of_where_an_event_begins_changes_nothing(tmp_path):
    """Some arguments and names look like events, and a few events are damaged."""
    chance = random.Random(3)
    decoy = [{"name": "x", "ph": "X"}] * 20
    events = [
        {"ph": "X", "name": '},{"name":', "ts": i + 1, "dur": 1, "pid": 1, "tid": 1}
        | {"args": {"n": i, "list": decoy if chance.random() < 0.1 else []}}
        for i in range(6000)
    ]
    lines = [json.dumps(each)[: None if i % 1000 else 30] for i, each in enumerate(events, 1)]
    path = write(tmp_path, "[" + ",\n".join([*lines, "{}"]) + "]")
    states = records("state", path)
    numbers = [json.loads(row["fields"])["n"] for row in states]
    assert numbers == [i for i in range(6000) if i % 1000 != 999]
    assert repairs(path) == {"malformed-json": 6}
    assert (
        records("state", path, "--threads", 1) == records("state", path, "--threads", 5) == states
    )
