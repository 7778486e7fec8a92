"""Each sort of Trace Event record is used, or counted."""

import json

import pytest

from margay import records, refusal, repairs, report, spans, write

EPOCH_US = 1_700_000_000_000_000


def event(phase, name, time, tid=1, pid=1, **others):
    return {"ph": phase, "name": name, "ts": time, "pid": pid, "tid": tid, **others}


def document(folder, *events, name="trace.json", **members):
    return write(folder, json.dumps({"traceEvents": events, **members}), name)


def threads_of_links(trace):
    return sorted(
        (row["name"], row["resource"][-1], row["target"][-1]) for row in records("link", trace)
    )


def fields_by_name(trace):
    return {row["name"]: json.loads(row["fields"] or "{}") for row in records("state", trace)}


def test_v8_samples_carry_over_from_chunk_to_chunk(tmp_path):
    def chunk(time, nodes, samples, delays):
        nodes = [{"id": n, "parent": up, "callFrame": {"functionName": f}} for n, up, f in nodes]
        data = {"cpuProfile": {"nodes": nodes, "samples": samples}, "timeDeltas": delays}
        return event("P", "ProfileChunk", time, tid=9, id="0x1", args={"data": data})

    trace = document(
        tmp_path,
        event("P", "Profile", 1000, id="0x1", args={"data": {"startTime": 1000}}),
        chunk(1400, [(1, None, "(root)"), (2, 1, "serve"), (3, 2, "decode")], [3, 2], [100, 150]),
        chunk(1700, [(4, 2, "")], [4, 3], [50, 200]),
    )
    assert [
        (row["resource"][-1], int(row["start_ns"]), json.loads(row["fields"])["stack"])
        for row in records("event", trace, "--strict")
    ] == [
        ("1", 100000, ["serve", "decode"]),
        ("1", 250000, ["serve"]),
        ("1", 300000, ["serve", "(anonymous)"]),
        ("1", 500000, ["serve", "decode"]),
    ]


def test_a_slice_has_the_arguments_of_both_ends(tmp_path):
    trace = document(
        tmp_path,
        event("B", "query", 1, args={"table": "orders", "rows": 0}),
        event("E", "", 2, args={"rows": 731}),
        event("b", "fetch", 3, id=1, args={"host": "depot"}),
        event("e", "fetch", 4, id=1, args={"status": 404}),
    )
    assert fields_by_name(trace) == {
        "query": {"table": "orders", "rows": 731},
        "fetch": {"host": "depot", "status": 404},
    }


def test_a_flow_fans_out(tmp_path):
    trace = document(
        tmp_path,
        event("X", "post", 1, dur=1, bind_id=7, flow_out=True),
        *[event("X", "run", 3 + tid, tid, dur=1, bind_id=7, flow_in=True) for tid in (2, 3)],
        event("s", "launch", 1, id=7),
        *[event("f", "launch", 3 + tid, tid, id=7, bp="e") for tid in (2, 3)],
    )
    assert threads_of_links(trace) == [
        (name, "1", target) for name in ("launch", "post") for target in "23"
    ]
    assert repairs(trace) == {}


def test_names_tell_flows_apart_unless_they_are_those_of_slices(tmp_path):
    trace = document(
        tmp_path,
        event("s", "upload", 1, 1, id=1),
        event("s", "notify", 2, 2, id=1),
        event("f", "upload", 3, 3, id=1),
        event("f", "notify", 4, 4, id=1),
        event("B", "post", 5),
        event("E", "", 6, bind_id=1, flow_out=True),
        event("X", "run", 7, 2, dur=1, bind_id=1, flow_in=True),
    )
    assert threads_of_links(trace) == [
        ("notify", "2", "4"),
        ("run", "1", "2"),
        ("upload", "1", "3"),
    ]


@pytest.mark.parametrize(
    "identity, faults",
    [
        ({"id": 1}, {}),
        ({"id2": {"global": 1}}, {}),
        ({"id2": {"local": 1}}, {"end-without-start": 1, "start-without-end": 1}),
    ],
)
def test_only_a_local_id_belongs_to_a_process(tmp_path, identity, faults):
    events = event("b", "request", 5, **identity), event("e", "request", 40, pid=2, **identity)
    assert repairs(document(tmp_path, *events)) == faults


