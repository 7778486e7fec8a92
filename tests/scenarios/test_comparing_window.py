"""Two runs side by side, and the Compare page, in the real window."""

import csv
import json

from calls import SERVERS, call, save
from desktop import enter, wait_for, xdotool
from margay import SAMPLE, SITES, report, rows, run
from profiles import write_runs
from windows import PICTURE, export, get_bounds, select, wait_for_bounds, wait_for_parts

pytest_plugins = ["windows"]
FLAME = ("Flame graph", "image")


def get_description(window, *where):
    return window.find(*where).get("Accessible", "Description")


def wait_for_frame(window, *words):
    wait_for(lambda: all(each in get_description(window, *FLAME) for each in words), words)


def read_table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_brush_zoom_and_open_an_execution(launch, tmp_path):
    window = launch(SERVERS[0])
    window.find("of the information", "label")
    xdotool("key", "alt+2")
    window.find("950 executions", "label")
    charts = ("Density charts of group B", "image")
    window.point(*charts, across=0.55, down=0.15)
    xdotool("mousedown", 1)
    window.point(*charts, across=0.6, down=0.15)
    window.point(*charts, across=0.85, down=0.15)
    # The button is still down.
    text = wait_for(lambda: "<" in (text := window.find("Filter of group B").get_text()) and text)
    wait_for(lambda: get_description(window, *charts) != "50 executions")
    xdotool("mouseup", 1)
    text = window.find("Filter of group B").get_text()
    expected = report("diff", SERVERS[0], "--b", text)
    assert 30 < expected["b_count"] < 50
    window.find(f"{expected['a_count']} executions", "label")
    wait_for_frame(window, f"{expected['b_mean_ns'] / 1e6:.4g} ms in B")
    shown = read_table(export(window, "paths", tmp_path / "paths.csv"))
    assert [int(row["b_ns"]) for row in shown] == [row["b_ns"] for row in expected["paths"]]

    window.click(*FLAME, down=0.25)
    wait_for_frame(window, "reload_cache", "beyond the noise")
    window.click("Zoom to run_query")
    wait_for_frame(window, "handle_request › run_query ·")
    xdotool("key", "Escape", "Down", "Down", "Left")
    wait_for_frame(window, "handle_request › render_template")

    window.click("Executions of B")
    window.click("/tracehost/server", "label")
    longest = max(
        report("executions", SERVERS[0], "--filter", text)["executions"],
        key=lambda each: each["duration_ns"],
    )
    window.find("Gantt chart", "image")
    records = read_table(export(window, "records", tmp_path / "records.csv"))
    assert {row["resource"] for row in records} == {longest["resource"]}
    assert str(longest["start_ns"]) in [row["start_ns"] for row in records]


def test_two_versions_with_their_options_in_a_workspace(launch, tmp_path):
    window = launch(*SERVERS)
    window.find("B: server-v2", "label")
    window.activate("page", "compare")
    wait_for_frame(window, "546.3 µs in A, 503.9 µs in B")
    window.click("Swap A and B")
    wait_for_frame(window, "503.9 µs in A, 546.3 µs in B")
    xdotool("key", "ctrl+f")
    xdotool("type", "COMPARE_")
    window.find("3 paths found", "label")
    window.activate("fold-recursion")
    window.find("1 path found", "label")
    window.activate("invert")
    window.click("Paths", "tab")
    window.find("Leads to")
    window.click("Function", "text box")
    xdotool("key", "ctrl+a")
    enter("no_such_thing")
    window.find("has no call of “no_such_thing”", "label")
    window.activate("function", "index_lookup")
    wait_for_frame(window, "−62 %")

    window.activate("save-to", str(tmp_path / "w.margay"))
    wait_for((tmp_path / "w.margay").exists)
    stacks = export(window, "flame", tmp_path / "flame.folded").read_text()
    assert stacks.startswith("compare_keys;btree_search;index_lookup ")
    assert stacks == run("diff", tmp_path / "w.margay", "--folded").stdout
    assert export(window, "flame", tmp_path / "flame.pdf").read_bytes().startswith(b"%PDF")
    window.close()
    window = launch(tmp_path / "w.margay")
    window.find("B: server-v2", "label")
    window.activate("page", "compare")
    wait_for_frame(window, "−62 %")


def save_ranks(tmp_path, name, factor):
    events = [
        call("work" if (step + tid) % 4 else "wait", 1000 * factor * step, 1000 * factor, tid)
        for step in range(20)
        for tid in (1, 2)
    ]
    return save(tmp_path, events, name)


