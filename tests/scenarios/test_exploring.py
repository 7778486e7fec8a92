"""From the overview to one record, in the real window."""

import csv
import itertools
import json

from PIL import Image

from desktop import PATIENCE, enter, read_clipboard, wait_for, xdotool
from margay import DATA, SAMPLE, SITES, records, report, rows, write
from paje import TWO_RANKS
from windows import PICTURE, SLIDER, count_parts, export, get_bounds, get_p, select
from windows import wait_for_bounds, wait_for_parts

pytest_plugins = ["windows"]
GANTT = ("Gantt chart", "image")


def test_from_the_finding_through_a_zoom_to_one_state(launch, tmp_path):
    window = launch("--sample")
    window.click("rank-12 … 19 (alpha-3, alpha-4) spend", "label")
    wait_for_bounds(window, "150 ms", "190.1 ms")
    wait_for(lambda: get_p(window) != "0.5", "the finding's level")
    p = get_p(window)

    xdotool("key", "Return")
    cause = report("findings", SAMPLE)["findings"][0]
    zoom = ["--from", f"{cause['start_ns']}ns", "--to", f"{cause['end_ns']}ns"]
    zoom += ["--resource", "alpha-[34]", "--drop-empty"]
    wait_for_parts(window, len(report("aggregate", SAMPLE, *zoom, "-p", p)["parts"]))

    window.point(*GANTT, across=0.6, down=0.06)
    xdotool("key", "--delay", 40, *"w" * 12)
    wait_for(
        lambda: (bounds := [float(text.split()[0]) for text in get_bounds(window)])
        and bounds[1] - bounds[0] < 0.4
    )
    # In one place, two tries would make a double click.
    places = itertools.cycle([0.6, 0.62])
    wait_for(
        lambda: window.click(*GANTT, across=next(places), down=0.06)
        or any(node.name == "Track" for node in window.widgets(words="Track")),
        "details",
    )
    names = [node.name for node in window.widgets() if node.role == "label"]
    facts = names[names.index("Track") - 4 :]
    start, unit = facts[1].split()
    length, length_unit = facts[3].split()
    assert unit == "ms"
    nanoseconds = round(float(length) * {"ns": 1, "µs": 1e3, "ms": 1e6}[length_unit])
    assert any(
        row["resource"] in names
        and row["name"] in names
        and int(row["end_ns"]) - int(row["start_ns"]) == nanoseconds
        and int(row["start_ns"]) == round(float(start) * 1e6)
        for row in records("state", SAMPLE, *zoom[:-1])
    )

    xdotool("key", "alt+Left")
    wait_for_parts(window, len(report("aggregate", SAMPLE, "-p", p)["parts"]))
    xdotool("key", "alt+Right")
    wait_for_parts(window, len(report("aggregate", SAMPLE, *zoom, "-p", p)["parts"]))


def test_clicked_aggregate_stays_anchored_during_the_drag(launch):
    window = launch("--sample")
    wait_for_parts(window, 297)
    window.click(*PICTURE, across=0.66, down=0.21)
    wait_for_bounds(window, "150.4 ms", "188.8 ms")
    window.find("rank-12 … 15 (alpha-3)", "label")
    window.find("77 %", "label")
    area = window.box(*GANTT)
    chart = window.screenshot(area)
    window.point(*SLIDER, across=window.find(*SLIDER).get_value())
    xdotool("mousedown", 1, "mousemove_relative", "--", 20, 0)
    try:
        window.point(*SLIDER, across=1.05)
        wait_for_bounds(window, "0 ms", "295 ms")
        computing = report("stats", SAMPLE)["kinds"][0]["count"]
        window.find(f"{computing:,} ×", "label")
        wait_for(lambda: window.screenshot(area) != chart, "the chart to follow")
        window.point(*SLIDER, across=-0.05)
        wait_for(
            lambda: (bounds := [float(text.split()[0]) for text in get_bounds(window)])
            and 150 < bounds[0] < bounds[1] < bounds[0] + 4 < 193,
            "a single cell",
        )
    finally:
        xdotool("mouseup", 1)


