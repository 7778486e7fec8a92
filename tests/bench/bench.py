"""The benchmark: bench.py BUILD [SECTION...]. docs/performance.md explains each figure."""

import gzip
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile

import accuracy
import generate
import needles
import questions
import scale
from measure import Word, race, read_figures, run_once, show

SAMPLE = pathlib.Path(__file__).resolve().parents[2] / "data/samples/cg-64-perturbed.paje.zst"
WEB = SAMPLE.with_name("web-3tier-smp.tar.xz")
FRAME_MS = 1000 / 60


def paje(build: pathlib.Path, folder: pathlib.Path) -> None:
    text = subprocess.check_output(["zstd", "-dc", SAMPLE])
    (folder / "ours.paje").write_bytes(text)
    # pj_dump refuses the file until its link type is declared between the ranks' real type.
    (folder / "theirs.paje").write_bytes(
        text.replace(b"4 2 0 1 1 MPI_LINK\n", b"", 1).replace(
            b"2 10 9 MPI_STATE\n", b"2 10 9 MPI_STATE\n4 2 0 9 9 MPI_LINK\n", 1
        )
    )
    ours, theirs = race(
        [build / "margay-cli", "info", "-q", folder / "ours.paje"],
        ["pj_dump", "-q", folder / "theirs.paje"],
    )
    show("Load 37 MB of Pajé", ours.milliseconds, "pj_dump -q", theirs.milliseconds, 10)
    show("  its peak memory", ours.megabytes, "pj_dump -q", theirs.megabytes, 1, "MB")


def ctf(build: pathlib.Path, folder: pathlib.Path) -> None:
    large = pathlib.Path(os.environ.get("MARGAY_TRACES", folder))
    subprocess.run(["tar", "-xf", WEB, "-C", folder], check=True)
    for trace in (
        folder / "web-3tier-smp",
        *large.glob("kernel/web-3tier"),
        *large.glob("kernel/web-phases"),
    ):
        ours, theirs = race(
            [build / "margay-cli", "info", "-q", trace], ["babeltrace2", "-o", "dummy", trace]
        )
        show(
            f"Load CTF, {trace.name}",
            ours.milliseconds,
            "babeltrace2 -o dummy",
            theirs.milliseconds,
            1 / 1.5,
        )


def json(build: pathlib.Path, folder: pathlib.Path) -> None:
    generate.write_trace_events(folder / "generated.json")
    large = pathlib.Path(os.environ.get("MARGAY_TRACES", folder))
    for packed in large.glob("public/holistic*/trace_diff/control/*.gz"):
        (folder / "pytorch.json").write_bytes(gzip.decompress(packed.read_bytes()))
    for trace in sorted(folder.glob("*.json")):
        size = trace.stat().st_size / 1e6
        ours, theirs = race(
            [build / "margay-cli", "info", "-q", trace],
            [sys.executable, "-c", "import json, sys; json.load(open(sys.argv[1]))", trace],
        )
        show(
            f"Load {size:.0f} MB of JSON, {trace.stem}",
            ours.milliseconds,
            "Python's json.load",
            theirs.milliseconds,
            2,
        )
        show("  its peak memory", ours.megabytes, "the file's size", size, 1, "MB")


def cores(build: pathlib.Path, folder: pathlib.Path) -> None:
    info: list[Word] = [build / "margay-cli", "info", "-q"]
    trace = folder / "generated.json"
    generate.write_trace_events(trace, 1_400_000)
    both, one = race([*info, trace, "--threads", "2"], [*info, trace, "--threads", "1"], rounds=9)
    size = trace.stat().st_size / 1e6
    show(f"{size:.0f} MB of JSON, two threads", both.milliseconds, "one", one.milliseconds, 1.6)
    show("  its speed", both.milliseconds, "600 MB/s", size / 0.6, 1)
    (folder / "sample.paje").write_bytes(subprocess.check_output(["zstd", "-dc", SAMPLE]))
    for plain in (trace, folder / "sample.paje"):
        for tool in ("zstd", "gzip"):
            packed = folder / "packed"
            packed.write_bytes(subprocess.check_output([tool, "-c", plain]))
            ours, *parts = race([*info, packed], [*info, plain], [tool, "-dc", packed])
            longer = 1.2 * max(part.milliseconds for part in parts)
            show(f"{plain.name} by {tool}", ours.milliseconds, "1.2 × the longer part", longer, 1)
    (folder / "parts").mkdir()
    generate.write_trace_events(folder / "part.json", 14_000)
    for number in range(100):
        os.link(folder / "part.json", folder / "parts" / f"{number}.json")
    both, one = race(*([*info, folder / "parts", "--threads", count] for count in "21"))
    show("A folder of 100 files, two threads", both.milliseconds, "one", one.milliseconds, 1.6)


