"""Each sort of OTF2 record is used, or counted."""

import ctypes
import json

import pytest

from margay import records, refusal, repairs, spans
from otf2 import MPI, RANKS, UINT64, UNDEFINED, WORLD, Archive, array


def links(trace):
    return sorted(
        (row["resource"][-2:], row["target"][-2:], int(row["start_ns"]), int(row["end_ns"]))
        for row in records("link", trace)
    )


def test_receives_match_in_the_order_of_posting(tmp_path):
    archive = Archive(tmp_path / "a", [1, 1])
    archive.event(0, 10, "MpiSend", 1, WORLD, 0, 8)
    archive.event(0, 20, "MpiSend", 1, WORLD, 0, 64)
    archive.event(1, 0, "MpiIrecvRequest", 1)
    archive.event(1, 1, "MpiIrecvRequest", 2)
    archive.event(1, 30, "MpiIrecv", 0, WORLD, 0, 64, 2)
    archive.event(1, 55, "MpiIrecv", 0, WORLD, 0, 8, 1)
    assert links(archive.close()) == [("t0", "t1", 10, 55), ("t0", "t1", 20, 30)]


def test_threads_send_for_their_rank(tmp_path):
    archive = Archive(tmp_path / "a", [2, 1])
    archive.event(1, 0, "MpiSend", 1, WORLD, 0, 8)
    archive.event(0, 30, "MpiSend", 1, WORLD, 0, 8)
    archive.event(2, 20, "MpiRecv", 0, WORLD, 0, 8)
    archive.event(2, 45, "MpiRecv", 0, WORLD, 0, 8)
    trace = archive.close()
    assert links(trace) == [("t0", "t2", 30, 45), ("t1", "t2", 0, 20)]
    assert repairs(trace) == {}


def test_cancelled_requests_match_nothing(tmp_path):
    archive = Archive(tmp_path / "a", [1, 1])
    archive.event(0, 0, "MpiIsend", 1, WORLD, 0, 8, 5)
    archive.event(0, 20, "MpiRequestCancelled", 5)
    archive.event(0, 40, "MpiSend", 1, WORLD, 0, 8)
    archive.event(1, 1, "MpiIrecvRequest", 5)
    archive.event(1, 2, "MpiRequestCancelled", 5)
    archive.event(1, 50, "MpiRecv", 0, WORLD, 0, 8)
    trace = archive.close()
    assert links(trace) == [("t0", "t1", 40, 50)]
    assert repairs(trace) == {}


def test_a_rank_of_an_inter_communicator_is_of_the_other_group(tmp_path):
    archive = Archive(tmp_path / "a", [1, 1, 1])
    archive.define("Group", 1, "", RANKS, MPI, 0, 2, array([0, 1]))
    archive.define("Group", 2, "", RANKS, MPI, 0, 1, array([2]))
    archive.define("InterComm", 1, "", 1, 2, WORLD, 0)
    archive.event(1, 0, "MpiSend", 0, 1, 0, 8)
    archive.event(2, 15, "MpiRecv", 1, 1, 0, 8)
    archive.event(2, 20, "MpiSend", 0, 1, 0, 8)
    archive.event(0, 40, "MpiRecv", 0, 1, 0, 8)
    assert links(archive.close()) == [("t1", "t2", 0, 15), ("t2", "t0", 20, 40)]


@pytest.mark.parametrize(
    "timing, expected",
    [(2, [("7", 0, 10), ("9", 10, 40)]), (3, [("5", 0, 10), ("7", 10, 40), ("9", 40, 40)])],
    ids=["last", "next"],
)
def test_a_metric_tells_of_the_time_before_or_after(tmp_path, timing, expected):
    archive = Archive(tmp_path / "a", [1])
    archive.define("MetricMember", 0, "power", "", 0, 1 | timing << 4, UINT64, 1, 0, "W")
    archive.define("MetricClass", 0, 1, array([0], ctypes.c_uint32), 0, 0)
    for time, value in ((0, 5), (10, 7), (40, 9)):
        archive.event(0, time, "Metric", 0, 1, array([UINT64], ctypes.c_uint8), array([value]))
    assert [
        (row["value"], int(row["start_ns"]), int(row["end_ns"]))
        for row in records("variable", archive.close())
    ] == expected


def test_attributes_of_both_ends_are_fields(tmp_path):
    archive = Archive(tmp_path / "a", [1])
    archive.event(0, 0, "Enter", archive.region("read"), size=8)
    archive.event(0, 5, "Leave", archive.region("read"), result=3)
    (state,) = records("state", archive.close(), "--strict")
    assert json.loads(state["fields"]) == {"size": 8, "result": 3}


def test_time_that_was_not_observed_is_no_region_s(tmp_path):
    archive = Archive(tmp_path / "a", [2])
    pause = [(10, "BufferFlush", 20), (30, "MeasurementOnOff", 2), (60, "MeasurementOnOff", 1)]
    archive.visit(0, "main", 0, 100, *pause)
    archive.event(1, 0, "Enter", archive.region("work"))
    archive.event(1, 40, "ThreadEnd", UNDEFINED, 2**64 - 1)
    assert [span[1:] for span in spans("state", archive.close())] == [
        ("main", 0, 100),
        ("Buffer flush", 10, 20),
        ("Measurement off", 30, 60),
        ("work", 0, 40),
    ]


def test_records_that_are_not_shown_are_counted(tmp_path):
    archive = Archive(tmp_path / "a", [1])
    archive.visit(0, "main", 0, 9, (1, "RmaWinCreate", 0), (2, "IoDestroyHandle", 0))
    trace = archive.close()
    assert repairs(trace) == {"unknown-event": 2}
    assert "one-sided" in refusal("info", trace, "--strict")


@pytest.mark.parametrize("name", ["traces.def", "traces/0.evt"])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\0"])
def test_bytes_after_the_end_do_no_harm(tmp_path, name, ending):
    archive = Archive(tmp_path / "a", [1])
    archive.visit(0, "solve", 0, 100)
    path = archive.close() / name
    path.write_bytes(path.read_bytes() + ending)
    assert [span[1:] for span in spans("state", tmp_path / "a", "--strict")] == [("solve", 0, 100)]
