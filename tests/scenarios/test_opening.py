"""The first picture, the measures of waiting, and what colours stand for."""

import collections

import pytest
from PIL import Image

from margay import DATA, ROOT, SAMPLE, refusal, report, rows, run
from ranks import CHAIN, write_run
from simulator import simulate

STENCIL = ROOT / "data" / "samples" / "stencil-slow-host.paje.xz"
STEADY = ["halo-2d", "ring", "butterfly"]


def open_simulated(tmp_path, *case):
    simulated = simulate(*case)
    return simulated, report("aggregate", simulated.write(tmp_path / "run.paje"), "--opening")


@pytest.mark.parametrize("pattern", STEADY)
def test_a_healthy_run_opens_with_few_aggregates(tmp_path, pattern):
    assert open_simulated(tmp_path, pattern, "healthy", 16, 1)[1]["part_count"] <= 20


@pytest.mark.parametrize("pattern", STEADY)
@pytest.mark.parametrize("fault", ["slow-rank", "pause"])
def test_the_rank_at_fault_has_an_aggregate_of_its_own(tmp_path, pattern, fault):
    simulated, result = open_simulated(tmp_path, pattern, fault, 16, 1)
    assert result["part_count"] <= 200
    assert set(simulated.faults[0].resources) <= {part["resource"] for part in result["parts"]}


def test_slices_hold_whole_steps_and_each_choice_can_be_made_by_hand():
    opened = report("aggregate", STENCIL, "--opening")
    by_hand = ["--slices", opened["slices"], "--complexity", "count"]
    assert 90 / opened["slices"] == pytest.approx(3, abs=0.5)
    assert report("aggregate", STENCIL, *by_hand, "-p", opened["p"])["parts"] == opened["parts"]
    assert report("aggregate", STENCIL, *by_hand, "-p", "auto")["p"] == opened["p"]
    assert report("aggregate", STENCIL, "--opening", "--slices", 7)["slices"] == 7
    plain = report("aggregate", STENCIL)
    assert (plain["slices"], plain["p"], plain["complexity"]) == (100, 0.5, "entropy")


def test_a_busy_trace_opens_with_no_more_than_a_glance_takes_in():
    assert 150 < report("aggregate", SAMPLE, "--opening")["part_count"] <= 200
    assert report("aggregate", SAMPLE, "--complexity", "count", "-p", "auto")["part_count"] > 200


def test_a_build_opens_on_who_waits():
    build = DATA / "strace" / "make.strace.xz"
    assert report("aggregate", build, "--opening")["measure"] == "waiting"
    assert report("aggregate", build, "--opening", "--kind", "read")["measure"] == "state"


def sum_model(path, measure):
    totals = collections.Counter()
    for row in rows("model", path, "--measure", measure, "--slices", 12):
        totals[row["resource"].strip("/"), row["kind"]] += float(row["value"]) / 1e9
    return totals


def test_the_measures_of_waiting_and_delay(tmp_path):
    path = write_run(tmp_path, *CHAIN)
    waiting = sum_model(path, "waiting")
    assert [waiting[rank, "late-sender"] for rank in ("r0", "r1", "r2")] == [0, 6, 7]
    assert [waiting[rank, "working"] for rank in ("r0", "r1", "r2")] == [8, 2, 4]
    costs = {
        (each["resource"].strip("/"), each["kind"]): each["cost_ns"] / 1e9
        for each in report("waits", path)["causes"]
    }
    assert dict(+sum_model(path, "delay")) == pytest.approx(costs)
    alone = write_run(tmp_path, [[("solve", 1)]], name="alone.paje")
    assert "--wait-kind" in refusal("aggregate", alone, "--measure", "waiting")


def measure_lightness(path, *options):
    """Of the picture of three rows, from the top down."""
    figure = path.with_suffix(".png")
    run("render", path, "--slices", 1, "-p", 0, "--height", 400, *options, "-o", figure)
    picture = Image.open(figure).convert("L")
    return [picture.getpixel((1300, y)) for y in (80, 180, 280)]


def test_colours_follow_a_share_and_idle_time_looks_empty(tmp_path):
    path = write_run(tmp_path, [[("a", 9), ("b", 10)], [("a", 6), ("b", 10)], [("a", 0.1)]])
    most, some, least = measure_lightness(path, "--colour-by", "share", "--colour-kind", "a")
    assert most < some < least
    most, some, _ = measure_lightness(path, "--colour-by", "share", "--colour-kind", "b")
    assert most > some
    busy, _, idle = measure_lightness(path)
    assert idle > 220 and busy < 200
    first, second, third = measure_lightness(write_run(tmp_path, *CHAIN), "--colour-by", "waiting")
    assert first > second > third


def test_a_finding_is_marked_on_a_row_thinner_than_a_pixel(tmp_path):
    ranks = [[("solve", 2 if rank == 700 else 1), ("MPI_Barrier", 2.01)] for rank in range(1500)]
    path, figure = write_run(tmp_path, ranks), tmp_path / "out.png"

    def count_red(*options):
        run("render", path, "--opening", *options, "-o", figure)
        pixels = Image.open(figure).convert("RGB").getdata()
        return sum(red > 200 and green < 60 and blue < 60 for red, green, blue in pixels)

    assert count_red("--mark-findings") > count_red() + 500
