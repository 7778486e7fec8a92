"""The matrix of messages: its sums against the dump, and its parts against every partition."""

import collections
import functools
import json
import math
import random

import pytest

from margay import DATA, records, report, run, unpack, write
from paje import HEADER
from ranks import CHAIN, write_run
from simulator import simulate

HOSTS = {"/h0": ["/h0/r0", "/h0/r1"], "/h1": ["/h1/r2", "/h1/r3"]}
CHILDREN = {"/": list(HOSTS), **HOSTS}


def list_leaves(node):
    return [leaf for child in CHILDREN.get(node, []) for leaf in list_leaves(child)] or [node]


def write_matrix(folder, counts):
    text = HEADER + "ctype H 0 Host\nctype R H Rank\nstype S R Activity\nltype L 0 R R Message\n"
    for host, ranks in HOSTS.items():
        text += f"create 0 {host[1:]} H 0 {host[1:]}\n"
        for rank in (path[-2:] for path in ranks):
            text += f"create 0 {rank} R {host[1:]} {rank}\npush 0 S {rank} work\n"
    for key, (sender, receiver) in enumerate(counts.elements()):
        text += f"send 1 L 0 m {sender[-2:]} {key}\nrecv 1 L 0 m {receiver[-2:]} {key}\n"
    return write(folder, text + "".join(f"pop 2 S r{rank}\n" for rank in range(4)))


def list_outcomes(counts, complexity):
    """The gain and loss of every partition. The first is that of the single part."""

    @functools.cache
    def list_for(sender, receiver):
        cells = [counts[a, b] for a in list_leaves(sender) for b in list_leaves(receiver)]
        total = sum(cells)
        gain = sum(cell * math.log2(total / cell) for cell in cells if cell)
        loss = sum(cell * math.log2(cell * len(cells) / total) for cell in cells if cell)
        outcomes = [(gain if complexity == "entropy" else len(cells) - 1, loss)]
        for halves in (
            [(child, receiver) for child in CHILDREN.get(sender, [])],
            [(sender, child) for child in CHILDREN.get(receiver, [])],
        ):
            if halves:
                first, second = (list_for(*half) for half in halves)
                outcomes += {(a[0] + b[0], a[1] + b[1]) for a in first for b in second}
        return outcomes

    return list_for("/", "/")


@pytest.mark.parametrize("complexity", ["entropy", "count"])
@pytest.mark.parametrize("seed", range(3))
def test_no_partition_is_better(tmp_path, complexity, seed):
    chance = random.Random(seed)
    leaves = list_leaves("/")
    counts = collections.Counter(
        {(a, b): chance.choice([0, 0, 1, 2, 9]) for a in leaves for b in leaves}
    )
    path = write_matrix(tmp_path, counts)
    outcomes = list_outcomes(counts, complexity)
    full_gain, full_loss = outcomes[0]
    for p in (0, 0.2, 0.35, 0.5, 0.7, 1):
        result = report("messages", path, "-p", p, "--complexity", complexity)
        best = max(p * gain / full_gain - (1 - p) * loss / full_loss for gain, loss in outcomes)
        assert p * result["gain"] - (1 - p) * result["loss"] == pytest.approx(best, abs=1e-9)
        assert sum(part["count"] for part in result["parts"]) == counts.total()
        for part in result["parts"]:
            pairs = [(a, b) for a in list_leaves(part["from"]) for b in list_leaves(part["to"])]
            assert (part["count"], part["pairs"]) == (sum(map(counts.get, pairs)), len(pairs))


def test_waiting_goes_to_the_pair_and_the_range_cuts_it(tmp_path):
    path = write_run(tmp_path, *CHAIN)

    def list_parts(*options):
        parts = report("messages", path, "--weigh", "waiting", *options)["parts"]
        return [(e["from"], e["to"], e["count"], e["bytes"], e["waiting_ns"] / 1e9) for e in parts]

    assert list_parts() == [("/r1", "/r2", 1, None, 7), ("/r0", "/r1", 1, None, 6)]
    assert list_parts("--from", "8.5s") == [("/r1", "/r2", 1, None, 0.5)]
    hidden = run("messages", path, "--hide-resource", "r0", "--json")
    assert json.loads(hidden.stdout)["left_out"] == 1 and "left out" in hidden.stderr


def test_sums_agree_with_the_dump_and_the_waits(tmp_path):
    path = unpack(DATA / "otf2" / "eztrace-stencil-6.tar.xz", tmp_path)
    links = [link for link in records("link", path) if link["track"] == "Messages"]
    parts = report("messages", path, "--weigh", "bytes")["parts"]
    assert sum(part["count"] for part in parts) == len(links) > 0
    assert sum(e["bytes"] for e in parts) == sum(json.loads(e["fields"])["bytes"] for e in links)
    waits = [each for each in report("waits", path)["waits"] if each["pattern"].startswith("late")]
    assert sum(e["waiting_ns"] for e in parts) == sum(each["waiting_ns"] for each in waits)


def test_the_slow_rank_is_the_sender_that_is_waited_for(tmp_path):
    simulated = simulate("halo-2d", "slow-rank", 16, 5)
    path = simulated.write(tmp_path / "run.paje")
    heaviest = report("messages", path, "--weigh", "waiting")["parts"][0]
    assert [heaviest["from"]] == list(simulated.faults[0].resources)
    for weight in ("count", "waiting"):
        figure = tmp_path / f"{weight}.svg"
        run("render", path, "--view", "messages", "--weigh", weight, "-o", figure)
    assert (tmp_path / "count.svg").read_bytes() != (tmp_path / "waiting.svg").read_bytes()


def test_a_trace_without_messages_says_so(tmp_path):
    path = write_run(tmp_path, [[("solve", 1)]])
    result = report("messages", path)
    assert result["parts"] == [] and result["summary"] == "No messages are recorded here."
    run("render", path, "--view", "messages", "-o", tmp_path / "out.png")
