"""Seeded parallel runs with known faults, each beside its twin: the same run, with the same noise,
with the faults fixed.

    run = simulate("halo-2d", "slow-rank", n_ranks=32, seed=1)
    run.write(path)
    run.faults[0].resources, run.faults[0].gain_ns
"""

import math
import pathlib
import random
from dataclasses import dataclass, field
from typing import Callable, Sequence

from simulated_mpi import (
    ANY_SOURCE,
    EAGER_BYTES,
    Collective,
    Compute,
    Machine,
    Operation,
    Program,
    Receive,
    Send,
    WaitAll,
    host_of,
    path_of,
)

N_STEPS = 40
BURST_US = 4000
SMALL, LARGE = 2048, 4 * EAGER_BYTES


@dataclass(frozen=True)
class Plant:
    """Extra work on some ranks."""

    kind: str
    ranks: tuple[int, ...]
    steps: range = range(N_STEPS)
    growth: Callable[[int], float] = lambda step: 0  # by step, as a share of the usual work
    pause_us: int = 0  # once in each of the steps
    serial_us: int = 0  # before each step, while the others wait
    is_decoy: bool = False


@dataclass
class Job:
    """What the programs of one run share."""

    n_ranks: int
    seed: int
    noise: float
    plants: Sequence[Plant]
    fixed: frozenset[int]  # indices into `plants`
    light_ranks: range  # these do half the work
    next_pauses: dict[int, int] = field(default_factory=dict)  # by plant, an index into its steps

    def jitter(self, *key: object) -> float:
        """The same for the same piece of work, whatever else changes."""
        return 1 + self.noise * random.Random(f"{self.seed} {key}").uniform(-1, 1)

    def work(self, rank: int, step: int, share: float = 1, key: object = None) -> Compute:
        usual = BURST_US * share * self.jitter(key if key is not None else (rank, step))
        usual /= 2 if rank in self.light_ranks else 1
        extras = {
            index: self._extra(index, step, usual)
            for index, plant in enumerate(self.plants)
            if rank in plant.ranks and index not in self.fixed
        }
        faults = tuple(index for index, extra in extras.items() if extra > 0)
        return Compute(round(usual + sum(extras.values())), faults)

    def _extra(self, index: int, step: int, usual: float) -> float:
        plant = self.plants[index]
        due = self.next_pauses.get(index, 0)
        pauses = due < len(plant.steps) and plant.steps[due] <= step
        self.next_pauses[index] = due + pauses
        return plant.pause_us * pauses + usual * plant.growth(step) * (step in plant.steps)

    def serial_work(self, key: int, share: float = 1) -> list[Compute]:
        return [
            Compute(round(plant.serial_us * share * self.jitter("serial", key)), (index,))
            for index, plant in enumerate(self.plants)
            if plant.serial_us and index not in self.fixed
        ]


