import bisect
import collections
import contextlib
import csv
import json
import lzma
import os
import pathlib
import shutil
import signal
import struct
import subprocess

import pytest

from margay import BUILD, DATA, ROOT, records, refusal, repairs, report, rows, spans, unpack, write


@pytest.fixture
def stacks(tmp_path):
    return unpack(DATA / "ctf/stacks.tar.xz", tmp_path)


def find_decoder(parent):
    for process in pathlib.Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (
                f"PPid:\t{parent}\n" in (process / "status").read_text()
                and b"--decode-ctf" in (process / "cmdline").read_bytes()
            ):
                return int(process.name)


def functions(*arguments):
    return collections.Counter(
        row["name"] for row in records("state", *arguments) if row["track"] == "Functions"
    )


@pytest.mark.parametrize(
    "name, count, found",
    [
        ("control", 4, {}),
        ("no-signature", 4, {"no-signature": 1}),
        ("clock-backwards", 4, {"clock-backwards": 1}),
        ("cut-short", 3, {"cut-stream": 1}),
    ],
)
def test_reported_oddities(name, count, found):
    trace = DATA / "ctf" / f"ctf-{name}.ctf"
    assert (report("info", trace)["records"], repairs(trace)) == (count, found)


def test_any_events_keep_their_fields():
    trace = DATA / "ctf/ctf-control.ctf"
    assert [(row["name"], row["fields"]) for row in records("event", trace / "metadata")] == [
        (name, f'{{"job": {job}}}') for job in (1, 2) for name in ("begin", "end")
    ]
    assert report("aggregate", trace)["measure"] == "events"


def test_version_2():
    trace = DATA / "ctf/ctf-version2.ctf"
    if subprocess.run(["pkg-config", "--atleast-version=2.1", "babeltrace2"]).returncode == 0:
        assert report("info", trace)["records"] == 4
    else:
        assert all(word in refusal("info", trace) for word in ("CTF 2", "ctf-1.8"))


def test_session_is_one_timeline(stacks):
    truth = list(csv.DictReader(lzma.open(DATA / "ctf/stacks-truth.csv.xz", "rt")))
    info = report("info", stacks)
    assert (info["records"], info["warnings"]) == (38544, [])
    assert functions(stacks) == collections.Counter(row["function"] for row in truth)
    thread = [
        row
        for row in records("state", stacks)
        if row["resource"] == "/guest/stacks (218)/stacks (218)"
    ]
    assert {row["track"] for row in thread} >= {"Kernel", "Functions"}

    # Each call of the function holds a read from the kernel's trace.
    def times(name):
        return [
            (int(row["start_ns"]), int(row["end_ns"]))
            for row in thread
            if row["name"] == name and "Estimated" not in row["track"]
        ]

    wrappers, reads = times("read_block"), times("pread64")
    assert len(wrappers) > 1000
    for start, end in wrappers:
        read = reads[bisect.bisect(reads, (start, 0))]
        assert start < read[0] < read[1] < end

    # Apart, the kernel's stacks lack the other trace's map of binaries, so estimates differ.
    def count_recorded(*paths):
        return sum("Estimated" not in row["track"] for row in records("state", *paths))

    assert count_recorded(stacks / "kernel", stacks / "ust") == count_recorded(stacks)


def test_threads_and_cpus_tell_the_same_story():
    trace = ROOT / "data/samples/web-3tier-smp.tar.xz"
    on_threads = sum(
        float(row["value"])
        for row in rows("model", trace, "--slices", 1)
        if row["kind"] not in ("Blocked", "Waiting for a CPU")
    )
    cpus = rows("model", trace, "--slices", 1, "--track", "CPUs")
    assert {row["resource"] for row in cpus} == {"/guest/CPUs/CPU 0", "/guest/CPUs/CPU 1"}
    assert on_threads == sum(float(row["value"]) for row in cpus if row["kind"] != "Idle") > 1e9


def test_threads_are_found_without_contexts(stacks):
    def pread_times():
        return [span for span in spans("state", stacks / "kernel") if span[1] == "pread64"]

    expected = pread_times()
    metadata = stacks / "kernel/metadata"
    text = metadata.read_bytes()
    context = text.index(b"event.context")
    head, tail = text[:context], text[context:]
    for name in (b"_tid;", b"_pid;", b"_procname["):
        tail = tail.replace(name, name.upper(), 1)
    metadata.write_bytes(head + tail)
    assert "TID" in records("event", stacks / "kernel")[0]["fields"]
    assert pread_times() == expected and len(expected) > 1000


