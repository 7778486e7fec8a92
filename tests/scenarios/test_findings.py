"""Findings, on anomalies planted in seeded noise and on real runs."""

import os
import pathlib
import random

import pytest

from margay import SAMPLE, report, run, write

LARGE = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent") / "recorded" / "paje"
needs_large = pytest.mark.skipif(not LARGE.exists(), reason="MARGAY_TRACES is not set")


def find(folder, seed, get_busy, noise=0.04):
    """Of 32 ranks on 8 hosts, which are busy for a share of each of 100 slices and else wait."""
    chance = random.Random(seed)
    text = "resource,kind,slice,value\n"
    for rank in range(32):
        for at in range(100):
            busy = min(max(get_busy(rank, at) + chance.gauss(0, noise), 0), 1)
            text += (
                f"h{rank // 4}/r{rank},busy,{at},{busy}\n"
                f"h{rank // 4}/r{rank},wait,{at},{1 - busy}\n"
            )
    return report("findings", write(folder, text))["findings"]


def gist(finding):
    return finding["sort"], finding["first_slice"], finding["last_slice"], finding["resources"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "get_busy, expected",
    [
        (
            lambda rank, at: (0.9 if rank in (9, 10) else 0.3) if 40 <= at < 52 else 0.6,
            ("episode", 40, 51, ["/h2/r9", "/h2/r10"]),
        ),
        (lambda rank, at: 0.3 if 20 <= at < 25 else 0.6, ("episode", 20, 24, ["/"])),
        (
            lambda rank, at: 0.9 if rank == 17 and 70 <= at < 76 else 0.6,
            ("episode", 70, 75, ["/h4/r17"]),
        ),
        (lambda rank, at: 0.4 if at >= 63 else 0.6, ("phase-change", 62, 63, ["/"])),
        (
            lambda rank, at: 0.9 if rank // 4 == 5 and at >= 30 else 0.6,
            ("phase-change", 29, 30, ["/h5"]),
        ),
        (lambda rank, at: 0.8 if rank // 4 in (1, 6) else 0.5, ("outlier", 0, 99, ["/h1", "/h6"])),
    ],
    ids=["culprits", "everyone", "one-rank", "phase", "one-host-for-good", "outliers"],
)
def test_planted_anomaly(tmp_path, seed, get_busy, expected):
    assert expected in map(
        gist, find(tmp_path, seed, get_busy)[: 2 if expected[3] == ["/h5"] else 1]
    )


def test_episode_fainter_than_the_noise_of_a_slice(tmp_path):
    best = find(
        tmp_path, 1, lambda rank, at: 0.62 if rank // 4 == 3 and 50 <= at < 65 else 0.5, noise=0.12
    )[0]
    assert (best["sort"], best["resources"]) == ("episode", ["/h3"])
    assert abs(best["first_slice"] - 50) + abs(best["last_slice"] - 64) <= 4


def test_noise_is_no_finding(tmp_path):
    """A fluke is listed in about one run of four, with a score near the least there is."""
    assert find(tmp_path, 0, lambda rank, at: 0.6, noise=0) == []
    flukes = [each for seed in range(10) for each in find(tmp_path, seed, lambda rank, at: 0.6)]
    assert len(flukes) <= 3 and all(each["score"] < 5e-5 for each in flukes)


def test_score_is_the_information_lost(tmp_path):
    """Half the slices hold only one kind, and half only the other: one bit."""
    (finding,) = find(tmp_path, 0, lambda rank, at: at < 50, noise=0)
    assert finding["score"] == pytest.approx(1)


def overlap(finding, start, end):
    ours = finding["start_ns"] / 1e9, finding["end_ns"] / 1e9
    return (min(ours[1], end) - max(ours[0], start)) / (max(ours[1], end) - min(ours[0], start))


@pytest.mark.parametrize("slices", [50, 64, 100, 200])
def test_slowed_ranks_are_named(slices):
    finding = report("findings", SAMPLE, "--slices", slices)["findings"][0]
    assert overlap(finding, 0.150, 0.190) >= 0.7
    assert finding["resources"] == [f"/alpha/alpha-{r // 4}/rank-{r}" for r in range(12, 20)]
    assert "rank-12 … 19 (alpha-3, alpha-4) spend on average 30.8 ms" in finding["summary"]


def test_figure_of_a_finding(tmp_path):
    run("render", SAMPLE, "--finding", 2, "-o", tmp_path / "a.png")
    run("render", SAMPLE, "--finding", 1, "-o", tmp_path / "b.png")
    assert (tmp_path / "a.png").read_bytes() != (tmp_path / "b.png").read_bytes()
    assert (
        "no finding 99"
        in run("render", SAMPLE, "--finding", 99, "-o", tmp_path / "c.png", status=1).stderr
    )


@needs_large
def test_congestion_befalls_all_and_a_steady_run_has_nothing_near_it():
    congestion = report("findings", LARGE / "cg-64-congested.paje")["findings"][1]
    assert overlap(congestion, 0.140, 0.175) >= 0.7
    assert congestion["resources"] == ["/"] and "all resources" in congestion["summary"]
    steady = [
        each["score"]
        for each in report("findings", LARGE / "cg-64.paje")["findings"]
        if each["end_ns"] > 0.11e9
    ]
    assert max(steady, default=0) < congestion["score"] / 10


@needs_large
def test_three_clusters_are_told_apart():
    findings = report("findings", LARGE / "lu-384-three-clusters.paje")["findings"]
    assert [each["resources"] for each in findings if each["sort"] == "outlier"][:2] == [
        ["/gamma"],
        ["/beta"],
    ]


def test_a_steady_growth_is_one_trend(tmp_path):
    findings = find(tmp_path, 0, lambda rank, at: 0.2 + 0.006 * at)
    assert [gist(each) for each in findings if each["score"] > 1e-4] == [("trend", 0, 99, ["/"])]


def test_an_episode_that_recurs_is_one_finding(tmp_path):
    findings = find(tmp_path, 0, lambda rank, at: 0.95 if rank == 5 and 6 <= at % 16 < 9 else 0.4)
    assert [(each["resources"], each["repeats"]) for each in findings if each["score"] > 1e-4] == [(["/h1/r5"], 6)]
