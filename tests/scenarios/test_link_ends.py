"""Links of SimGrid and of Trace Event files join the right states."""

import json

import pytest

from dependencies import dependencies
from margay import repairs, spans, write
from paje import HEADER

RANKS = 4
START = HEADER + "ctype R 0 MPI\nstype S R MPI_STATE\nltype L 0 R R MPI_LINK\n"
START += "".join(f"create 0 {name} R 0 {name}\n" for name in "abcd")


class Simulation:
    """Writes calls of no length, with keys that are made as SimGrid makes them."""

    def __init__(self):
        self.lines = []
        self.unpaired = {}

    def half(self, event, time, rank, *channel):
        waiting = self.unpaired.setdefault((event == "recv", channel), [])
        key = waiting.pop(0) if waiting else None
        if key is None:
            key = "_".join(map(str, [*channel, len(self.lines)]))
            self.unpaired.setdefault((event == "send", channel), []).append(key)
        self.lines.append(f"{event} {time}e-9 L 0 PTP {'abcd'[rank]} {key}\n")

    def call(self, time, rank, name, send=None, receive=None):
        self.lines.append(f"push {time}e-9 S {'abcd'[rank]} PMPI_{name}\n")
        if send:
            self.half("send", time, rank, *send)
        if receive and name != "Wait":
            self.half("recv", time, rank, *receive)
        self.lines.append(f"pop {time}e-9 S {'abcd'[rank]}\n")
        if receive and name == "Wait":
            self.half("recv", time, rank, *receive)

    def shift(self, time, step, peers_from):
        for rank in range(RANKS):
            ahead, behind = ((rank + sign * step) % RANKS + peers_from for sign in (1, -1))
            self.call(time, rank, "Sendrecv", (rank + 1, ahead, 0), (behind, rank + 1, 0))

    def write(self, folder):
        return write(folder, START + "".join(self.lines))


@pytest.mark.parametrize("peers_from", [0, 1], ids=["faulty", "sound"])
def test_sendrecv_both_ways_round_a_ring(tmp_path, peers_from):
    run = Simulation()
    run.call(0, 0, "Isend", send=(1, 3, 0))
    run.shift(1, 1, peers_from)
    run.shift(2, -1, peers_from)
    run.call(3, 2, "Wait", receive=(1, 3, 0))
    trace = run.write(tmp_path)
    assert dependencies(trace) == sorted(
        ["MPI_LINK a:PMPI_Isend@0 c:PMPI_Wait@3"]
        + [
            f"MPI_LINK {source}:PMPI_Sendrecv@{time} {target}:PMPI_Sendrecv@{time}"
            for time, targets in ((1, "bcda"), (2, "dabc"))
            for source, target in zip("abcd", targets)
        ]
    )
    # A Sendrecv also takes the key of the Isend.
    assert repairs(trace) == ({} if peers_from else {"link-by-order": 9})


def test_sendrecv_meets_plain_calls(tmp_path):
    run = Simulation()
    run.call(0, 1, "Send", send=(2, 1, 0))
    run.call(1, 0, "Sendrecv", (1, 1, 0), (1, 1, 0))
    run.call(2, 1, "Recv", receive=(1, 2, 0))
    assert dependencies(run.write(tmp_path)) == [
        "MPI_LINK a:PMPI_Sendrecv@1 b:PMPI_Recv@2",
        "MPI_LINK b:PMPI_Send@0 a:PMPI_Sendrecv@1",
    ]


