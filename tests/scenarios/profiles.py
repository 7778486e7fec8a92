"""Seeded runs of a small program, as nested calls whose times vary from run to run."""

import random

from calls import call, save

# By path: the self time, in microseconds. `checksum` has three callers.
PROGRAM = {
    "parse": 9000,
    "parse;scan": 14000,
    "parse;checksum": 3000,
    "sort": 16000,
    "sort;compare": 12000,
    "pack": 8000,
    "pack;encode": 27000,
    "pack;checksum": 5000,
    "write": 4000,
    "write;checksum": 2000,
}


def write_runs(folder, count, seed, factors=None, names=None, noise=0.03):
    """A run is slower or faster as a whole, and each call in it, by `noise`."""
    chance = random.Random(seed)
    folder.mkdir(parents=True)
    for number in range(count):
        luck, events, now = chance.gauss(1, noise), [], 0
        for outer in (path for path in PROGRAM if ";" not in path):
            start = now
            for path in (path for path in PROGRAM if path.split(";")[0] == outer):
                name = path.split(";")[-1]
                length = (
                    PROGRAM[path] * luck * chance.gauss(1, noise) * (factors or {}).get(name, 1)
                )
                if path != outer:
                    events.append(call((names or {}).get(name, name), now, round(length)))
                now += round(length)
            events.append(call(outer, start, now - start))
        save(folder, [call("main", 0, now), *events], f"run-{number + 1}.json")
    return folder
