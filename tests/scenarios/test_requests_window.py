"""The Requests page, driven as a user would."""

import csv
import json
import shutil

from desktop import wait_for, xdotool
from margay import DATA, report, rows
from test_requests import ECHO, RULES, WEB, write_jobs
from windows import export, get_bounds, read_time

pytest_plugins = ["windows"]
SCATTER = ("Latency over time", "image")


def show_requests(window):
    window.find("of the information", "label")
    xdotool("key", "alt+3")
    return window


def test_from_the_oddest_request_to_its_states_and_its_group(launch, tmp_path):
    result = report("requests", WEB)
    first, second = result["requests"][:2]
    window = show_requests(launch(WEB))
    window.find(f"Request {first['id']}: {first['summary']}", "label")
    window.click(str(second["id"]), "label")
    window.find(f"Request {second['id']}: ", "label")
    table = export(window, "request-list", tmp_path / "list.csv")
    assert list(csv.DictReader(table.open())) == rows("requests", WEB, "--csv")
    assert export(window, "waterfall", tmp_path / "w.svg").stat().st_size > 10000

    window.click("In Gantt Chart", "button")
    window.find("Gantt chart", "image")
    wait_for(lambda: abs(read_time(get_bounds(window)[0]) - second["start_ns"]) < 1e6, "the start")

    xdotool("key", "alt+3")
    window.click("apache2 → tr", "label")
    count = next(each["count"] for each in result["clusters"] if each["name"].endswith("tr"))
    window.find(f"{count} listed", "label")
    window.click("Compare These", "button")
    window.find(f"{count} executions", "label")


def test_sorting_and_picking_on_the_plot(launch):
    requests = report("requests", ECHO)["requests"]
    window = show_requests(launch(ECHO))
    window.find("120 requests", "label")
    window.click("Latency", "button")
    window.find(f"Request {max(requests, key=lambda each: each['latency_ns'])['id']}:", "label")
    window.point(*SCATTER, across=0.02, down=0.02)
    xdotool("mousedown", 1)
    window.point(*SCATTER, across=0.99, down=0.29)
    xdotool("mouseup", 1)
    slow = sum(request["latency_ns"] > 15e6 for request in requests)
    window.find(f"{slow} listed: duration>=", "label")
    window.click("List All", "button")
    window.click("Patterns", "tab")
    cluster = report("patterns", ECHO)["clusters"][0]
    window.click(cluster["key"], "label")
    window.find(f"{cluster['normal'] + cluster['long']} listed: pattern=1", "label")


def test_empty_page_takes_rules_and_a_workspace_keeps_them(launch, tmp_path):
    (tmp_path / "a").mkdir()
    window = show_requests(launch(write_jobs(tmp_path / "a")))
    window.find("There are no system calls", "label")
    window.activate("rules", ["/nonexistent"])
    window.find("/nonexistent cannot be read", "label")
    window.activate("rules", [str(shutil.copy(RULES, tmp_path / "a"))])
    window.find("6 requests", "label")
    window.activate("save-to", str(tmp_path / "a/w.margay"))
    wait_for((tmp_path / "a/w.margay").exists, "the workspace")
    moved = (tmp_path / "a").rename(tmp_path / "b") / "w.margay"
    assert len(json.loads(moved.read_text())["rules"]) == 1
    assert len(report("requests", moved)["requests"]) == 6


def test_two_runs(launch):
    other = DATA / "strace/echo-ff.tar.xz"
    window = launch(ECHO, other)
    window.find("B: echo-ff", "label")
    show_requests(window).click("Changes by Cluster", "tab")
    window.click(report("requests", ECHO, other)["changes"][0]["summary"], "label")
    window.find("120 listed: cluster=1", "label")
