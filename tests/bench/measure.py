"""Times commands, and prints each figure beside its baseline."""

import dataclasses
import os
import pathlib
import statistics
import subprocess
import time

Word = str | pathlib.Path


@dataclasses.dataclass
class Cost:
    milliseconds: float
    megabytes: float


def run_once(command: list[Word]) -> Cost:
    # A child's peak starts from its parent's, so a small program in between does the measuring.
    with open(os.devnull, "w") as nowhere:
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *command],
            stdout=nowhere,
            stderr=subprocess.PIPE,
            text=True,
            check=True,
        )
    return Cost(1000 * (time.perf_counter() - start), int(done.stderr.split()[-1]) * 1024 / 1e6)


def race(*commands: list[Word], rounds: int = 5) -> list[Cost]:
    """Median costs. The commands take turns, so that a busy spell hits them alike."""
    runs = [[run_once(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        Cost(
            statistics.median(cost.milliseconds for cost in costs),
            statistics.median(cost.megabytes for cost in costs),
        )
        for costs in zip(*runs)
    ]


def read_figures(*command: Word) -> dict[str, float]:
    words = subprocess.check_output(command, text=True).split()
    return dict(zip(words[::2], map(float, words[1::2])))


def show(
    work: str,
    ours: float,
    baseline: str,
    theirs: float,
    target: float | None = None,
    unit: str = "ms",
) -> None:
    ratio = theirs / ours
    verdict = (
        ""
        if target is None
        else f"  target {target:.3g}x: {'met' if ratio >= target else 'MISSED'}"
    )
    print(
        f"{work:44} {ours:7.1f} {unit}  {baseline:24} {theirs:7.1f} {unit} {ratio:6.2f}x{verdict}",
        flush=True,
    )
