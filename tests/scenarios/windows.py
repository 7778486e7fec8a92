"""What the tests of the window share."""

import re

import pytest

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
        if window.process.returncode != 0:
            window.close()


def count_parts(window):
    return int(
        re.match(r"[\d,]+", window.find("of the information", "label").name)[0].replace(",", "")
    )


def wait_for_parts(window, expected):
    wait_for(lambda: count_parts(window) == expected, f"{expected} aggregates")


def get_p(window):
    return window.find("Value of p").get_text()
