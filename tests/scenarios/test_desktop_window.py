"""Margay among other programs: its settings, its dialogs, French, and a screen reader."""

import configparser
import shutil

import pytest
from PIL import ImageStat

from desktop import wait_for, xdotool
from margay import DATA, ROOT
from windows import PICTURE, get_p, launch, private_desktop, wait_for_parts  # noqa: F401

CONTROLS = {"button", "checkbox", "slider", "spin button", "text box", "combo box", "image", "tab"}


@pytest.fixture
def stored(tmp_path):
    """The environment for settings in a file, and that file."""
    path = tmp_path / "glib-2.0/settings/keyfile"
    path.parent.mkdir(parents=True)
    return {"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": str(tmp_path)}, path


def measure_size(window):
    return xdotool("getwindowgeometry", window.id).split()[-1]


def is_dark(window):
    return ImageStat.Stat(window.screenshot((20, 10, 1000, 40)).convert("L")).mean[0] < 100


def test_settings_of_version_1_hold(launch, stored):  # noqa: F811
    environment, path = stored
    shutil.copy(DATA / "formats/settings-1.ini", path)
    window = launch("--sample", env=environment)
    wait_for_parts(window, 297)
    assert measure_size(window) == "1300x780" and is_dark(window)
    assert window.box(*PICTURE)[0] < 30
    window.close()
    before, after = configparser.ConfigParser(), configparser.ConfigParser()
    before.read(DATA / "formats/settings-1.ini")
    after.read(path)
    assert after == before


def test_state_and_preferences_are_kept(launch, stored):  # noqa: F811
    window = launch("--sample", env=stored[0])
    wait_for_parts(window, 297)
    xdotool("windowsize", "--sync", window.id, 1330, 750)
    xdotool("key", "F9", "ctrl+comma")
    window.find("Keep slow traces", "label")
    xdotool(
        "windowfocus",
        "--sync",
        wait_for(lambda: xdotool("search", "--onlyvisible", "--name", "Preferences")).strip(),
    )
    window.settle()
    xdotool("key", "Tab", "Tab", "space")
    wait_for(lambda: stored[1].exists() and "safe-colours=true" in stored[1].read_text())
    window.close()
    window = launch("--sample", env=stored[0])
    wait_for_parts(window, 297)
    assert measure_size(window) == "1330x750" and window.box(*PICTURE)[0] < 30


def test_shortcuts_and_about_in_french(launch, french):  # noqa: F811
    window = launch("--sample", env=french)
    window.find("297 agrégats", "label")
    assert get_p(window, "Valeur de p") == "0,5"
    xdotool("key", "ctrl+question")
    window.find("Zoomer sur la sélection", "label")
    window.activate("about", path="")
    window.find("Les développeurs de Margay", "label")


@pytest.mark.parametrize(
    "sample, page, sign, pictures",
    [
        (
            "cg-64-perturbed.paje.zst",
            "overview",
            "Gantt chart",
            {"Overview": "computing", "Gantt chart": "rank-12"},
        ),
        ("server-v1.tar.xz", "compare", "read_page", {"Flame graph": "All"}),
        ("web-3tier-smp.tar.xz", "requests", "Request 300", {"Waterfall": "mariadbd"}),
        ("web-3tier-smp.tar.xz", "phases", "are outliers", {"Map of behaviour": "windows"}),
    ],
)
def test_a_screen_reader_hears_every_control(launch, sample, page, sign, pictures):  # noqa: F811
    window = launch(ROOT / "data/samples" / sample)
    window.find("of the information", "label")
    if page == "overview":
        window.click("rank-12 … 19 (alpha-3, alpha-4) spend", "label")
    window.activate("page", page)
    window.find(sign, condition=lambda node: node.is_laid_out())
    for name, words in pictures.items():
        window.find(name, "image", lambda node: words in node.get("Accessible", "Description"))
    shown = [node for node in window.widgets(True) if node.role in CONTROLS and node.is_laid_out()]
    large = [node for node in shown if node.role != "image" or node.get_extents()[2] > 100]
    assert len(large) > 10
    assert [(node.role, node.get_extents()) for node in large if not node.name] == []
    mute = [
        node.name
        for node in large
        if node.role == "image" and not node.get("Accessible", "Description")
    ]
    assert mute == []
