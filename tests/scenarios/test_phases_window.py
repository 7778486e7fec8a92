"""The Phases page and the Record dialog, driven as a user would."""

import csv
import json

from desktop import enter, labelled, wait_for, xdotool
from margay import SECOND, SITES, report, rows
from phased import OPTIONS, allow_training, episodes, write_script
from windows import export, select, wait_for_bounds

pytest_plugins = ["windows"]
RIBBON = ("Phases over time", "image")


def show_phases(window):
    window.find("of the information", "label")
    xdotool("key", "alt+4")
    return window


def test_from_a_phase_to_its_states_and_its_group(launch, tmp_path):
    trace = write_script(tmp_path / "t.strace", "a" * 60 + "X" + "a" * 39 + "s" * 50)
    window = show_phases(launch(trace))
    window.find("2 phases in 150 windows of 100 ms", "label")
    table = export(window, "phase-windows", tmp_path / "windows.csv")
    assert list(csv.DictReader(table.open())) == rows("phases", trace, "--csv")
    assert export(window, "phases", tmp_path / "p.svg").stat().st_size > 10000

    window.click("openat (usually 0)", "label")
    window.find("Selected: 6 – 6.1 s", "label")
    window.click(*RIBBON, across=0.9)
    window.find("Selected: 10 – 15 s", "label")
    window.click("In Gantt Chart", "button")
    wait_for_bounds(window, "10 s", "15 s")

    xdotool("key", "alt+4")
    window.settle()
    window.activate("function", "read")
    window.click("Compare This Phase", "button")
    slow = report("executions", trace, "--function", "read", "--filter", "phase=2")["executions"]
    window.find(f"{len(slow):,} executions", "label")

    xdotool("key", "alt+4")
    window.click(labelled("Window", "Length of a window"), "text box")
    enter("5s")
    window.find("too few windows", "label")
    xdotool("key", "ctrl+a")
    enter("500ms")
    window.find("in 30 windows of 500 ms", "label")


def test_training_and_a_stored_model(launch, tmp_path):
    allow_training()
    trace = write_script(tmp_path / "t.strace", episodes(4, 1))
    window = show_phases(launch(trace))
    window.click("Prediction", "tab")
    before = window.screenshot(window.box(*RIBBON))
    window.click("Train", "button")
    window.find("unseen in training", "label")
    window.find("Markov chain", "label")
    wait_for(lambda: window.screenshot(window.box(*RIBBON)) != before, "the row for detail")
    saved = export(window, "phase-model", tmp_path / "saved.json")
    report("train", trace, *OPTIONS, "-o", tmp_path / "own.json")
    assert json.loads(saved.read_text()) == json.loads((tmp_path / "own.json").read_text())
    window.activate("replay", str(trace))
    window.find("not valid JSON", "label")
    window.activate("replay", str(saved))
    found = report("adapt", "--model", saved, "--replay", trace)
    window.find(f"catches {found['caught']} of {found['outliers']} outlier", "label")


def test_a_table_has_no_phases(launch):
    show_phases(launch(SITES)).find("has no clock", "label")


def test_recording(launch, tmp_path):
    window = launch()
    window.click("Record", "button")
    window.find("The trace opens when", "label")
    wait_for(lambda: xdotool("search", "--name", "Record a Trace", "windowfocus", "getwindowname"))
    enter("no-such-program")
    window.find("no-such-program is not a program", "label")
    window.click(labelled("Command", "Command to record"))
    xdotool("key", "ctrl+a")
    xdotool("type", "--", "sleep 100")
    window.click("Name of the trace")
    enter(str(tmp_path / "made.strace"))
    window.find("Recording for 0:", "label")
    window.click("Stop", "button")
    window.find("of the information", "label")
    window.find("made.strace", "label")
    assert [path.name for path in tmp_path.iterdir()] == ["made.strace"]


def test_the_ribbon_follows_the_zoom(launch, tmp_path):
    trace = write_script(tmp_path / "t.strace", "a" * 100 + "s" * 50)
    window = show_phases(launch(trace))
    window.find("2 phases in 150 windows", "label")
    select(window, 9 * SECOND, 15 * SECOND)
    window.activate("zoom")
    window.activate("page", "overview")
    wait_for(lambda: window.is_enabled("zoom-back"))
    window.activate("page", "phases")
    window.click(*RIBBON, across=0.4)
    window.find("Selected: 10 – 15 s", "label")
