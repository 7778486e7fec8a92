"""What the tests of the window share."""

import re

import pytest
from gi.repository import GLib

from desktop import Window, desktop, wait_for

SLIDER = ("Level of aggregation", "slider")
PICTURE = ("Overview", "image")


@pytest.fixture(scope="module", autouse=True)
def private_desktop(tmp_path_factory):
    with desktop(tmp_path_factory.mktemp("home")):
        yield


@pytest.fixture
def launch():
    windows = []

    def launch(*arguments, **options):
        windows.append(Window(*arguments, **options))
        return windows[-1]

    yield launch
    for window in windows:
        # A test that has waited for the end has judged the status itself.
        if window.process.returncode is None:
            window.close()


def count_parts(window):
    return int(
        re.match(r"[\d,]+", window.find("of the information", "label").name)[0].replace(",", "")
    )


def wait_for_parts(window, expected):
    wait_for(lambda: count_parts(window) == expected, f"{expected} aggregates")


def get_p(window, name="Value of p"):
    return window.find(
        "p", "text box", lambda node: node.name == "p" or name in node.name
    ).get_text()


def wait_for_bounds(window, start, end):
    wait_for(lambda: get_bounds(window) == (start, end), f"the selection {start} to {end}")


def get_bounds(window):
    return tuple(window.find(f"{end} of the selection").get_text() for end in ("Start", "End"))


def read_time(text):
    number, unit = text.split()
    return float(number) * {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}[unit]


def select(window, start, end, *resources):
    window.settle()
    window.activate("select", GLib.Variant("(xxas)", (start, end, resources)))


def export(window, subject, path):
    window.settle()
    window.activate("export-as-to", (subject, str(path)))
    wait_for(path.exists, path.name)
    return path
