"""A discrete-event machine that runs message-passing programs, and writes what they did as SimGrid
does. Times are whole microseconds."""

import collections
import heapq
from dataclasses import dataclass, field
from typing import Generator, Iterator, Sequence

from paje import HEADER

ANY_SOURCE = -1
EAGER_BYTES = 65536  # a longer message waits for its receive
RANKS_PER_HOST = 4
HOSTS_PER_CLUSTER = 4


@dataclass(frozen=True)
class Compute:
    length: int
    faults: tuple[int, ...] = ()  # the indices of those that lengthened it


@dataclass(frozen=True)
class Send:
    peer: int
    size: int
    blocks: bool = True


@dataclass(frozen=True)
class Receive:
    peer: int
    blocks: bool = True


@dataclass(frozen=True)
class WaitAll:
    """For every send and receive that did not block."""


@dataclass(frozen=True)
class Collective:
    """Of all ranks: Barrier, Allreduce, Alltoall, Bcast or Reduce."""

    name: str
    root: int = 0


Operation = Compute | Send | Receive | WaitAll | Collective
# A program is sent the source of the last message that it received.
Program = Generator[Operation, int, None]


@dataclass
class Request:
    rank: int
    peer: int
    posted: int
    size: int = 0
    key: str = ""
    is_receive: bool = False
    done: int | None = None


@dataclass
class Rank:
    program: Program
    time: int = 0
    last_source: int = ANY_SOURCE
    n_collectives: int = 0
    started: list[Request] = field(default_factory=list)
    awaited: list[Request] = field(default_factory=list)
    unmatched_sends: list[Request] = field(default_factory=list)  # to this rank
    unmatched_receives: list[Request] = field(default_factory=list)
    lines: list[tuple[int, str, str]] = field(default_factory=list)  # time, event and the rest


def host_of(rank: int) -> int:
    return rank // RANKS_PER_HOST


def path_of(rank: int) -> str:
    host = host_of(rank)
    return f"/cluster-{host // HOSTS_PER_CLUSTER}/host-{host}/rank-{rank}"


def transfer_time(send: Request) -> int:
    is_local = host_of(send.rank) == host_of(send.peer)
    return 2 + send.size // 10000 if is_local else 10 + send.size // 2500


