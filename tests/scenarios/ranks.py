"""Small parallel runs, written out call by call. Times are in seconds."""

from margay import write
from paje import HEADER


def write_run(folder, ranks, messages=(), name="run.paje"):
    """`ranks` holds, for each, its states in a row as (name, end), from 0 or from a leading number.
    A message is (sender, sent, receiver, received)."""
    lines = []
    for rank, states in enumerate(ranks):
        time = 0
        for state in states:
            if isinstance(state, tuple):
                lines += [(time, 2, f"push {time} S r{rank} {state[0]}")]
                lines += [(state[1], 1, f"pop {state[1]} S r{rank}")]
            time = state[1] if isinstance(state, tuple) else state
    for key, (sender, sent, receiver, received) in enumerate(messages):
        lines += [(sent, 3, f"send {sent} L 0 m r{sender} {key}")]
        lines += [(received, 0, f"recv {received} L 0 m r{receiver} {key}")]
    head = "ctype R 0 Rank\nstype S R Activity\nltype L 0 R R Message\n"
    head += "".join(f"create 0 r{rank} R 0 r{rank}\n" for rank in range(len(ranks)))
    return write(folder, HEADER + head + "".join(f"{line[2]}\n" for line in sorted(lines)), name)


# Rank 0 works 6 s longer than the others, rank 1 waits for it, and rank 2 for rank 1.
CHAIN = (
    [
        [("solve", 8), ("MPI_Send", 9)],
        [("solve", 2), ("MPI_Recv", 9), ("MPI_Send", 10)],
        [("solve", 2), ("MPI_Recv", 10), ("write", 12)],
    ],
    [(0, 8, 1, 9), (1, 9, 2, 10)],
)
