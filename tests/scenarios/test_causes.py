"""Causes, on simulated runs whose faults and true gains are known, and the truth of sentences."""

import json
import os
import pathlib
import random
import re

import pytest

from margay import DATA, ROOT, SAMPLE, report, run, unpack, write
from ranks import write_run
from simulator import CASES, PATTERNS, simulate

RECORDED = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent") / "recorded"
needs_recorded = pytest.mark.skipif(not RECORDED.exists(), reason="MARGAY_TRACES is not set")
STENCIL = ROOT / "data" / "samples" / "stencil-slow-host.paje.xz"
# A master that hands out tasks makes up for a slow worker, which a replay cannot.
FAULTY = [
    (pattern, fault)
    for pattern, fault in CASES
    if fault not in ("healthy", "skewed-clocks", "slack", "two-faults")
    and (pattern != "master-worker" or fault == "serial")
]


def list_causes(*arguments):
    return [each for each in report("findings", *arguments)["findings"] if each["sort"] == "cause"]


@pytest.mark.parametrize("pattern, fault", FAULTY[::3])
def test_the_first_finding_is_the_fault_with_its_gain(tmp_path, pattern, fault):
    simulated = simulate(pattern, fault, 12, 3)
    (truth,) = simulated.faults
    findings = report("findings", simulated.write(tmp_path / "run.paje"))["findings"]
    assert [each["sort"] for each in findings].count("cause") == 1
    assert sorted(findings[0]["resources"]) == sorted(truth.resources)
    assert findings[0]["gain_ns"] == pytest.approx(truth.gain_ns, rel=0.15)
    assert [each["score"] for each in findings] == sorted(each["score"] for each in findings)[::-1]


@pytest.mark.parametrize("pattern", ["halo-2d", "ring", "butterfly"])
def test_two_faults_are_both_named(tmp_path, pattern):
    simulated = simulate(pattern, "two-faults", 16, 2)
    findings = report("findings", simulated.write(tmp_path / "run.paje"))["findings"]
    named = {path for finding in findings[:2] for path in finding["resources"]}
    assert named == {path for fault in simulated.faults for path in fault.resources}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_healthy_run_has_no_cause(tmp_path, pattern):
    simulated = simulate(pattern, "skewed-clocks", 12, 4)
    result = report("findings", simulated.write(tmp_path / "run.paje"))
    assert "cause" not in [each["sort"] for each in result["findings"]]
    assert "Parallel efficiency" in result["summary"]


def test_a_busy_rank_with_slack_is_no_cause_and_a_heavy_half_is_told(tmp_path):
    simulated = simulate("halo-2d", "slack", 16, 1)
    findings = report("findings", simulated.write(tmp_path / "run.paje"))["findings"]
    assert "cause" not in [each["sort"] for each in findings]
    assert len(findings[0]["resources"]) == 8 and findings[0]["gain_ns"] > 0
    assert simulated.decoys[0].resources[0] not in findings[0]["resources"]


def test_the_tutorial_run():
    fixed = report("findings", STENCIL.with_name("stencil-fixed.paje.xz"))
    assert fixed["findings"] == [] and fixed["summary"].startswith("Nothing stands out.")
    (cause,) = report("findings", STENCIL)["findings"]
    assert cause["resources"] == [f"/beta/beta-1/rank-{rank}" for rank in range(20, 24)]
    assert cause["repeats"] == 30 and "in 30 of 90 steps" in cause["summary"]
    true_gain = report("info", STENCIL)["duration_ns"] - fixed["to_ns"]
    assert cause["gain_ns"] == pytest.approx(true_gain, rel=0.01)
    assert report("what-if", STENCIL, "--fix", "beta-1")["gain_ns"] == pytest.approx(
        true_gain, rel=0.03
    )
    assert list_causes(STENCIL, "--to", "150ms") == []


def test_a_drift_is_a_cause_and_a_trend(tmp_path):
    path = simulate("halo-2d", "drift", 12, 1).write(tmp_path / "run.paje")
    assert [each["sort"] for each in report("findings", path)["findings"]] == ["cause", "trend"]


@pytest.mark.parametrize(
    "name, kind, gain", [("slow-thread", "OpenMP Parallel", 0.2), ("serial", "Working", 0.12)]
)
def test_openmp(tmp_path, name, kind, gain):
    """Twenty regions of 10 ms. In one run a thread takes 20 ms, in the other 6 ms precede each."""
    (cause,) = list_causes(unpack(DATA / "otf2" / "openmp-causes.tar.xz", tmp_path) / name)
    assert cause["kind"] == kind and cause["gain_ns"] == pytest.approx(gain * 1e9, rel=0.15)


def test_a_contended_lock(tmp_path):
    path = unpack(DATA / "otf2" / "openmp-causes.tar.xz", tmp_path) / "lock"
    (cause,) = list_causes(path)
    assert cause["kind"] == "OpenMP critical" and "holding a lock" in cause["summary"]
    assert "lock" in [each["pattern"] for each in report("waits", path)["waits"]]