def test_wildcards_take_the_first_message_that_fits(tmp_path):
    run = Simulation()
    for time, rank, tag in ((0, 2, 5), (1, 1, 6), (2, 1, 5), (3, 3, 9)):
        run.call(time, rank, "Send", send=(rank + 1, 1, tag))
    for time, source, tag in ((4, 2, -444), (5, -1, 5), (6, -555, -444), (7, 3, 9)):
        run.call(time, 0, "Recv", receive=(source, 1, tag))
    trace = run.write(tmp_path)
    assert dependencies(trace) == [
        "MPI_LINK b:PMPI_Send@1 a:PMPI_Recv@4",
        "MPI_LINK b:PMPI_Send@2 a:PMPI_Recv@6",
        "MPI_LINK c:PMPI_Send@0 a:PMPI_Recv@5",
    ]
    assert repairs(trace) == {"link-by-order": 3, "link-without-end": 1, "link-without-start": 1}


def test_calls_of_one_instant_keep_their_own_messages(tmp_path):
    run = Simulation()
    run.call(0, 0, "Isend", send=(1, 2, 0))
    run.call(0, 0, "Send", send=(1, 2, 1))
    run.call(0, 0, "Ssend", send=(1, 2, 2))
    run.call(0, 1, "Irecv")
    run.call(0, 1, "Wait", receive=(1, 2, 0))
    run.call(0, 1, "Recv", receive=(1, 2, 1))
    run.call(0, 1, "Waitall", receive=(1, 2, 2))
    run.call(0, 1, "Barrier")
    assert dependencies(run.write(tmp_path)) == [
        "MPI_LINK a:PMPI_Isend@0 b:PMPI_Wait@0",
        "MPI_LINK a:PMPI_Send@0 b:PMPI_Recv@0",
        "MPI_LINK a:PMPI_Ssend@0 b:PMPI_Waitall@0",
    ]


def event(phase, name, time, thread, **others):
    return {"ph": phase, "name": name, "ts": time / 1000, "pid": thread, "tid": thread, **others}


def call(name, start, end, thread, **others):
    return event("X", name, start, thread, dur=(end - start) / 1000, **others)


@pytest.mark.parametrize(
    "time, binding, target",
    [(20, {"bp": "e"}, "poll@20"), (25, {"bp": "e"}, "loop@0"), (21, {}, "task@30")],
)
def test_a_flow_ends_in_the_enclosing_slice_or_the_next(tmp_path, time, binding, target):
    events = [
        call("main", 0, 20, "a"),
        call("post", 5, 9, "a"),
        call("loop", 0, 99, "b"),
        call("poll", 20, 24, "b"),
        call("step", 30, 35, "b"),
        call("task", 30, 40, "b"),
        event("s", "flow", 6, "a", id=1),
        event("f", "flow", time, "b", id=1, **binding),
    ]
    assert dependencies(write(tmp_path, json.dumps(events))) == [f"Flows a:post@5 b:{target}"]


def test_a_bound_flow_joins_the_slices_that_carry_it(tmp_path):
    events = [
        call("post", 0, 9, "a", bind_id=1, flow_out=True),
        call("lock", 0, 2, "a"),
        call("task", 20, 30, "b", bind_id=1, flow_in=True, flow_out=True),
        call("step", 20, 25, "b"),
        event("B", "reply", 40, "a"),
        event("E", "", 45, "a", bind_id=1, flow_in=True),
        call("later", 45, 50, "a"),
    ]
    assert dependencies(write(tmp_path, json.dumps(events))) == [
        "Flows a:post@0 b:task@20",
        "Flows b:task@20 a:reply@40",
    ]


def test_a_flow_between_two_clocks_may_go_backwards(tmp_path):
    events = [
        call("kernel", 0, 9, "b"),
        call("launch", 20, 25, "a"),
        event("f", "flow", 0, "b", id=1, bp="e"),
        event("s", "flow", 20, "a", id=1),
    ]
    trace = write(tmp_path, json.dumps(events))
    assert dependencies(trace) == ["Flows a:launch@20 b:kernel@0"]
    assert [span[2:] for span in spans("link", trace, "--keep-clocks")] == [(20, 0)]
    assert repairs(trace, "--keep-clocks") == {"link-backwards": 1}
    assert repairs(trace) == {"clock-shifted": 1}
