"""What happens past the memory budget, and among very many resources."""

import random

import pytest
from PIL import Image

from margay import SAMPLE, SEEDS, refusal, report, run, write
from paje import TWO_RANKS


def budget(megabytes):
    return {"MARGAY_MEMORY_MB": str(megabytes)}


def write_hosts(folder, n_hosts, n_slices, odd_host):
    chance = random.Random(1)
    lines = ["resource,kind,slice,value"]
    for rank in range(10 * n_hosts):
        path = f"rack-{rank // 1000}/host-{rank // 10}/rank-{rank}"
        for at in range(n_slices):
            busy = chance.randrange(24, 27) * (2 if rank // 10 == odd_host else 1)
            lines += [f"{path},busy,{at},{busy}", f"{path},idle,{at},{100 - busy}"]
    return write(folder, "\n".join(lines), "hosts.csv")


def test_slices_are_coarsened_with_a_note():
    fitted = report("aggregate", SAMPLE, "--slices", 1000, env=budget(40))
    assert fitted["wanted_slices"] == 1000 and 100 < fitted["slices"] < 1000
    assert fitted["parts"] == report("aggregate", SAMPLE, "--slices", fitted["slices"])["parts"]
    note = run("aggregate", SAMPLE, "--slices", 1000, env=budget(40)).stderr
    assert f"{fitted['slices']} slices instead of 1000" in note


def test_a_table_is_coarsened_too(tmp_path):
    table = write_hosts(tmp_path, 2, 400, 1)
    fitted = report("aggregate", table, "-p", 1, "--shares", env=budget(4))
    assert fitted["slices"] < 400
    whole = report("aggregate", table, "-p", 1, "--shares")
    assert fitted["parts"][0]["share"] == pytest.approx(whole["parts"][0]["share"])


def test_lowest_level_is_merged_with_a_note(tmp_path):
    table = write_hosts(tmp_path, 300, 16, 77)
    fitted = report("aggregate", table, "-p", 0, env=budget(8))
    assert (fitted["slices"], fitted["merged_levels"]) == (16, 1)
    assert {part["resource"].count("/") for part in fitted["parts"]} == {2}
    assert "never split" in run("aggregate", table, env=budget(8)).stderr


def test_what_cannot_fit_is_refused():
    assert "--slices" in refusal("model", SAMPLE, "--slices", 5000, env=budget(2))
    assert "minutes" in refusal("aggregate", SAMPLE, "--slices", 10000)


def test_one_odd_host_is_named_and_ringed(tmp_path):
    table = write_hosts(tmp_path, 12000, 1, 7777)
    assert report("findings", table)["findings"][0]["resources"] == ["/rack-77/host-7777"]
    run("render", table, "--view", "treemap", "-p", 1, "-o", tmp_path / "odd.png")
    table = write_hosts(tmp_path, 12000, 1, None)
    run("render", table, "--view", "treemap", "-p", 1, "-o", tmp_path / "even.png")
    assert count_dark_pixels(tmp_path / "odd.png") > count_dark_pixels(tmp_path / "even.png") + 2000


def count_dark_pixels(path):
    """Those of text and of rings."""
    with Image.open(path) as image:
        return sum(image.convert("L").histogram()[:70])


@pytest.mark.parametrize("seed", ["ftrace", "perf-script", "pj-dump", "folded", "paje"])
def test_many_cores_read_what_one_does(tmp_path, seed):
    text = (SEEDS / seed / "seed").read_text()
    if seed == "paje":
        chance = random.Random(2)
        steps = ["push {} S a x", "pop {} S a", "set {} S b y", "set {} S b y z", "what {}", "# {}"]
        text = TWO_RANKS + "".join(chance.choice(steps).format(i) + "\n" for i in range(120000))
    trace = write(tmp_path, text * (2_000_000 // len(text) + 1 if seed != "paje" else 1))
    alone, shared = (run("dump", trace, "--no-cache", "--threads", count) for count in (1, 5))
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)


def test_alike_lines_follow_a_change_of_meaning(tmp_path):
    lines = "set 1 S a x\nset 2 S a x\ncreate 2 a R 0 other\nset 3 S a x\nset 4 S a x spare\n"
    info = report("info", write(tmp_path, TWO_RANKS + lines + "set 5 S a x spare\n"))
    assert [(each["id"], each["count"]) for each in info["warnings"]] == [("surplus-fields", 2)]
    states = report("dump", tmp_path / "trace")["records"]
    assert [state["resource"] for state in states] == ["/rank-a"] * 2 + ["/other"] * 3
