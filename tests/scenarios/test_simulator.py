"""The generator of parallel runs tells the truth about the files that it writes."""

import collections

import pytest

from margay import report, spans
from simulated_mpi import EAGER_BYTES, Collective, Compute, Machine, Receive, Send
from simulator import CASES, FAULTS, PATTERNS, simulate


def ends(*programs):
    machine = Machine([(operation for operation in program) for program in programs])
    return [rank.time for rank in machine.ranks]


def test_only_a_long_message_holds_its_sender():
    assert ends([Send(1, 8)], [Compute(100), Receive(0)]) == [0, 100]
    assert ends([Compute(100), Send(1, 8)], [Receive(0)]) == [100, 102]
    assert ends([Send(1, EAGER_BYTES + 1)], [Compute(100), Receive(0)]) == [108, 108]


@pytest.mark.parametrize(
    "name, expected",
    [("Allreduce", [310, 310, 310]), ("Bcast", [210, 210, 310]), ("Reduce", [310, 110, 310])],
)
def test_collectives(name, expected):
    assert ends(*([Compute(length), Collective(name)] for length in (200, 100, 300))) == expected


def test_deadlock_is_noticed():
    with pytest.raises(RuntimeError):
        ends([Receive(1)], [Receive(0)])


@pytest.mark.parametrize("pattern", PATTERNS)
def test_files_hold_the_run_and_its_twin(tmp_path, pattern):
    run = simulate(pattern, "slow-host", 13, 1)
    for fixed, duration in ((False, run.duration_ns), (True, run.fixed_duration_ns)):
        info = report("info", run.write(tmp_path / "run", fixed), "--strict")
        assert (info["duration_ns"], info["links"]) == (duration, run.n_messages)
    assert run.faults[0].gain_ns == run.duration_ns - run.fixed_duration_ns > 0


@pytest.mark.parametrize("fault", [fault for fault in FAULTS if fault != "skewed-clocks"])
def test_twins_differ_only_in_their_faults(tmp_path, fault):
    run = simulate("coupled", fault, 16, 2)
    totals = collections.Counter()
    for fixed, sign in ((False, 1), (True, -1)):
        for resource, name, start, end in spans("state", run.write(tmp_path / "run", fixed)):
            totals[resource] += sign * (end - start) * (name == "computing")
    at_fault = {resource for each in run.faults for resource in each.resources}
    assert {resource for resource, total in totals.items() if total} == at_fault
    assert all(each.gain_ns > 0.05 * run.duration_ns for each in run.faults)
    assert all(each.gain_ns == 0 for each in run.decoys)


def test_every_case_runs_the_same_for_a_seed():
    for pattern, fault in CASES:
        first, second = (simulate(pattern, fault, 5, 3) for _ in range(2))
        assert (first.duration_ns, first.faults) == (second.duration_ns, second.faults)
