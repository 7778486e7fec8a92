"""Seeded inputs for the benchmark."""

import json
import math
import pathlib
import random
import sys

PAJE_HEADER = "".join(
    f"%EventDef Paje{name} {number}\n"
    + "".join(f"% {field} string\n" for field in fields.split())
    + "%EndEventDef\n"
    for number, (name, fields) in enumerate(
        [
            ("DefineContainerType", "Alias Type Name"),
            ("DefineStateType", "Alias Type Name"),
            ("CreateContainer", "Time Alias Type Container Name"),
            ("PushState", "Time Type Container Value"),
            ("PopState", "Time Type Container"),
            ("DefineLinkType", "Alias Type StartContainerType EndContainerType Name"),
            ("StartLink", "Time Type Container Value StartContainer Key"),
            ("EndLink", "Time Type Container Value EndContainer Key"),
        ]
    )
)


def write_profile(path: pathlib.Path, n_events: int = 1_000_000, n_functions: int = 1500) -> None:
    """Entries and exits of functions with long C++ names, on 4 threads: 100 bytes an event."""
    chance = random.Random(1)
    arguments = "std::vector<Frame>, " * 5 + "Clock, void"
    names = [
        f'"pipeline::stage_{i % 40}::Worker<{arguments}>::step_{i}(int)"'
        for i in range(n_functions)
    ]
    depths = [0] * 4
    with path.open("w") as out:
        out.write(PAJE_HEADER + "0 T 0 Thread\n1 S T Function\n")
        out.writelines(f"2 0 thread-{i} T 0 thread-{i}\n" for i in range(4))
        for event in range(n_events):
            thread = chance.randrange(4)
            enters = chance.random() > depths[thread] / 12
            depths[thread] += 1 if enters else -1
            head = f"{event * 2e-5:.9f} S thread-{thread}"
            name = names[chance.randrange(n_functions)]
            out.write(f"3 {head} {name}\n" if enters else f"4 {head}\n")


def write_kinds_table(path: pathlib.Path, n_kinds: int, n_leaves: int, kinds_per_leaf: int) -> None:
    with path.open("w") as out:
        out.write("resource,kind,slice,value\n")
        for series in range(n_leaves * kinds_per_leaf):
            out.writelines(
                f"t{series // kinds_per_leaf},f{series % n_kinds},{at},"
                f"{2 + math.sin(series + at * at):.3f}\n"
                for at in range(100)
            )


def write_trace_events(path: pathlib.Path, n_events: int = 350_000) -> None:
    """Complete events as Chrome writes them, each after those inside it, on 8 threads."""
    chance = random.Random(2)
    with path.open("w") as out:
        out.write('{"traceEvents":[\n')
        for event in range(n_events):
            start, length = (
                (event - 24, 31.5) if event % 32 >= 24 else (event, chance.uniform(1, 7))
            )
            out.write(
                f'{{"pid":4211,"tid":{4211 + event % 8},"ts":{5e8 + start:.3f},"ph":"X",'
                f'"cat":"toplevel","name":"Task::Run{chance.randrange(300)}","dur":{length:.3f},'
                f'"args":{{"src_file":"base/task_{event % 50}.cc","line":{event % 900}}}}},\n'
            )
        out.write('{"pid":4211,"ph":"M","name":"process_name","args":{"name":"browser"}}]}\n')


