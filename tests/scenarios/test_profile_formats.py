"""pprof, V8, speedscope, the Firefox Profiler and Ninja; and the exports for other tools."""

import gzip
import json
import os
import pathlib

import pytest

from calls import call, save
from margay import ROOT, refusal, repairs, report, run, spans, write
from protobuf import write_pprof
from ranks import CHAIN, write_run

TRACES = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent")
HEAP = write_pprof(
    [("objects", "count"), ("space", "bytes")],
    [(["main", "load"], [3, 3_000_000]), (["main", "load", "grow"], [1, 500_000])],
)


def list_functions(*arguments):
    """Self and total, over the whole trace."""
    result = report("diff", *arguments, "--each", "trace", "--b", "none")
    return {each["name"]: (each["a_self_ns"], each["a_ns"]) for each in result["functions"]}


def test_pprof_has_types_of_samples_with_their_units(tmp_path):
    path = write(tmp_path, gzip.compress(HEAP))
    assert list_functions(path)["load"] == (3_000_000, 3_500_000)
    assert list_functions(path, "--sample-type", "objects")["load"] == (3, 4)
    assert report("diff", path)["unit"] == "bytes"
    for command in ("diff", "stats"):
        text = run(command, path).stdout
        assert "3.0 MB" in text.replace("\xa0", " ") and " ms" not in text
    assert "objects, space" in refusal("diff", path, "--sample-type", "cpu", status=(1, 2))


def test_pprof_times_are_converted(tmp_path):
    path = write(tmp_path, write_pprof([("delay", "milliseconds")], [(["main", "lock"], [7])]))
    assert list_functions(path)["lock"] == (7_000_000, 7_000_000)


V8 = {
    "nodes": [
        {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
        {"id": 2, "callFrame": {"functionName": "main"}, "children": [3]},
        {"id": 3, "callFrame": {"functionName": "leaf"}},
    ],
    "startTime": 1000,
    "endTime": 1100,
    "samples": [2, 3, 3],
    "timeDeltas": [10, 20, 30],
}
SPEEDSCOPE = {
    "$schema": "https://www.speedscope.app/file-format-schema.json",
    "shared": {"frames": [{"name": "main"}, {"name": "leaf"}]},
    "profiles": [
        {"type": "sampled", "name": "one", "unit": "microseconds", "startValue": 0, "endValue": 90}
        | {"samples": [[0], [0, 1]], "weights": [20, 70]}
    ],
}
FIREFOX = {
    "meta": {"interval": 0.01, "startTime": 0, "preprocessedProfileVersion": 47},
    "threads": [
        {
            "name": "one",
            "pid": "1",
            "tid": 1,
            "stringArray": ["main", "leaf"],
            "funcTable": {"name": [0, 1], "length": 2},
            "frameTable": {"func": [0, 1], "length": 2},
            "stackTable": {"frame": [0, 1], "prefix": [None, 0], "length": 2},
            "samples": {"stack": [0, 1], "time": [1, 2], "weight": [2, 7], "length": 2},
        }
    ],
}


@pytest.mark.parametrize("profile", [V8, SPEEDSCOPE, FIREFOX], ids=["v8", "speedscope", "firefox"])
def test_sampled_profiles(tmp_path, profile):
    path = write(tmp_path, json.dumps(profile))
    functions = list_functions(path)
    assert (functions["main"], functions["leaf"]) == ((20_000, 90_000), (70_000, 70_000))
    assert report("aggregate", path)["part_count"] >= 1
    cut = run("info", write(tmp_path, json.dumps(profile)[:-40]), "--strict", status=1)
    assert "Trace Event" not in cut.stderr


def test_speedscope_events_are_states(tmp_path):
    moments = [("O", 0, 0), ("O", 1, 2), ("C", 1, 5), ("C", 0, 9)]
    events = [{"type": sort, "frame": frame, "at": at} for sort, frame, at in moments]
    profile = {"type": "evented", "name": "one", "unit": "milliseconds", "events": events}
    path = write(tmp_path, json.dumps(SPEEDSCOPE | {"profiles": [profile]}))
    assert [span[1:] for span in spans("state", path, unit=1e6)] == [("main", 0, 9), ("leaf", 2, 5)]


NINJA = "# ninja log v5\n0\t900\t1\told.o\ta\n" + "".join(
    f"{start}\t{end}\t1\t{name}\t{name[0]}\n"
    for start, end, name in [(0, 40, "b.o"), (0, 70, "a.o"), (70, 90, "prog"), (70, 90, "prog.map")]
)


def test_ninja_gives_the_last_build_on_as_few_jobs_as_it_needs(tmp_path):
    path = write(tmp_path, NINJA)
    states = spans("state", path, unit=1e6)
    assert sorted(span[2:] for span in states) == [(0, 40), (0, 70), (70, 90)]
    assert len({span[0] for span in states}) == 2 and repairs(path) == {"earlier-build": 1}


def test_a_selection_goes_out_as_trace_events(tmp_path):
    path, out = write_run(tmp_path, *CHAIN), tmp_path / "part.json"
    run("export", path, "-o", out)
    assert sorted(s[1:] for s in spans("state", out)) == sorted(s[1:] for s in spans("state", path))
    assert report("waits", out)["waiting_ns"] == report("waits", path)["waiting_ns"]
    run("export", path, "--resource", "r2", "--from", "10.5s", "-o", out)
    assert [e["name"] for e in json.loads(out.read_text())["traceEvents"] if e["ph"] == "X"] == [
        "write"
    ]


def test_a_call_tree_goes_out_as_pprof(tmp_path):
    path = save(tmp_path, [call("main", 0, 50), call('a "b"', 10, 30), call("main", 15, 5)])
    for source in path, write(tmp_path, HEAP), ROOT / "data/samples/clang-words-regex.json.xz":
        run("export", source, "--each", "trace", "-o", tmp_path / "out.pb.gz")
        assert list_functions(tmp_path / "out.pb.gz") == list_functions(source)


@pytest.mark.skipif(not TRACES.exists(), reason="MARGAY_TRACES is not set")
def test_the_figures_of_the_reference_readers():
    figures = json.loads((TRACES / "formats.json").read_text())

    def check(name, key, unit, *options):
        ours = list_functions(TRACES / name, *options)
        for function, theirs in figures[name][key].items():
            assert ours[function][0] == theirs[f"self_{unit}"], function
            assert ours[function][1] == theirs.get(f"total_{unit}", ours[function][1]), function

    check("recorded/pprof/cpu-v2.pb.gz", "functions", "ns")
    check("recorded/pprof/heap.pb.gz", "inuse_functions", "bytes")
    check("recorded/pprof/heap.pb.gz", "alloc_functions", "bytes", "--sample-type", "alloc_space")
    check("recorded/cpuprofile/report.cpuprofile", "functions", "ns")
