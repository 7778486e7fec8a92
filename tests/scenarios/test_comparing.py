"""Executions, their differences, estimated calls and changes between runs, on the command line."""

import collections
import csv
import json
import lzma
import os
import pathlib
import random
import subprocess
import xml.etree.ElementTree

import pytest
from PIL import Image

from calls import SERVERS, call, grow, instant, lay_out, save
from margay import DATA, SITES, refusal, report, rows, run, unpack, write

FOLDER = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent")
large = pytest.mark.skipif(not FOLDER.exists(), reason="MARGAY_TRACES is not set")
US = 1000


def by_path(*arguments):
    return {tuple(row["path"]): row for row in report(*arguments)["paths"]}


def listed(*arguments, keys=("start_ns", "duration_ns", "self_ns")):
    found = report("executions", *arguments)["executions"]
    return [tuple(each[key] for key in keys) for each in found]


def average(trees, reshape):
    totals, selves = collections.Counter(), collections.Counter()

    def visit(tree, above):
        name, own, callees = tree
        path = reshape(above + (name,))
        selves[path] += own * US / len(trees)
        for length in range(1, len(path) + 1):
            totals[path[:length]] += own * US / len(trees)
        for callee in callees:
            visit(callee, above + (name,))

    for tree in trees:
        visit(tree, ())
    return totals, selves


def fold(path):
    return tuple(name for at, name in enumerate(path) if at == 0 or path[at - 1] != name)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options, reshape",
    [
        ([], tuple),
        (["--invert"], lambda path: path[::-1]),
        (["--fold-recursion"], fold),
        (["--invert", "--fold-recursion"], lambda path: fold(path)[::-1]),
    ],
)
def test_means_match_a_direct_computation(tmp_path, seed, options, reshape):
    dice = random.Random(seed)
    groups = {side: [grow(dice) for _ in range(size)] for side, size in (("a", 23), ("b", 7))}
    traces = [save(tmp_path, lay_out(trees), side) for side, trees in groups.items()]
    found = report("diff", *traces, "--function", "task", *options)
    assert (found["a_count"], found["b_count"]) == (23, 7)
    means = {side: average(trees, reshape) for side, trees in groups.items()}
    assert {tuple(row["path"]) for row in found["paths"]} == {*means["a"][0], *means["b"][0]}
    for row in found["paths"]:
        for side, (totals, selves) in means.items():
            assert row[f"{side}_ns"] == pytest.approx(totals[tuple(row["path"])], abs=0.51)
            assert row[f"{side}_self_ns"] == pytest.approx(selves[tuple(row["path"])], abs=0.51)
    changes = [abs(row["b_self_ns"] - row["a_self_ns"]) for row in found["paths"]]
    assert all(first >= second - 2 for first, second in zip(changes, changes[1:]))


def test_itself_doubled_and_swapped(tmp_path):
    dice = random.Random(9)
    trees = [grow(dice) for _ in range(15)]
    one, twice = save(tmp_path, lay_out(trees)), save(tmp_path, lay_out(2 * trees), "twice")
    other = save(tmp_path, lay_out([grow(dice) for _ in range(6)]), "other")
    for arguments in ([one, one], [one, twice], [one, "--a", "all", "--b", "all"]):
        for row in by_path("diff", *arguments, "--function", "task").values():
            assert (row["a_ns"], row["a_self_ns"]) == (row["b_ns"], row["b_self_ns"])
            assert row["beyond_noise"] is False
    forth = by_path("diff", one, other, "--function", "task")
    for arguments in ([other, one], [one, other, "--a", "run=b", "--b", "run=a"]):
        back = by_path("diff", *arguments, "--function", "task")
        assert {path: row["b_ns"] - row["a_ns"] for path, row in forth.items()} == {
            path: row["a_ns"] - row["b_ns"] for path, row in back.items()
        }


def test_recursion_overlap_and_unfinished_calls(tmp_path):
    trace = save(
        tmp_path,
        [call("f", 0, 10), call("f", 2, 3), call("f", 4, 10, tid=2, tdur=6), call("g", 20, 30, 2)]
        + [{"ph": "B", "name": "f", "ts": 20, "pid": 1, "tid": 1}],
    )
    assert listed(
        trace, "--function", "f", keys=("duration_ns", "self_ns", "cpu_ns", "unfinished")
    ) == [
        (10 * US, 7 * US, None, False),
        (10 * US, 10 * US, 6 * US, False),
        (30 * US, 30 * US, None, True),
    ]
    found = report("diff", trace, trace, "--function", "f")
    assert (found["a_count"], found["a_mean_ns"]) == (2, 10 * US)
    assert "2 unfinished executions are left out" in found["note"]