def test_side_by_side(launch, tmp_path):
    fast, slow = save_ranks(tmp_path, "fast.json", 1), save_ranks(tmp_path, "slow.json", 2)
    window = launch(fast)
    window.find("of the information", "label")
    window.activate("compare-with", str(tmp_path / "absent.json"))
    window.find("absent.json cannot be read", "label")
    window.activate("compare-with", str(slow))
    window.find("+15 ms", "label")
    for p in (0.05, 1.0):
        window.activate("p", p)
        for trace, length in ((fast, 20), (slow, 40)):
            window.find(
                f"0 – {length} ms · {len(report('aggregate', trace, '-p', p)['parts'])} aggregate",
                "label",
            )

    def totals():
        path = tmp_path / "changes.csv"
        path.unlink(missing_ok=True)
        table = read_table(export(window, "changes", path))
        return tuple(sum(int(row[side]) for row in table) / 1e6 for side in "ab")

    select(window, 4_000_000, 8_000_000)
    assert totals() == (4, 4)
    window.click("Stretch to Fit")
    wait_for(lambda: totals() == (4, 8), "a stretched selection")
    window.activate("zoom")
    wait_for_bounds(window, "4 ms", "8 ms")
    window.activate("zoom-all")
    window.activate("stretch")
    wait_for_bounds(window, "0 ms", "20 ms")

    # A drag late in B, where A has ended; then B is shifted until A has that time too.
    left, top, right, bottom = window.box(*PICTURE)
    xdotool("mousemove", right + (right - left) * 3 // 4, top + 20, "mousedown", 1)
    xdotool("mousemove_relative", 30, 5, "mousemove_relative", 30, 5, "mouseup", 1)
    wait_for(lambda: totals()[0] == 0 < totals()[1] < 10, "a selection in B alone")
    window.click("Shift B by", "text box")
    enter("-20ms")
    wait_for(lambda: get_bounds(window) != ("0 ms", "20 ms"), "the selection in A")
    assert totals()[0] == totals()[1] > 0

    window.activate("tab", "gantt")
    window.activate("flame")
    wait_for_frame(window, "0 %")
    window.click("Close B")
    window.activate("save-to", str(tmp_path / "w.margay"))
    wait_for((tmp_path / "w.margay").exists)
    assert "compared_traces" not in json.loads((tmp_path / "w.margay").read_text())


def test_each_of_three_runs_has_the_tabs(launch, tmp_path):
    runs = [save_ranks(tmp_path, f"times-{factor}.json", factor) for factor in (1, 2, 3)]
    window = launch(*runs[:2])
    window.find("B: times-2", "label")
    window.activate("add-run", str(runs[2]))
    window.find("0 – 60 ms", "label")
    window.activate("save-to", str(tmp_path / "w.margay"))
    wait_for((tmp_path / "w.margay").exists)
    window.close()

    window = launch(tmp_path / "w.margay")
    window.activate("p", 1.0)
    window.find("0 – 60 ms · 1 aggregate", "label")
    left, top, right, bottom = window.box("C: times-3", "label")
    xdotool("mousemove", right + 80, bottom + 40, "click", 1)
    window.find("Statistics (C)")
    shown = read_table(export(window, "kinds", tmp_path / "kinds.csv"))
    assert shown == rows("stats", runs[2], "--by", "kind", "--csv")
    changes = read_table(export(window, "changes", tmp_path / "changes.csv"))
    assert [sum(int(row[side]) for row in changes) / 1e6 for side in "ab"] == [20, 60]

    window.click("Close All But A")
    wait_for_bounds(window, "0 ms", "20 ms")


def test_the_flame_pane_follows_the_slider(launch, tmp_path):
    window = launch(SAMPLE)
    wait_for_parts(window, 297)
    window.click(*PICTURE, across=0.64, down=0.22)
    wait_for_bounds(window, "150.4 ms", "188.8 ms")
    xdotool("key", "F6")
    wait_for_frame(window, "38.35 ms in B")
    area = ("--from", "150436740ns", "--to", "188783360ns", "--resource", "alpha-3")
    assert (
        export(window, "selection-flame", tmp_path / "a.folded").read_text()
        == run("diff", SAMPLE, *area, "--against", "rest", "--folded").stdout
    )
    window.click("Pin the selection")
    window.find("A is 150", "label")
    window.activate("p", 1.0)
    wait_for_frame(window, "294.8 ms")


def test_groups_of_runs(launch, tmp_path):
    before = write_runs(tmp_path / "before", 5, 1)
    after = write_runs(tmp_path / "after", 5, 2, {"checksum": 2})
    window = launch("--runs", before, after)
    window.find("5 runs in A, 5 in B", "label")
    window.click("Leave before/run-2.json out")
    window.find("4 runs in A, 5 in B", "label")
    window.click("Put before/run-3.json in B")
    window.find("3 runs in A, 6 in B", "label")
    window.activate("save-to", str(tmp_path / "w.margay"))
    wait_for((tmp_path / "w.margay").exists)
    assert report("diff", tmp_path / "w.margay")["b_runs"] == 6
    window.click("Series")
    window.find("the time in checksum changed", "label")


def test_a_table_has_nothing_to_compare(launch):
    window = launch(SITES)
    window.find("of the information", "label")
    window.activate("page", "compare")
    window.click("Open Two Sample Runs")
    wait_for_frame(window, "546.3 µs in A")


def test_the_window_can_be_made_small(launch):
    window = launch(*SERVERS)
    window.find("B: server-v2", "label")
    window.activate("flame")
    xdotool("windowsize", window.id, 1024, 700)
    wait_for(lambda: window.box("Main Menu")[2] < 1024, "a narrow window")
    assert window.box("Close B")[2] <= 1024
    window.activate("page", "compare")
    assert window.box("Swap A and B")[2] <= 1024