def test_pytorch_ranks_meet_in_gloo(tmp_path):
    """Rank 1 loads its batches 30 ms longer in steps 3 and 4."""
    for rank in range(3):
        events, time = [], 0
        for step in range(10):
            load, others = (35000 if step in (3, 4) else 5000), 5000
            entry = time + (load if rank == 1 else others) + 4000
            end = time + load + 5000
            for name, tid, start, stop in [
                ("load_batch", 1, time, entry - 4000),
                ("backward", 1, entry - 4000, end + 10),
                ("c10d::allreduce_", 1, entry - 20, entry - 10),
                ("gloo:all_reduce", 2, entry, end),
            ]:
                events += [dict(ph="X", name=name, pid=rank, tid=tid, ts=start, dur=stop - start)]
            time = end + 10
        write(tmp_path, json.dumps({"traceEvents": events}), f"rank{rank}.json")
    (cause,) = list_causes(tmp_path)
    assert (cause["kind"], cause["gain_ns"], cause["repeats"]) == ("load_batch", 60 * 10**6, 2)
    assert cause["resources"][0].startswith("/rank1.json") and "rank1.json" in cause["summary"]


def test_without_dependencies_one_slow_task_is_found(tmp_path):
    chance = random.Random(1)
    workers = []
    for worker in range(4):
        time, tasks = 0, []
        for task in range(50):
            time += 12 if (worker, task) == (2, 20) else chance.uniform(0.9, 1.1)
            tasks.append(("gemm", round(time, 3)))
        workers.append(tasks)
    result = report("findings", write_run(tmp_path, workers))
    first = result["findings"][0]
    assert (first["sort"], first["kind"], first["resources"]) == ("long-instance", "gemm", ["/r2"])
    assert first["end_ns"] - first["start_ns"] == 12 * 10**9
    assert "does not say who waits for whom" in result["summary"]


NUMBER = r"[\d.]+"
RANGE = rf"({NUMBER}) – ({NUMBER}) (ms|s)"


def measure_self(path, finding, start, end):
    """The mean time in the finding's kind, in seconds, as `stats` gives it."""
    options = [word for name in finding["resources"] for word in ("--resource", name)]
    stats = report("stats", path, "--from", f"{start:.9f}s", "--to", f"{end:.9f}s", *options)
    total = sum(row["self_ns"] for row in stats["kinds"] if row["name"] == finding["kind"])
    return total / 1e9 / len(report("stats", path, *options)["resources"])


def read_range(match):
    return [float(match[i]) / {"ms": 1000, "s": 1}[match[3]] for i in (1, 2)]


def check_sentence(path, finding, duration):
    text = finding["summary"]
    if finding["sort"] == "cause":
        time = re.search(rf"spends? (?:on average )?({NUMBER}) ms in", text)
        measured = measure_self(path, finding, *read_range(re.search(RANGE, text)))
        assert measured == pytest.approx(float(time[1]) / 1000, rel=0.02), text
        return
    share, usual = (float(each) / 100 for each in re.findall(rf"({NUMBER}) %", text)[:2])
    since = re.match(rf"From ({NUMBER}) ms on", text)
    own = [float(since[1]) / 1000, duration] if since else read_range(re.match(RANGE, text))
    inside = measure_self(path, finding, *own)
    assert inside / (own[1] - own[0]) == pytest.approx(share, abs=0.015), text
    stated = re.search(rf"against [<>]? ?{NUMBER} % in (?:the rest of )?{RANGE}", text)
    other = read_range(stated) if stated else [0, own[0] if " before" in text else duration]
    time, length = measure_self(path, finding, *other), other[1] - other[0]
    if finding["sort"] == "episode":
        time, length = time - inside, length - (own[1] - own[0])
    assert time / length == pytest.approx(usual, abs=0.015), text


@pytest.mark.parametrize("case", ["sample", "pipeline", "no-dependencies"])
def test_the_numbers_in_a_sentence_are_those_of_stats(tmp_path, case):
    path = SAMPLE
    if case != "sample":
        path = simulate("pipeline", "pause", 16, 2).write(tmp_path / "run.paje")
    if case == "no-dependencies":
        lines = path.read_text().replace("PMPI_", "call").splitlines(keepends=True)
        path.write_text("".join(line for line in lines if " PTP " not in line))
    result = report("findings", path)
    told = [f for f in result["findings"] if f["sort"] in ("cause", "episode", "phase-change")]
    assert len(told) >= 2
    for finding in told[:6]:
        check_sentence(path, finding, result["to_ns"] / 1e9)


def test_a_cause_is_drawn_with_its_path(tmp_path):
    for name, options in ("cause", ["--finding", 1]), ("path", ["--critical-path"]), ("plain", []):
        run("render", STENCIL, "--view", "gantt", *options, "-o", tmp_path / f"{name}.svg")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 3


@needs_recorded
def test_recorded_runs():
    for name, truth in json.loads((RECORDED / "causes" / "truth.json").read_text()).items():
        causes = list_causes(RECORDED / "causes" / truth["file"])
        assert [each["resources"] for each in causes] == [
            each["resources"] for each in truth["causes"]
        ], name
        for ours, theirs in zip(causes, truth["causes"]):
            assert ours["gain_ns"] == pytest.approx(theirs["gain_ns"], rel=0.03), name
    first = report("findings", RECORDED / "kineto" / "ddp-gloo-4")["findings"][0]
    assert first["kind"] == "load_batch" and first["resources"][0].startswith("/rank2.json")