def test_drag_node_and_typed_bounds_select(launch, tmp_path):
    window = launch("--sample")
    wait_for_parts(window, 297)
    window.point(*PICTURE, across=0.5, down=0.55)
    xdotool(
        "mousedown", 1, "mousemove_relative", 30, 10, "mousemove_relative", 70, 40, "mouseup", 1
    )
    window.find(*GANTT)
    start, end = (float(text.split()[0]) for text in get_bounds(window))
    assert 90 < start < 120 and 40 < end - start < 60

    window.click(*PICTURE, across=0.025, down=0.7)
    window.find("rank-32 … 63 (beta)", "label")
    wait_for_bounds(window, "0 ms", "295 ms")
    window.click("Start of the selection")
    xdotool("key", "ctrl+a")
    enter("0.2s\t210")
    wait_for_bounds(window, "200 ms", "210 ms")
    with export(window, "resources", tmp_path / "r.csv").open() as table:
        assert list(csv.DictReader(table)) == rows(
            "stats",
            SAMPLE,
            "--csv",
            "--by",
            "resource",
            "--from",
            "200ms",
            "--to",
            "210ms",
            "--resource",
            "beta",
        )
    # With a later libadwaita, the first only dismisses the toast.
    xdotool("key", "Escape", "Escape")
    window.find("Click an aggregate", "label")


def test_statistics_sort_and_copy(launch):
    window = launch("--sample")
    wait_for_parts(window, 297)
    window.activate("tab", "statistics")
    window.find("353,856", "label")
    window.click("Count", "button")
    window.find("Count ↓", "button")
    window.click("Copy as CSV", "button")
    copied = wait_for(read_clipboard)
    assert list(csv.DictReader(copied.splitlines())) == rows(
        "stats", SAMPLE, "--csv", "--sort", "count"
    )


def test_search_steps_through_hits_and_marks_the_overview(launch):
    window = launch("--sample")
    wait_for_parts(window, 297)
    xdotool("key", "ctrl+f")
    window.wait_for_focus("Search", None)
    xdotool("type", "pmpi_ba[r]+(")
    window.find("Not a regular expression", "label")
    xdotool("key", "BackSpace")
    window.find("64 hits", "label")
    wait_for(
        lambda: (255, 225, 77) in window.screenshot(window.box(*PICTURE)).getdata(), "the hits"
    )
    xdotool("key", "Return", "Return")
    window.find("2 of 64", "label")
    xdotool("key", "shift+Return", "shift+Return")
    window.find("64 of 64", "label")
    window.activate("tab", "events")
    last = max(records("state", SAMPLE, "--match", "Barrier"), key=lambda row: int(row["start_ns"]))
    window.find(f"{int(last['start_ns']) / 1e6:g} ms", "label")


def test_one_search_replaces_another(launch):
    window = launch("--sample")
    wait_for_parts(window, 297)
    window.activate("search", "Barrier")
    window.find("64 hits", "label")
    window.click(*PICTURE)
    window.activate("search", "PMPI_Init|PMPI_Finalize")
    window.find("128 hits", "label")


def test_arrow_is_followed_with_the_keyboard(launch, tmp_path):
    trace = write(
        tmp_path,
        TWO_RANKS
        + (
            "push 0 S a sending\nsend 1 L 0 m a 1\npop 2 S a\n"
            "push 3 S b receiving\nrecv 5 L 0 m b 1\npop 5 S b\n"
        ),
    )
    window = launch(trace)
    window.find("of the information", "label")
    select(window, 0, 2 * 10**9, "rank-a")
    window.click(*GANTT, across=0.9, down=0.7)
    xdotool("key", "Right")
    window.click("To rank-b, in 4 s", "button")
    window.find("/rank-b", "label")
    window.find("From rank-a, in 4 s", "button")
    wait_for_bounds(window, "3 s", "5 s")


