"""reopening.py TRACE...: opens and closes the traces in turn, fifty times in all, each in a window
of its own, and prints the program's anonymous memory after every tenth."""

import pathlib
import re
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "scenarios"))
from desktop import Window, desktop, wait_for, xdotool  # type: ignore[import]  # noqa: E402


def measure_megabytes(pid: int) -> float:
    status = pathlib.Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) * 1024 / 1e6


def main(traces: list[str]) -> None:
    with tempfile.TemporaryDirectory() as home, desktop(pathlib.Path(home)):
        window = Window(env={"GTK_A11Y": "none"})
        for count in range(1, 51):
            trace, path = traces[count % len(traces)], f"/window/{count + 1}"
            window.activate("new-window", path="")
            window.activate("open-file", trace, path=path)
            name = re.escape(pathlib.Path(trace).name)
            wait_for(lambda: xdotool("search", "--onlyvisible", "--name", name))
            for action, value in [("finding", 1), ("page", "compare"), ("page", "requests")]:
                window.activate(action, value, path=path)
                time.sleep(0.2)
            window.activate("close", path=path)
            if count % 10 == 0:
                time.sleep(2)
                print(count, measure_megabytes(window.process.pid))
        window.close()


if __name__ == "__main__":
    main(sys.argv[1:])
