"""Scenarios wait for conditions, never for a time. Patience only ends a wait that has failed."""

import collections
import os
import pathlib
import time

PATIENCE = float(os.environ.get("MARGAY_PATIENCE", 40))
LEAST_PAUSE = 0.03
MOST_PAUSE = 0.3
FRAME = 1 / 60
# Of the time. A window that pulses a progress bar still wakes for each frame.
IDLE_SHARE = 0.1
Activity = collections.namedtuple("Activity", "time running queued is_busy")


def wait_for(condition, what="the condition"):
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < PATIENCE, f"gave up waiting for {what}"
        # Asking takes the processor from what is awaited, so a long wait asks less often.
        time.sleep(min(LEAST_PAUSE + waited / 4, MOST_PAUSE))
    return result


def read_activity(pids):
    """The seconds that their main threads have run and have waited for a processor, and whether
    one of them wants it now."""
    running = queued = is_busy = 0
    for folder in (pathlib.Path(f"/proc/{pid}") for pid in pids):
        is_busy |= (folder / "stat").read_text().rpartition(")")[2].split()[0] in "RD"
        times = (folder / "schedstat").read_text().split()
        running += int(times[0]) / 1e9
        queued += int(times[1]) / 1e9
    return Activity(time.monotonic(), running, queued, is_busy)


def wait_for_rest(*pids):
    """Until their main threads sleep through a frame: then no input, layout or painting is left
    to do. Waiting for a processor is no sleep, so this holds on a busy machine too."""
    start = read_activity(pids)
    deadline = start.time + PATIENCE
    while True:
        time.sleep(FRAME)
        now = read_activity(pids)
        assert now.time < deadline, "gave up waiting for the window to come to rest"
        elapsed, running = now.time - start.time, now.running - start.running
        if running > IDLE_SHARE * elapsed:
            start = now
        elif not now.is_busy and elapsed - running - (now.queued - start.queued) >= FRAME:
            return
