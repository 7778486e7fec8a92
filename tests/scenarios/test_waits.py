"""Waits, delay costs, the critical path, replay and clocks, against values worked out on paper."""

import collections
import csv
import os
import pathlib

import pytest

from margay import SAMPLE, SECOND, records, refusal, repairs, report, run
from ranks import CHAIN, write_run
from simulator import PATTERNS, simulate

TRACES = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent")


def list_waits(*arguments):
    return {
        (each["resource"], each["pattern"]): each["waiting_ns"] / SECOND
        for each in report("waits", *arguments)["waits"]
    }


def predict(path, *options):
    return report("what-if", path, *options)["predicted_ns"] / SECOND


def test_a_wait_is_followed_through_a_victim(tmp_path):
    path = write_run(tmp_path, *CHAIN)
    waits = report("waits", path)
    assert list_waits(path) == {("/r1", "late-sender"): 6, ("/r2", "late-sender"): 7}
    assert [(each["resource"], each["kind"], each["cost_ns"]) for each in waits["causes"]] == [
        ("/r0", "solve", 12 * SECOND),
        ("/r1", "MPI_Recv", 1 * SECOND),
    ]
    assert [
        (leg["resource"], leg["kind"], leg["end_ns"] / SECOND) for leg in waits["critical_path"]
    ] == [
        ("/r0", "solve", 8),
        ("/r1", "MPI_Recv", 9),
        ("/r2", "MPI_Recv", 10),
        ("/r2", "write", 12),
    ]
    assert waits["efficiency"] == pytest.approx(
        {
            "parallel": 14 / 3 / 12,
            "load_balance": 14 / 3 / 8,
            "communication": 8 / 12,
            "serialisation": 8 / 10,
            "transfer": 10 / 12,
        }
    )


def test_a_range_cuts_the_waits(tmp_path):
    path = write_run(tmp_path, *CHAIN)
    waits = report("waits", path, "--from", "5s", "--to", "11s")
    assert waits["waiting_ns"] == sum(each["cost_ns"] for each in waits["causes"]) == 7 * SECOND
    legs = waits["critical_path"]
    assert (legs[0]["start_ns"], legs[-1]["end_ns"]) == (5 * SECOND, 11 * SECOND)
    assert predict(path, "--from", "5s", "--to", "11s") == 6


def test_why_leads_to_the_root(tmp_path):
    path = write_run(tmp_path, *CHAIN)
    chain = report("why", path, "--of", "r2", "--at", "5s")["chain"]
    assert [(step["sort"], step["resource"], step["kind"]) for step in chain] == [
        ("wait", "/r2", "MPI_Recv"),
        ("release", "/r1", "MPI_Send"),
        ("wait", "/r1", "MPI_Recv"),
        ("release", "/r0", "MPI_Send"),
        ("root", "/r0", "solve"),
    ]
    assert "6 s more than r1" in chain[-1]["summary"]
    assert "no wait there" in refusal("why", path, "--of", "r0")


def test_what_if(tmp_path):
    path = write_run(tmp_path, *CHAIN)
    assert predict(path) == 12
    assert predict(path, "--ideal-network") == 10
    assert predict(path, "--scale", "solve=0.5") == 8
    assert predict(path, "--scale", "write=3") == 16
    assert predict(path, "--scale", "MPI_*=2") == 14
    assert predict(path, "--fix", "r1", "--factor", "0") == 12
    assert predict(path, "--fix", "r0", "--factor", "0", "--fix-to", "3s") == 9
    assert "no resource “r7”" in refusal("what-if", path, "--fix", "r7")
    assert "no kind “sole”" in refusal("what-if", path, "--scale", "sole=2")
    assert "solve=0.5" in refusal("what-if", path, "--scale", "solve", status=2)


@pytest.mark.parametrize(
    "receiver, posted",
    [
        ([("solve", 5), ("MPI_Recv", 7)], 5),
        ([("solve", 4), ("MPI_Irecv", 5), ("solve", 6.5), ("MPI_Wait", 7)], 4),
    ],
)
def test_a_send_waits_until_its_receive_is_posted(tmp_path, receiver, posted):
    path = write_run(tmp_path, [[("solve", 1), ("MPI_Send", 6)], receiver], [(0, 1, 1, 7)])
    assert list_waits(path) == {("/r0", "late-receiver"): posted - 1}


@pytest.mark.parametrize(
    "call, ends, waits",
    [
        ("MPI_Allreduce", [6, 6, 6], {"/r0": 4, "/r1": 2}),
        ("mpi_barrier_", [6, 6, 6], {"/r0": 4, "/r1": 2}),
        ("MPI_Bcast", [4, 3.5, 5.5], {"/r0": 2}),
        ("PMPI_Reduce", [6, 3.5, 5.5], {"/r0": 4}),
    ],
)
def test_collectives_are_inferred_from_their_names(tmp_path, call, ends, waits):
    path = write_run(tmp_path, [[("solve", 1 + 2 * r), (call, ends[r])] for r in range(3)])
    assert list_waits(path) == {(rank, "collective"): time for rank, time in waits.items()}
    assert report("waits", path)["inferred_collectives"] == 1


def test_two_communicators_are_told_apart(tmp_path):
    entries = [(1, 3), (2, 3), (5, 8), (7, 8)]
    ranks = [[("solve", a), ("MPI_Barrier", b), ("solve", 9)] for a, b in entries]
    path = write_run(tmp_path, ranks)
    assert list_waits(path, "--keep-clocks") == {("/r0", "collective"): 1, ("/r2", "collective"): 2}