def test_treemap_steps_through_time(launch, tmp_path):
    window = launch("--sample")
    wait_for_parts(window, 297)
    select(window, 110 * 10**6, 150 * 10**6)
    window.activate("tab", "treemap")
    window.point("Treemap", "image", across=0.2)
    window.find(" · 110 – 150 ms · computing", "label")
    xdotool("key", "period")
    wait_for_bounds(window, "150 ms", "190 ms")
    window.find(" · 150 – 190 ms · ", "label")
    assert Image.open(export(window, "treemap", tmp_path / "t.png")).size == (2000, 1200)


def test_kinds_are_hidden_and_grouped_by_pointing(launch):
    window = launch("--sample")
    window.click("PMPI_Send", "checkbox")
    wait_for_parts(window, len(report("aggregate", SAMPLE, "--hide-kind", "PMPI_Send")["parts"]))
    xdotool("key", "space")
    wait_for_parts(window, 297)
    window.click("Group Kinds")
    window.wait_for_focus("")
    enter("PMPI_*\ttalk")
    wait_for_parts(window, len(report("aggregate", SAMPLE, "--group", "talk=PMPI_*")["parts"]))
    window.click("Resources", "tab")
    window.click("beta", "checkbox")
    wait_for_parts(
        window,
        len(report("aggregate", SAMPLE, "--group", "talk=PMPI_*", "--resource", "alpha")["parts"]),
    )


def test_workspace_survives_a_move_and_notes_are_not_dropped(launch, tmp_path):
    (tmp_path / "old" / "traces").mkdir(parents=True)
    window = launch(write(tmp_path / "old" / "traces", SITES.read_bytes(), "100% é.csv"))
    wait_for_parts(window, 8)
    window.activate("colour", [f"{report('stats', SITES)['kinds'][0]['name']}=#123456"])
    select(window, 2, 9)
    window.activate("zoom")
    wait_for(lambda: count_parts(window) != 8, "the zoom")
    window.activate("p", 0.125)
    select(window, 3, 5)
    wait_for_bounds(window, "3", "4")
    xdotool("key", "m")
    window.wait_for_focus("Note")
    enter("was <odd> & slow")
    window.settle()
    window.activate("quit", path="")
    window.find("Save the Marks?")
    dialog = xdotool("search", "--onlyvisible", "--pid", window.process.pid).split()
    xdotool("windowfocus", "--sync", max(dialog, key=int), "key", "Escape")
    window.settle()
    window.activate("save-to", str(tmp_path / "old" / "work.margay"))
    window.find("Saved work.margay")
    n_parts = count_parts(window)
    picture = export(window, "overview", tmp_path / "before.png").read_bytes()
    window.activate("quit", path="")
    assert window.process.wait(PATIENCE) == 0

    moved = (tmp_path / "old").rename(tmp_path / "new") / "work.margay"
    assert json.loads(moved.read_text())["marks"][0]["note"] == "was <odd> & slow"
    window = launch(moved)
    wait_for_parts(window, n_parts)
    wait_for_bounds(window, "3", "4")
    assert get_p(window) == "0.125"
    assert export(window, "overview", tmp_path / "after.png").read_bytes() == picture


def test_stored_version_1_opens_whole(launch):
    workspace = DATA / "workspaces" / "version-1.margay"
    window = launch(workspace)
    wait_for_parts(window, len(report("aggregate", workspace)["parts"]))
    wait_for_bounds(window, "150 ms", "190 ms")
    wait_for(
        lambda: (0x12, 0x34, 0x56) in window.screenshot(window.box(*GANTT)).getdata(), "the colour"
    )
    window.click("Marks", "tab")
    assert window.find("Note", "text box").get_text() == "Slowed here: <why?>"
