"""EZTrace records neither the peer nor the completion of an Irecv. Simulated runs, written as it
would write them and on clocks that differ, tell which call really received each message."""

import collections
import random

import pytest

from dependencies import dependencies
from margay import DATA, records, repairs, unpack
from otf2 import UNDEFINED, WORLD, Archive

RANKS = 5
STEPS = 12
NOBODY = 2**32 - 2
SLOW = 2
LATENCY = 50


class Rank:
    """Its calls that may block are generators, which yield until they can end."""

    def __init__(self, run, number):
        self.run, self.me = run, number
        self.now = 0
        self.offset = number * 7919 % 5 * 1_000_000
        self.n_posted = collections.Counter()
        self.n_barriers = 0

    def call(self, name, end, *events):
        start, self.now = self.now + self.offset, max(self.now, end) + 3
        events = [(start if early else self.now + self.offset, *rest) for early, *rest in events]
        self.run.archive.visit(self.me, name, start, self.now + self.offset, *events)
        self.now += 1
        return f"t{self.me}:{name}@{start}"

    def work(self):
        self.now += self.run.chance.randrange(9000, 11000) * (3 if self.me == SLOW else 1)

    def send(self, peer, tag=0, blocks=False):
        message = peer, WORLD, tag, 8
        record = ("MpiSend", *message) if blocks else ("MpiIsend", *message, 99)
        arrival = self.now + LATENCY
        call = self.call("MPI_Send" if blocks else "MPI_Isend", 0, (True, *record))
        self.run.sent[self.me, peer, tag].append((arrival, call))

    def expect(self, peer, tag):
        self.n_posted[peer, tag] += 1
        return (peer, self.me, tag), self.n_posted[peer, tag] - 1

    def post(self, request, peer, tag=0):
        self.call("MPI_Irecv", 0, (True, "MpiIrecvRequest", request))
        return self.expect(peer, tag)

    def find(self, posting):
        channel, number = posting
        return (self.run.sent[channel][number:] or [None])[0]

    def wait(self, name, postings, *events):
        postings = [posting for posting in postings if posting[0][0] != NOBODY]
        while not all(map(self.find, postings)):
            yield
        messages = list(map(self.find, postings))
        start = self.now
        call = self.call(name, max([0] + [arrival for arrival, _ in messages]), *events)
        for arrival, source in messages:
            self.run.truth.append(f"Messages {source} {call}")
            if arrival > start + 1000 and arrival + 3 == self.now - 1:
                self.run.awaited.append(self.run.truth[-1])

    def receive(self, peer):
        record = (False, "MpiRecv", peer, WORLD, 0, 8)
        yield from self.wait("MPI_Recv", [self.expect(peer, 0)], record)

    def barrier(self):
        entries = self.run.entries[self.n_barriers]
        self.n_barriers += 1
        entries.append(self.now)
        while len(entries) < RANKS:
            yield
        end = (False, "MpiCollectiveEnd", 0, WORLD, UNDEFINED, 0, 0)
        self.call("MPI_Barrier", max(entries), (True, "MpiCollectiveBegin"), end)


class Run:
    def __init__(self, folder, program, seed):
        self.archive = Archive(folder, [1] * RANKS)
        self.archive.event(0, 0, "ThreadBegin", UNDEFINED, 0)
        self.chance = random.Random(seed)
        self.sent = collections.defaultdict(list)
        self.entries = collections.defaultdict(list)
        self.truth, self.awaited = [], []
        self.ranks = [Rank(self, number) for number in range(RANKS)]
        running = list(map(program, self.ranks))
        while running:
            running = [each for each in running if next(each, "ended") is None]
        self.trace = self.archive.close()


def exchange(rank, peers, one_by_one=False):
    postings = [rank.post(request, peer) for request, peer in enumerate(peers)]
    for peer in peers:
        rank.send(peer)
    if not one_by_one:
        yield from rank.wait("MPI_Waitall", postings)
    for group in [[posting] for posting in postings] + [[], []] if one_by_one else []:
        yield from rank.wait("MPI_Wait", group)


def around(rank, distance=1):
    return [(rank.me + step) % RANKS for step in (-distance, distance)]