def perfetto(build: pathlib.Path, folder: pathlib.Path) -> None:
    cli, trace = build / "margay-cli", folder / "trace.pftrace"
    generate.write_perfetto(trace, 50_000)
    subprocess.run([cli, "export", trace, "-o", folder / "trace.json"], check=True)
    ours, theirs = race([cli, "info", trace], [cli, "info", folder / "trace.json"])
    show("800,000 slices from Perfetto", ours.milliseconds, "as JSON", theirs.milliseconds, 1)
    n_slices = generate.write_perfetto(trace, 1_400_000)
    cost = run_once([*scale.CAPPED, cli, "render", trace, "-o", folder / "out.png"])
    size = trace.stat().st_size / 1e9
    print(f"{size:.1f} GB, {n_slices:,} slices, to a PNG in 1 GB: {cost.milliseconds / 1000:.1f} s")


def otf2(build: pathlib.Path, folder: pathlib.Path) -> None:
    subprocess.run([build / "tests/write-otf2", folder / "ring", "64", "5000"], check=True)
    anchor = folder / "ring/traces.otf2"
    ours, theirs = race(
        [build / "margay-cli", "info", "-q", anchor], ["otf2-print", anchor], rounds=3
    )
    show(
        "Load OTF2, 64 ranks, 2.2 M events", ours.milliseconds, "otf2-print", theirs.milliseconds, 1
    )


def engine(build: pathlib.Path, folder: pathlib.Path) -> None:
    figures = read_figures(build / "tests/bench/bench-engine")
    for work, variant in (
        ("{} 720 x 100 x 6", ""),
        ("  on one core", "-one-core"),
        ("  on one core, portable kernels", "-portable"),
    ):
        show(
            work.format("Solve"),
            figures["solve" + variant],
            "plain recurrence",
            figures["plain"],
            None if variant else 3,
        )
    for name, complexity in (("drag", "entropy"), ("count-drag", "count")):
        show(f"A solve in a drag, by {complexity}", figures[name], "a whole one", figures["solve"])
        show("  the slowest", figures[f"{name}-worst"], "16 ms", 16, 1)
    for count in (100, 2000):
        work = f"Each of {count} levels of a sweep"
        show(work, figures[f"sweep-{count}"], "plain recurrence", figures["plain"], 5)
    if "peak" in figures:
        steps = (1000 / figures["kernel"], 1000 / figures["peak"])
        show("An add and a max, in the kernel", steps[0], "in registers alone", steps[1], unit="ps")
    show(
        "Its quality tables",
        figures["tables"],
        "the same, portable, 1 core",
        figures["tables-portable"],
    )


def fine(build: pathlib.Path, folder: pathlib.Path) -> None:
    large = pathlib.Path(os.environ.get("MARGAY_TRACES", folder)).glob("recorded/paje/lu-384*")
    for trace in (SAMPLE, *large):
        command: list[Word] = [build / "margay-cli", "aggregate", "-q", trace, "--slices"]
        by_count = ["--complexity", "count", "-p", "auto"]
        few, many, tabled = race(
            [*command, "100", *by_count],
            [*command, "1000", *by_count],
            [*command, "1000"],
            rounds=3,
        )
        work = f"1,000 slices by count, {trace.name.split('.')[0]}"
        show(work, many.milliseconds, "4 × 100 slices", 4 * few.milliseconds, 1)
        show("  its peak memory", many.megabytes, "by entropy", tabled.megabytes, 2, "MB")
        show("  by entropy", tabled.milliseconds, "4 × 100 slices", 4 * few.milliseconds)