def test_users_name_their_own_waits(tmp_path):
    ranks = [[("solve", 1), ("sync", 6), ("disk", 8)], [("solve", 5), ("sync", 6), ("solve", 8)]]
    path = write_run(tmp_path, ranks)
    assert "does not say who waits" in run("waits", path).stderr and list_waits(path) == {}
    assert list_waits(path, "--wait-kind", "sync", "--wait-kind", "disk") == {
        ("/r0", "collective"): 4,
        ("/r0", "outside"): 2,
    }


def test_a_circle_of_waits_is_broken_and_told(tmp_path):
    rank = [("MPI_Recv", 2), ("MPI_Send", 3)]
    path = write_run(tmp_path, [rank, rank], [(0, 2, 1, 2), (1, 2, 0, 2)])
    assert "Dependencies left out: 1" in run("waits", path).stderr
    assert predict(path) == 3


def test_clocks_go_to_the_middle_of_what_fits(tmp_path):
    """Each way takes 1 s, and the second clock is 10 s ahead."""
    ranks = [
        [("solve", 2), ("MPI_Send", 3), ("MPI_Recv", 6)],
        [10, ("MPI_Recv", 13), ("solve", 15), ("MPI_Send", 16)],
    ]
    path = write_run(tmp_path, ranks, [(0, 2, 1, 13), (1, 15, 0, 6)])
    links = [(int(row["start_ns"]), int(row["end_ns"])) for row in records("link", path)]
    assert sorted(links) == [(2 * SECOND, 3 * SECOND), (5 * SECOND, 6 * SECOND)]
    assert repairs(path) == {"clock-shifted": 1}
    assert repairs(path, "--keep-clocks") == {"link-backwards": 1}
    assert report("info", path, "--keep-clocks")["duration_ns"] == 16 * SECOND


def test_no_message_arrives_early_even_if_no_shift_fits(tmp_path):
    rank = [("MPI_Recv", 2), ("solve", 3), ("MPI_Send", 4)]
    path = write_run(tmp_path, [rank, rank], [(0, 3, 1, 2), (1, 3, 0, 2)])
    assert repairs(path) == {"link-delayed": 2}
    assert all(row["start_ns"] == row["end_ns"] for row in records("link", path))


def measure_halo_waits(path):
    """Straight from the definition, on the dumped records."""
    waits = collections.Counter()
    sends = collections.defaultdict(list)
    for link in records("link", path):
        sends[link["target"]].append((int(link["end_ns"]), int(link["start_ns"])))
    entries = collections.defaultdict(list)
    for state in records("state", path):
        rank, start, end = state["resource"], int(state["start_ns"]), int(state["end_ns"])
        if state["name"] == "PMPI_Waitall":
            release = max(sent for arrived, sent in sends[rank] if start <= arrived <= end)
            waits[rank, "late-sender"] += max(release - start, 0)
        elif state["name"] == "PMPI_Allreduce":
            entries[rank].append(start)
    last_entries = [max(round) for round in zip(*entries.values())]
    for rank, starts in entries.items():
        waits[rank, "collective"] = sum(last_entries) - sum(starts)
    return +waits


def test_waits_agree_with_their_definition(tmp_path):
    path = simulate("halo-2d", "two-faults", 9, 5).write(tmp_path / "run.paje")
    assert measure_halo_waits(path) == {
        (each["resource"], each["pattern"]): each["waiting_ns"]
        for each in report("waits", path)["waits"]
        if each["kind"] != "PMPI_Finalize"
    }


def check_invariants(path):
    waits = report("waits", path)
    assert waits["waiting_ns"] == sum(each["waiting_ns"] for each in waits["waits"]) > 0
    assert waits["waiting_ns"] == sum(each["cost_ns"] for each in waits["causes"])
    legs = waits["critical_path"]
    assert all(a["end_ns"] == b["start_ns"] for a, b in zip(legs, legs[1:]))
    assert legs[-1]["end_ns"] - legs[0]["start_ns"] > 0.99 * waits["duration_ns"]
    assert report("what-if", path)["predicted_ns"] == waits["duration_ns"]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_costs_add_up_and_a_replay_gives_the_run_back(tmp_path, pattern):
    check_invariants(simulate(pattern, "slow-rank", 8, 1).write(tmp_path / "run.paje"))


def test_the_same_holds_on_a_recorded_run():
    check_invariants(SAMPLE)


@pytest.mark.skipif(not TRACES.exists(), reason="MARGAY_TRACES is not set")
@pytest.mark.parametrize("n_ranks", ["2", "4", "16"])
def test_efficiencies_are_those_that_bsc_publishes(n_ranks):
    folder = TRACES / "public" / "pypop"
    with open(folder / "modelfactors.csv") as file:
        table = {row[0]: row[1:] for row in csv.reader(file, delimiter=";")}
    column = table["Number of processes"].index(n_ranks)
    ours = report("waits", folder / f"epoch_{n_ranks}proc.prv.gz")["efficiency"]
    for key, name in ("load_balance", "Load balance"), (
        "communication",
        "Communication efficiency",
    ):
        assert ours[key] == pytest.approx(float(table[name][column]) / 100, abs=1e-6)
