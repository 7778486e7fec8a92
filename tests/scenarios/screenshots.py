"""Takes the pictures in docs/images from the real window."""

import pathlib
import tempfile
import time

from calls import SERVERS
from desktop import Window, desktop, xdotool
from margay import ROOT
from profiles import write_runs


def take(window, name):
    xdotool("mousemove", 1590, 890)
    time.sleep(1.5)
    picture = window.screenshot((5, 2, 1395, 855)).quantize(256, dither=0)
    picture.save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


def tutorial():
    window = Window("--sample", is_plain=False)
    window.find("rank-12 … 19 (alpha-3, alpha-4) spend", "label")
    take(window, "tutorial-1")
    window.click("rank-12 … 19 (alpha-3, alpha-4) spend", "label")
    take(window, "overview")
    xdotool("key", "Return")
    take(window, "tutorial-2")
    window.point("Gantt chart", "image", across=0.285, down=0.14)
    xdotool("key", "--delay", 60, *"w" * 9)
    window.click("Gantt chart", "image", across=0.6, down=0.14)
    take(window, "tutorial-3")
    window.close()


def causes():
    window = Window(ROOT / "data" / "samples" / "stencil-slow-host.paje.xz", is_plain=False)
    window.find("rank-20 … 23 (beta-1) spend", "label")
    take(window, "causes-1")
    window.click("rank-20 … 23 (beta-1) spend", "label")
    take(window, "causes-2")
    window.activate("select-none")
    window.activate("auto-level")
    window.activate("tab", "messages")
    window.activate("weigh", "waiting")
    window.click("List the Next Heaviest Part", "button")
    take(window, "messages")
    window.close()


def comparing():
    window = Window(*SERVERS, is_plain=False)
    window.find("B: server-v2", "label")
    take(window, "compare-runs")
    window.activate("page", "compare")
    window.find("compress_body", "label")
    take(window, "compare")
    window.activate("a", "duration<1.5ms")
    take(window, "compare-filtered")
    window.close()


def groups(folder):
    before = write_runs(folder / "before", 8, 1)
    window = Window("--runs", before, write_runs(folder / "after", 8, 2, {"checksum": 2}))
    window.find("checksum", "label")
    take(window, "compare-groups")
    window.close()


def requests():
    window = Window(ROOT / "data" / "samples" / "web-3tier-smp.tar.xz", is_plain=False)
    window.find("of the information", "label")
    window.activate("page", "requests")
    window.find("Request 300", "label")
    take(window, "requests")
    window.click("apache2 → redis-server", "label")
    take(window, "requests-cluster")
    window.activate("request-in-gantt")
    take(window, "requests-gantt")
    window.close()


def phases():
    window = Window(ROOT / "data" / "samples" / "web-phases.tar.xz", is_plain=False)
    window.find("of the information", "label")
    window.activate("page", "phases")
    window.find("are outliers", "label")
    take(window, "phases")
    window.activate("train")
    window.find("Detail is on", "label")
    take(window, "phases-prediction")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, desktop(pathlib.Path(home)):
        tutorial()
        causes()
        comparing()
        groups(pathlib.Path(home))
        requests()
        phases()