def kinds(build: pathlib.Path, folder: pathlib.Path) -> None:
    generate.write_kinds_table(folder / "many.csv", 1500, 100, 15)
    generate.write_kinds_table(folder / "few.csv", 15, 100, 15)
    many, few = race(
        [build / "margay-cli", "aggregate", folder / "many.csv"],
        [build / "margay-cli", "aggregate", folder / "few.csv"],
    )
    show(
        "Aggregate 1,500 series of 1,500 kinds",
        many.milliseconds,
        "as many, of 15 kinds",
        few.milliseconds,
    )


def picture(build: pathlib.Path, folder: pathlib.Path) -> None:
    trace = folder / "profile.paje"
    generate.write_profile(trace)
    (ours,) = race([build / "margay-cli", "render", "-q", trace, "-o", folder / "out.png"])
    show(
        f"1 M events, {trace.stat().st_size / 1e6:.0f} MB, to a PNG",
        ours.milliseconds,
        "one second",
        1000,
        1,
    )


def frame(build: pathlib.Path, folder: pathlib.Path) -> None:
    subprocess.run([build / "tests/bench/bench-engine", folder / "720-ranks.csv"], check=True)
    large = pathlib.Path(os.environ.get("MARGAY_TRACES", folder)).glob("recorded/paje/lu-384*")
    for trace in (SAMPLE, *large, folder / "720-ranks.csv"):
        figures = read_figures(build / "tests/bench/bench-frame", trace)
        show(f"Slider step, {trace.name.split('.')[0]}", figures["mean"], "a 60 Hz frame", FRAME_MS)
        show("  at the slowest level", figures["worst"], "a 60 Hz frame", FRAME_MS, 1)


def gantt(build: pathlib.Path, folder: pathlib.Path) -> None:
    for shape, resources, depths in (
        ("64 flat rows", "64", "1"),
        ("64 folded rows", "64", "6"),
        ("4 open threads", "4", "12"),
    ):
        many = read_figures(build / "tests/bench/bench-gantt", "10000000", resources, depths)
        few = read_figures(build / "tests/bench/bench-gantt", "100000", resources, depths)
        show(f"Gantt frame, 10 M states, {shape}", many["mean"], "a 60 Hz frame", FRAME_MS)
        show("  at the slowest zoom", many["worst"], "16 ms", 16, 1)
        show("  at the slowest zoom", many["worst"], "the same, 100 k states", few["worst"])


def zoom(build: pathlib.Path, folder: pathlib.Path) -> None:
    large = pathlib.Path(os.environ.get("MARGAY_TRACES", folder)).glob("recorded/paje/lu-384*")
    for trace in (SAMPLE, *large):
        figures = read_figures(build / "tests/bench/bench-zoom", trace)
        show(f"Zoom, {trace.name.split('.')[0]}", figures["mean"], "200 ms", 200)
        show("  the slowest", figures["worst"], "200 ms", 200, 1)


def brush(build: pathlib.Path, folder: pathlib.Path) -> None:
    figures = read_figures(build / "tests/bench/bench-brush")
    show("Brush step, charts of 100,000", figures["charts"], "16 ms", 16)
    show("  the slowest", figures["worst-charts"], "16 ms", 16, 1)
    show("Brush step, with the flame graph", figures["flame"], "100 ms", 100)
    show("  the slowest", figures["worst-flame"], "100 ms", 100, 1)


def stalls(build: pathlib.Path, folder: pathlib.Path) -> None:
    large = pathlib.Path(os.environ.get("MARGAY_TRACES", folder))
    for trace in (SAMPLE, *large.glob("recorded/paje/lu-384*"), *large.glob("kernel/web-3tier")):
        figures = read_figures(
            "/usr/bin/python3", "-B", pathlib.Path(__file__).with_name("stalls.py"), trace
        )
        show(f"Main loop's answer, {trace.name.split('.')[0]}", figures["p99"], "50 ms", 50)
        show("  the slowest", figures["worst"], "50 ms", 50, 1)


def reopening(build: pathlib.Path, folder: pathlib.Path) -> None:
    script = pathlib.Path(__file__).with_name("reopening.py")
    after = read_figures("/usr/bin/python3", "-B", script, SAMPLE, WEB)
    show("Memory after closing 50 traces", after["50"], "after 10", after["10"], 0.9, "MB")


