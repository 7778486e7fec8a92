"""strace, ftrace, perf script, folded stacks and pj_dump's CSV."""

import collections
import json
import os

import pytest

from margay import DATA, SECOND, SEEDS, records, refusal, repairs, report, rows, spans, write


def calls(path):
    return [(span[0].split("/")[-1], span[1], span[3] - span[2]) for span in spans("state", path)]


def test_strace_copied_from_a_terminal(tmp_path):
    trace = DATA / "strace/strace-stderr-follow.strace"
    padded = write(tmp_path, trace.read_text().replace("\n", "  \n"), "padded.strace")
    assert (calls(padded), repairs(padded)) == (calls(trace), {})


def test_strace_from_standard_error():
    trace = DATA / "strace/strace-stderr-follow.strace"
    assert calls(trace) == [
        ("thread 500", "getpid", 10000),
        ("thread 500", "clone", 200000),
        ("thread 500", "wait4", 400000),
        ("thread 500", "exit_group", 100000),
        ("thread 501", "write", 50000),
        ("thread 501", "exit_group", 100000),
    ]
    assert json.loads(records("state", trace)[4]["fields"]) == {
        "args": '1, "f(x) = 3\\n", 9',
        "result": 9,
    }
    assert repairs(trace) == {}


def test_strace_split_calls():
    trace = DATA / "strace/strace-split-calls.strace"
    assert calls(trace) == [("thread 600", "read", 300000), ("thread 601", "read", 700000)]
    assert json.loads(records("state", trace)[0]["fields"])["args"] == '3, "ab", 16'
    assert repairs(trace) == {}


@pytest.mark.parametrize(
    "first, second, gap, found",
    [
        ("1700000000.250000", "1700000001.750000", 1.5, {}),
        ("10:59:59", "11:00:01", 2, {}),
        ("23:59:59.500000", "00:00:01.000000", 1.5, {"clock-wrapped": 1}),
        ("     0.000000", "     1.500000", 1.5, {}),
        ("[pid 7<sh>] 10:00:00,5 (+ 0.0) [ 3]", "[pid 7<sh>] 10:00:02,0 (+ 1.5) [ 3]", 1.5, {}),
        ("", "", 0.250001, {"no-times": 2}),
    ],
    ids=["ttt", "t", "tt", "r", "more-options", "none"],
)
def test_strace_clocks(tmp_path, first, second, gap, found):
    trace = write(
        tmp_path, f"{first} close(3<TCP:[1:2->3:4]>) = 0 <0.25>\n{second} close(4) = 0 <0.25>\n"
    )
    assert [span[2] for span in spans("state", trace)] == [0, round(gap * SECOND)]
    assert repairs(trace) == found


def test_strace_without_durations(tmp_path):
    trace = write(
        tmp_path,
        "5 1700000000.0 read(0) = 1\n"
        "6 1700000001.0 getpid() = 6 <0.1>\n5 1700000002.0 read(0 <unfinished ...>\n",
    )
    assert ("thread 5", "read", 2 * SECOND) in calls(trace)
    assert repairs(trace) == {"no-duration": 1, "start-without-end": 1}


def test_strace_real_runs():
    trace = DATA / "strace/pipeline-stderr.strace.xz"
    assert (len(calls(trace)), repairs(trace)) == (762, {})
    assert {call[0] for call in calls(trace)} == {
        f"pipeline ({pid})" for pid in (11960, 11961, 11962)
    }
    per_file = collections.Counter(
        span[0] for span in spans("state", DATA / "strace/echo-ff.tar.xz")
    )
    assert per_file["/echo (11946)/echo (11946)"] == 65
    assert (len(per_file), len({path.split("/")[1] for path in per_file})) == (9, 3)


