"""Ways to shape the model, and statistics, against sums made here nanosecond by nanosecond."""

import collections
import math
import random
import xml.etree.ElementTree as tree

import pytest
from PIL import Image

from margay import DATA, SAMPLE, SITES, refusal, report, rows, run, write
from paje import HEADER, TWO_RANKS

KINDS = ["work", "MPI_Send", "MPI_Recv", "operator*", "io"]
NS = ("--time-unit", "ns")


def make_trace(folder, seed):
    """Returns its path, and its states as (rank, kind, start, end, depth)."""
    chance = random.Random(seed)
    ranks = [f"n{i // 2}-rank{i}" for i in range(5)]
    text = (
        HEADER
        + "ctype R 0 Rank\nstype S R Activity\n"
        + "".join(f"create 0 {rank} R 0 {rank}\n" for rank in ranks)
    )
    states = []
    for rank in ranks:
        now, stack = 0, []
        while now < 300 or stack:
            if stack and (len(stack) == 4 or now >= 300 or chance.random() < 0.5):
                states.append((rank, *stack.pop(), now, len(stack)))
                text += f"pop {now} S {rank}\n"
            else:
                stack.append((chance.choice(KINDS), now))
                text += f"push {now} S {rank} {stack[-1][0]}\n"
            now += chance.randrange(1, 9)
    return write(folder, text), states


def count_innermost(states, first, last, name=lambda kind: kind, deepest=99):
    amounts = collections.Counter()
    for now in range(first, last):
        for rank in {state[0] for state in states}:
            under_way = [
                s for s in states if s[0] == rank and s[2] <= now < s[3] and s[4] <= deepest
            ]
            if under_way and (kind := name(max(under_way, key=lambda s: s[4])[1])):
                amounts["/" + rank, kind] += 1
    return amounts


def merge_mpi(kind):
    return "talk" if kind.startswith("MPI_") else kind


@pytest.mark.parametrize(
    "options, shape",
    [
        (["--depth", 0], {"deepest": 0}),
        (["--depth", 2], {"deepest": 2}),
        (["--group", "talk=MPI_*"], {"name": merge_mpi}),
        (["--group", "io=MPI_Send"], {"name": lambda kind: kind.replace("MPI_Send", "io")}),
        (["--kind", "MPI_*"], {"name": lambda kind: "MPI" in kind and kind}),
        (["--hide-kind", r"operator\*"], {"name": lambda kind: kind != "operator*" and kind}),
        (
            ["--group", "talk=MPI_*", "--kind", "talk"],
            {"name": lambda kind: "MPI" in kind and "talk"},
        ),
        (
            ["--group", "talk=MPI_*", "--hide-kind", "MPI_Recv", "--depth", 1],
            {"name": lambda kind: kind != "MPI_Recv" and merge_mpi(kind), "deepest": 1},
        ),
    ],
)
def test_kinds_are_shaped(tmp_path, options, shape):
    trace, states = make_trace(tmp_path, len(options))
    amounts = collections.Counter()
    for cell in rows(
        "model", trace, *NS, "--from", "40ns", "--to", "250ns", "--slices", 7, *options
    ):
        amounts[cell["resource"], cell["kind"]] += float(cell["value"])
    assert +amounts == count_innermost(states, 40, 250, **shape)


@pytest.mark.parametrize("seed", range(3))
def test_statistics(tmp_path, seed):
    trace, states = make_trace(tmp_path, seed)
    stats = report("stats", trace, *NS, "--from", "50ns", "--to", "200ns", "--group", "talk=MPI_*")
    own = count_innermost(states, 50, 200, merge_mpi)
    for table, key, label in (
        ("kinds", "name", lambda s: merge_mpi(s[1])),
        ("resources", "resource", lambda s: "/" + s[0]),
    ):
        touching = [s for s in states if s[3] > 50 and s[2] < 200]
        assert {row[key] for row in stats[table]} == set(map(label, touching))
        for row in stats[table]:
            mine = [s for s in touching if label(s) == row[key]]
            lengths = sorted(s[3] - s[2] for s in mine)
            covered = {(s[0], now) for s in mine for now in range(max(s[2], 50), min(s[3], 200))}
            assert (row["count"], row["total_ns"]) == (len(mine), len(covered))
            assert row["self_ns"] == sum(amount for cell, amount in own.items() if row[key] in cell)
            assert row["share"] == pytest.approx(row["self_ns"] / own.total())
            assert [row[f"{name}_ns"] for name in ("median", "p95", "p99", "max")] == [
                lengths[math.ceil(len(lengths) * percent / 100) - 1]
                for percent in (50, 95, 99, 100)
            ]
    counts = [
        int(row["count"])
        for row in rows("stats", trace, *NS, "--csv", "--by", "resource", "--sort", "count")
    ]
    assert counts == sorted(collections.Counter(s[0] for s in states).values(), reverse=True)


def test_grouped_variables_and_events_add_up(tmp_path):
    trace = write(
        tmp_path,
        TWO_RANKS
        + (
            'vtype W R heat "0 1 0"\nvar 0 V a 2\nvar 0 W a 3\nvar 1 V a 4\nvar 2 V b 0\n'
            "event 1 E a x\nevent 1 E a y\nevent 1 E b y\n"
        ),
    )
    assert report("stats", trace, "--measure", "variable", "--group", "all=*")["kinds"] == [
        {"name": "all", "mean": 6, "share": 1}
    ]
    assert [
        (row["name"], row["count"])
        for row in report("stats", trace, "--measure", "events")["kinds"]
    ] == [("y", 2), ("x", 1)]