def test_other_definitions(tmp_path):
    trace = save(
        tmp_path,
        [instant("go", 0), call("work", 2, 6), instant("go", 4), instant("done", 5)]
        + [instant("done", 10), instant("go", 12), call("work", 20, 5, tid=2)],
    )
    assert listed(trace, "--begin", "go", "--end", "done") == [
        (0, 10 * US, 4 * US),
        (4 * US, US, 0),
    ]
    assert listed(trace, "--begin", "go") == [(0, 4 * US, 2 * US), (4 * US, 8 * US, 4 * US)]
    assert listed(trace, "--each", "thread") == [(2 * US, 6 * US, 0), (20 * US, 5 * US, 0)]
    assert listed(trace, "--each", "trace") == [(0, 25 * US, 0)]
    assert listed(trace, "--function", "w*", "--from", "10us") == [(20 * US, 5 * US, 5 * US)]
    assert listed(trace, "--function", "work", "--filter", "duration>=6us") == [
        (2 * US, 6 * US, 6 * US)
    ]


def test_a_call_that_only_waits_is_not_proposed(tmp_path):
    events = []
    for start in range(0, 2000, 100):
        events += [
            call("join", start, 90),
            call("sleep", start + 1, 88),
            call("serve", start, 40, 2),
        ]
        events += [call(name, start + 5 * at + 1, 4, 2) for at, name in enumerate("abcdef")]
    assert report("executions", save(tmp_path, events))["definition"] == "each call of serve"


def noisy_run(folder, name, seed, slowdown):
    dice = random.Random(seed)
    trees = [
        ("task", 50, [("step", round(slowdown * dice.expovariate(1 / 100)) + 1, [])])
        for _ in range(25)
    ]
    return save(folder, lay_out(trees), name)


def test_fail_above_stops_a_regression_but_not_noise(tmp_path):
    base = noisy_run(tmp_path, "base", 1, 1)
    options = ("--function", "task", "--fail-above", "10%")
    means = []
    for seed in range(12):
        found = report("diff", base, noisy_run(tmp_path, "again", seed, 1), *options)
        means.append(found["b_mean_ns"] / found["a_mean_ns"])
    assert max(means) > 1.1
    slower = noisy_run(tmp_path, "slower", 1, 5)
    assert "task › step" in run("diff", base, slower, *options, status=3).stderr
    assert report("diff", slower, base, *options)["regression"] is None
    run("diff", base, slower, "--function", "task", "--fail-above", "900%")


def test_areas(tmp_path):
    """A thread works a tenth of the time, and half of it from 100 to 200 µs."""
    events = [call("main", 0, 400)] + [
        call("work", start, 50 if start == 100 else 10) for start in range(0, 400, 100)
    ]
    trace = save(tmp_path, events)
    area = ("--from", "100us", "--to", "200us")
    for against in ("rest", "200us..400us"):
        row = by_path("diff", trace, *area, "--against", against)["main", "work"]
        assert (row["a_ns"], row["b_ns"]) == (10 * US, 50 * US)
    slow = save(
        tmp_path,
        [{**each, "ts": 2 * each["ts"], "dur": 2 * each["dur"]} for each in events],
        "slow",
    )
    for options, expected in (([], 0), (["--stretch"], 100 * US), (["--shift=-100us"], 100 * US)):
        row = by_path("diff", trace, slow, *area, "--against", "other", *options)["main", "work"]
        assert (row["a_ns"], row["b_ns"]) == (50 * US, expected)


def assert_new_version(*arguments, leeway=0.2):
    selves = {side: collections.Counter() for side in "ab"}
    for path, row in by_path("diff", *arguments).items():
        for side, sums in selves.items():
            sums[path[-1]] += row[f"{side}_self_ns"]
    assert selves["b"]["compare_keys"] / selves["a"]["compare_keys"] == pytest.approx(3, abs=leeway)
    assert selves["a"]["check_legacy_acl"] > 0 == selves["b"]["check_legacy_acl"]
    assert selves["b"]["compress_body"] > 0 == selves["a"]["compress_body"]
    return selves


def test_two_versions_of_a_server():
    assert_new_version(*SERVERS)
    assert run("diff", *SERVERS, "--fail-above", "10%", status=3).stderr.count("regression: ") == 1


@pytest.mark.parametrize("groups", [[], ["--a", "duration<1.5ms", "--b", "duration>1.5ms"]])
def test_slow_requests_reload_the_cache(groups):
    found = report("diff", SERVERS[0], "--function", "handle_request", *groups)
    assert found["a_count"] + found["b_count"] == 1000
    assert "reload_cache" in found["paths"][0]["path"]


