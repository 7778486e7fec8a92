"""Patterns of system calls, and their table."""

import collections
import random
import statistics

import pytest

from kernel import Strace
from margay import DATA, ROOT, SAMPLE, refusal, report

CALLS = [f"call{number}" for number in range(25)]
WEB = ROOT / "data/samples/web-3tier-smp.tar.xz"


def mine(folder, sequences, *options, time=lambda number, call: 10_000):
    """Each sequence is a thread."""
    trace = Strace()
    for number, sequence in enumerate(sequences):
        for call in sequence:
            trace.call(number + 1, f"{call}()", takes=time(number, call))
    return report("patterns", trace.write(folder / "t"), "--each", "thread", *options)


@pytest.mark.parametrize("seed", range(12))
def test_planted_patterns_are_recovered(tmp_path, seed):
    chance = random.Random(seed)
    planted = [chance.sample(CALLS, length) for length in chance.sample(range(3, 10), 3)]
    sequences = [[] for _ in range(150)]
    for sequence in sequences:
        for _ in range(chance.randrange(3, 8)):
            sequence += chance.choices(CALLS, k=chance.randrange(1, 8))
            sequence += chance.choice(planted) * chance.choice([1, 1, 1, 2])
    found = [pattern["calls"] for pattern in mine(tmp_path, sequences)["patterns"]]
    assert sorted(found[:3]) == sorted(planted)


def test_noise_has_no_patterns(tmp_path):
    chance = random.Random(1)
    result = mine(tmp_path, [chance.choices(CALLS[:6], k=40) for _ in range(200)])
    assert result["patterns"] == []
    assert [(each["key"], each["normal"]) for each in result["clusters"]] == [("NOPATTERN", 200)]


def test_rewriting_and_the_three_readings(tmp_path):
    loop = ["openat", "read", "close"]
    sequences = [loop * 2] * 20 + [loop * 3] * 20
    sequences += [loop * 4 + ["stat"] * (60 * (number == 0)) for number in range(20)]
    sequences += [["accept4"] + loop * 7 + ["mmap"]]
    result = mine(
        tmp_path,
        sequences,
        "--long",
        "1ms",
        time=lambda number, call: 2_000_000 if 20 <= number < 23 and call == "read" else 10_000,
    )
    assert result["patterns"] == [{"name": "P1", "support": 61, "occurrences": 187, "calls": loop}]
    assert result["executions"][-1]["rewritten"] == "P1:7, accept4, mmap"
    assert result["executions"][-1]["anomaly"] == 21 / 23
    assert [(c["key"], c["normal"], c["long"], c["reading"]) for c in result["clusters"]] == [
        ("P1:2", 20, 0, "One behaviour, which its patterns describe"),
        ("P1:3", 17, 3, "Same calls, slower: read 6 ms against 30 µs"),
        ("P1:4", 19, 1, "More calls: stat 60 against 0"),
        ("NOPATTERN", 1, 0, "Each is like no other; they take about as long"),
    ]


def test_table_matches_a_direct_computation():
    result = report("patterns", WEB)
    requests = {each["id"]: each for each in report("requests", WEB)["requests"]}
    lengths = {pattern["name"]: len(pattern["calls"]) for pattern in result["patterns"]}
    by_key = collections.defaultdict(list)
    for execution in result["executions"]:
        words = execution["rewritten"].split(", ")
        counted = [word.split(":") for word in words if ":" in word]
        covered = sum(lengths[name] * int(count) for name, count in counted)
        request = requests[execution["id"]]
        assert covered + len(words) - len(counted) == request["calls"]
        key = ", ".join(words[: len(counted)]) or "NOPATTERN"
        by_key[key].append((request["latency_ns"], covered / request["calls"]))
    for key in [key for key in by_key if len(by_key[key]) == 1 and key != "NOPATTERN"]:
        by_key["NOPATTERN"] += by_key.pop(key)
    assert {cluster["key"] for cluster in result["clusters"]} == set(by_key)
    for cluster in result["clusters"]:
        durations, degrees = zip(*by_key[cluster["key"]])
        n_long = sum(duration > result["long_ns"] for duration in durations)
        assert (cluster["normal"], cluster["long"]) == (len(durations) - n_long, n_long)
        for name, values, slack in ("duration_ns", durations, 0.51), ("anomaly", degrees, 1e-12):
            figures = min(values), max(values), statistics.mean(values), statistics.pstdev(values)
            assert list(cluster[name].values()) == pytest.approx(figures, abs=slack)


def test_functions_have_the_system_calls_made_in_them():
    stacks = DATA / "ctf/stacks.tar.xz"
    result = report("patterns", stacks, "--function", "index_lookup")
    assert any("pread64" in pattern["calls"] for pattern in result["patterns"])
    listed = report("executions", stacks, "--function", "index_lookup")["executions"]
    assert [each["anomaly"] for each in listed] == pytest.approx(
        [each["anomaly"] for each in result["executions"]], abs=1e-6
    )


def test_trace_without_calls():
    assert "no system calls" in refusal("patterns", SAMPLE)
