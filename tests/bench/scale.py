"""The sections of the benchmark on very long and very wide traces."""

import json
import os
import pathlib
import shutil
import statistics
import subprocess
import sys
from typing import Any

import generate
from measure import Cost, Word, race, read_figures, run_once, show

SAMPLES = pathlib.Path(__file__).resolve().parents[2] / "data/samples"
SCENARIOS = pathlib.Path(__file__).resolve().parents[1] / "scenarios"
CAPPED: list[Word] = ["prlimit", f"--data={10**9}"]
LONG_STEPS = 195_400  # 200 M records


def read_findings(*command: Word) -> Any:
    return json.loads(subprocess.check_output([*command, "--json", "-q"]))["findings"]


def clear_cache() -> None:
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)


def reopen(name: str, command: list[Word], target: float) -> float:
    """Returns the milliseconds of the first time."""
    firsts = []
    for _ in range(3):
        clear_cache()
        firsts.append(run_once(command).milliseconds)
    (again,) = race(command, rounds=3)
    show(name, again.milliseconds, "the first time", statistics.median(firsts), target)
    return statistics.median(firsts)


def large(build: pathlib.Path, folder: pathlib.Path) -> None:
    if shutil.disk_usage(folder).free < 25e9:
        sys.exit("This section needs 25 GB of free disk.")
    os.environ["MARGAY_CACHE_MB"] = "10000"
    cli, trace, small = build / "margay-cli", folder / "long.paje", folder / "short.paje"
    generate.write_long_run(trace, LONG_STEPS)
    generate.write_long_run(small, LONG_STEPS // 100)
    generate.write_long_run(folder / "tenth.paje", LONG_STEPS // 10)
    os.sync()
    size = f"{trace.stat().st_size / 1e9:.1f} GB"
    draw: list[Word] = [*CAPPED, cli, "render", trace, "-o", folder / "out.png"]
    first = reopen(f"Picture of {size}, cached", draw, 20)
    # It keeps every state in memory, so it gets a tenth.
    (peer,) = race(["pj_dump", "-q", folder / "tenth.paje"], rounds=3)
    show("  the first time, in 1 GB", first, "10 × pj_dump of a tenth", 10 * peer.milliseconds, 15)
    best = read_findings(*CAPPED, cli, "findings", trace)[0]
    assert best["resources"] == ["/host-2"], best
    print("  first finding:", best["summary"])
    clear_cache()

    zoom = build / "tests/bench/bench-zoom"
    opened, again, few = (read_figures(*CAPPED, zoom, each) for each in (trace, trace, small))
    show(
        "With the Gantt chart's index, cached", again["open"], "the first time", opened["open"], 20
    )
    show("Zoom", again["mean"], "1/100 of it", few["mean"], 1 / 2)
    many, few = (
        read_figures(*CAPPED, zoom.with_name("bench-gantt"), each) for each in (trace, small)
    )
    show("Gantt frame", many["mean"], "1/100 of it", few["mean"], 1 / 2)


def cache(build: pathlib.Path, folder: pathlib.Path) -> None:
    os.environ["MARGAY_CACHE_MB"] = "10000"
    subprocess.run(["tar", "-xf", SAMPLES / "web-phases.tar.xz", "-C", folder], check=True)
    draw: list[Word] = [
        build / "margay-cli",
        "render",
        folder / "web-phases",
        "-o",
        folder / "o.png",
    ]
    reopen("Picture of a CTF trace, cached", draw, 10)


def measure_window(path: pathlib.Path) -> float:
    """Its peak in MB."""
    script = pathlib.Path(__file__).with_name("peak.py")
    return read_figures("/usr/bin/python3", "-B", script, path)["peak"]


def measure_window_in_space(trace: pathlib.Path) -> float:
    """A workspace makes it open in that mode."""
    workspace = trace.with_suffix(".margay")
    view = {"traces": [{"path": trace.name}], "p": 0.5, "settings": {"mode": "space"}}
    workspace.write_text(json.dumps({"format": "margay-workspace", "version": 1, **view}))
    return measure_window(workspace)


def wide(build: pathlib.Path, folder: pathlib.Path) -> None:
    cli = build / "margay-cli"
    for n_ranks, n_steps in [(10**6, 2), (10**5, 10), (10**4, 10)]:
        generate.write_wide_run(folder / str(n_ranks), n_ranks, n_steps)
    million = folder / str(10**6)
    figures = read_figures(build / "tests/bench/bench-space", million)
    show("1 M leaves in space, the slowest solve", figures["solve"], "50 ms", 50, 1)
    show("  the slowest layout", figures["layout"], "50 ms", 50)
    cost = run_once([cli, "render", million, "--view", "treemap", "-o", folder / "out.png"])
    show("  peak memory, to a PNG", cost.megabytes, "1 GB", 1000, 1, "MB")
    show("  in the window", measure_window_in_space(million), "1 GB", 1000, 1, "MB")
    show("  in the window, as it opens", measure_window(million), "1 GB", 1000, 1, "MB")
    named = [each["resources"] for each in read_findings(cli, "findings", million)]
    assert [f"/room-0/rack-7/host-{generate.ODD_HOST}"] in named, named

    aggregate: list[Word] = [cli, "aggregate", "--slices", "30"]
    many, few = race([*aggregate, folder / "100000"], [*aggregate, folder / "10000"])
    show("100,000 x 30 in spacetime", many.milliseconds, "12 × 10,000", 12 * few.milliseconds, 1)
    show("  its peak memory", many.megabytes, "2 GB", 2000, 1, "MB")


def causes(build: pathlib.Path, folder: pathlib.Path) -> None:
    def race_info(trace: pathlib.Path, rounds: int) -> list[Cost]:
        cli = build / "margay-cli"
        return race([cli, "findings", "-q", trace], [cli, "info", "-q", trace], rounds=rounds)

    found, loaded = race_info(SAMPLES / "cg-64-perturbed.paje.zst", 5)
    show("Findings of the sample", found.milliseconds, "3 × info", 3 * loaded.milliseconds, 1)
    tenth = None
    for n_ranks, n_messages in [(400, 10**6), (4096, 10**7)]:
        trace = folder / "halo.paje"
        generate.write_halo_run(trace, n_ranks, n_messages)
        best = read_findings(build / "margay-cli", "findings", trace)[0]
        assert [name.split("/")[-1] for name in best["resources"]] == [f"rank-{n_ranks // 3}"], best
        found, loaded = race_info(trace, 1)
        work = f"{n_messages // 10**6} M messages on {n_ranks} ranks"
        show(work, found.milliseconds, "3 × info", 3 * loaded.milliseconds, 1)
        show("  their memory", found.megabytes, "2 × info", 2 * loaded.megabytes, 1, "MB")
        if tenth:
            show("  their growth", found.milliseconds, "12 × a tenth", 12 * tenth.milliseconds, 1)
        tenth = found


def runs(build: pathlib.Path, folder: pathlib.Path) -> None:
    # With two functions, a run has a few thousand call paths.
    generate.write_profile(folder / "run", 200_000, 2)
    for count in (5, 50):
        (folder / str(count)).mkdir()
        for number in range(count):
            os.link(folder / "run", folder / str(count) / f"run-{number}")
    diff: list[Word] = [build / "margay-cli", "diff", "-q", "--runs"]
    many, few, serial, one = race(
        [*diff, folder / "50", folder / "50"],
        [*diff, folder / "5", folder / "5"],
        [*diff, folder / "50", folder / "50", "--threads", "1"],
        [build / "margay-cli", "diff", "-q", folder / "run"],
        rounds=1,
    )
    show("50 runs a side", many.milliseconds, "12 × 5 a side", 12 * few.milliseconds, 1)
    show("  on all cores", many.milliseconds, "on one", serial.milliseconds)
    show("  their memory", many.megabytes, "4 × one run", 4 * one.megabytes, 1, "MB")


def tenfold(build: pathlib.Path, folder: pathlib.Path) -> None:
    for times in (1, 10):
        generate.write_long_run(folder / f"ranks-{times}", 1000 * times)
        generate.write_profile(folder / f"calls-{times}", 200_000 * times, 100)
        generate.write_stacks(folder / f"stacks-{times}", 20_000 * times)
        generate.write_odd_shapes(folder, times)
        writer: list[Word] = [sys.executable, "-B", SCENARIOS / "kernel.py"]
        subprocess.run([*writer, str(6000 * times), folder / f"kernel-{times}"], check=True)
    windows = "kernel-{0} --window {0}ms"
    for line in [
        *(
            f"{name} ranks-{{0}}"
            for name in ("info", "dump", "model", "aggregate", "findings", "stats")
        ),
        "levels ranks-{0} --max-levels 20",
        "render ranks-{0} -o out.png",
        "render ranks-{0} --view gantt -o out.png",
        "changes ranks-{0} ranks-{0}",
        "executions calls-{0} --function *step_7(*",
        "diff calls-{0} calls-{0} --function *step_7(*",
        "latency stacks-{0}",
        "requests kernel-{0}",
        "patterns kernel-{0}",
        f"phases {windows}",
        f"train {windows} -o model-{{0}}",
        "adapt --model model-{0} --replay kernel-{0}",
        "requests clients-{0}",
        "diff overlapping-{0} overlapping-{0}",
        "render recursive-{0} --view flame --invert -o out.png",
        "render deep-{0} --view flame --invert -o out.png",
        "dump quotes-{0}",
    ]:
        start: list[Word] = ["env", "-C", folder, build / "margay-cli"]
        many, few = race(*([*start, *line.format(n).split()] for n in (10, 1)), rounds=3)
        name = " ".join(line.split()[:2]).removesuffix("-{0}") + " gantt" * ("gantt" in line)
        show(
            f"{name}, ten times over",
            many.milliseconds,
            "12 × as few",
            12 * few.milliseconds,
            1,
        )
        show("  its memory", many.megabytes, "12 × as few", 12 * few.megabytes, 1, "MB")