def requests(build: pathlib.Path, folder: pathlib.Path) -> None:
    def measure(*traces: pathlib.Path) -> list[dict[str, float]]:
        program = build / "tests/bench/bench-requests"
        runs = [[read_figures(program, trace) for trace in traces] for _ in range(5)]
        return [
            {key: statistics.median(run[key] for run in own) for key in own[0]}
            for own in zip(*runs)
        ]

    large = pathlib.Path(os.environ.get("MARGAY_TRACES", folder))
    subprocess.run(["tar", "-xf", WEB, "-C", folder], check=True)
    for trace in (folder / "web-3tier-smp", *large.glob("kernel/web-3tier")):
        (own,) = measure(trace)
        show(f"Requests and patterns, {trace.name}", own["analyse"], "loading it", own["load"], 1)
    writer = pathlib.Path(__file__).parents[1] / "scenarios/kernel.py"
    for count in (6000, 60000):
        subprocess.run([sys.executable, "-B", writer, str(count), folder / str(count)], check=True)
    few, many = measure(folder / "6000", folder / "60000")
    work = f"  on {many['events'] / 1e6:.1f} M generated events"
    show(work, many["analyse"], "12 × a tenth of them", 12 * few["analyse"], 1)
    show("  their memory", many["megabytes"], "the same", 12 * few["megabytes"], 1, "MB")


def phases(build: pathlib.Path, folder: pathlib.Path) -> None:
    subprocess.run(["tar", "-xf", SAMPLE.with_name("web-phases.tar.xz"), "-C", folder], check=True)
    runs = [read_figures(build / "tests/bench/bench-phases", folder) for _ in range(3)]
    own = {key: statistics.median(each[key] for each in runs) for key in runs[0]}
    show("Find the phases of web-phases", own["phases"], "loading it", own["load"])
    show("Train on it, with scores", own["train"], "10 × loading it", 10 * own["load"], 1)
    show("Judge and predict a window", own["window"], "1 % of its length", 1000, 1, "µs")
    show("  the slowest in 100", own["slow_window"], "the same", 1000, 1, "µs")


def probes(build: pathlib.Path, folder: pathlib.Path) -> None:
    def time_calls(program: "subprocess.Popen[str]", count: int) -> float:
        assert program.stdin and program.stdout
        times = []
        for _ in range(5):
            print(count, file=program.stdin, flush=True)
            times.append(float(program.stdout.readline()))
        return statistics.median(times)

    def start(*command: Word) -> "subprocess.Popen[str]":
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    cli, session = build / "margay-cli", f"margay-bench-{os.getpid()}"
    with start(build / "tests/calling-plain") as program:
        plain = time_calls(program, 10**7)
    record: list[Word] = [cli, "record", "-q", "--preset", "probes", "--session", session, "-o"]
    with start(*record, folder / "trace", "--", build / "tests/calling-hooks") as program:
        off = time_calls(program, 10**6)
        costs = []
        for words in (["--on", "main"], ["--on", "alpha", "--on", "beta", "--on", "gamma_ray"]):
            subprocess.check_output([cli, "probe", "--session", session, *words])
            costs.append(time_calls(program, 30000))
        program.communicate()
    for work, cost in zip(["all probes off", "another's probe on", "its probe on"], [off, *costs]):
        show(f"A call with {work}", cost, "one without hooks", plain, unit="ns")


def findings(build: pathlib.Path, folder: pathlib.Path) -> None:
    needles.run(build / "margay-cli", SAMPLE)


if __name__ == "__main__":
    sections = {
        section.__name__: section
        for section in (
            paje,
            ctf,
            json,
            cores,
            perfetto,
            otf2,
            engine,
            fine,
            kinds,
            picture,
            frame,
            gantt,
            zoom,
            brush,
            stalls,
            reopening,
            requests,
            questions.spans,
            questions.query,
            phases,
            probes,
            scale.large,
            scale.cache,
            scale.wide,
            scale.causes,
            scale.runs,
            scale.tenfold,
            findings,
            accuracy.accuracy,
        )
    }
    os.environ["MARGAY_BUILD"] = sys.argv[1]  # for the scripts that drive the window
    for name in sys.argv[2:] or sections:
        with tempfile.TemporaryDirectory() as scratch:
            # Only the sections on the cache turn it on.
            os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", MARGAY_CACHE_MB="0")
            sections[name](pathlib.Path(sys.argv[1]), pathlib.Path(scratch))
