"""perf's text in all its layouts, folded stacks, and the telling of formats apart."""

import json
import os
import shutil
import subprocess

import pytest

from margay import SEEDS, records, refusal, repairs, report, rows, spans, write

BINARY = " (/opt/mill (old)/miller)"
COLUMNS = ("comm", "tid", "cpu", "misc", "time", "period", "event", "addr", "off", "dso")
SAMPLES = [("add", 250000), ("grind", 125000), ("add", 250000)]


def print_samples(columns, has_stacks):
    """As `perf script -F` does, with its widths."""

    def frame(address, name):
        offset, binary = "+0x17" * ("off" in columns), BINARY * ("dso" in columns)
        return f"{address:16x} {name}{offset}{binary}"

    text = ""
    for i, (name, period) in enumerate(SAMPLES):
        cells = {
            "comm": "dd 2 " if has_stacks else f"{'dd 2':>16} ",
            "tid": f"{6310:5} ",
            "cpu": "[001] ",
            "misc": "U     ",
            "time": f"{52:5}.{100000 + i:06}: ",
            "period": f"{period:10} ",
            "event": "cpu-clock: ",
            "addr": frame(0x4040, "table"),
        }
        text += "".join(cell for column, cell in cells.items() if column in columns)
        stack = f"\n\t{frame(0x1190, name)}\n\t{frame(0x1276, 'main')}\n\n"
        text += stack if has_stacks else f" {frame(0x401190, name)}\n"
    return text


def samples(*arguments):
    return [
        (row["name"], int(row["value"]), json.loads(row["fields"])["stack"])
        for row in records("event", *arguments)
    ]


@pytest.mark.parametrize("has_stacks", [False, True], ids=["flat", "stacks"])
@pytest.mark.parametrize(
    "columns",
    [
        " ".join(COLUMNS),
        "comm tid time period event off dso",
        "comm tid time period",
        "comm tid time dso",
        "comm tid time addr",
        "comm tid cpu event dso",
        "comm tid period event",
        "comm tid period",
        "comm tid event",
        "comm tid",
        "tid",
        "time event dso",
        "cpu time",
        "event dso",
        "",
    ],
)
def test_perf_with_any_columns(tmp_path, columns, has_stacks):
    trace = write(tmp_path, print_samples(columns.split(), has_stacks))
    assert samples(trace, "--strict") == [
        (name, period if "period" in columns else 1, ["main"] * has_stacks + [name])
        for name, period in SAMPLES
    ]
    assert report("info", trace)["format"] == "perf-script"
    if "comm tid" in columns:
        assert {row["resource"] for row in records("event", trace)} == {"/dd 2 (6310)/dd 2 (6310)"}


def test_perf_without_times_is_a_profile(tmp_path):
    trace = write(tmp_path, print_samples(["comm", "tid", "event"], True))
    assert {(row["resource"], row["kind"], row["value"]) for row in rows("model", trace)} == {
        ("/dd 2 (6310)/dd 2 (6310)", "add", "2"),
        ("/dd 2 (6310)/dd 2 (6310)", "grind", "1"),
    }
    assert "no clock" in refusal("info", trace, SEEDS / "ftrace" / "seed")
    shutil.copy(SEEDS / "ftrace" / "seed", tmp_path)
    assert repairs(tmp_path)["unread-file"] == 1


@pytest.mark.parametrize(
    "frame, name",
    [
        ("f(int) (/opt/a (b)/m)", "f(int)"),
        ("f (/opt/a (b/m)", "f"),
        ("f (/opt/a b)/m)", "f"),
        ("f+0x1 (/opt/a (b)/m (deleted))", "f"),
        ("JS:run (/app/a.js:1) (/tmp/perf-7.map)", "JS:run (/app/a.js:1)"),
        ("A::operator+(int)+0x4 (inlined)", "A::operator+(int)"),
        ("g<void (int)>", "g<void (int)>"),
        ("(/opt/m)", "[unknown]"),
    ],
)
@pytest.mark.parametrize("indent", ["\t    ", "    ", ""], ids=["tab", "spaces", "none"])
def test_perf_frames(tmp_path, frame, name, indent):
    text = f"m 7 1.000000: cycles:\n{indent}ffffffff81001190 {frame}\n"
    assert samples(write(tmp_path, text), "--strict") == [(name, 1, [name])]


