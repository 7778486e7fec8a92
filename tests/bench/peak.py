"""peak.py FILE: opens a trace or workspace in the real window, drags the slider from end to end and
back, and prints the peak of resident memory in MB."""

import pathlib
import re
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "scenarios"))
from desktop import Window, desktop, wait_for  # type: ignore[import]  # noqa: E402
from stalls import drag  # noqa: E402

IDLE_TICKS = 5  # of processor time, in a second


def count_ticks(process: pathlib.Path) -> int:
    return sum(map(int, (process / "stat").read_text().split()[13:15]))


def wait_until_idle(process: pathlib.Path) -> None:
    before = -IDLE_TICKS
    while (ticks := count_ticks(process)) - before >= IDLE_TICKS:
        before = ticks
        time.sleep(1)


def main(path: str) -> None:
    with tempfile.TemporaryDirectory() as home, desktop(pathlib.Path(home)):
        window = Window(path, is_plain=False, env={"GTK_A11Y": "none"})
        process = pathlib.Path(f"/proc/{window.process.pid}")
        wait_for(lambda: window.is_enabled("page"), path)
        wait_until_idle(process)
        drag(1010, 486, 799)
        drag(486, 1010, 799)
        wait_until_idle(process)
        kilobytes = int(re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())[0])
        print("peak", kilobytes * 1024 / 1e6)
        window.close()


if __name__ == "__main__":
    main(sys.argv[1])
