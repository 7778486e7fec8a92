"""What the threads and the collectives of an OTF2 archive wait for."""

from dependencies import dependencies
from margay import repairs, spans
from otf2 import BARRIER, IMPLICIT_BARRIER, MPI, OPENMP, PTHREAD, UNDEFINED, WORLD, Archive

TEAM = 5
BCAST, ALLREDUCE, REDUCE = 1, 11, 12


def test_a_record_belongs_to_the_region_that_is_open(tmp_path):
    archive = Archive(tmp_path / "a", [1, 1])
    archive.visit(0, "MPI_Send", 0, 10, (10, "MpiSend", 1, WORLD, 0, 8))
    archive.visit(0, "after", 10, 20)
    archive.visit(1, "before", 0, 10)
    archive.visit(1, "MPI_Recv", 10, 20, (10, "MpiRecv", 0, WORLD, 0, 8))
    assert dependencies(archive.close()) == ["Messages t0:MPI_Send@0 t1:MPI_Recv@10"]


def test_roots_are_ranks_of_their_communicator(tmp_path):
    archive = Archive(tmp_path / "a", [1, 1, 1])
    archive.communicator(1, [2, 0])
    archive.region("MPI_Barrier", BARRIER, MPI)
    for rank in range(3):
        archive.visit(rank, "MPI_Barrier", 0, 5, (5, "MpiCollectiveEnd", 0, WORLD, UNDEFINED, 0, 0))
    for rank in (0, 2):
        archive.visit(rank, "MPI_Bcast", 10, 15, (15, "MpiCollectiveEnd", BCAST, 1, 0, 8, 8))
    assert dependencies(archive.close()) == [
        "Barrier t0:MPI_Barrier@0 t1:MPI_Barrier@0 t2:MPI_Barrier@0",
        "Bcast t0:MPI_Bcast@10 t2:MPI_Bcast@10*",
    ]


def test_non_blocking_collectives_go_from_entries_to_waits(tmp_path):
    archive = Archive(tmp_path / "a", [1, 1, 1])
    calls = [("all", ALLREDUCE, UNDEFINED), ("spread", BCAST, 0), ("gather", REDUCE, 1)]
    for rank in range(3):
        for request, (name, _, _) in enumerate(calls):
            time = 10 * request + rank
            entry = (time, "NonBlockingCollectiveRequest", request)
            archive.visit(rank, name, time, time + 1, entry)
        for time, request in zip((50, 60, 70), (2, 0, 1) if rank else (0, 1, 2)):
            _, operation, root = calls[request]
            done = ("NonBlockingCollectiveComplete", operation, WORLD, root, 8, 8, request)
            archive.visit(rank, "MPI_Wait", time, time + 5, (time + 5, *done))
    trace = archive.close()
    assert dependencies(trace) == [
        "Collectives t0:gather@20 t1:MPI_Wait@50",
        "Collectives t0:spread@10 t1:MPI_Wait@70",
        "Collectives t0:spread@10 t2:MPI_Wait@70",
        "Collectives t2:all@2 t0:MPI_Wait@50",
        "Collectives t2:all@2 t1:MPI_Wait@60",
        "Collectives t2:gather@22 t1:MPI_Wait@50",
    ]
    assert ("/node/p0/t0", "Allreduce", 0, 55) in spans("state", trace, "--strict")


def run_team(archive, threads, start, has_barriers):
    archive.event(threads[0], start, "ThreadFork", OPENMP, len(threads))
    for place, thread in enumerate(threads):
        archive.event(thread, start + 1, "ThreadTeamBegin", TEAM)
        archive.event(thread, start + 2, "Enter", archive.region("parallel"))
        if has_barriers:
            archive.visit(thread, "barrier", start + 10 + place, start + 20)
            archive.visit(thread, "closing", start + 30 + place, start + 40)
        archive.event(thread, start + 41 + place, "Leave", archive.region("parallel"))
        archive.event(thread, start + 41 + place, "ThreadTeamEnd", TEAM)
    archive.event(threads[0], start + 50, "ThreadJoin", OPENMP)