def test_perf_columns_after_the_stack(tmp_path):
    heading = "m 7 1.000000: cycles: "
    text = (
        f"{heading}\n\t1190 f+0x1 (/m)\n  a.c:7\n\t1276 main+0x2 (/m)\n  m[1276]\n"
        " ABI:2    AX:0x1 \n|7        x++;\n"
        f"{heading}{0x1190:17x} f (/m) ilen: 2 insn: 7e dc\n  a.c:7\n"
    )
    assert samples(write(tmp_path, text), "--strict") == [("f", 1, ["main", "f"]), ("f", 1, ["f"])]


def test_perf_threads_with_odd_names(tmp_path):
    lines = ["#2 sifter 11", "# 3 12", ":-1 -1", ":-1 -1"]
    trace = write(tmp_path, "".join(f"{who} [001] 1.000000: cycles: 11 f (/m)\n" for who in lines))
    assert report("info", trace, "--strict")["format"] == "perf-script"
    assert sorted(row["resource"].split("/")[-1] for row in records("event", trace)) == [
        "# 3 (12)",
        "#2 sifter (11)",
        "CPU 1",
        "CPU 1",
    ]


def test_frames_of_a_damaged_heading_join_no_stack(tmp_path):
    trace = write(tmp_path, "m 7 1.000000: cycles:\n\t11 f (/m)\n\nm 7 1.0?\n\t12 g (/m)\n")
    assert (samples(trace), repairs(trace)) == ([("f", 1, ["f"])], {"unknown-line": 2})


def test_perf_events_are_never_added_up(tmp_path):
    faults = "m 7 1.000000: 31 page-faults: 11 touch (/m)\n"
    clock = "m 7 1.000100: 250000 cpu-clock: 12 grind (/m)\n"
    for paths in (
        [write(tmp_path, faults + clock + faults.replace("1.0", "2.0"))],
        [write(tmp_path, clock, "a"), write(tmp_path, faults * 2, "b")],
    ):
        found = records("event", *paths, "--strict")
        assert sorted((row["track"], json.loads(row["fields"])["weight"]) for row in found) == [
            ("Samples", 250000),
            *[("Samples of page-faults", 31)] * 2,
        ]
        assert {row["kind"] for row in rows("model", *paths)} == {"grind"}
        chosen = rows("model", *paths, "--measure", "events", "--track", "Samples of page-faults")
        assert {row["kind"] for row in chosen} == {"touch"}


def test_perf_losses_and_side_records(tmp_path):
    trace = write(
        tmp_path,
        "perf-exec 0 [000] 0.000000: PERF_RECORD_COMM: perf-exec:7/7\n"
        "m 7 [001] 5.000000: 1 cycles: 11 f (/m)\n"
        "m 8 [000] 5.000010: 1 cycles: 11 f (/m)\n"
        "m 7 [001] 5.000030: PERF_RECORD_LOST lost 27\n"
        "m 7 [001] 5.000040: 1 cycles: 11 f (/m)\n"
        "m 7 [001] 5.000050: PERF_RECORD_EXIT(7:7):(6:6)\n"
        "PERF_RECORD_FINISHED_ROUND\n",
    )
    assert repairs(trace) == {"side-record": 3, "lost-events": 27}
    assert spans("gap", trace, unit=1000) == [("/CPUs/CPU 1", "Lost events", 0, 30)]
    assert [report("info", trace)[key] for key in ("samples", "duration_ns")] == [3, 40000]


def test_perf_data_tells_its_losses(tmp_path):
    recording = write(tmp_path, b"PERFILE2" + bytes(99), "perf.data")
    stand_in = (
        '#!/bin/sh\necho "m 7 1.000000: cycles:"\necho "Warning: lost 9% of samples" >&2\n'
        'case "$*" in *--show-lost-events*) echo "m 7 1.000001: PERF_RECORD_LOST lost 5"; esac\n'
    )
    os.chmod(write(tmp_path, stand_in, "perf"), 0o755)
    warnings = report("info", recording, env={"PATH": str(tmp_path)})["warnings"]
    assert {each["id"]: each["count"] for each in warnings} == {
        "lost-events": 5,
        "converter-warning": 1,
    }


