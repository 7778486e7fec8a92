"""Traces at the edges: sums past 64 bits, crowds, deep stacks, and names that look like others."""

import csv
import io

import pytest

from calls import call, save
from margay import refusal, report, rows, run, write

AGES_US = 4 * 10**15


def save_ages(folder, share=1):
    events = [call("wait", 0, AGES_US // share, tid) for tid in range(3)]
    return save(folder, events, f"{share}.json")


def test_sums_past_64_bits(tmp_path):
    half, whole = save_ages(tmp_path, 2), save_ages(tmp_path)
    total = 3 * AGES_US * 1000
    kind = report("stats", whole)["kinds"][0]
    assert kind["total_ns"] == kind["self_ns"] == total
    assert rows("stats", whole, "--by", "kind", "--csv")[0]["total_ns"] == str(total)
    assert "1.2e+10 s" in run("stats", whole).stdout
    path = report("diff", half, whole, "--each", "trace")["paths"][0]
    change = report("changes", half, whole)["kinds"][0]
    assert (path["a_ns"], path["b_ns"]) == (change["a_total"], change["b_total"])
    assert (path["a_ns"], path["b_ns"]) == (total // 2, total)
    folded = run("diff", half, whole, "--each", "trace", "--folded").stdout
    assert folded == f"wait {total // 2} {total}\n"


def write_event_loop(folder, n_clients, pause_us=0):
    """One thread reads from every client, may sleep, and answers them all. Calls take 5 µs."""
    sockets = [f"{9 + i}<TCP:[10.0.0.1:80->10.0.0.2:{3000 + i}]>" for i in range(n_clients)]
    calls = [(f"accept(3<TCP:[10.0.0.1:80]>, NULL, NULL) = {each}", 5) for each in sockets]
    for _ in range(3):
        calls += [(f'read({each}, "?", 9) = 1', 5) for each in sockets]
        calls += [("fsync(4</log>) = 0", pause_us)] if pause_us else []
        calls += [(f'write({each}, "!", 1) = 1', 5) for each in sockets]
    lines, now = [], 0
    for text, length in calls:
        lines.append(f"7 1700000000.{now:06} {text} <0.{length:06}>\n")
        now += length + 15
    return write(folder, "".join(lines), "loop.strace")


def test_a_crowd_is_queueing_but_its_long_calls_show(tmp_path):
    trace = write_event_loop(tmp_path, 200, pause_us=9000)
    path = report("requests", trace, "--request", 300)["path"]
    assert len(path) < 10
    assert all(a["start_ns"] + a["duration_ns"] == b["start_ns"] for a, b in zip(path, path[1:]))
    assert [step["duration_ns"] for step in path if step["call"] == "fsync"] == [9e6]


def test_inverted_paths_end_at_512_frames(tmp_path):
    trace = save(tmp_path, [call(f"f{i}", i, 2 * (600 - i)) for i in range(600)])
    text = run("diff", trace, trace, "--each", "trace", "--invert", "--folded").stdout
    stacks = {line.split(";")[0].split()[0]: line.rsplit(" ", 2) for line in text.splitlines()}
    assert stacks["f511"][0].split(";") == [f"f{i}" for i in range(511, -1, -1)]
    assert stacks["f599"][0].endswith(";f88;[further callers]")
    assert sum(int(stack[1]) for stack in stacks.values()) == 1200_000


NAMES = ["x\x1by", r"x\x1by", r"x\x5cx1by", "a\u202eb", r"a\u202eb", r"C:\xyz\users", '"', 'a""b"']


def test_names_stay_apart_and_are_found_as_printed(tmp_path):
    trace = save(tmp_path, [call(name, 10 * i, 5) for i, name in enumerate(NAMES)])
    printed = [row["name"] for row in rows("dump", trace)]
    assert len(set(printed)) == len(NAMES) and printed[-3:] == NAMES[-3:]
    for name, spelling in zip(NAMES, printed):
        found = report("stats", trace, "--kind", spelling)["kinds"]
        assert [kind["name"] for kind in found if kind["self_ns"]] == [name]
    table = run("model", trace, "--slices", 1).stdout
    assert len(list(csv.reader(io.StringIO(table)))) == len(NAMES) + 1
    kinds = report("stats", write(tmp_path, table, "table.csv"))["kinds"]
    assert {kind["name"] for kind in kinds} == set(NAMES)


@pytest.mark.parametrize("name", ["w.margay", "rules.json"])
def test_deep_nesting_is_named(tmp_path, name):
    deep = write(tmp_path, '{"margay_rules": 1, "x": ' + "[" * 65 + "]" * 65 + "}", name)
    words = [write_event_loop(tmp_path, 2), "--rules", deep] if name == "rules.json" else [deep]
    assert "more than 64 deep" in refusal("requests", *words)


def test_findings_coarsen_as_aggregates_do(tmp_path):
    events = [call(f"k{(t + i) % 40}", 100 * i, 90, t) for t in range(400) for i in range(40)]
    trace, small = save(tmp_path, events), {"MARGAY_MEMORY_MB": "20"}
    slices = report("aggregate", trace, env=small)["slices"]
    assert slices < 100 and report("findings", trace, env=small)["slices"] == slices