def test_processes_that_number_alike_keep_their_own_slices(tmp_path):
    steps = [("b", 1, 1), ("b", 2, 2), ("e", 4, 1), ("e", 9, 2)]
    trace = document(tmp_path, *[event(ph, "load", time, pid=pid, id=1) for ph, time, pid in steps])
    assert [span[2:] for span in spans("state", trace, unit=1000)] == [(0, 3), (1, 8)]


def test_pytorch_s_devices_and_bookkeeping(tmp_path):
    trace = document(
        tmp_path,
        event("M", "process_name", 0, pid=0, args={"name": "python"}),
        event("M", "process_labels", 0, pid=0, args={"labels": "GPU 0"}),
        event("X", "multiply", 10, pid=0, dur=5),
        event("X", "PyTorch Profiler (0)", 1, "PyTorch Profiler", "Spans", dur=99, cat="Trace"),
    )
    states = {row["name"]: row for row in records("state", trace)}
    assert states["multiply"]["resource"] == "/python: GPU 0 (0)/thread 1"
    assert states["PyTorch Profiler (0)"]["track"] == "Profiler"
    assert report("aggregate", trace)["leaves"] == 1


def test_each_file_counts_from_its_base_time(tmp_path):
    for rank, time, base in ((0, 100, 0), (1, 20, 100_000)):
        work = event("X", "step", time, dur=50)
        document(tmp_path, work, name=f"{rank}.json", baseTimeNanoseconds=EPOCH_US * 1000 + base)
    assert [span[2:] for span in spans("state", tmp_path, unit=1000)] == [(0, 50), (20, 70)]


def test_what_a_file_leaves_open_ends_with_that_file(tmp_path):
    document(tmp_path, event("B", "open", 0), event("i", "last", 10), name="a.json")
    document(tmp_path, event("X", "long", 0, dur=500), name="b.json")
    assert [span[3] for span in spans("state", tmp_path, unit=1000)] == [10, 500]


@pytest.mark.parametrize("first, faults", [(EPOCH_US, {"time-zero": 1}), (1000, {})])
def test_zero_is_no_time_far_from_all_others(tmp_path, first, faults):
    trace = document(tmp_path, event("X", "lost", 0, dur=0), event("X", "work", first, dur=500))
    assert repairs(trace) == faults
    assert report("info", trace)["duration_ns"] == (500000 if faults else 1500000)


def test_a_list_of_numbers_is_refused(tmp_path):
    assert "not in the Trace Event format" in refusal("info", write(tmp_path, "[1, 2, 3]"))


def test_backslashes_that_escape_nothing_are_kept(tmp_path):
    text = json.dumps([event("X", "NAME", 0, dur=1)]).replace("NAME", r"model\layers\new.py")
    assert spans("state", write(tmp_path, text))[0][1] == r"model\layers\new.py"


@pytest.mark.parametrize("damage", ['{"x": [[[[1}', '{"x": {"y": 1}', '{"x": [1'])
def test_brackets_that_never_close_cost_one_event(tmp_path, damage):
    text = json.dumps([event("X", f"e{i}", i, dur=1) for i in range(20)])
    trace = write(tmp_path, text.replace('"e10",', f'"e10", "args": {damage},'))
    assert len(spans("state", trace)) == 19
    assert repairs(trace) == {"malformed-json": 1}


def test_a_deep_stack_is_whole(tmp_path):
    frames = {i: {"name": f"f{i}", "parent": i - 1 if i else None} for i in range(12000)}
    trace = document(tmp_path, event("P", "tick", 1, sf=11999), stackFrames=frames)
    (sample,) = report("dump", trace, "--strict")["records"]
    assert sample["fields"]["stack"] == [frame["name"] for frame in frames.values()]


def test_what_is_not_read_is_counted(tmp_path):
    trace = document(
        tmp_path,
        event("X", "work", 1, dur=9),
        event("M", "weather", 0),
        event("M", "trace_buffer_overflowed", 0, args={"overflowed_at_ts": 5}),
        event("Z", "novel", 2),
        event("C", "heap", 3, args={"used": "much"}),
        systemTraceEvents="# tracer: nop",
        powerTraceAsString="0 1.5 3.3",
    )
    assert repairs(trace) == dict.fromkeys(
        "unknown-metadata lost-data unknown-event bad-value unread-section unread-power".split(), 1
    )
