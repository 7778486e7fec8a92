"""Perfetto's protobuf, written field by field, and against the trace processor's figures."""

import collections
import gzip
import json
import os
import pathlib

import pytest

from margay import records, repairs, report, run, spans, write
from protobuf import BEGIN, COUNTER, END, INSTANT, Fixed, bundle, compressed, message, packed
from protobuf import packet, switch, thread_track, track_event

TRACES = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent")
THREADS = thread_track(1, 7, 7, "main") + thread_track(2, 7, 8, "worker")
CALLS = (
    track_event(100, BEGIN, 1, (23, "outer"), (4, message((10, "size"), (4, 42))))
    + track_event(110, BEGIN, 1, (23, "post"), (47, Fixed(9)))
    + track_event(120, END, 1)
    + track_event(150, BEGIN, 2, (23, "run"), (48, Fixed(9)))
    + track_event(160, INSTANT, 2, (23, "mark"))
    + track_event(180, END, 2)
    + track_event(200, END, 1)
)


def list_spans(sort, path):
    return sorted((who.split("/")[-1].split()[0], *rest) for who, *rest in spans(sort, path))


def test_slices_instants_flows_and_arguments(tmp_path):
    path = write(tmp_path, THREADS + CALLS)
    assert list_spans("state", path) == [
        ("main", "outer", 0, 100),
        ("main", "post", 10, 20),
        ("worker", "run", 50, 80),
    ]
    assert list_spans("event", path) == [("worker", "mark", 60, 60)]
    assert [span[2:] for span in spans("link", path)] == [(10, 50)]
    assert json.loads(records("state", path)[0]["fields"])["size"] == 42
    assert repairs(path) == {}


def test_compression_inside_and_outside_changes_nothing(tmp_path):
    expected = run("dump", write(tmp_path, THREADS + CALLS)).stdout
    for content in THREADS + compressed(CALLS), gzip.compress(THREADS + CALLS):
        assert run("dump", write(tmp_path, content)).stdout == expected


def test_interned_names_defaults_and_an_incremental_clock(tmp_path):
    clocks = [message((1, 6), (2, 5000)), message((1, 64), (2, 2), (3, 1), (4, 1000))]

    def start(name):
        defaults = message((58, 64), (11, message((11, 1))))
        names = message((2, message((1, 1), (2, name))))
        snapshot = message(*((1, clock) for clock in clocks))
        return packet((13, 1), (59, defaults), (12, names), (6, snapshot))

    def step(delta, sort):
        return packet((8, delta), (13, 2), (11, message((9, sort), (10, 1))))

    text = THREADS + start("first") + step(1, BEGIN) + step(3, END)
    path = write(tmp_path, text + start("second") + step(10, BEGIN) + step(2, END))
    assert list_spans("state", path) == [
        ("main", "first", 0, 3000),
        ("main", "second", 9000, 11000),
    ]
    assert report("info", path)["origin_ns"] == 6000


def test_a_counter_track(tmp_path):
    track = packet((60, message((1, 5), (2, "queue"), (5, 1), (8, b""))))
    values = track_event(100, COUNTER, 5, (30, 3)) + track_event(150, COUNTER, 5, (30, 8))
    rows = records("variable", write(tmp_path, THREADS + track + values + CALLS))
    assert [(row["name"], row["value"]) for row in rows] == [("queue", "3"), ("queue", "8")]


def test_compact_switches_read_like_plain_ones(tmp_path):
    first = switch(1000, 0, 0, 5)
    plain = bundle(0, first, switch(1400, 5, 1, 6), switch(1500, 6, 0, 5), switch(2000, 5, 1, 0))
    columns = (1, [1400, 100, 500]), (2, [1, 0, 1]), (3, [6, 5, 0]), (4, [0] * 3), (6, [1, 0, 2])
    names = [(5, name) for name in ("t5", "t6", "t0")]
    compact = message(*((number, packed(values)) for number, values in columns), *names)
    states = list_spans("state", write(tmp_path, plain))
    assert ("t5", "Running", 0, 400) in states and ("t6", "Running", 400, 500) in states
    path = write(tmp_path, bundle(0, first) + packet((1, message((1, 0), (4, compact)))))
    assert list_spans("state", path) == states


def test_atrace_markers_are_slices(tmp_path):
    def marker(time, text):
        return message((1, time), (2, 5), (3, message((2, text))))

    events = switch(900, 0, 0, 5), marker(1000, "B|5|draw\n"), marker(1300, "E|5\n")
    assert ("t5", "draw", 100, 400) in list_spans("state", write(tmp_path, bundle(0, *events)))


def test_a_cut_file_gives_what_precedes_and_unread_data_is_named(tmp_path):
    assert repairs(write(tmp_path, (THREADS + CALLS)[:-3]))["cut-record"] == 1
    assert len(spans("state", tmp_path / "trace")) == 3
    warnings = report("info", write(tmp_path, THREADS + CALLS + packet((39, b""))))["warnings"]
    assert [("android_log" in each["message"], each["count"]) for each in warnings] == [(True, 1)]


def test_a_huge_length_takes_no_memory(tmp_path):
    path = write(tmp_path, THREADS + CALLS + b"\x0a" + packed([1 << 60]) + b"more")
    assert len(spans("state", path)) == 3 and repairs(path)


@pytest.mark.skipif(not TRACES.exists(), reason="MARGAY_TRACES is not set")
def test_the_figures_of_the_trace_processor():
    figures = json.loads((TRACES / "formats.json").read_text())
    chromium = "recorded/perfetto/chromium-startup.pftrace"
    assert report("info", TRACES / chromium)["links"] == figures[chromium]["flows"]
    lengths = collections.defaultdict(list)
    for _, name, start, end in spans("state", TRACES / chromium):
        lengths[name].append(end - start)
    for name in ("Receive mojo reply", "ResourceFetcher::requestResource"):
        theirs = figures[chromium]["named_slices"][name]
        assert sum(lengths[name]) == theirs["total_ns"]
    for name in (name for name in figures if "microsoft" in name and "reencoded" not in name):
        info = report("info", TRACES / name)
        assert info["duration_ns"] == figures[name]["duration_ns"]
        assert info["samples"] == figures[name].get("cpu_samples", 0)
