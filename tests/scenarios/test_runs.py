"""Groups of runs: a change against the noise between them, renames, scaling and history."""

import json
import os
import pathlib
import statistics

import pytest

from calls import call, save
from margay import refusal, report, run, write
from profiles import write_runs
from ranks import write_run
from simulator import simulate

RECORDED = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent") / "recorded"


def judge(a, b, *options, above=0):
    done = run("diff", "--runs", a, b, "--fail-above", above, "--json", *options, status=(0, 3))
    return done.returncode == 3, json.loads(done.stdout)


def test_the_same_program_seldom_fails(tmp_path):
    sides = [write_runs(tmp_path / str(seed), 8, seed) for seed in range(40)]
    assert sum(judge(a, b)[0] for a, b in zip(sides[::2], sides[1::2])) <= 1


def test_a_slowdown_split_over_three_callers_is_first(tmp_path):
    for seed in range(5):
        before = write_runs(tmp_path / f"a{seed}", 8, seed)
        after = write_runs(tmp_path / f"b{seed}", 8, 100 + seed, {"checksum": 2})
        has_failed, result = judge(before, after, above="5%")
        first = result["functions"][0]
        assert has_failed and (first["name"], first["significant"]) == ("checksum", True)
        assert first["low_ns"] < 10**7 < first["high_ns"]
    assert not judge(before, after, above="20%")[0]
    assert not judge(after, before)[0]


def test_means_are_of_runs_however_many_each_side_has(tmp_path):
    few, many = write_runs(tmp_path / "few", 4, 1), write_runs(tmp_path / "many", 16, 2)
    has_failed, result = judge(few, many)
    assert not has_failed and (result["a_runs"], result["b_runs"]) == (4, 16)
    (checksum,) = (each for each in result["functions"] if each["name"] == "checksum")
    for key, folder in ("a_self_ns", few), ("b_self_ns", many):
        runs = [json.loads(path.read_text()) for path in folder.iterdir()]
        totals = [sum(e["dur"] for e in events if e["name"] == "checksum") for events in runs]
        assert checksum[key] == pytest.approx(1000 * statistics.mean(totals), abs=1)


def test_callers_share_out_a_function(tmp_path):
    a, b = (write_runs(tmp_path / side, 2, 1, noise=0) for side in "ab")
    callers = report("diff", "--runs", a, b, "--around", "checksum")["callers"]
    times = {each["name"]: each["a_ns"] / 1e6 for each in callers}
    assert times == {"parse": 3, "pack": 5, "write": 2}


@pytest.mark.parametrize("name", ["range_encode", "encode.isra.0", "encode+0x1f"])
def test_a_rename_passes(tmp_path, name):
    before = write_runs(tmp_path / "a", 8, 1)
    has_failed, result = judge(before, write_runs(tmp_path / "b", 8, 2, names={"encode": name}))
    (row,) = (each for each in result["functions"] if "encode" in each["name"])
    assert not has_failed and row["a_self_ns"] == pytest.approx(row["b_self_ns"], rel=0.1)
    assert row["renamed_from"] == ("encode" if name == "range_encode" else None)


def test_a_new_function_of_another_cost_is_no_rename(tmp_path):
    after = write_runs(tmp_path / "b", 8, 2, {"encode": 3}, {"encode": "encrypt"})
    has_failed, result = judge(write_runs(tmp_path / "a", 8, 1), after)
    assert has_failed and not any(each["renamed_from"] for each in result["functions"])


def test_one_run_a_side_cannot_tell(tmp_path):
    after = write_runs(tmp_path / "b", 1, 2, {"checksum": 2})
    has_failed, result = judge(write_runs(tmp_path / "a", 1, 1), after)
    assert not has_failed and result["functions"][0]["significant"] is None
    assert "unknown" in result["noise"]