@large
def test_self_times_agree_with_the_truth():
    folder = FOLDER / "recorded" / "lttng-ust"
    truth = json.loads((folder / "truth.json").read_text())["measured"]
    selves = assert_new_version(folder / "server-v1", folder / "server-v2")
    for side, name in (("a", "server-v1"), ("b", "server-v2")):
        for function, mean in selves[side].items():
            spent = truth[name]["functions"].get(function, {"self_ns": 0})["self_ns"]
            assert mean == pytest.approx(spent / 1000, abs=2)


@large
@pytest.mark.parametrize(
    "pattern",
    ["trace-event/uftrace-server-v{}.json", "perf/server-v{}.perf.txt", "perf/server-v{}.folded"],
)
@pytest.mark.parametrize("options", [[], ["--function", "handle_request"]])
def test_other_recordings_of_the_two_versions(pattern, options):
    assert_new_version(
        *(FOLDER / "recorded" / pattern.format(each) for each in (1, 2)), *options, leeway=1
    )


@large
def test_a_slow_network():
    runs = [FOLDER / "recorded" / "paje" / f"lu-32-{name}net.paje" for name in ("fast", "slow")]
    paths = by_path("diff", *runs)
    assert next(iter(paths)) == ("PMPI_Recv",)
    assert paths["computing",]["b_ns"] == pytest.approx(paths["computing",]["a_ns"], rel=0.02)
    first = report("changes", *runs)["kinds"][0]
    assert first["name"] == "PMPI_Recv"
    assert (first["a_total"], first["b_total"]) == pytest.approx((1.1e9, 12.4e9), rel=0.01)


def test_a_profile_and_its_folded_stacks_agree(tmp_path):
    folded, samples = (DATA / "text" / f"server-v1.{end}.xz" for end in ("folded", "perf.txt"))
    found = report("diff", folded, samples, "--function", "handle_request")
    assert found["unit"] == "weight" and "nanoseconds" in found["note"]
    for row in found["paths"]:
        assert row["b_ns"] == pytest.approx(row["a_ns"] / found["b_count"], abs=1)
    run("render", folded, "--view", "flame", "-o", tmp_path / "again.folded")
    for row in by_path("diff", folded, tmp_path / "again.folded").values():
        assert row["a_self_ns"] == row["b_self_ns"]


@pytest.fixture(scope="module")
def stacks(tmp_path_factory):
    return unpack(DATA / "ctf" / "stacks.tar.xz", tmp_path_factory.mktemp("stacks"))


def test_latency_from_the_kernel_trace_alone(stacks):
    with lzma.open(DATA / "ctf" / "stacks-truth.csv.xz", "rt") as file:
        truth = [row for row in csv.DictReader(file) if row["function"] == "index_lookup"]
    spent = sum(int(row["end_ns"]) - int(row["start_ns"]) for row in truth)
    kernel = (stacks / "kernel", "--symbols", stacks)
    paths = by_path("latency", *kernel)
    row = paths["main", "handle_job", "run_query", "index_lookup"]
    assert 0.85 * spent < row["conservative_ns"] < row["aggressive_ns"] < 1.15 * spent
    assert all(row["conservative_ns"] <= row["aggressive_ns"] for row in paths.values())

    halves = report("diff", *kernel, "--function", "run_query", "--a", "start<=p50")
    assert (halves["a_count"], halves["b_count"], halves["estimated"]) == (200, 200, True)
    assert halves["paths"][0]["path"][-1] == "index_lookup"


def test_cpu_time_leaves_out_sleep(stacks):
    calls = listed(stacks, "--function", "index_lookup", keys=("duration_ns", "cpu_ns"))
    assert len(calls) == 400
    assert sum(length == cpu for length, cpu in calls[:200]) > 150
    assert all(1_500_000 <= length - cpu and cpu > 0 for length, cpu in calls[200:])


def test_latency_says_what_it_lacks(stacks, tmp_path):
    alone = tmp_path / "a" / "b" / "kernel"
    alone.parent.mkdir(parents=True)
    subprocess.run(["cp", "-r", stacks / "kernel", alone], check=True)
    assert "--symbols" in refusal("latency", alone)
    source = write(tmp_path, "int main(void) { return 0; }", "main.c")
    subprocess.run(["cc", "-fPIE", "-pie", source, "-o", tmp_path / "stacks"], check=True)
    assert "position-independent" in refusal("latency", alone, "--symbols", tmp_path)
    assert "callstack-user" in refusal("latency", SERVERS[0])