def leaves(*arguments):
    return list(dict.fromkeys(row["resource"] for row in rows("model", *arguments)))


def test_resources_are_filtered():
    assert leaves(
        SAMPLE,
        "--slices",
        1,
        "--resource",
        "alpha-3",
        "--resource",
        "/beta/*/rank-6[23]",
        "--hide-resource",
        "rank-13",
    ) == [
        *(f"/alpha/alpha-3/rank-{rank}" for rank in (12, 14, 15)),
        *(f"/beta/beta-7/rank-{rank}" for rank in (62, 63)),
    ]
    assert "no records on the resources chosen" in refusal("model", SITES, "--resource", "nobody")


def test_empty_resources_can_be_dropped(tmp_path):
    trace = write(tmp_path, TWO_RANKS + "push 0 S a x\npop 1 S a\npush 2 S b y\npop 4 S b\n")
    assert leaves(trace, "--from", "3s") == ["/rank-a", "/rank-b"]
    assert (
        leaves(trace, "--from", "3s", "--drop-empty")
        == leaves(trace, "--hide-kind", "x")
        == ["/rank-b"]
    )


def write_flat(folder, names, get_kind):
    return write(
        folder,
        "resource,kind,slice,value\n"
        + "".join(
            f"{name},{get_kind(i, at)},{at},{10 + i * at % 3}\n"
            for i, name in enumerate(names)
            for at in range(12)
        ),
    )


def test_hierarchy_by_name(tmp_path):
    table = write_flat(
        tmp_path, ["db1-cpu0", "web1-cpu0", "db2-cpu0", "web1-cpu1", "log"], lambda i, at: "x"
    )
    assert leaves(table, "--hierarchy", "names") == [
        "/db*-cpu*/db1-cpu0",
        "/db*-cpu*/db2-cpu0",
        "/web*-cpu*/web1-cpu0",
        "/web*-cpu*/web1-cpu1",
        "/log",
    ]
    assert leaves(table, "--name-pattern", r"^(([a-z]+)\d)")[:2] == [
        "/db1/db/db1-cpu0",
        "/web1/web/web1-cpu0",
    ]
    assert "regular expression" in refusal("model", table, "--name-pattern", "(", status=2)


def test_hierarchy_by_behaviour_lets_a_flat_trace_aggregate(tmp_path):
    table = write_flat(tmp_path, [f"rank-{i}" for i in range(30)], lambda i, at: "abc"[i % 3])
    groups = collections.defaultdict(set)
    for path in leaves(table, "--hierarchy", "behaviour"):
        groups[path.split("/")[1]].add(int(path.split("-")[-1]) % 3)
    assert sorted(groups.values(), key=min) == [{0}, {1}, {2}]
    assert len(report("aggregate", table)["parts"]) == 30
    assert len(report("aggregate", table, "--hierarchy", "behaviour")["parts"]) == 3


def test_dump_picks_records_by_expression():
    trace = DATA / "ctf" / "lost-events.tar.xz"
    everything = [row for row in rows("dump", trace) if row["record"] in ("state", "event")]
    assert (
        rows("dump", trace, "--match", "entry_wri.e")
        == [row for row in everything if "entry_write" in row["name"]]
        != []
    )
    assert (
        rows("dump", trace, "--match", "^fd=1$")
        == [row for row in everything if '"fd": 1,' in row["fields"] or '"fd": 1}' in row["fields"]]
        != []
    )


@pytest.mark.parametrize("view", ["treemap", "gantt"])
def test_views_render_with_edited_colours_and_hostile_names(tmp_path, view):
    trace = write(
        tmp_path,
        TWO_RANKS
        + (
            'push 0 S a "<x>&"\npop 2 S a\npush 0 S b y\npop 2 S b\n'
            "send 0 L 0 m a 1\nrecv 1 L 0 m b 1\n"
        ),
    )
    for extension in ("png", "svg", "pdf"):
        run(
            "render",
            trace,
            "--view",
            view,
            "--colour",
            "<x>&=#123456",
            "--scale",
            2,
            "-o",
            tmp_path / f"out.{extension}",
        )
    image = Image.open(tmp_path / "out.png").convert("RGB")
    assert image.size == (2800, 1600)
    assert {colour: count for count, colour in image.getcolors(1 << 20)}[0x12, 0x34, 0x56] > 100000
    assert tree.parse(tmp_path / "out.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "option, value",
    [
        ("--group", "talk"),
        ("--depth", "-1"),
        ("--hierarchy", "tree"),
        ("--colour", "x=red"),
        ("--rows", "size"),
    ],
)
def test_wrong_values_name_their_option(tmp_path, option, value):
    assert option in refusal("render", SITES, "-o", tmp_path / "x.png", option, value, status=2)


def test_pictures_of_kernel_traces_leave_out_idle_time():
    trace = DATA / "ctf" / "lost-events.tar.xz"
    assert "idle time is left out" in run("findings", trace).stderr
    assert (
        report("findings", trace)
        == report("findings", trace, "--no-tidy", "--hide-kind", "Blocked")
        != report("findings", trace, "--no-tidy")
    )