def test_each_run_of_a_team_forks_meets_and_joins(tmp_path):
    archive = Archive(tmp_path / "a", [2, 2])
    archive.region("barrier", BARRIER, OPENMP)
    archive.region("closing", IMPLICIT_BARRIER, OPENMP)
    expected = []
    for a, b in ((0, 1), (2, 3)):
        archive.event(a, 0, "Enter", archive.region("main"))
        for at in (100, 200):
            run_team(archive, (a, b), at, True)
            expected += [
                f"Forks t{a}:main@0 t{b}:parallel@{at + 2}",
                f"Barrier t{a}:barrier@{at + 10} t{b}:barrier@{at + 11}",
                f"Barrier t{a}:closing@{at + 30} t{b}:closing@{at + 31}",
                f"Joins t{b}:parallel@{at + 2} t{a}:main@0",
            ]
        archive.event(a, 300, "Leave", archive.region("main"))
    trace = archive.close()
    assert dependencies(trace) == sorted(expected)
    assert repairs(trace) == {}


def test_a_join_without_a_barrier_is_a_state(tmp_path):
    archive = Archive(tmp_path / "a", [2])
    run_team(archive, (0, 1), 0, False)
    assert dependencies(archive.close(), "Joins") == ["Joins t1:parallel@2 t0:Join@41"]


def test_locks_pass_in_the_order_of_acquisition(tmp_path):
    archive = Archive(tmp_path / "a", [2, 1])
    # Thread 0 holds the lock twice over; the other process has its own lock of the same number.
    steps = [(0, 0, 1, 1), (0, 10, 1, 2), (0, 20, 0, 2), (0, 30, 0, 1)]
    steps += [(1, 40, 1, 3), (1, 50, 0, 3), (1, 60, 1, 4), (1, 70, 0, 4)]
    steps += [(0, 80, 1, 5), (2, 35, 1, 3), (2, 45, 0, 3)]
    for thread, time, takes, order in steps:
        record = "ThreadAcquireLock" if takes else "ThreadReleaseLock"
        name = "set" if takes else "unset"
        archive.visit(thread, name, time, time + 2, (time + 1, record, OPENMP, 9, order))
    trace = archive.close()
    assert dependencies(trace) == ["Locks t0:unset@30 t1:set@40", "Locks t1:unset@70 t0:set@80"]
    assert repairs(trace) == {}


def test_threads_are_created_and_awaited_by_number(tmp_path):
    archive = Archive(tmp_path / "a", [3])
    for thread in (1, 2):
        made = 10 * thread - 10
        archive.visit(0, "pthread_create", made, made + 5, (made, "ThreadCreate", TEAM, thread))
        archive.event(thread, 30 - thread, "ThreadBegin", TEAM, thread)
        archive.visit(thread, "work", 30, 40 + thread)
        archive.event(thread, 40 + thread, "ThreadEnd", TEAM, thread)
    for thread, time in ((1, 20), (2, 60)):
        archive.visit(0, "pthread_join", time, time + 30, (time + 30, "ThreadWait", TEAM, thread))
    trace = archive.close()
    assert dependencies(trace) == [
        "Forks t0:pthread_create@0 t1:work@30",
        "Forks t0:pthread_create@10 t2:work@30",
        "Joins t1:work@30 t0:pthread_join@20",
        "Joins t2:work@30 t0:pthread_join@60",
    ]
    assert repairs(trace) == {}


def test_eztrace_s_threads_are_tied_by_their_calls(tmp_path):
    archive = Archive(tmp_path / "a", [3])
    archive.region("pthread_barrier_wait", paradigm=PTHREAD)
    for thread in (1, 2):
        at = 100 * thread - 100
        archive.visit(0, "pthread_create", at, at + 2)
        archive.visit(0, "pthread_barrier_wait", at + 5, at + 20, barrier=64)
        archive.visit(0, "pthread_mutex_lock", at + 25, at + 42, mutex=128 * thread)
        archive.visit(0, "pthread_join", at + 45, at + 55)
        archive.event(thread, at + 3, "ThreadBegin", UNDEFINED, thread)
        archive.visit(thread, "pthread_barrier_wait", at + 18, at + 19, barrier=64)
        archive.visit(thread, "pthread_mutex_unlock", at + 40, at + 50, mutex=128 * thread)
        archive.event(thread, at + 50, "ThreadEnd", UNDEFINED, thread)
    trace = archive.close()
    assert dependencies(trace) == sorted(
        line
        for t, at in ((1, 0), (2, 100))
        for line in (
            f"Forks t0:pthread_create@{at} t{t}:pthread_barrier_wait@{at + 18}",
            f"Barrier t0:pthread_barrier_wait@{at + 5} t{t}:pthread_barrier_wait@{at + 18}",
            f"Locks t{t}:pthread_mutex_unlock@{at + 40} t0:pthread_mutex_lock@{at + 25}",
            f"Joins t{t}:pthread_mutex_unlock@{at + 40} t0:pthread_join@{at + 45}",
        )
    )
    assert repairs(trace) == {"link-by-time": 6}