def test_bounds_of_an_estimate(tmp_path):
    """Seen at 0, 10 and 30 ms, and gone at 50."""
    text = "".join(
        f"app 7 [000] 1.{ms:03}000: raw_syscalls:sys_enter: NR 39 (0, 0, 0, 0, 0, 0)\n"
        f"\t1100 {name}+0x1 (/app)\n\t1000 main+0x1 (/app)\n\n"
        for ms, name in ((0, "f"), (10, "f"), (30, "f"), (50, "g"))
    )
    row = by_path("latency", write(tmp_path, text))["main", "f"]
    assert (row["conservative_ns"], row["aggressive_ns"]) == (30_000_000, 50_000_000)


def test_runs_of_other_sizes_and_spellings(tmp_path):
    def table(name, resource, count, receive, amount):
        lines = [f"{resource.format(rank)},{receive},0,{amount(rank)}" for rank in range(count)]
        return write(tmp_path, "resource,kind,slice,value\n" + "\n".join(lines), name)

    simulated = table("a.csv", "cluster/rank-{}", 2, "PMPI_Recv", lambda rank: 10)
    real = table("b.csv", "MPI Rank {}/Master thread", 4, "MPI_Recv", lambda rank: 10 + 4 * rank)
    found = report("changes", simulated, real)
    assert [(row["name"], row["a"], row["b"]) for row in found["kinds"]] == [("PMPI_Recv", 10, 16)]
    assert [
        (row["resource"], row["b_resource"], row["change"]) for row in found["resources"][:2]
    ] == [
        ("/cluster/rank-1", "/MPI Rank 1/Master thread", 4),
        ("/cluster/rank-0", "/MPI Rank 0/Master thread", 0),
    ]
    assert len(rows("changes", simulated, real, "--csv", "--by", "resource")) == 4


def test_two_runs_are_drawn_in_one_colour_and_on_one_scale(tmp_path):
    short = save(tmp_path, [call("PMPI_Recv", 0, 100)], "short")
    long = save(tmp_path, [call("MPI_Recv", 0, 400)], "long")

    def measure(*options):
        run("render", short, long, *options, "-o", tmp_path / "both.png")
        picture = Image.open(tmp_path / "both.png").convert("RGB")
        row = [picture.getpixel((x, 200)) for x in range(1400)]
        return row[700:].count(row[1300]) / row[:700].count(row[1300])

    assert measure() == pytest.approx(4, abs=0.05)
    assert measure("--stretch") == pytest.approx(1, abs=0.01)


def test_hostile_names_stay_text(tmp_path):
    name = '<b a="&">;\x1b[2J\n=1'
    trace = save(tmp_path, [call("task", 0, 10), call(name, 1, 8)])
    for extension in ("png", "pdf", "svg"):
        run(
            "render",
            trace,
            trace,
            "--view",
            "flame",
            "--match",
            "b",
            "-o",
            tmp_path / f"x.{extension}",
        )
    xml.etree.ElementTree.parse(tmp_path / "x.svg")
    assert ("task", name) in by_path("diff", trace, trace)
    assert "\x1b" not in run("diff", trace, trace).stdout
    assert sorted(run("diff", trace, trace, "--folded").stdout.splitlines()) == [
        "task 2000 2000",
        'task;<b a="&">:\\x1b[2J\\x0a=1 8000 8000',
    ]


@pytest.mark.parametrize(
    "options, status, words",
    [
        (["--function", "nothing"], 1, "“nothing”"),
        (["--begin", "nothing"], 1, "“nothing”"),
        (["--track", "nothing"], 1, "“nothing”"),
        (["--function", "f", "--b", "duration>1s"], 1, "group B"),
        (["--each", "trace", "--fail-above", "5%"], 1, "only one group"),
        (["--from", "1s", "--against", "rest"], 1, "ends before"),
        (["--a", "length>1s"], 2, "not a condition"),
        (["--a", "duration>1"], 2, "not a condition"),
        (["--fail-above", "10"], 2, "10%"),
        (["--function", "f", "--each", "thread"], 2, "Choose one"),
        (["--end", "x"], 2, "--begin"),
        (["--against", "other"], 2, "two traces"),
        (["--against", "2ms..1ms"], 2, "10ms..20ms"),
        ([SITES, SITES], 2, "--merge"),
        ([SITES], 1, "sites.csv has no calls"),
    ],
)
def test_refusals(tmp_path, options, status, words):
    assert words in refusal("diff", save(tmp_path, [call("f", 0, 10)]), *options, status=status)