def ring(rank, one_by_one=False):
    for _ in range(STEPS):
        rank.work()
        yield from exchange(rank, around(rank), one_by_one)


def line(rank):
    for _ in range(STEPS):
        rank.work()
        peers = [peer if 0 <= peer < RANKS else NOBODY for peer in (rank.me - 1, rank.me + 1)]
        yield from exchange(rank, peers)


def two_grids(rank):
    for step in range(STEPS):
        rank.work()
        yield from exchange(rank, around(rank, 2 if step in (1, 2, 7) else 1))


def ring_then_gather(rank):
    for _ in range(2):
        yield from ring(rank)
        if rank.me > 0:
            rank.send(0, blocks=True)
        for peer in range(1, RANKS) if rank.me == 0 else []:
            yield from rank.receive(peer)


def prefetching(rank):
    postings = [rank.post(0, rank.me - 1)] if rank.me > 0 else []
    for step in range(STEPS):
        if rank.me > 0 and step + 1 < STEPS:
            postings.append(rank.post((step + 1) % 2, rank.me - 1))
        if rank.me > 0:
            yield from rank.wait("MPI_Wait", [postings.pop(0)])
        rank.work()
        if rank.me + 1 < RANKS:
            rank.send(rank.me + 1, blocks=True)


def collector(rank):
    """Rank 0 takes results as they come, and the others make unequal numbers of them."""
    yield from rank.barrier()
    due = {peer: 3 if peer == SLOW else 9 for peer in range(1, RANKS)}
    if rank.me > 0:
        for _ in range(due[rank.me]):
            rank.work()
            rank.send(0, blocks=True)
        return
    yield
    postings = {peer: rank.post(peer, peer) for peer in due}
    while postings:
        peer = min(postings, key=lambda each: rank.find(postings[each]))
        yield from rank.wait("MPI_Waitany", [postings.pop(peer)])
        due[peer] -= 1
        if due[peer] > 0:
            postings[peer] = rank.post(peer, peer)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("program", [ring, line, two_grids, ring_then_gather, prefetching])
def test_each_message_ends_at_its_wait(tmp_path, program, seed):
    run = Run(tmp_path / "run", program, seed)
    assert dependencies(run.trace, "Messages") == sorted(run.truth)
    assert set(repairs(run.trace)) <= {"link-by-order", "clock-shifted"}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("program", [lambda rank: ring(rank, True), collector], ids=["ring", "any"])
def test_single_waits_get_the_messages_that_they_waited_for(tmp_path, program, seed):
    run = Run(tmp_path / "run", program, seed)
    found = dependencies(run.trace, "Messages")
    assert len(found) == len(run.truth) and len(run.awaited) > 5
    # A sender that is never the last one awaited shows only a bound on its clock.
    assert len(set(run.awaited) - set(found)) <= len(run.awaited) // 20


def test_a_poll_ends_with_the_test_before_the_next_posting(tmp_path):
    archive = Archive(tmp_path / "a", [1, 1])
    for step in (0, 100):
        archive.visit(0, "MPI_Send", step + 25, step + 26, (step + 25, "MpiSend", 1, WORLD, 0, 8))
        archive.visit(1, "MPI_Irecv", step, step + 1, (step, "MpiIrecvRequest", 7))
        for time in (10, 20, 30):
            archive.visit(1, "mpi_test_", step + time, step + time + 1)
    assert dependencies(archive.close()) == [
        "Messages t0:MPI_Send@125 t1:mpi_test_@130",
        "Messages t0:MPI_Send@25 t1:mpi_test_@30",
    ]


def test_a_real_stencil_receives_in_the_step_of_each_send(tmp_path):
    trace = unpack(DATA / "otf2/eztrace-stencil-6.tar.xz", tmp_path)
    counts, steps = collections.Counter(), {}
    for row in records("state", trace, "--keep-clocks"):
        rank = row["resource"].split("/")[-1]
        steps[f"{rank}:{row['name']}@{row['start_ns']}"] = counts[rank]
        counts[rank] += row["name"] == "MPI_Waitall"
    links = [line.split()[1:] for line in dependencies(trace, "Messages") if "Isend" in line]
    assert len(links) == 1200
    assert all("Waitall" in target and steps[source] == steps[target] for source, target in links)
