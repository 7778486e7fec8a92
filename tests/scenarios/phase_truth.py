"""Holds phases and predictions against the truth.csv of a recording with phases and bursts. Run as
a script, it prints the figures for the folder that is named; further words are options."""

import collections
import csv
import pathlib
import sys
import tempfile

from margay import report
from truth import read_epoch

WINDOW = 10**8
Stretch = collections.namedtuple("Stretch", "sort label start end is_announced")


def read_truth(folder):
    shift = read_epoch(folder) - report("info", folder / "kernel")["origin_ns"]
    with open(folder / "truth.csv", newline="") as table:
        return [
            Stretch(
                row["type"],
                row["label"],
                int(row["start_ns"]) + shift,
                int(row["end_ns"]) + shift,
                row["has_precursor"] == "1",
            )
            for row in csv.DictReader(table)
        ]


def touching(windows, stretch):
    return [w for w in windows if stretch.start - WINDOW < w["start_ns"] < stretch.end]


def judge_phases(folder, truth, *options):
    found = report("phases", folder / "kernel", "--window", "100ms", *options)
    windows = found["windows"]
    votes = collections.defaultdict(collections.Counter)
    for stretch in truth:
        for window in touching(windows, stretch) if stretch.sort == "phase" else []:
            middle = window["start_ns"] + WINDOW // 2
            if not window["outlier"] and stretch.start <= middle < stretch.end:
                votes[window["phase"]][stretch.label] += 1
    bursts = [stretch for stretch in truth if stretch.sort == "burst"]
    return {
        "phases": len(found["phases"]),
        "purity": sum(max(each.values()) for each in votes.values())
        / sum(each.total() for each in votes.values()),
        "bursts": sum(any(w["outlier"] for w in touching(windows, b)) for b in bursts)
        / len(bursts),
        "flagged": sum(window["outlier"] for window in windows) / len(windows),
    }


def judge_replay(folder, truth, seconds, *options, delay="0"):
    """Trains on the first `seconds`, and replays the rest."""
    trace, split = folder / "kernel", f"{seconds}s"
    with tempfile.TemporaryDirectory() as scratch:
        model = pathlib.Path(scratch) / "model.json"
        report("train", trace, "--window", "100ms", "--to", split, "-o", model, *options)
        found = report(
            "adapt", "--model", model, "--replay", trace, "--from", split, "--delay", delay
        )
    firsts = [
        windows[0]
        for stretch in truth
        if stretch.sort == "burst" and stretch.is_announced and stretch.start > seconds * 10**9
        if (windows := touching(found["windows"], stretch))
    ]
    return {
        "announced": len(firsts),
        "in_time": sum(window["detail"] for window in firsts) / len(firsts),
        **{key: found[key] for key in ["detail_share", "precision", "recall"]},
    }


if __name__ == "__main__":
    recording = pathlib.Path(sys.argv[1])
    stretches = read_truth(recording)
    for figures in [
        judge_phases(recording, stretches, *sys.argv[2:]),
        *(judge_replay(recording, stretches, at, *sys.argv[2:]) for at in [120, 180, 240]),
    ]:
        print(*(f"{key} {value:.3g}" for key, value in figures.items()))
