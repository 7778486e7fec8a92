"""Tables, queries, the timeline's rows and the layouts, driven as a user would."""

import csv
import io
import json

from calls import call, save
from checkout import simulate, write_otlp
from desktop import enter, read_clipboard, wait_for, xdotool
from margay import DATA, SAMPLE, SEEDS, records, report, write
from windows import PICTURE, export, select

pytest_plugins = ["windows"]
STENCIL = SAMPLE.with_name("stencil-slow-host.paje.xz")
CLANG = SAMPLE.with_name("clang-words-regex.json.xz")
ECHO = DATA / "strace/echo.strace.xz"
GANTT = ("Gantt chart", "image")


def open_tab(launch, trace, tab):
    window = launch(trace)
    window.find("of the information", "label")
    window.activate("tab", tab)
    return window


def wait_for_copy(window, condition):
    def copy():
        window.click("Copy the Rows", "button")
        table = list(csv.DictReader(io.StringIO(read_clipboard())))
        return table and condition(table) and table

    return wait_for(copy, "the rows")


def read_settings(window, folder):
    path = folder / f"{len(list(folder.iterdir()))}.margay"
    window.settle()
    window.activate("save-to", str(path))
    wait_for(path.exists, "the workspace")
    return json.loads(path.read_text())["settings"], path


def test_the_longest_calls_of_a_name_and_their_place(launch):
    states = records("state", CLANG)
    lengths = sorted(
        (
            int(row["end_ns"]) - int(row["start_ns"])
            for row in states
            if row["name"] == "ParseClass"
        ),
        reverse=True,
    )
    window = open_tab(launch, CLANG, "events")
    window.click("Filter the rows")
    xdotool("type", "name=ParseClass length>=1ms")
    long = [length for length in lengths if length >= 10**6]
    window.find(f"{len(long)} of ", "label")
    window.click("Length", "button")
    wait_for_copy(window, lambda table: [int(row["duration_ns"]) for row in table] == long)
    window.point("Records", "list", down=0.03)
    xdotool("click", "--repeat", 2, "--delay", 30, 1)
    window.find(*GANTT, lambda node: "ParseClass" in node.get("Accessible", "Description"))


def test_groups_add_up_and_lead_to_their_rows(launch):
    window = open_tab(launch, ECHO, "events")
    window.find("records", "label")
    window.click("Group the rows")
    xdotool("key", "Down", "Down", "Return")
    table = wait_for_copy(window, lambda table: "group" in table[0])
    sql = (
        "SELECT name, count(*), sum(duration_ns) FROM states GROUP BY name ORDER BY 3 DESC LIMIT 3"
    )
    expected = report("query", ECHO, sql)["rows"]
    assert [[row["group"], int(row["rows"]), int(row["total_ns"])] for row in table[:3]] == expected
    window.point("Records", "list", down=0.03)
    xdotool("click", 1)
    window.find(f"{expected[0][1]:,} of ", "label")


def test_a_query_is_run_stopped_kept_and_shown_on_the_timeline(launch, tmp_path):
    window = launch(STENCIL)
    window.find("of the information", "label")
    window.activate(
        "query",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
    )
    window.activate("run-query")
    window.find("The query was stopped", "label")
    window.activate("query", "SELECT oops")
    window.find("no such column: oops", "label")
    sql = "SELECT resource, name, start_ns, end_ns FROM states ORDER BY duration_ns DESC LIMIT 7"
    window.click("SQL")
    xdotool("key", "ctrl+a")
    xdotool("type", sql)
    xdotool("key", "ctrl+Return")
    window.find("7 rows", "label")
    window.click("Mark on the Timeline", "button")
    window.find(*GANTT)
    with export(window, "records", tmp_path / "marked.csv").open() as file:
        marked = sorted(
            [row["resource"], row["name"], int(row["start_ns"]), int(row["end_ns"])]
            for row in csv.DictReader(file)
        )
    assert marked == sorted(report("query", STENCIL, sql)["rows"])
    assert read_settings(window, tmp_path)[0]["queries"] == [sql]


def write_threads(folder):
    return save(
        folder,
        [
            {**call(name, 100 * i + 40 * at, 30), "tid": thread}
            for thread in (1, 2, 3)
            for i in range(10)
            for at, name in enumerate("ab")
        ],
    )


def describe_gantt(window, words):
    window.find(*GANTT, lambda node: words in node.get("Accessible", "Description"))


