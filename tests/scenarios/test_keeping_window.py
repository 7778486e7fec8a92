"""The real window loses none of the user's work."""

import json
import os
import resource
import subprocess
import sys

import pytest
from PIL import Image

from desktop import PATIENCE, wait_for, xdotool
from margay import SAMPLE, SECOND, SITES, run, write
from paje import TWO_RANKS
from windows import export, get_p, select, wait_for_bounds

pytest_plugins = ["windows"]
LONG_NAMES = """
print("[")
for i in range(20000):
    print('{"ph": "i", "ts": 1, "pid": 1, "tid": 1, "name": "%d%s"},' % (i, "x" * 100000))
"""


def launch_ready(launch, *arguments):
    window = launch(*arguments)
    window.find("of the information", "label")
    return window


def save(window, file, **where):
    before = file.stat().st_ino if file.exists() else None
    window.activate("save-to", str(file), **where)
    wait_for(lambda: file.exists() and file.stat().st_ino != before, "the workspace")
    window.settle()
    return json.loads(file.read_text())


def answer(window, heading, key):
    window.find(heading, "label")
    dialog = xdotool("search", "--onlyvisible", "--pid", window.process.pid).split()
    xdotool("windowfocus", "--sync", max(dialog, key=int), "key", key)


def list_notes(workspace):
    return [mark["note"] for mark in workspace["marks"]]


def test_two_windows_keep_each_others_marks(launch, tmp_path):
    stored = {"format": "margay-workspace", "version": 1, "traces": [{"path": str(SITES)}]}
    stored["marks"] = [{"note": "kept"}, {"note": "stale"}]
    path = write(tmp_path, json.dumps(stored), "w.margay")
    window = launch_ready(launch, path)
    second = {"path": "/window/2"}
    window.activate("new-window", path="")
    window.activate("open-file", str(path), **second)
    wait_for(lambda: window.call_actions("/window/2", "Describe", "save").startswith(b"((true"))

    window.activate("mark-with-note", "one")
    assert list_notes(save(window, path)) == ["kept", "stale", "one"]
    window.activate("mark-with-note", "two", **second)
    assert list_notes(save(window, path, **second)) == ["kept", "stale", "two", "one"]
    path.write_text(path.read_text().replace("stale", "edited"))
    assert list_notes(save(window, path)) == ["kept", "one", "edited", "two"]
    assert list_notes(save(window, tmp_path / "copy.margay")) == ["kept", "one", "edited", "two"]


def test_closing_waits_for_an_export(launch, tmp_path):
    window = launch_ready(launch, SITES)
    os.mkfifo(tmp_path / "model.csv")
    window.activate("export-as-to", ("model", str(tmp_path / "model.csv")))
    window.activate("close")
    window.find("An Export Is Under Way", "label")
    assert (tmp_path / "model.csv").read_text() == run("model", SITES).stdout
    assert window.process.wait(PATIENCE) == 0


def test_a_discarded_export_leaves_nothing(launch, tmp_path):
    window = launch_ready(launch, SAMPLE)
    window.activate("export-as-to", ("records", str(tmp_path / "records.csv.xz")))
    window.activate("close")
    answer(window, "An Export Is Under Way", "alt+d")
    assert window.process.wait(PATIENCE) == 0
    assert list(tmp_path.iterdir()) == []


def test_marks_and_the_selection_follow_the_time_unit(launch, tmp_path):
    window = launch_ready(launch, write(tmp_path, TWO_RANKS + "push 0 a S work\npop 100 a S\n"))
    select(window, 20 * SECOND, 40 * SECOND)
    window.activate("mark-with-note", "here")
    for unit, start, end, scale in (("ms", "20 ms", "40 ms", 1e6), ("", "20 s", "40 s", 1e9)):
        window.activate("time-unit", unit)
        wait_for_bounds(window, start, end)
        mark = save(window, tmp_path / "w.margay")["marks"]
        assert mark == [{"from_ns": 20 * scale, "to_ns": 40 * scale, "note": "here"}]


def test_a_workspace_keeps_the_gantt_pane(launch, tmp_path):
    window = launch_ready(launch, SAMPLE)
    window.activate("tab", "gantt")
    window.activate("rows", "activity")
    window.activate("unfold-all")
    window.click("Gantt chart", "image", down=0.5)
    xdotool("key", "p")
    before = Image.open(export(window, "gantt", tmp_path / "before.png"))
    window.activate("tab", "events")
    settings = save(window, tmp_path / "w.margay")["settings"]
    assert len(settings.pop("pin-row")) == 1
    assert settings == {"rows": "activity", "unfold": "true", "details-tab": "events"}
    window.close()

    window = launch_ready(launch, tmp_path / "w.margay")
    assert save(window, tmp_path / "again.margay")["settings"]["details-tab"] == "events"
    assert Image.open(export(window, "gantt", tmp_path / "after.png")).tobytes() == before.tobytes()


def test_home_brings_back_the_p_of_the_whole(launch):
    window = launch_ready(launch, SAMPLE)
    window.activate("p", 0.3)
    select(window, 100_000_000, 200_000_000)
    window.activate("zoom")
    wait_for(lambda: window.is_enabled("zoom-back"))
    window.activate("p", 0.05)
    wait_for(lambda: get_p(window) == "0.05")
    window.activate("zoom-all")
    wait_for(lambda: get_p(window) == "0.3", "the earlier p")


@pytest.mark.skipif("MARGAY_SANITIZED" in os.environ, reason="the sanitizers reserve terabytes")
def test_marks_outlast_a_want_of_memory(tmp_path, launch):
    own = {"XDG_DATA_HOME": str(tmp_path)}
    window = launch(SITES, env=own)
    window.find("of the information", "label")
    window.activate("mark-with-note", "precious")
    wait_for(lambda: list(tmp_path.glob("margay/unsaved/*.margay")), "the copy")
    os.mkfifo(tmp_path / "endless.json")
    window.activate("compare-with", str(tmp_path / "endless.json"))
    with open(tmp_path / "endless.json", "wb", buffering=0) as pipe:
        with open(f"/proc/{window.process.pid}/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + (200 << 20)
        resource.prlimit(window.process.pid, resource.RLIMIT_AS, (limit, limit))
        writer = subprocess.Popen([sys.executable, "-c", LONG_NAMES], stdout=pipe)
    try:
        answer(window, "Margay Must Close", "alt+c")
        assert window.process.wait(PATIENCE) == 1
    finally:
        writer.kill()
        writer.wait()

    window = launch(env=own)
    answer(window, "Marks Were Recovered", "Return")
    window.find("of the information", "label")
    assert list_notes(save(window, tmp_path / "w.margay", path="/window/2")) == ["precious"]
    assert list(tmp_path.glob("margay/unsaved/*")) == []