def write_perfetto(path: pathlib.Path, n_blocks: int) -> int:
    """Slices with interned names and an argument, on 16 threads, and 32 packets a block. Each block
    is the same bytes, since its clock is incremental. Returns the number of slices."""
    sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "scenarios"))
    from protobuf import message, packet, thread_track  # type: ignore[import]

    clocks = [(1, message((1, 6), (2, 1000))), (1, message((1, 64), (2, 0), (3, 1)))]
    names = [(2, message((1, i + 1), (2, f"Task::Run{i}"))) for i in range(16)]
    head = packet((13, 1), (59, message((58, 64))), (12, message(*names)), (6, message(*clocks)))
    block = b""
    for i in range(16):
        head += thread_track(i + 1, 1, i + 1, f"worker-{i}")
        source = message((10, "src_file"), (6, f"base/task/thread_pool/worker_thread_{i}.cc"))
        block += packet(
            (8, 300), (13, 2), (11, message((9, 1), (11, i + 1), (10, i + 1), (4, source)))
        )
        block += packet((8, 900), (13, 2), (11, message((9, 2), (11, i + 1))))
    with path.open("wb") as out:
        out.write(head)
        for _ in range(n_blocks // 1000):
            out.write(block * 1000)
    return 16 * n_blocks


def write_long_run(path: pathlib.Path, n_steps: int, n_ranks: int = 256) -> None:
    """Ranks that compute and wait, in four records a step. In the run's eleventh twentieth, ranks
    16 to 23 compute for three times as long."""
    chance = random.Random(1)

    def make_step(is_odd: bool) -> str:
        lines = []
        for rank in range(n_ranks):
            turn = chance.randrange(200, 300) * (3 if is_odd and 16 <= rank < 24 else 1)
            ends = f"S rank-{rank}"
            lines.append(f"3 @000 {ends} computing\n4 @{turn} {ends}\n")
            lines.append(f"3 @{turn} {ends} waiting\n4 @999 {ends}\n")
        return "".join(lines)

    steps = [[make_step(is_odd) for _ in range(50)] for is_odd in (False, True)]
    with path.open("w") as out:
        out.write(PAJE_HEADER + "0 H 0 Host\n0 T H Rank\n1 S T State\n")
        out.writelines(f"2 0 host-{i} H 0 host-{i}\n" for i in range(n_ranks // 8))
        out.writelines(f"2 0 rank-{i} T host-{i // 8} rank-{i}\n" for i in range(n_ranks))
        for step in range(n_steps):
            text = chance.choice(steps[20 * step // n_steps == 10])
            out.write(text.replace("@", f"{step // 1000}.{step % 1000:03}"))


ODD_HOST = 777


def write_wide_run(path: pathlib.Path, n_ranks: int, n_steps: int) -> None:
    """Ranks, 10 a host, 100 hosts a rack and 10 racks a room, that compute and wait. Those of
    ODD_HOST compute for three times as long."""
    chance = random.Random(3)
    with path.open("w") as out:
        out.write(PAJE_HEADER + "0 room 0 Room\n0 rack room Rack\n0 host rack Host\n")
        out.write("0 rank host Rank\n1 S rank State\n")
        out.writelines(f"2 0 room-{i} room 0 room-{i}\n" for i in range(n_ranks // 10000))
        for name, parent, size, share in [
            ("rack", "room", 1000, 10),
            ("host", "rack", 10, 100),
            ("rank", "host", 1, 10),
        ]:
            out.writelines(
                f"2 0 {name}-{i} {name} {parent}-{i // share} {name}-{i}\n"
                for i in range(n_ranks // size)
            )
        for step in range(n_steps):
            for rank in range(n_ranks):
                turn = chance.randrange(240, 260) * (3 if rank // 10 == ODD_HOST else 1)
                ends = f"S rank-{rank}"
                out.write(f"3 {step}.000 {ends} computing\n4 {step}.{turn} {ends}\n")
                out.write(f"3 {step}.{turn} {ends} waiting\n4 {step}.999 {ends}\n")


def write_stacks(path: pathlib.Path, n_events: int) -> None:
    """System calls with their user stacks, as `perf script` prints them."""
    chance = random.Random(4)
    with path.open("w") as out:
        for event in range(n_events):
            out.write(f"server 7/7 [000] {event * 1e-4:.6f}: syscalls:sys_enter_read: fd: 3\n")
            names = [f"step_{depth}_{chance.randrange(3)}" for depth in range(4)] + ["main"]
            out.writelines(f"\t4010a0 {name}+0x10 (/srv/server)\n" for name in names)
            out.write("\n")


def write_event_loop(path: pathlib.Path, n_clients: int) -> None:
    """strace of a thread that ten times reads from every client, and then answers them all."""
    ends = [f"{9 + i}<TCP:[10.0.0.1:80->10.0.0.2:{2000 + i}]>" for i in range(n_clients)]
    calls = [f"accept(3<TCP:[10.0.0.1:80]>, NULL, NULL) = {end}" for end in ends]
    calls += [f'{name}({end}, "x", 1) = 1' for name in ("read", "write") for end in ends] * 10
    path.write_text(
        "".join(f"7 {17e8 + i * 2e-5:.6f} {call} <0.000005>\n" for i, call in enumerate(calls))
    )


def write_states(path: pathlib.Path, states: list[tuple[str, int, int]]) -> None:
    """Each is a name, a start and a length, on one thread."""
    events = [
        {"ph": "X", "name": name, "ts": start, "dur": length, "pid": 1, "tid": 1}
        for name, start, length in states
    ]
    path.write_text(json.dumps(events))


def write_odd_shapes(folder: pathlib.Path, times: int) -> None:
    """Traces that grow in clients, overlap, depth or the length of a name."""
    count = 1000 * times
    write_event_loop(folder / f"clients-{times}", count)
    for shape, states in {
        "overlapping": [(f"f{i}", i, 3 * count) for i in range(3 * count)],
        "recursive": [("f", i, 2 * (3 * count - i)) for i in range(3 * count)],
        "deep": [(f"f{i}", i, 2 * (count - i)) for i in range(count)],
        "quotes": [('"' * 100 * count, 0, 1)],
    }.items():
        write_states(folder / f"{shape}-{times}", states)


HALO_STEP_US = 10_000


def make_halo_step(n_ranks: int, chance: random.Random) -> str:
    """ "@" stands for its start, in hundredths of a second, "$" for its end, "#" for its number."""
    side = math.isqrt(n_ranks)
    shifts = (1, -1, side, -side)
    last = HALO_STEP_US - 30
    sent = [chance.randrange(6600, 7000) for _ in range(n_ranks)]
    sent[n_ranks // 3] = last
    lines: list[tuple[int, str]] = []
    endings: list[str] = []
    for rank, time in enumerate(sent):
        at, state = f"@{time:04}", f"S r{rank}"
        text = f"4 {at} {state}\n"
        for way in range(len(shifts)):
            text += f"3 {at} {state} PMPI_Isend\n6 {at} L 0 PTP r{rank} {rank}_{way}_#\n"
            text += f"4 {at} {state}\n"
        lines += [(0, f"3 @0000 {state} computing\n")]
        lines += [(time, f"{text}3 {at} {state} PMPI_Waitall\n")]
        sources = [(rank - shift) % n_ranks for shift in shifts]
        done = max(time, *(sent[source] + 10 for source in sources))
        at = f"@{done:04}"
        text = "".join(
            f"7 {at} L 0 PTP r{rank} {source}_{way}_#\n" for way, source in enumerate(sources)
        )
        lines += [(done, f"{text}4 {at} {state}\n3 {at} {state} PMPI_Allreduce\n")]
        endings += [f"4 $0000 {state}\n"]
    return "".join([text for _, text in sorted(lines, key=lambda line: line[0])] + endings)


def write_halo_run(path: pathlib.Path, n_ranks: int, n_messages: int) -> int:
    """Steps of 10 ms, in which each of 4 ranks or more computes, exchanges messages with four
    neighbours and joins an Allreduce. Rank n_ranks // 3 computes for 9.97 ms, and the others for
    6.6 to 7. Returns the number of steps, which is the fewest that hold `n_messages`."""
    chance = random.Random(5)
    steps = [make_halo_step(n_ranks, chance).encode() for _ in range(8)]
    n_steps = math.ceil(n_messages / (4 * n_ranks))
    with path.open("wb") as out:
        head = PAJE_HEADER + "0 H 0 HOST\n0 R H MPI\n1 S R MPI_STATE\n5 L 0 R R MPI_LINK\n"
        head += "".join(f"2 0 h{i} H 0 host-{i}\n" for i in range(math.ceil(n_ranks / 8)))
        head += "".join(f"2 0 r{i} R h{i // 8} rank-{i}\n" for i in range(n_ranks))
        out.write(head.encode())
        for step in range(n_steps):
            now, after = (b"%d.%02d" % divmod(number, 100) for number in (step, step + 1))
            text = chance.choice(steps).replace(b"@", now).replace(b"$", after)
            out.write(text.replace(b"#", b"%d" % step))
    return n_steps
