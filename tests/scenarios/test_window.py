import os
import pathlib
import re
import subprocess
import time

from PIL import Image

from desktop import PATIENCE, read_clipboard, wait_for, xdotool
from margay import BUILD, DATA, SAMPLE, SITES, report, write
from paje import TWO_RANKS
from waiting import FRAME
from windows import PICTURE, SLIDER, count_parts, get_p, wait_for_parts

pytest_plugins = ["windows"]


def test_picture_follows_the_drag(launch):
    window = launch("--sample")
    wait_for_parts(window, 297)
    area = window.box(*PICTURE)
    window.point(*SLIDER, across=window.find(*SLIDER).get_value())
    # Held still, the thumb would go into fine adjustment.
    xdotool("mousedown", 1, "mousemove_relative", "--", -20, 0)
    counts = []
    try:
        for across in (0.45, 0.3, 0.1):
            count, picture = count_parts(window), window.screenshot(area)
            window.point(*SLIDER, across=across)
            wait_for(lambda: window.screenshot(area) != picture, "the picture to change mid-drag")
            wait_for(lambda: count_parts(window) != count, "the count to change mid-drag")
            counts.append(count_parts(window))
        window.point(*SLIDER, across=1.05)
        wait_for_parts(window, 1)
    finally:
        xdotool("mouseup", 1)
    assert 297 < counts[0] < counts[1] < counts[2]


def test_click_on_curves_gives_the_level_of_the_p_shown(launch):
    window = launch(SITES)
    wait_for_parts(window, 8)
    window.click("curves", "image", across=0.35)
    wait_for(lambda: count_parts(window) > 8)
    wait_for(
        lambda: count_parts(window) == len(report("aggregate", SITES, "-p", get_p(window))["parts"])
    )


def test_keys_step_through_the_levels(launch):
    counts = [level["parts"] for level in report("levels", SITES)["levels"]]
    at = counts.index(8)
    window = launch(SITES)
    wait_for_parts(window, 8)
    for key, step in (
        ("bracketleft", 1),
        ("Left", 1),
        ("bracketright", -1),
        ("bracketright", -1),
        ("Right", -1),
    ):
        xdotool("key", key)
        at += step
        wait_for_parts(window, counts[at])


def test_typed_p_mode_and_slices(launch):
    window = launch("--sample")
    wait_for_parts(window, 297)
    xdotool("key", "alt+p", "ctrl+a", "0", "period", "2", "Return")
    wait_for_parts(window, len(report("aggregate", SAMPLE, "-p", 0.2)["parts"]))
    xdotool("key", "alt+s", "ctrl+a", "4", "0", "Return")
    wait_for_parts(window, len(report("aggregate", SAMPLE, "-p", 0.2, "--slices", 40)["parts"]))
    n_windows = len(xdotool("search", "--onlyvisible", "--name", "").split())
    window.click("Mode", "combo box")
    wait_for(lambda: len(xdotool("search", "--onlyvisible", "--name", "").split()) > n_windows)
    window.settle()
    xdotool("key", "Down", "Return")
    wait_for_parts(
        window,
        len(report("aggregate", SAMPLE, "-p", 0.2, "--slices", 40, "--mode", "time")["parts"]),
    )


def test_quitting_while_typing(launch):
    window = launch("--sample")
    wait_for_parts(window, 297)
    xdotool("key", "alt+s", "ctrl+a", "4", "ctrl+q")
    assert window.process.wait(PATIENCE) == 0


def test_pointing_tells_of_the_aggregate(launch):
    window = launch("--sample")
    wait_for_parts(window, 297)
    window.point(*PICTURE, across=0.66, down=0.21)
    window.find("/alpha/alpha-3 · 150.4 – 188.8 ms · computing 77 %", "label")
    wait_for(
        lambda: len(xdotool("search", "--onlyvisible", "--pid", window.process.pid).split()) > 1,
        "the tooltip",
    )
    xdotool("mousemove", 1590, 890, "key", *["shift+Tab"] * 3, "Right", "Right")
    window.find("All resources · 2.9 – 73.7 ms", "label")


def test_recent_file_reopens(launch, tmp_path):
    first = launch(write(tmp_path, SITES.read_bytes(), "a&b <i>.csv"))
    wait_for_parts(first, 8)
    first.close()
    window = launch()
    window.click("a&b <i>.csv", "label")
    wait_for_parts(window, 8)


def test_dropped_file_opens(launch):
    window = launch()
    window.find("Open the Sample")
    with subprocess.Popen([BUILD / "tests/drag-source", SITES]) as source:
        try:
            found = wait_for(
                lambda: xdotool("search", "--onlyvisible", "--pid", source.pid).split()
            )
            xdotool("windowmove", "--sync", found[-1], 1400, 300)

            def drag():
                for step in [
                    ("mousemove", 1450, 350),
                    ("mousedown", 1),
                    *(("mousemove", x, 350) for x in (1430, 1410, 1200, 1000, 990)),
                    ("mouseup", 1),
                ]:
                    xdotool(*step)
                    window.settle(source)
                return "sites.csv" in xdotool("getwindowname", window.id)

            wait_for(drag, "the drop")
        finally:
            source.terminate()
    wait_for_parts(window, 8)