def grid(n_ranks: int, n_dimensions: int) -> list[int]:
    """The sides of the most even grid of that many ranks."""
    if n_dimensions == 1:
        return [n_ranks]
    most = round(n_ranks ** (1 / n_dimensions))
    side = max(side for side in range(1, most + 1) if n_ranks % side == 0)
    return [side, *grid(n_ranks // side, n_dimensions - 1)]


def neighbours(rank: int, sides: Sequence[int], direction: int) -> list[int]:
    """On an open grid, along each axis."""
    strides = [math.prod(sides[:axis]) for axis in range(len(sides))]
    return [
        rank + direction * stride
        for side, stride in zip(sides, strides)
        if 0 <= rank // stride % side + direction < side
    ]


def exchange(peers: Sequence[int], size: int) -> list[Operation]:
    return [
        *(Receive(peer, blocks=False) for peer in peers),
        *(Send(peer, size, blocks=False) for peer in peers),
        WaitAll(),
    ]


# Most patterns are the operations of one rank in one step.
Step = Callable[[Job, int, int], list[Operation]]


def halo(n_dimensions: int, size: int, collective: str | None) -> Step:
    def operations(job: Job, rank: int, step: int) -> list[Operation]:
        sides = grid(job.n_ranks, n_dimensions)
        peers = neighbours(rank, sides, -1) + neighbours(rank, sides, 1)
        ending = [Collective(collective)] if collective else []
        return [job.work(rank, step), *exchange(peers, size), *ending]

    return operations


def ring(job: Job, rank: int, step: int) -> list[Operation]:
    """Long messages that block, so every other rank receives first."""
    shift: list[Operation] = [
        Send((rank + 1) % job.n_ranks, LARGE),
        Receive((rank - 1) % job.n_ranks),
    ]
    return [job.work(rank, step), *(shift[::-1] if rank % 2 else shift)]


def sweep(n_dimensions: int, size: int) -> Step:
    def operations(job: Job, rank: int, step: int) -> list[Operation]:
        sides = grid(job.n_ranks, n_dimensions)
        return [
            *(Receive(peer) for peer in neighbours(rank, sides, -1)),
            job.work(rank, step),
            *(Send(peer, size) for peer in neighbours(rank, sides, 1)),
        ]

    return operations


def butterfly(job: Job, rank: int, step: int) -> list[Operation]:
    n_stages = (job.n_ranks - 1).bit_length()
    operations: list[Operation] = []
    for stage in range(n_stages):
        operations.append(job.work(rank, step, 1 / n_stages, (rank, step, stage)))
        if rank ^ 1 << stage < job.n_ranks:
            operations += exchange([rank ^ 1 << stage], SMALL)
    return operations


def tree(job: Job, rank: int, step: int) -> list[Operation]:
    """A reduction by messages, whose result is broadcast."""
    children = [child for child in (2 * rank + 1, 2 * rank + 2) if child < job.n_ranks]
    upwards = [Send((rank - 1) // 2, SMALL)] if rank else []
    return [job.work(rank, step), *map(Receive, children), *upwards, Collective("Bcast")]


def transpose(job: Job, rank: int, step: int) -> list[Operation]:
    """Collectives alone."""
    return [
        Collective("Bcast"),
        job.work(rank, step, 0.5, (rank, step, "rows")),
        Collective("Alltoall"),
        job.work(rank, step, 0.5, (rank, step, "columns")),
        Collective("Reduce"),
    ]


def coupled(job: Job, rank: int, step: int) -> list[Operation]:
    """Two lines of ranks, the second with half the work, which meet at the end of each step."""
    group = job.light_ranks if rank in job.light_ranks else range(job.light_ranks.start)
    peers = [peer for peer in (rank - 1, rank + 1) if peer in group]
    return [job.work(rank, step), *exchange(peers, SMALL), Collective("Allreduce")]


STEPS: dict[str, Step] = {
    "halo-1d": halo(1, SMALL, None),
    "halo-2d": halo(2, SMALL, "Allreduce"),
    "halo-3d": halo(3, LARGE, "Barrier"),
    "ring": ring,
    "pipeline": sweep(1, LARGE),
    "wavefront": sweep(2, SMALL),
    "butterfly": butterfly,
    "tree": tree,
    "transpose": transpose,
    "coupled": coupled,
}


def run_steps(operations: Step, job: Job, rank: int) -> Program:
    for step in range(N_STEPS):
        before: list[Operation] = []
        if any(plant.serial_us for plant in job.plants):
            serial = job.serial_work(step) if rank == 0 else []
            before = [Collective("Reduce"), *serial, Collective("Bcast")]
        for operation in before + operations(job, rank, step):
            yield operation


def run_master(job: Job, tasks: dict[int, int | None]) -> Program:
    """Hands each task to the first worker that is free. `tasks` stands for what it sends."""
    n_workers = job.n_ranks - 1
    for task in range((N_STEPS + 1) * n_workers):
        worker = task + 1 if task < n_workers else (yield Receive(ANY_SOURCE))
        tasks[worker] = task if task < N_STEPS * n_workers else None
        if tasks[worker] is not None:
            serial = job.serial_work(task, 4 / n_workers)
            usual = round(BURST_US / 10 / n_workers * job.jitter("master", task))
            yield Compute(usual + sum(c.length for c in serial), serial[0].faults if serial else ())
        yield Send(worker, SMALL)


def run_worker(job: Job, rank: int, tasks: dict[int, int | None]) -> Program:
    yield Receive(0)
    while (task := tasks[rank]) is not None:
        yield job.work(rank, task // (job.n_ranks - 1), key=task)
        yield Send(0, SMALL)
        yield Receive(0)


def start_programs(pattern: str, job: Job) -> list[Program]:
    if pattern != "master-worker":
        return [run_steps(STEPS[pattern], job, rank) for rank in range(job.n_ranks)]
    tasks: dict[int, int | None] = {}
    return [run_master(job, tasks), *(run_worker(job, r, tasks) for r in range(1, job.n_ranks))]


def plant_one(kind: str, ranks: Sequence[int], chance: random.Random) -> Plant:
    rank, size = chance.choice(ranks), chance.uniform(1, 1.6)
    first = chance.randrange(N_STEPS // 5, N_STEPS // 2)
    host = tuple(other for other in ranks if host_of(other) == host_of(rank))
    period = chance.randrange(4, 8)
    lull = round(2 * BURST_US * size)
    return {
        "slow-rank": Plant(kind, (rank,), growth=lambda step: 0.35 * size),
        "slow-host": Plant(kind, host, range(first, first + N_STEPS // 3), lambda step: size),
        "pause": Plant(kind, (rank,), range(first, first + 1), pause_us=5 * lull),
        "periodic-pauses": Plant(kind, (rank,), range(2, N_STEPS, period), pause_us=lull),
        "drift": Plant(kind, (rank,), growth=lambda step: 0.7 * size * step / N_STEPS),
        "serial": Plant(kind, (0,), serial_us=round(0.4 * BURST_US * size)),
        "slack": Plant(kind, (rank,), growth=lambda step: 0.4 * size, is_decoy=True),
    }[kind]


def choose_plants(fault: str, busy: range, light: range, chance: random.Random) -> list[Plant]:
    if fault in ("healthy", "skewed-clocks"):
        return []
    if fault == "slack":
        return [plant_one("slack", light, chance)]
    if fault == "slow-rank-and-slack":
        return [plant_one("slow-rank", busy, chance), plant_one("slack", light, chance)]
    if fault != "two-faults":
        return [plant_one(fault, busy, chance)]
    first = plant_one("slow-rank", busy, chance)
    elsewhere = [rank for rank in busy if host_of(rank) != host_of(first.ranks[0])]
    kind = chance.choice(["pause", "periodic-pauses", "slow-host"] if elsewhere else ["pause"])
    others = elsewhere or [rank for rank in busy if rank not in first.ranks]
    return [first, plant_one(kind, others, chance)]


PATTERNS = [*STEPS, "master-worker"]
FAULTS = [
    "healthy",
    "skewed-clocks",
    "slow-rank",
    "slow-host",
    "pause",
    "periodic-pauses",
    "drift",
    "serial",
    "two-faults",
    "slack",
    "slow-rank-and-slack",
]
# No worker of a master has slack: it would be given more tasks.
CASES = [(p, f) for p in PATTERNS for f in FAULTS if p != "master-worker" or "slack" not in f]


@dataclass(frozen=True)
class Fault:
    kind: str
    resources: list[str]
    from_ns: int  # from the first burst that it lengthens to the last, on the true clock
    to_ns: int
    gain_ns: int  # of fixing it alone, which a pattern with slack can make small


@dataclass(frozen=True)
class Run:
    duration_ns: int  # on the true clock
    fixed_duration_ns: int
    faults: list[Fault]
    decoys: list[Fault]  # busier than their peers, but with slack; the twin has them too
    noise: float  # a burst is up to this share longer or shorter
    n_messages: int
    offsets_ns: dict[str, int]  # by resource, how far its clock is ahead
    machine: Machine = field(repr=False)
    twin: Machine = field(repr=False)

    def write(self, path: pathlib.Path, fixed: bool = False) -> pathlib.Path:
        offsets = [offset // 1000 for offset in self.offsets_ns.values()]
        path.write_text("".join((self.twin if fixed else self.machine).paje_lines(offsets)))
        return path


def simulate(pattern: str, fault: str, n_ranks: int, seed: int, skewed: bool = False) -> Run:
    """`skewed` gives each host its own clock, whatever the fault."""
    if (pattern, fault) not in CASES or n_ranks < 4:
        raise ValueError(f"no run of {pattern} with {fault} on {n_ranks} ranks")
    chance = random.Random(f"{pattern} {fault} {seed}")
    noise = chance.uniform(0.02, 0.10)
    n_busy = n_ranks // 2 if pattern == "coupled" or "slack" in fault else n_ranks
    light = range(n_busy, n_ranks)
    plants = choose_plants(fault, range(pattern == "master-worker", n_busy), light, chance)
    real = [index for index, plant in enumerate(plants) if not plant.is_decoy]
    machines: dict[frozenset[int], Machine] = {}

    def run_without(*indices: int) -> Machine:
        fixed = frozenset(indices)
        if fixed not in machines:
            job = Job(n_ranks, seed, noise, plants, fixed, light)
            machines[fixed] = Machine(start_programs(pattern, job))
        return machines[fixed]

    machine, twin = run_without(), run_without(*real)

    def measure(index: int) -> Fault:
        start, end = machine.fault_spans[index]
        gain = machine.duration - run_without(index).duration
        paths = [path_of(rank) for rank in plants[index].ranks]
        return Fault(plants[index].kind, paths, start * 1000, end * 1000, gain * 1000)

    most_us = 50000 if skewed or fault == "skewed-clocks" else 0
    ahead = [chance.randint(0, most_us) for _ in range(host_of(n_ranks - 1) + 1)]
    return Run(
        machine.duration * 1000,
        twin.duration * 1000,
        [measure(index) for index in real],
        [measure(index) for index in range(len(plants)) if index not in real],
        noise,
        machine.n_messages,
        {path_of(rank): (ahead[host_of(rank)] - min(ahead)) * 1000 for rank in range(n_ranks)},
        machine,
        twin,
    )