def test_rows_are_moved_sized_hidden_and_kept(launch, tmp_path):
    trace = write_threads(tmp_path)
    first, second, third = sorted({row["resource"] for row in records("state", trace)})
    window = open_tab(launch, trace, "gantt")
    left, top, _, _ = window.box(*GANTT)
    xdotool(
        "mousemove",
        left + 60,
        top + 15,
        "mousedown",
        1,
        "mousemove",
        left + 60,
        top + 45,
        "mouseup",
        1,
    )
    window.settle()
    xdotool("key", "t")
    window.settle()
    xdotool("key", "h")
    window.find("1 hidden row", "label")
    settings, path = read_settings(window, tmp_path)
    assert (settings["row-moves"], settings["tall-row"], settings["hide-row"]) == (
        [first, second],
        [second],
        [second],
    )
    xdotool("mousemove", left + 60, top + 45, "click", 3)
    window.find("Move Up")
    xdotool("key", "Down", "Down", "Return")
    wait_for(lambda: third in read_settings(window, tmp_path)[0]["tall-row"], "a tall row")
    window.activate("reset-rows")
    assert "row-moves" not in read_settings(window, tmp_path)[0]
    window.activate("open-file", str(path))
    window.find("1 hidden row", "label")


def test_next_instance_ruler_and_only_matches(launch, tmp_path):
    window = open_tab(launch, write_threads(tmp_path), "gantt")
    select(window, 0, 970_000, "*1)", "thread 1")
    left, top, right, _ = window.box(*GANTT)
    xdotool("mousemove", right - 20, top + 15, "click", 1)
    describe_gantt(window, "b · 30 µs from 940 µs")
    xdotool("key", "r", "shift+n")
    describe_gantt(window, "b · 30 µs from 840 µs")
    xdotool("key", "r")
    window.find("Measured: 100 µs", "label")

    def count_colours():
        xdotool("mousemove", 1590, 890)
        band = window.screenshot((left + 200, top + 24, right - 200, top + 25)).convert("RGB")
        return sum(count > 60 for count, _ in band.getcolors(1000))

    n_colours = count_colours()
    window.activate("only-matches")
    window.activate("search", "^b$")
    window.find("of 30", "label")
    left, top, right, _ = window.box(*GANTT)
    wait_for(lambda: count_colours() == n_colours - 1, "one kind less")


def test_each_trace_opens_on_what_suits_it(launch, tmp_path):
    window = launch(CLANG, is_plain=False)
    _, top, _, bottom = window.box(*GANTT)
    assert bottom - top > 600
    xdotool("key", "F5")
    wait_for(lambda: window.box(*GANTT)[1] > window.box(*PICTURE)[3], "the overview")
    xdotool("mousemove", 700, 300, "key", "F4")
    wait_for(lambda: window.box(*PICTURE)[2] - window.box(*PICTURE)[0] > 1350, "the whole width")
    xdotool("key", "F4")
    window.box(*GANTT)
    window.activate("open-file", str(next((SEEDS / "folded").iterdir())))
    window.box("Flame graph", "image")
    window.activate("open-file", str(STENCIL))
    window.box(*PICTURE)


def test_two_profiles_open_on_their_difference(launch):
    profile = next((SEEDS / "folded").iterdir())
    launch(profile, profile, is_plain=False).box("Flame graph", "image")


def test_from_a_route_to_its_flame_graph_and_from_a_finding_to_its_request(launch, tmp_path):
    trace = write(tmp_path, write_otlp(simulate(200)))
    window = launch(trace, is_plain=False)
    window.click("POST /checkout/*", "label")
    window.find("200 listed", "label")
    window.click("Slow Against Normal", "button")
    window.find("16 executions", "label")
    window.find("184 executions", "label")
    xdotool("key", "alt+1")
    second = report("requests", trace)["odd_groups"][1]["worst"]
    window.click(f"Open Request {second}", "button")
    window.find(f"Request {second}: stock took", "label")


def test_the_palette_runs_a_command_and_figures_take_their_options(launch, tmp_path):
    window = launch(STENCIL)
    window.find("of the information", "label")
    xdotool("key", "ctrl+k")
    window.wait_for_focus("Find a command", None)
    xdotool("mousemove", 200, 200)
    enter("figure opt")
    window.find("Size in millimetres")
    enter("127x76.2")
    wait_for(lambda: read_settings(window, tmp_path)[0].get("size-mm") == "127x76.2", "the size")
    assert 'viewBox="0 0 360 216"' in export(window, "overview", tmp_path / "f.svg").read_text()
    assert "rank-20" in export(window, "report", tmp_path / "r.html").read_text()
    assert export(window, "bundle", tmp_path / "b.zip").read_bytes().startswith(b"PK")
