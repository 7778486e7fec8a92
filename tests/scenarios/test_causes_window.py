"""From a cause to its timeline, from a wait to its root, and what a change would gain."""

from desktop import wait_for, xdotool
from margay import ROOT
from ranks import CHAIN, write_run
from windows import select, wait_for_bounds

pytest_plugins = ["windows"]
STENCIL = ROOT / "data" / "samples" / "stencil-slow-host.paje.xz"
DELAY_RED = (0xE0, 0x1B, 0x24)


def count_red(window):
    chart = window.screenshot(window.box("Gantt chart", "image")).convert("RGB")
    return list(chart.getdata()).count(DELAY_RED)


def test_a_click_on_a_cause_shows_it_and_its_gain(launch):
    window = launch(STENCIL)
    window.find("Parallel efficiency is 81 %", "label")
    window.click("rank-20 … 23 (beta-1) spend on average", "label")
    wait_for_bounds(window, "160.4 ms", "410.4 ms")
    wait_for(lambda: count_red(window) > 1000, "the delay on the timeline")
    window.find("about 481 ms instead of 571 ms", "label")
    window.activate("what-if", "ideal-network")
    window.find("about 569 ms instead of 571 ms", "label")

    window.point("Gantt chart", "image")
    xdotool("key", "w")
    window.settle()
    assert count_red(window) > 1000
    select(window, 0, 10**8, "/alpha")
    wait_for(lambda: count_red(window) == 0, "the plain timeline")


def test_why_steps_back_to_the_root(launch, tmp_path):
    window = launch(write_run(tmp_path, *CHAIN))
    window.find("of the information", "label")
    select(window, 0, 12 * 10**9, "/r2")
    window.click("Gantt chart", "image", across=0.5, down=0.07)
    window.find("r2 waits 7 s in MPI_Recv for r1 to send.", "label")
    window.find("From r1", "label")
    window.click("Why?", "push button")
    window.find("r1 releases r2 at 9 s, in MPI_Send.", "label")
    assert not any("From r0" in node.name for node in window.widgets(True, "From r0"))
    xdotool("key", "y")
    window.find("r1 waits 6 s in MPI_Recv for r0 to send.", "label")
    xdotool("key", "shift+y")
    window.find("The root: r0 spends 8 s in solve.", "label")


def test_a_healthy_run_says_so(launch):
    window = launch(STENCIL.with_name("stencil-fixed.paje.xz"))
    window.find("Nothing stands out. Parallel efficiency is 94 %", "label")
    window.activate("details-tab", "waits")
    window.find("Waiting caused")
