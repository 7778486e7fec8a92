"""The sections on spans, on SQL and on long tables."""

import json
import pathlib
import sys

import generate
from measure import race, read_figures, show


def spans(build: pathlib.Path, folder: pathlib.Path) -> None:
    sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "scenarios"))
    import checkout  # type: ignore[import]

    made = checkout.simulate(82_000)
    (folder / "spans.jsonl").write_text(checkout.write_otlp(made))
    size = (folder / "spans.jsonl").stat().st_size
    events = [
        {
            "ph": "X",
            "pid": span.host[0],
            "tid": span.trace % 64,
            "name": span.name,
            "ts": (span.start - checkout.EPOCH) // 1000,
            "dur": (span.end - span.start) // 1000,
            "args": {"trace": f"{span.trace:032x}", "span": f"{span.id:016x}", **span.tags},
        }
        for span in made
    ]
    (folder / "events.json").write_text(json.dumps(events, separators=(",", ":")))
    generate.write_trace_events(folder / "bytes.json", size // 153)
    cli = build / "margay-cli"
    ours, *others = race(
        [cli, "requests", "-q", folder / "spans.jsonl"],
        [cli, "info", "-q", folder / "bytes.json"],
        [cli, "info", "-q", folder / "events.json"],
    )
    work = f"{len(made):,} spans, {size / 1e6:.0f} MB, analysed"
    for other, name in zip(others, ["JSON of as many bytes", "of as many events"]):
        show(work, ours.milliseconds, name, other.milliseconds, 1 / 3)


def query(build: pathlib.Path, folder: pathlib.Path) -> None:
    generate.write_long_run(folder / "run.paje", 19_532)
    own = read_figures(build / "tests/bench/bench-query", folder / "run.paje")
    show(
        "10 M states, grouped by name", own["grouped"], "SQLite's own table", own["own-grouped"], 1
    )
    show("One resource, 100 ms", own["narrow"], "the query above", own["grouped"], 100)
    script = pathlib.Path(__file__).with_name("stalls.py")
    waits = read_figures("/usr/bin/python3", "-B", script, folder / "run.paje", "tables")
    show("Main loop, with a table of 10 M rows", waits["p99"], "50 ms", 50)
    show("  the slowest", waits["worst"], "50 ms", 50, 1)
