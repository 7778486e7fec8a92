"""Phases, outliers, prediction and the replayed policy."""

import collections
import json
import os
import random
import xml.etree.ElementTree

import pytest

import phase_truth
from margay import DATA, ROOT, SAMPLE, SITES, refusal, report, rows, run, write
from phased import OPTIONS, WINDOW, allow_training, calm, episodes, write_script

STORED = DATA / "formats" / "phase-model-1.json"


def train(folder, script, *options):
    allow_training()
    model = folder / "model.json"
    trace = write_script(folder / "training.strace", script)
    return model, report("train", trace, *OPTIONS, "-o", model, *options)


def replay(folder, model, script, *options):
    trace = write_script(folder / "replayed.strace", script, seed=2)
    return report("adapt", "--model", model, "--replay", trace, *options)


def during(script, letters, windows, key):
    return [
        window[key] for letter, window in zip(script, windows, strict=True) if letter in letters
    ]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("model"), episodes(8, 1))[0]


def test_signatures_of_calls(tmp_path):
    trace = write(
        tmp_path,
        "1 1700000000.000000 read() = 0 <0.030000>\n"
        "2 1700000000.050000 futex() = 0 <0.500000>\n"
        "1 1700000000.090000 sendto() = 0 <0.020000>\n"
        "1 1700000000.120000 read() = 0 <0.001000>\n"
        "1 1700000000.130000 mmap() = 0 <0.002000>\n"
        "1 1700000001.040000 getpid() = 0 <0.000001>\n",
    )
    windows = report("phases", trace, *OPTIONS)["windows"]
    assert [window["start_ns"] for window in windows] == list(range(0, 10**9, WINDOW))
    assert [window["counts"] for window in windows[:3]] == [
        {"read": 1, "futex": 1, "sendto": 1},
        {"read": 1, "mmap": 1},
        {},
    ]
    # A call counts for one window's length at most.
    assert [window["times_ns"] for window in windows[:3]] == [
        {"file": 30e6, "network": 10e6, "synchronisation": 50e6},
        {"file": 1e6, "network": 10e6, "synchronisation": 50e6, "memory": 2e6},
        {},
    ]
    chosen = report("phases", trace, *OPTIONS, "--resource", "*2", "--to", "1s")["windows"]
    assert chosen[0]["counts"] == {"futex": 1}
    assert "sendto" not in run("phases", trace, *OPTIONS, "--detail", "send*", "--json").stdout


def test_signatures_of_states_add_up_to_the_model():
    found = report("phases", SAMPLE, "--window", "10ms", "--to", "250ms")
    expected = collections.defaultdict(collections.Counter)
    for cell in rows("model", SAMPLE, "--slices", 25, "--to", "250ms"):
        expected[int(cell["slice"])][cell["kind"]] += round(float(cell["value"]))
    assert found["signature"] == "states"
    assert [window["times_ns"] for window in found["windows"]] == [+expected[i] for i in range(25)]


def test_time_on_cpus_of_a_kernel_trace():
    trace = ROOT / "data/samples/web-3tier-smp.tar.xz"
    windows = report("phases", trace, *OPTIONS, "--to", "3s")["windows"]
    kinds = {each["name"]: each for each in report("stats", trace, "--to", "3s")["kinds"]}
    waiting = kinds.pop("Waiting for a CPU")["self_ns"]
    running = sum(each["self_ns"] for name, each in kinds.items() if name != "Blocked")
    assert sum(window["times_ns"].get("waiting", 0) for window in windows) == waiting
    assert sum(window["times_ns"].get("cpu", 0) for window in windows) == running


