"""stalls.py TRACE [tables]: explores a trace in the real window while asking its main loop for an
answer every 2 ms, and prints the longest waits. It uses the window tests' desktop."""

import os
import pathlib
import sys
import tempfile
import threading
import time

from gi.repository import Gio  # type: ignore[import]

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "scenarios"))
from desktop import Window, desktop, xdotool  # type: ignore[import]  # noqa: E402


def ask(waits: list[float], done: threading.Event) -> None:
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    while not done.wait(0.002):
        start = time.perf_counter()
        bus.call_sync(
            "org.margay.Margay", "/org/margay/Margay", "org.gtk.Actions", "List", None, None, 0, -1
        )
        waits.append(1000 * (time.perf_counter() - start))


def drag(left: int, right: int, y: int) -> None:
    xdotool("mousemove", left, y, "mousedown", 1)
    for step in range(1, 31):
        xdotool("mousemove", left + (right - left) * step // 30, y, "sleep", 0.02)
    xdotool("mouseup", 1)


def explore(window: Window, waits: list[float]) -> None:
    def step(name: str) -> None:
        time.sleep(0.8)
        if "MARGAY_VERBOSE" in os.environ:
            print(
                name, *(f"{wait:.0f}" for wait in sorted(waits[marks[-1] :])[-3:]), file=sys.stderr
            )
        marks.append(len(waits))

    marks = [0]
    window.activate("finding", 2)
    step("finding")
    for tab in ("statistics", "events", "treemap", "gantt"):
        window.activate("tab", tab)
        step(tab)
        xdotool("mousemove", 800, 250, "click", 1)
        drag(900, 520, 799)
        step("slider")
    drag(600, 900, 300)
    xdotool("key", "Return")
    step("zoom")
    xdotool("mousemove", 800, 560, "key", "--delay", 60, *"wwwwwwwwwwwwddssss", "click", 1)
    step("Gantt keys")
    window.activate("search", "e")
    step("search")
    xdotool("key", "--delay", 200, "ctrl+g", "ctrl+g", "alt+Left")
    step("hits")


def use_tables(window: Window, waits: list[float]) -> None:
    """Lists every record, scrolls, sorts, filters and runs a query."""
    window.activate("tab", "events")
    time.sleep(4)
    xdotool("mousemove", 800, 620, "click", "--repeat", 100, "--delay", 16, 5)
    xdotool("mousemove", 495, 525, "click", 1)
    time.sleep(10)
    xdotool("mousemove", 800, 620, "click", "--repeat", 100, "--delay", 16, 5, "click", 1)
    xdotool("mousemove", 600, 495, "click", 1, "type", "name=waiting")
    time.sleep(8)
    window.activate("query", "SELECT resource, name, start_ns FROM states")
    time.sleep(6)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, desktop(pathlib.Path(home)):
        # A screen reader's bus is not what is being timed.
        window = Window(sys.argv[1], env={"GTK_A11Y": "none"})
        while pathlib.Path(sys.argv[1]).name not in xdotool("getwindowname", window.id):
            time.sleep(0.1)
        time.sleep(1)
        waits: list[float] = []
        done = threading.Event()
        asker = threading.Thread(target=ask, args=(waits, done))
        asker.start()
        try:
            (use_tables if sys.argv[2:] else explore)(window, waits)
        finally:
            done.set()
            asker.join()
            window.close()
    waits.sort()
    print("p99", waits[len(waits) * 99 // 100], "worst", waits[-1])


if __name__ == "__main__":
    main()