def test_lost_events_are_placed():
    trace = DATA / "ctf/lost-events.tar.xz"
    gaps = records("gap", trace)
    assert (len(gaps), sum(int(gap["value"]) for gap in gaps)) == (18, 50838)
    assert (gaps[0]["resource"], int(gaps[0]["end_ns"]) - int(gaps[0]["start_ns"])) == (
        "/guest/CPUs/CPU 1",
        45627962478 - 45549344572,
    )
    assert repairs(trace) == {"lost-events": 50838}
    # No thread stays on a CPU because the switch away from it was lost.
    assert (
        max(
            end - start
            for _, name, start, end in spans("state", trace)
            if name in ("Running", "read", "close", "dup2")
        )
        < 0.5e9
    )


def test_binaries_are_found_by_build_id(stacks, tmp_path):
    expected = functions(stacks / "ust")
    elsewhere = tmp_path / "a/b/c/d/e/f/g"
    elsewhere.mkdir(parents=True)
    shutil.move(stacks / "stacks", elsewhere / "renamed")
    assert repairs(stacks / "ust") == {"missing-binary": 1}
    assert all(name.startswith("stacks+0x") for name in functions(stacks / "ust"))
    shutil.copy("/bin/true", stacks / "stacks")
    assert repairs(stacks / "ust") == {"wrong-build-id": 1}
    assert functions(stacks / "ust", "--symbols", elsewhere) == expected and "main" in expected


def test_position_independent_program():
    assert functions(ROOT / "data/samples/server-v1.tar.xz")["handle_request"] == 1000


def test_cut_stream_yields_every_whole_event(stacks):
    def events():
        return sorted(
            (int(row["start_ns"]), row["name"], row["fields"])
            for row in records("event", stacks / "kernel")
        )

    whole = events()
    stream = stacks / "kernel/chan_0"
    data = stream.read_bytes()
    counts = []
    for size in (1500200, 1500000, 5000):
        stream.write_bytes(data[:size])
        found = events()
        assert set(found) <= set(whole) and repairs(stacks / "kernel")["cut-stream"] == 1
        assert stream.stat().st_size == size
        counts.append(len(found))
    assert 1 <= counts[0] - counts[1] <= 8 and counts[2] > 10


def test_stray_file_is_left_out(stacks):
    write(stacks / "kernel", "my notes on this run\n" * 9, "notes.txt")
    assert repairs(stacks / "kernel") == {"unread-file": 1}
    assert report("info", stacks / "kernel")["records"] > 25000


@pytest.mark.parametrize("size", [0, 20, 5000])
def test_cut_metadata_is_refused(stacks, size):
    metadata = stacks / "kernel/metadata"
    metadata.write_bytes(metadata.read_bytes()[:size])
    assert "cut short or damaged at byte" in refusal("info", stacks / "kernel")
    assert repairs(stacks) == {"unread-trace": 1}


def test_metadata_cut_between_packets_is_refused(stacks):
    metadata = stacks / "kernel/metadata"
    data = metadata.read_bytes()
    metadata.write_bytes(data[: struct.unpack_from("I", data, 28)[0] // 8])
    assert "metadata is damaged" in refusal("info", stacks / "kernel")


@pytest.mark.parametrize(
    "mishap, word", [(signal.SIGSTOP, "hangs"), (signal.SIGKILL, "crashed")], ids=["hang", "crash"]
)
def test_mishap_in_the_decoder_becomes_a_message(tmp_path, mishap, word):
    trace = unpack(ROOT / "data/samples/web-3tier-smp.tar.xz", tmp_path)
    with subprocess.Popen(
        [BUILD / "margay-cli", "info", trace], stderr=subprocess.PIPE, text=True
    ) as running:
        while not (child := find_decoder(running.pid)):
            assert running.poll() is None
        os.kill(child, mishap)
        assert word in running.stderr.read() and running.wait() == 1
    assert not os.path.exists(f"/proc/{child}")


def test_nothing_is_left_behind(tmp_path):
    report(
        "info",
        DATA / "ctf/ctf-no-signature.ctf",
        DATA / "ctf/lost-events.tar.xz",
        env={"TMPDIR": str(tmp_path)},
    )
    assert list(tmp_path.iterdir()) == []


def test_fields_of_nested_structures():
    found = next(
        json.loads(row["fields"])
        for row in records("event", ROOT / "data/samples/web-3tier-smp.tar.xz", "--to", "3s")
        if row["name"] == "net_dev_queue"
    )
    assert (found["name"], found["network_header.saddr"]) == ("lo", "[127, 0, 0, 1]")
    assert (
        found["skbaddr"].startswith("0xffff")
        and found["network_header.transport_header.dest_port"] > 0
    )
