"""Holds rebuilt requests against the truth.csv of a recorded web stack. Run as a script, it prints
the figures for each folder that is named."""

import collections
import csv
import math
import pathlib
import re
import sys

from margay import report

CAUSES = {"extra_syscalls": "more-calls", "cpu_burn": "cpu"}


def read_epoch(folder):
    """The truth is on the raw clock, and Margay's origin has the metadata's offset added."""
    text = next(folder.rglob("metadata")).read_bytes()
    return int(re.search(rb"\n\toffset = (\d+);", text)[1])


def match(rows, requests, shift):
    """For each true request, the rebuilt ones that have its server thread at any time in it."""
    slices = collections.defaultdict(list)
    for request in requests:
        for part in request["slices"]:
            slices[part["tid"]].append((part["start_ns"] + shift, part["end_ns"] + shift, request))
    for row in rows:
        start, end = int(row["server_start_ns"]), int(row["server_end_ns"])
        found = slices[int(row["server_tid"])]
        yield {r["id"]: r for first, last, r in found if first < end and last > start}


def has_right_tasks(row, request, rows):
    own = {int(row[key]) for key in ("db_tid", "redis_tid", "child_pid") if row[key]}
    own |= {int(row["server_tid"]), int(row["client_tid"])}
    tids = {part["tid"] for part in request["slices"]}
    return own <= tids and not (tids - own) & rows


def judge(folder):
    result = report("requests", folder / "kernel")
    requests = result["requests"]
    rows = list(csv.DictReader((folder / "truth.csv").read_text().splitlines()))
    found = list(match(rows, requests, result["origin_ns"] - read_epoch(folder)))
    uses = collections.Counter(key for each in found for key in each)
    pairs = [
        (row, request)
        for row, each in zip(rows, found)
        for request in each.values()
        if len(each) == 1 and uses[request["id"]] == 1
    ]
    workers = {
        int(row[key])
        for row in rows
        for key in ("client_tid", "server_tid", "db_tid", "child_pid")
        if row[key]
    }
    tiered = [pair for pair in pairs if pair[0]["kind"] != "static"]
    injected = [pair for pair in pairs if pair[0]["cause"] != "none"]
    n_injected = sum(row["cause"] != "none" for row in rows)
    best = sorted(requests, key=lambda request: -request["score"])[: math.floor(1.5 * n_injected)]
    kinds = collections.defaultdict(collections.Counter)
    for row, request in pairs:
        kinds[request["cluster"]][row["kind"]] += 1
    return {
        "mapped": len(pairs) / len(rows),
        "tasks": sum(has_right_tasks(*pair, workers) for pair in tiered) / len(tiered),
        "ranked": sum(request in best for _, request in injected) / n_injected,
        "named": sum(
            request["cause"] == CAUSES.get(row["cause"], "slow-call") for row, request in injected
        )
        / n_injected,
        "pure": sum(max(each.values()) for each in kinds.values()) / len(pairs),
        "clusters": len({request["cluster"] for request in requests}),
        "false_alarms": sum(
            row["cause"] == "none" and request["cause"] not in (None, "waiting-for-cpu")
            for row, request in pairs
        ),
    }


if __name__ == "__main__":
    for name in sys.argv[1:]:
        figures = judge(pathlib.Path(name))
        print(pathlib.Path(name).name, *(f"{key} {value:.4g}" for key, value in figures.items()))