class Machine:
    """Runs one program on each rank, to the end."""

    def __init__(self, programs: Sequence[Program]) -> None:
        self.ranks = [Rank(program) for program in programs]
        self.n_messages = 0
        self.fault_spans: dict[int, tuple[int, int]] = {}
        self._entries: dict[int, dict[int, int]] = collections.defaultdict(dict)
        self._inside: dict[int, list[int]] = collections.defaultdict(list)
        self._due = [(0, rank) for rank in range(len(programs))]
        for rank in range(len(programs)):
            self._enter(rank, "PMPI_Init")
        n_running = len(programs)
        while self._due:
            n_running -= not self._resume(*heapq.heappop(self._due))
        if n_running:
            raise RuntimeError(f"{n_running} ranks wait for ever")
        self.duration = max(rank.time for rank in self.ranks)

    def _log(self, rank: int, event: str, rest: str) -> None:
        self.ranks[rank].lines.append((self.ranks[rank].time, event, rest))

    def _enter(self, rank: int, state: str) -> None:
        self._log(rank, "push", f"S r{rank} {state}")

    def _resume(self, time: int, rank: int) -> bool:
        """Ends the rank's state and begins its next. False once its program is over."""
        me = self.ranks[rank]
        is_new = len(me.lines) == 1
        me.time = time
        for request in me.awaited:
            if request.is_receive:
                self._log(rank, "recv", f"L 0 PTP r{rank} {request.key}")
                me.last_source = request.peer
        me.awaited = []
        self._log(rank, "pop", f"S r{rank}")
        try:
            self._begin(rank, next(me.program) if is_new else me.program.send(me.last_source))
        except StopIteration:
            self._enter(rank, "PMPI_Finalize")
            self._log(rank, "pop", f"S r{rank}")
            return False
        return True

    def _begin(self, rank: int, operation: Operation) -> None:
        me = self.ranks[rank]
        match operation:
            case Compute(length, faults):
                self._enter(rank, "computing")
                for fault in faults:
                    start, end = self.fault_spans.get(fault, (me.time, me.time))
                    self.fault_spans[fault] = (start, max(end, me.time + length))
                heapq.heappush(self._due, (me.time + length, rank))
            case Send(peer, size, blocks):
                self._enter(rank, "PMPI_Send" if blocks else "PMPI_Isend")
                self._follow(self._post_send(rank, peer, size), blocks)
            case Receive(peer, blocks):
                self._enter(rank, "PMPI_Recv" if blocks else "PMPI_Irecv")
                self._follow(self._post_receive(rank, peer), blocks)
            case WaitAll():
                self._enter(rank, "PMPI_Waitall")
                me.awaited, me.started = me.started, []
                self._wake_if_done(rank)
            case Collective():
                self._enter(rank, f"PMPI_{operation.name}")
                self._join(rank, operation)

    def _follow(self, request: Request, blocks: bool) -> None:
        me = self.ranks[request.rank]
        (me.awaited if blocks else me.started).append(request)
        self._wake_if_done(request.rank)

    def _wake_if_done(self, rank: int) -> None:
        me = self.ranks[rank]
        ends = [request.done for request in me.awaited if request.done is not None]
        if len(ends) == len(me.awaited):
            heapq.heappush(self._due, (max([me.time, *ends]), rank))

    def _post_send(self, rank: int, peer: int, size: int) -> Request:
        self.n_messages += 1
        key = f"{rank + 1}_{peer + 1}_0_{self.n_messages}"
        send = Request(rank, peer, self.ranks[rank].time, size, key)
        send.done = send.posted if size <= EAGER_BYTES else None
        self._log(rank, "send", f"L 0 PTP r{rank} {key}")
        receives = self.ranks[peer].unmatched_receives
        index = next((i for i, r in enumerate(receives) if r.peer in (rank, ANY_SOURCE)), None)
        if index is None:
            self.ranks[peer].unmatched_sends.append(send)
        else:
            self._match(send, receives.pop(index))
        return send

    def _post_receive(self, rank: int, peer: int) -> Request:
        receive = Request(rank, peer, self.ranks[rank].time, is_receive=True)
        sends = self.ranks[rank].unmatched_sends
        index = next((i for i, send in enumerate(sends) if peer in (send.rank, ANY_SOURCE)), None)
        if index is None:
            self.ranks[rank].unmatched_receives.append(receive)
        else:
            self._match(sends.pop(index), receive)
        return receive

    def _match(self, send: Request, receive: Request) -> None:
        is_eager = send.done is not None
        start = send.posted if is_eager else max(send.posted, receive.posted)
        receive.peer, receive.key = send.rank, send.key
        for request in [receive] if is_eager else [receive, send]:
            request.done = start + transfer_time(send)
            if any(request is awaited for awaited in self.ranks[request.rank].awaited):
                self._wake_if_done(request.rank)

    def _join(self, rank: int, collective: Collective) -> None:
        me = self.ranks[rank]
        number, me.n_collectives = me.n_collectives, me.n_collectives + 1
        entries = self._entries[number]
        entries[rank] = me.time
        size = len(self.ranks)
        cost = 2 * size if collective.name == "Alltoall" else 5 * size.bit_length()

        def may_leave(member: int) -> bool:
            if collective.name == "Bcast":
                return collective.root in entries
            return len(entries) == size or (
                collective.name == "Reduce" and member != collective.root
            )

        # Ranks enter in order of time, so this entry is the release of all who may leave now.
        inside = self._inside[number]
        inside.append(rank)
        if may_leave(rank):
            for member in [member for member in inside if may_leave(member)]:
                inside.remove(member)
                heapq.heappush(self._due, (me.time + cost, member))

    def paje_lines(self, offsets: Sequence[int]) -> Iterator[str]:
        """Each rank's clock is ahead by its offset."""
        yield HEADER + "ctype C 0 L1\nctype H C HOST\nctype R H MPI\n"
        yield "stype S R MPI_STATE\nltype L 0 R R MPI_LINK\n"
        for rank in range(len(self.ranks)):
            _, cluster, host, name = path_of(rank).split("/")
            if rank % (RANKS_PER_HOST * HOSTS_PER_CLUSTER) == 0:
                yield f"create 0 {cluster} C 0 {cluster}\n"
            if rank % RANKS_PER_HOST == 0:
                yield f"create 0 {host} H {cluster} {host}\n"
            yield f"create 0 r{rank} R {host} {name}\n"
        lines = [
            (time + offset, event, rest)
            for rank, offset in zip(self.ranks, offsets)
            for time, event, rest in rank.lines
        ]
        for time, event, rest in sorted(lines, key=lambda line: line[0]):
            yield f"{event} {time // 10**6}.{time % 10**6:06} {rest}\n"
