"""Small traces of nested calls, written as Trace Event JSON with times in microseconds."""

import json

from margay import ROOT, write

SERVERS = [ROOT / "data" / "samples" / f"server-v{version}.tar.xz" for version in (1, 2)]


def call(name, start, length, tid=1, **more):
    return {"ph": "X", "name": name, "ts": start, "dur": length, "pid": 1, "tid": tid, **more}


def instant(name, time, tid=1):
    return {"ph": "i", "name": name, "ts": time, "pid": 1, "tid": tid}


def save(folder, events, name="calls.json"):
    return write(folder, json.dumps(events), name)


def grow(dice, name="task", depth=0):
    """A tree: name, self time, callees."""
    n_callees = dice.randrange(4) if depth < 4 else 0
    callees = [grow(dice, dice.choice(["a", "b", "task"]), depth + 1) for _ in range(n_callees)]
    return name, dice.randrange(1, 50), callees


def lay_out(trees):
    """The events of trees that follow one another, on three threads."""
    events = []

    def add(tree, start, tid):
        name, own, callees = tree
        end = start + own
        for callee in callees:
            end = add(callee, end, tid)
        events.append(call(name, start, end - start, tid))
        return end

    now = 0
    for number, tree in enumerate(trees):
        now = add(tree, now, 1 + number % 3) + 5
    return events