@pytest.mark.parametrize("seed", range(4))
def test_both_stages_and_recurring_bursts(tmp_path, seed):
    chance = random.Random(seed)
    script = "".join(calm(chance, letter) + "X" for letter in chance.sample("abcs" * 3, 12))
    found = report("phases", write_script(tmp_path / "t", script, seed), *OPTIONS)
    phases = [set(during(script, letter, found["windows"], "phase")) for letter in "abcs"]
    assert sorted(map(tuple, phases)) == [(1,), (2,), (3,), (4,)]
    assert set(during(script, "X", found["windows"], "rule")) == {"rare-behaviour"}
    assert sum(during(script, "abcs", found["windows"], "outlier")) <= 2
    (slow,) = phases[3]
    assert found["phases"][slow - 1]["traits"][0]["name"] == "file"
    bursts = [each for each in found["outliers"] if script[each["start_ns"] // WINDOW] == "X"]
    assert all({t["name"] for t in each["traits"][:2]} == {"openat", "close"} for each in bursts)
    assert sum(unit["windows"] for unit in found["map"]) == len(script)


def test_rules_for_outliers(tmp_path):
    script = "a" * 150 + "ss" + "a" * 150
    trace = write_script(tmp_path / "t", script)
    windows = report("phases", trace, *OPTIONS)["windows"]
    assert during(script, "s", windows, "rule") == ["rare-resources"] * 2
    slower = trace.read_text().split("\n")
    for index, line in enumerate(slower):
        slower[index] = line.replace("<0.000020>", "<0.000070>") if "00005.0" in line else line
    trace.write_text("\n".join(slower))
    assert report("phases", trace, *OPTIONS, "--farthest", "1%")["windows"][50]["rule"] == "far"
    assert not report("phases", trace, *OPTIONS, "--farthest", "0%")["windows"][50]["outlier"]
    bursty = write_script(tmp_path / "u", ("a" * 49 + "X") * 6)
    assert report("phases", bursty, *OPTIONS)["outlier_count"] >= 6
    assert len(report("phases", bursty, *OPTIONS, "--smallest", "1.6%")["phases"]) == 2


def test_same_on_any_number_of_threads(tmp_path):
    script = episodes(2, 3)
    texts = [train(tmp_path, script, "--threads", count)[0].read_text() for count in (1, 2)]
    assert texts[0] == texts[1] != train(tmp_path, script, "--seed", 2)[0].read_text()


def test_detail_is_on_for_announced_bursts(tmp_path, model):
    script = episodes(4, 5)
    found = replay(tmp_path, model, script)
    windows = found["windows"]
    assert during(script, "X", windows, "detail") == [True] * 4
    assert during(script, "X", windows, "outcome") == ["true"] * 4
    assert during(script, "w", windows, "outcome") == ["unknown"] * 4
    assert found["detail_share"] == sum(window["detail"] for window in windows) / len(script) < 0.1
    counted = collections.Counter(window["outcome"] for window in windows)
    assert all(found[outcome] == counted[outcome] for outcome in ("true", "incorrect", "unknown"))
    counts = [
        sum(window["counts"].values())
        for window in report("phases", tmp_path / "replayed.strace", *OPTIONS)["windows"]
    ]
    kept = sum(count for count, window in zip(counts, windows) if window["detail"])
    assert found["kept_share"] == pytest.approx(kept / sum(counts))


def test_decisions_use_earlier_windows_alone(tmp_path, model):
    script = episodes(1, 5)
    at = script.index("w")
    on = [window["detail"] for window in replay(tmp_path, model, script)["windows"]]
    other = replay(tmp_path, model, script[:at] + "c" * 9)["windows"]
    assert [window["detail"] for window in other[: at + 1]] == on[: at + 1]
    assert on[at : at + 2] == [False, True]
    for delay, lag in [("1ms", 1), ("100ms", 1), ("1s", 10)]:
        late = replay(tmp_path, model, script, "--delay", delay)["windows"]
        assert [window["detail"] for window in late] == [False] * lag + on[:-lag]


def test_warning_in_the_order_of_phases_alone(tmp_path):
    def shuffled(count, seed):
        chance = random.Random(seed)
        orders = chance.choices(["bbbcccdddX", "cccbbbddda"], k=count)
        return "".join("a" * chance.randint(8, 20) + order for order in orders)

    model, trained = train(tmp_path, shuffled(60, 1))
    scores = {each["predictor"]: each for each in trained["scores"] if each["horizon"] == 1}
    assert scores["lstm"]["precision"] >= 0.9 and scores["lstm"]["recall"] >= 0.9
    assert scores["markov"]["hits"] == scores["last"]["hits"] == 0
    script = shuffled(16, 2)
    windows = replay(tmp_path, model, script)["windows"]
    assert all(during(script, "X", windows, "detail"))
    harmless = [i + 9 for i in range(len(script)) if script.startswith("cccbbbddda", i)]
    assert harmless and not any(windows[i]["detail"] for i in harmless)


def test_warnings_that_stop_meaning_anything_retrain(tmp_path, model):
    script = ("a" * 9 + "w") * 40
    found = replay(tmp_path, model, script, "--span", 100, "--recluster-above", "20%")
    assert (found["retrained"], found["reclustered"]) == (1, 0)
    outcomes = [window["outcome"] for window in found["windows"]]
    assert outcomes[:100].count("incorrect") > 5 and outcomes[120:].count("incorrect") <= 2


def test_new_behaviour_redefines_the_clusters(tmp_path, model):
    script = "a" * 30 + "d" * 250
    learned = tmp_path / "learned.json"
    found = replay(tmp_path, model, script, "--span", 100, "--save-model", learned)
    assert found["reclustered"] == 1
    outliers = [window["outlier"] for window in found["windows"]]
    assert all(outliers[30:100]) and sum(outliers[100:]) <= 2
    assert replay(tmp_path, learned, "d" * 20 + "b" * 20)["outliers"] <= 1


def test_a_phase_is_a_group(tmp_path):
    trace = write_script(tmp_path / "t", "a" * 30 + "s" * 20 + "X")
    options = (*OPTIONS, "--function", "read")
    slow = report("executions", trace, *options, "--filter", "phase=2")["executions"]
    assert {each["duration_ns"] for each in slow} == {900000}
    found = report("diff", trace, *options, "--a", "phase=1", "--b", "phase=2")
    assert (found["a_mean_ns"], found["b_mean_ns"], found["b_count"]) == (20000, 900000, len(slow))


def test_names_stay_text(tmp_path):
    name = '<b>&"\x1b[2J'
    events = [
        {"name": name if i < 200 else "rest", "ph": "i", "ts": i * 100, "pid": 1, "tid": 1}
        for i in range(401)
    ]
    trace = write(tmp_path, json.dumps(events))
    assert "\x1b" not in run("phases", trace, "--window", "1ms").stdout
    assert name in report("phases", trace, "--window", "1ms")["windows"][0]["counts"]
    run("render", trace, "--view", "phases", "--window", "1ms", "-o", tmp_path / "p.svg")
    assert len(list(xml.etree.ElementTree.parse(tmp_path / "p.svg").iter())) > 100
    allow_training()
    run("train", trace, "--window", "1ms", "-o", tmp_path / "m")
    assert report("adapt", "--model", tmp_path / "m", "--replay", trace)["outliers"] <= 1


def test_model_of_version_1(tmp_path):
    script = episodes(2, 9)
    edited = write(tmp_path, json.dumps(json.loads(STORED.read_text()), indent=1).encode("utf-16"))
    for path in (STORED, edited):
        assert (
            during(script, "X", replay(tmp_path, path, script)["windows"], "detail") == [True] * 2
        )


def test_damaged_models(tmp_path):
    trace = write_script(tmp_path / "t", "a" * 5)
    whole = json.loads(STORED.read_text())

    def explain(content):
        return refusal("adapt", "--model", write(tmp_path, content, "m"), "--replay", trace)

    for member in whole.keys() - {"format", "version"}:
        assert "missing or damaged" in explain(json.dumps({**whole, member: None})), member
    first = whole["first_map"]
    for labels in ([-1] * len(first["labels"]), [99] * len(first["labels"]), [0]):
        assert "“labels”" in explain(
            json.dumps({**whole, "first_map": {**first, "labels": labels}})
        )
    assert "“history”" in explain(json.dumps({**whole, "history": [[0, 0, 999, 1]]}))
    assert "newer Margay" in explain(json.dumps({**whole, "version": 2}))
    assert "not a trained model" in explain("[]")
    assert "not valid JSON" in explain(STORED.read_text()[:5000])


def test_refusals(tmp_path, model):
    trace = write_script(tmp_path / "t", "a" * 20)
    assert "too few windows" in refusal("phases", trace, "--window", "1s")
    assert "Choose a longer window" in refusal("phases", trace, "--window", "1ns")
    assert "this takes 30" in refusal("train", trace, *OPTIONS, "-o", tmp_path / "m")
    assert "no clock" in refusal("phases", SITES)
    assert "Choose others" in refusal("phases", trace, "--resource", "nobody")
    assert "has no calls" in refusal("adapt", "--model", model, "--replay", SAMPLE)
    assert "Train again" in refusal(
        "adapt", "--model", model, "--replay", trace, "--detail", "read"
    )
    assert "-o model.json" in refusal("train", trace, status=2)
    assert "Choose one of" in refusal("adapt", "--model", model, status=2)
    assert "--detail" in refusal("adapt", "--model", model, "--session", "s", status=2)
    before = trace.read_bytes()
    run("train", trace, "-o", trace, status=(1, 2))
    run("adapt", "--model", model, "--replay", trace, "--save-model", trace, status=(1, 2))
    assert trace.read_bytes() == before


def test_recorded_web_server():
    if not os.environ.get("MARGAY_TRACES"):
        pytest.skip("needs MARGAY_TRACES")
    folder = ROOT / os.environ["MARGAY_TRACES"] / "kernel/web-phases"
    truth = phase_truth.read_truth(folder)
    found = phase_truth.judge_phases(folder, truth)
    assert found["purity"] >= 0.9 and found["phases"] <= 15
    assert found["bursts"] >= 0.9 and found["flagged"] <= 0.12
    replayed = phase_truth.judge_replay(folder, truth, 180)
    assert replayed["in_time"] >= 0.8 and replayed["detail_share"] <= 0.2