def test_ftrace_states_and_wake_ups():
    trace = SEEDS / "ftrace" / "seed"
    thread = "/Web Content (10)/Web Content (20)"
    states = [
        (row["name"], int(row["start_ns"]) // 1000, int(row["end_ns"]) // 1000, int(row["depth"]))
        for row in records("state", trace)
        if row["resource"] == thread and row["start_ns"] != row["end_ns"]
    ]
    assert states == [
        ("read", 0, 40, 0),
        ("Blocked", 10, 22, 1),
        ("Waiting for a CPU", 22, 30, 1),
        ("Running", 40, 50, 0),
        ("write", 50, 55, 0),
        ("Running", 55, 56, 0),
        ("Unknown (events lost)", 56, 70, 0),
    ]
    assert ("/worker (30)/worker (30)", "Interrupt", 20, 25) in spans("state", trace, unit=1000)
    assert spans("link", trace, unit=1000) == [("/CPUs/CPU 0", "Wake-up", 22, 30)]
    assert spans("gap", trace, unit=1000) == [("/CPUs/CPU 0", "Lost events", 56, 70)]
    on_cpu = {
        row["kind"]: row["value"] for row in rows("model", trace, "--track", "CPUs", "--slices", 1)
    }
    assert on_cpu == {"Web Content": "36000", "worker": "20000", "Unknown (events lost)": "14000"}
    assert all("CPU 0" not in row["resource"] for row in rows("model", trace))


def test_kernel_events_that_tell_no_states(tmp_path):
    lines = "".join(f"dd-7 [000] 1.{i}: block_rq_issue: 8,0 W 4096\n" for i in range(3))
    assert report("aggregate", write(tmp_path, lines))["measure"] == "events"


def test_ftrace_and_perf_tracepoints_agree_on_the_program():
    assert report("info", DATA / "text/ftrace.txt.xz", "--strict")["records"] == 3225
    for name in ("ftrace.txt.xz", "perf-syscalls.txt.xz"):
        names = collections.Counter(call[1] for call in calls(DATA / "text" / name))
        assert names["pread64"] > names["openat"] > 10 and names["Blocked"] > 10


def test_perf_headings_and_frames():
    trace = SEEDS / "perf-script" / "seed"
    found = [
        (row["resource"], row["name"], row["value"], json.loads(row["fields"])["stack"])
        for row in records("event", trace)
    ]
    assert found == [
        (
            "/my server (10)/my server (11)",
            "Tree::search(int)",
            "250000",
            ["main", "Tree::search(int)", "[unknown]"],
        ),
        ("/my server (10)/my server (10)", "parse(int)", "1000", ["parse(int)"]),
        ("/my server (10)/my server (11)", "sched:sched_switch", "", ["__schedule"]),
    ]
    assert repairs(trace) == {}


def test_perf_equals_its_folded_form():
    def weigh(name):
        totals = collections.Counter()
        for row in records("event", DATA / "text" / name):
            totals[json.loads(row["fields"])["stack"][-1]] += int(row["value"])
        return totals

    samples, folded = weigh("server-v1.perf.txt.xz"), weigh("server-v1.folded.xz")
    assert samples.total() == folded.total() == 293700000
    assert samples["compare_keys"] == folded["compare_keys"] > 0


def test_profile_opens_without_times():
    trace = SEEDS / "folded" / "seed"
    assert {row["kind"]: row["value"] for row in rows("model", trace)} == {
        "read": "121",
        "parse": "30",
        "Json::dump(int, char)": "7.5",
    }
    assert "no clock" in refusal("aggregate", trace, "--from", "1ms")


def test_pj_dump():
    trace = SEEDS / "pj-dump" / "seed"
    assert [
        (row["record"], row["resource"], row["name"], row["depth"], row["value"], row["target"])
        for row in rows("dump", trace, "--strict")
    ] == [
        ("state", "/rank-a", "main", "0", "", ""),
        ("state", "/rank-a", "f(a, b)", "1", "", ""),
        ("event", "/rank-b", "boom", "", "", ""),
        ("variable", "/rank-a", "load", "", "10", ""),
        ("variable", "/rank-a", "load", "", "0.5", ""),
        ("link", "/rank-a", "ping", "", "", "/rank-b"),
    ]


@pytest.mark.parametrize(
    "tool, magic, seed",
    [("perf", b"PERFILE2", "perf-script"), ("trace-cmd", b"\x17\x08\x44tracing", "ftrace")],
    ids=["perf", "trace-cmd"],
)
def test_binary_recordings_go_through_their_tool(tmp_path, tool, magic, seed):
    recording = write(tmp_path, magic + bytes(99), "$(odd name).data")
    only_here = {"PATH": str(tmp_path)}
    assert "not installed" in refusal("info", recording, env=only_here)
    stand_in = write(
        tmp_path, f'#!/bin/sh\n[ -f "$4" ] && exec /bin/cat "{SEEDS / seed / "seed"}"\n', tool
    )
    os.chmod(stand_in, 0o755)
    expected = rows("dump", SEEDS / seed / "seed")
    assert rows("dump", recording, env=only_here) == expected
    assert rows("dump", "-", stdin=recording.read_bytes(), env=only_here) == expected
    stand_in.write_text("#!/bin/sh\necho wrong version >&2\nexit 1\n")
    assert "wrong version" in refusal("info", recording, env=only_here)