def test_file_dialog_opens_a_trace(launch):
    window = launch()
    window.box("Open a Trace", "button")
    xdotool("key", "Return")
    dialog = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", "One or More").split())[
        -1
    ]
    # Pasted, since on a busy machine the dialog's completion garbles what is typed.
    subprocess.run(["xclip", "-selection", "clipboard"], input=bytes(SITES), check=True)
    wait_for(lambda: read_clipboard() == str(SITES), "the clipboard")
    xdotool("windowfocus", "--sync", dialog)
    window.settle()
    xdotool("key", "ctrl+l")
    location = window.wait_for_focus("")
    xdotool("key", "ctrl+v")
    wait_for(lambda: location.get_text() == str(SITES), "the pasted path")
    # The dialog ignores the key until it has listed the folder.
    wait_for(
        lambda: "sites.csv" in xdotool("getwindowname", window.id)
        or xdotool("key", "Return")
        or window.settle()
    )
    wait_for_parts(window, 8)


def test_repairs_are_explained(launch):
    window = launch("--sample")
    window.click("1 repair on import")
    window.find("117,824 times, first at line 833", "label")


def test_kernel_trace_and_its_cpu_view(launch):
    trace = DATA / "ctf" / "lost-events.tar.xz"
    window = launch(trace)
    wait_for_parts(window, len(report("aggregate", trace, "--hide-kind", "Blocked")["parts"]))
    window.find("events were lost", "label")
    window.activate("track", "CPUs")
    window.find("2 resources", "label")


def test_failure_is_explained(launch, tmp_path):
    window = launch(write(tmp_path, "resource,kind,slice,value\na,k,0,<b>\n", "bad.csv"))
    window.find("bad.csv, line 2: the value “<b>”", "label")
    window.click("Back", "button")
    window.click("Open the Sample", "button")
    wait_for_parts(window, 297)


def test_loading_can_be_cancelled(launch, tmp_path):
    pipe = tmp_path / "slow.paje"
    os.mkfifo(pipe)
    window = launch(pipe)
    with open(pipe, "wb", buffering=0) as writer:
        writer.write(TWO_RANKS.encode())
        window.find("slow.paje", "label")
        window.click("Cancel", "button")

        def reader_has_left():
            try:
                return not writer.write(b"\n")
            except BrokenPipeError:
                return True

        wait_for(reader_has_left, "the job to stop")
    window.click("Open the Sample", "button")
    wait_for_parts(window, 297)


def test_refused_model_keeps_the_picture(launch):
    window = launch("--sample", env={"MARGAY_MEMORY_MB": "200"})
    wait_for_parts(window, 297)
    window.activate("slices", 10000)
    window.find("Choose fewer slices", "label")
    assert window.find("Slices", "spin button").get_value() == 100
    assert count_parts(window) == 297
    window.activate("slices", 1000)
    window.find("slices instead of 1000", "label")


def test_starpu_offers_milliseconds(launch):
    window = launch(DATA / "paje" / "starpu-cholesky.paje.xz")
    window.click("illiseconds", "button")
    window.find("3 resources · 404.9 ms", "label")


def test_export_and_dark_style(launch, tmp_path):
    window = launch(SITES, env={"ADW_DEBUG_COLOR_SCHEME": "prefer-dark"})
    wait_for_parts(window, 8)
    area = window.box(*PICTURE)
    wait_for(lambda: max(window.screenshot(area).getpixel((8, 8))) < 40)
    window.activate("export-to", str(tmp_path / "out.png"))
    window.find("Saved out.png")
    assert Image.open(tmp_path / "out.png").convert("RGB").getpixel((2, 2)) == (255, 255, 255)


def test_every_control_has_a_name(launch):
    window = launch(SITES)
    wait_for_parts(window, 8)
    controls = [
        (node.role, node.name)
        for node in window.widgets()
        if node.role in ("slider", "combo box", "spin button", "text box", "search box", "button")
    ]
    assert len(controls) > 10
    assert [role for role, name in controls if not name] == []


def test_preferences_clear_the_cache(launch):
    window = launch(SAMPLE, env={"MARGAY_CACHE_AFTER_MS": "0"})
    window.find("of the information", "label")
    wait_for(lambda: report("cache")["entries"] > 0, "the cached copy")
    xdotool("key", "ctrl+comma")
    window.find("of at most", "label")
    window.click("Clear", "button")
    window.find("Empty", "label")
    assert report("cache")["entries"] == 0


def count_wakings(window):
    status = pathlib.Path(f"/proc/{window.process.pid}/status").read_text()
    return int(re.search(r"^voluntary_ctxt_switches:\s*(\d+)", status, re.M)[1])


def test_an_idle_window_sleeps(launch, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    window = launch(tmp_path / "pipe")
    with open(tmp_path / "pipe", "wb") as pipe:
        wait_for(lambda: count_wakings(window) > 300, "the progress bar to pulse for a while")
        pipe.write(SITES.read_bytes())
    window.find("of the information", "label")

    def sleeps_for_ten_frames():
        before = count_wakings(window)
        time.sleep(10 * FRAME)
        return count_wakings(window) == before

    wait_for(sleeps_for_ten_frames)