def test_real_perf_data(tmp_path):
    recording = tmp_path / "perf.data"
    command = ["perf", "record", "-N", "-g", "-e", "page-faults,cpu-clock", "-o", recording]
    busy = ["awk", "BEGIN { while (i++ < 1000000); }"]
    if not shutil.which("perf") or subprocess.run(command + busy, capture_output=True).returncode:
        pytest.skip("perf cannot record here")
    printed = subprocess.check_output(["perf", "script", "-F", "event", "-i", recording], text=True)
    assert report("info", recording)["samples"] == printed.count("cpu-clock") > 0


def weights(path):
    return {row["kind"]: float(row["value"]) for row in rows("model", path)}


@pytest.mark.parametrize(
    "stray",
    ["Sampling stopped.\n", "Skipped: m 63 52.100250: 25 cpu-clock: (odd)\n", "Start\nStop\n"],
)
def test_folded_with_stray_lines(tmp_path, stray):
    trace = write(tmp_path, stray + "f (a.py:3);g (a.py:9) 3\nf (a.py:3) 4\nf (a.py:3);line 7 5\n")
    assert weights(trace) == {"g (a.py:9)": 3, "f (a.py:3)": 4, "line 7": 5}
    assert repairs(trace) == {"unknown-line": stray.count("\n")}


def test_folded_with_two_counts(tmp_path):
    trace = write(tmp_path, "main;grind 31 33\nmain;fill 0 9\nmain 4 1\n")
    assert weights(trace) == {"grind": 33, "fill": 9, "main": 1}
    assert repairs(trace) == {"two-counts": 3}


@pytest.mark.parametrize(
    "text",
    [
        "Things to do\nThe build is slow; see ticket 4812\n",
        "Contents\nChapter 1 2.1: Scope\nPage 12\n",
        "Shopping\neggs 12\n",
        "1 2\n3 4\n5 6\n",
        "MemTotal: 12\nMemFree: 4\n",
        "Step 1 build:\n\tadd the flour\nStep 2 bake:\n",
        "It printed this:\n\nm 7 1.000000: cycles:\n\nand then\nit stopped.\n",
    ],
)
def test_other_text_is_no_trace(tmp_path, text):
    assert "none of the formats" in refusal("info", write(tmp_path, text))


@pytest.mark.parametrize(
    "name, content, words",
    [
        ("trace", b"\x10\0\x04\x46\x78\x54\x16\0", "Fuchsia"),
        ("boot.ETL", bytes(range(99)), "Windows"),
        ("run.nsys-rep", bytes(range(99)), "nsys export"),
        ("trace", b"SQLite format 3\0", "nsys2json"),
        ("trace", b"FLR\0\0\2\0\1", "jfrconv"),
        ("trace", b"Nettrace\x14\0\0\0", "dotnet-trace"),
        ("trace", b"go 1.22 trace\0\0\0", "go tool trace"),
        ("trace", b"tZst\x01\x02", "Tracy"),
        ("trace", b"gmon\x01\0\0\0", "gprof"),
        ("prof_file_me_0", bytes(range(99)), "starpu_fxt_tool"),
        ("run.prof", b"\xfb)\x03\xfa\x01~\xe9\0\0\0\0", "cProfile"),
        ("trace", "% time     seconds  usecs/call     calls    errors syscall\n", "strace -f"),
        ("trace", "version: 1\nevents: Ir\nfn=main\n" + "+1 5\n" * 300, "Callgrind"),
        ("trace", "# Samples: 9 of event\n# Event count (approx.): 9\n", "perf script"),
        ("trace", "[10:00:00.000000000] (+?.?????????) host x: { }\n", "babeltrace"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 17 else "",
)
def test_known_formats_are_named(tmp_path, name, content, words):
    assert words in refusal("info", write(tmp_path, content, name))
    assert words in refusal("info", tmp_path)


def test_trace_events_may_mention_other_formats(tmp_path):
    text = '[{"args": {"traceId": 1, "callFrame": 2}, "ph": "i", "ts": 1, "name": "a"}]'
    assert report("info", write(tmp_path, text, "odd.jfr"))["events"] == 1
