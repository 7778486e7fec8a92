"""Writes strace's output for an imagined program, from a script with a letter for each window."""

import os
import random

import pytest

WINDOW = 10**8
OPTIONS = ("--window", "100ms")
# The calls of a window, and the microseconds that each takes.
MIXES = {
    "a": ({"read": 30, "write": 10}, 20),
    "b": ({"sendto": 20, "recvfrom": 20}, 20),
    "c": ({"mmap": 15, "munmap": 15, "read": 10}, 20),
    "d": ({"futex": 25, "getpid": 15}, 20),
    "s": ({"read": 30, "write": 10}, 900),  # as a, but slow
    "w": ({"read": 30, "write": 10, "statfs": 4}, 20),  # a warning
    "X": ({"openat": 120, "close": 120}, 20),  # a burst
}


def allow_training():
    """Under the sanitizers it takes half a minute, so there only the unit tests train."""
    if "MARGAY_SANITIZED" in os.environ:
        pytest.skip("training is slow under the sanitizers")


def write_script(path, script, seed=1):
    chance = random.Random(seed)
    lines = ["7 1700000000.000000 getuid() = 0 <0.000001>"]
    for index, letter in enumerate(script):
        counts, takes = MIXES[letter]
        calls = [name for name in counts for _ in range(counts[name] + chance.randint(-2, 2))]
        chance.shuffle(calls)
        for place, name in enumerate(calls):
            start = 17 * 10**14 + index * 10**5 + 10 + place * 98000 // len(calls)
            lines.append(f"7 {start // 10**6}.{start % 10**6:06} {name}() = 0 <0.{takes:06}>")
    lines.append(
        f"7 {1700000000 + len(script) // 10}.{len(script) % 10}00000 getuid() = 0 <0.000001>"
    )
    path.write_text("\n".join(lines) + "\n")
    return path


def calm(chance, letter="a"):
    return letter * chance.randint(40, 70)


def episodes(count, seed, episode="waaX"):
    chance = random.Random(seed)
    return "".join(calm(chance) + episode + "aaa" + calm(chance, "b") for _ in range(count))