def test_the_summary_keeps_a_name_as_text(tmp_path):
    names = {"checksum": "a|`<b>`"}
    before = write_runs(tmp_path / "a", 8, 1, names=names)
    after = write_runs(tmp_path / "b", 8, 2, {"checksum": 2}, names)
    judge(before, after, "--markdown", tmp_path / "s.md", "--flame", tmp_path / "f.svg")
    text = (tmp_path / "s.md").read_text()
    assert text.startswith("### Performance regression") and "![Flame graph](f.svg)" in text
    table = [line for line in text.splitlines() if line.startswith("|")]
    assert {line.replace("\\|", "").count("|") for line in table} == {6}
    assert (tmp_path / "f.svg").exists()


def test_a_run_that_cannot_be_read_is_named(tmp_path):
    a, b = write_runs(tmp_path / "a", 3, 1), write_runs(tmp_path / "b", 3, 2)
    write(b, '{"traceEvents": []}', "run-2.json")
    assert "run-2.json" in refusal("diff", "--runs", a, b)


def test_scaling_names_the_work_that_does_not(tmp_path):
    """Rank 0 reads for 1 s while the others wait, and then they share 32 s of work."""
    paths = []
    for size in (8, 2, 4, 16):
        rest = [
            ("MPI_Barrier", 1.001),
            ("solve", 1.001 + 32 / size),
            ("MPI_Barrier", 1.002 + 32 / size),
        ]
        paths.append(
            write_run(tmp_path, [[("read", 1), *rest], *[rest] * (size - 1)], name=f"{size}")
        )
    result = report("runs", *paths)
    assert [each["resources"] for each in result["runs"]] == [2, 4, 8, 16]
    speedups = [each["speedup"] for each in result["runs"]]
    assert speedups == pytest.approx([1, 17 / 9, 17 / 5, 17 / 3], rel=0.001)
    assert result["runs"][-1]["efficiency"]["load_balance"] == pytest.approx(33 / 48, abs=0.001)
    assert (result["limiting_factor"], result["limiting_kind"]) == ("load_balance", "read")
    run("render", *paths, "--view", "series", "-o", tmp_path / "series.svg")


def test_history_finds_the_run_at_which_it_changed(tmp_path):
    before = sorted(write_runs(tmp_path / "a", 6, 1).iterdir())
    after = sorted(write_runs(tmp_path / "b", 5, 2, {"encode": 2}).iterdir())
    steps = [each["step"] for each in report("runs", *before, *after)["runs"]]
    assert steps == [False] * 6 + [True] + [False] * 4
    assert not any(each["step"] for each in report("runs", *before)["runs"])


def test_two_parallel_runs_differ_in_waiting_for_one_rank(tmp_path):
    slow = simulate("halo-2d", "slow-rank", 16, 1)
    healthy = simulate("halo-2d", "healthy", 16, 1).write(tmp_path / "a.paje")
    result = report("changes", healthy, slow.write(tmp_path / "b.paje"))
    blamed = [each["resource"] for each in result["uses"] if each["stands_out"]]
    assert result["mostly"] == "waiting" and blamed == list(slow.faults[0].resources)


def test_kinds_of_different_tracers_line_up(tmp_path):
    a = save(tmp_path, [call("computing", 0, 9), call("PMPI_Recv", 9, 1)], "a.json")
    b = save(tmp_path, [call("Working", 0, 8), call("MPI_Recv", 8, 4)], "b.json")
    pairs = {(each["name"], each["b_name"]) for each in report("changes", a, b)["kinds"]}
    assert pairs == {("computing", "Working"), ("PMPI_Recv", "MPI_Recv")}


@pytest.mark.skipif(not RECORDED.exists(), reason="MARGAY_TRACES is not set")
def test_recorded_runs():
    runs = RECORDED / "runs"
    has_failed, result = judge(runs / "before", runs / "after", above="10%")
    assert has_failed and result["functions"][0]["name"] == "crc_bytes"
    assert not judge(runs / "before", runs / "before-again")[0]
    has_failed, result = judge(runs / "before", runs / "renamed")
    assert not has_failed and result["functions"][0]["renamed_from"] == "encode_byte"
