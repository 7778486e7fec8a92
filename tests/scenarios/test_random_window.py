"""Opens, cancels, drags and closes at random. A crash, a warning or a sanitizer's report fails."""

import os
import random
import time

from desktop import wait_for, xdotool
from margay import DATA, ROOT, SAMPLE, SITES
from windows import launch, private_desktop, wait_for_parts  # noqa: F401

TRACES = [
    SAMPLE,
    SITES,
    DATA / "paje/lu-32-flat.paje.gz",
    DATA / "strace/echo.strace.xz",
    ROOT / "data/samples/server-v1.tar.xz",
    ROOT / "data/samples/web-3tier-smp.tar.xz",
    ROOT / "README.md",
]
ACTIONS = """cancel reload zoom zoom-back zoom-forward zoom-all zoom-in pan-left finer select-none
    stop-comparing stretch flame pin swap slowest invert next-hit fold-all request-in-gantt
    compare-requests compare-phase all-requests""".split()
SETTINGS = {
    "mode": ["spacetime", "time", "space"],
    "measure": ["", "events"],
    "hierarchy": ["", "names", "behaviour"],
    "shift": ["", "50ms", "1000s"],
    "each": ["", "thread", "request"],
    "b": ["", "duration>p50", "phase=1"],
    "against": ["rest", "pinned", "other"],
    "tab": ["gantt", "changes", "statistics", "events", "treemap"],
}


def drag(chance, y):
    xdotool("mousemove", chance.randrange(450, 1000), y, "mousedown", 1)
    for _ in range(4):
        xdotool("mousemove", chance.randrange(450, 1000), y + chance.randrange(8))
    xdotool("mouseup", 1)


def test_random_use(launch):  # noqa: F811
    chance = random.Random(os.environ.get("MARGAY_SEED", "1"))
    window = launch("--sample", env={"MARGAY_CACHE_AFTER_MS": "0", "MARGAY_THREADS": "4"})
    n_windows = 1

    def open_and_close_another():
        nonlocal n_windows
        n_windows += 1
        path = f"/window/{n_windows}"
        window.activate("new-window", path="")
        window.activate("open-file", str(chance.choice(TRACES)), path=path)
        time.sleep(chance.random() / 2)
        window.activate("close", path=path)

    def set_something():
        name = chance.choice(list(SETTINGS))
        window.activate(name, chance.choice(SETTINGS[name]))

    def click(button):
        x, y = chance.randrange(330, 1080), chance.randrange(110, 740)
        xdotool("mousemove", x, y, "click", button)

    moves = [
        lambda: window.activate("open-file", str(chance.choice(TRACES))),
        lambda: window.activate(
            chance.choice(["compare-with", "add-run"]), str(chance.choice(TRACES))
        ),
        *[lambda: window.activate(chance.choice(ACTIONS))] * 3,
        *[set_something, lambda: click(chance.choice([1, 1, 4]))] * 2,
        lambda: window.activate("page", chance.choice(["compare", "requests", "phases"])),
        lambda: window.activate("page", "overview"),
        lambda: window.activate("page", "overview"),
        lambda: window.activate("slices", chance.randrange(20, 120)),
        lambda: window.activate("finding", 1),
        lambda: window.activate("search", chance.choice(["e", ""])),
        lambda: drag(chance, 795),
        lambda: drag(chance, 795),
        lambda: drag(chance, 300),
        open_and_close_another,
    ]
    for _ in range(int(os.environ.get("MARGAY_STEPS", 100))):
        chance.choice(moves)()
        time.sleep(chance.random() ** 3 * 0.6)
        window.alive()
    window.activate("open-sample")
    wait_for(lambda: window.is_enabled("page"), "the sample")
    window.activate("page", "overview")
    wait_for_parts(window, 297)
