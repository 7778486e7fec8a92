import csv
import xml.etree.ElementTree

import subprocess

import pytest
from PIL import Image

from margay import DATA, SAMPLE, SECOND, SITES, refusal, report, rows, run, spans, write
from paje import TWO_RANKS

EXPECTED = list(csv.DictReader((DATA / "aggregation" / "sites-expected.csv").open()))
HOSTILE = '<b>&amp;"x",\x1b[2J\\'


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: "-".join(list(case.values())[:3]))
def test_aggregate_equals_the_reference(case):
    result = report(
        "aggregate", SITES, "--mode", case["mode"], "-p", case["p"], *["--raw"] * int(case["raw"])
    )
    assert len(result["parts"]) == int(case["parts"])
    assert result["gain"] == pytest.approx(float(case["gain"]), abs=1e-9)
    assert result["loss"] == pytest.approx(float(case["loss"]), abs=1e-9)


@pytest.mark.parametrize("mode, count", [("time", 8), ("space", 5), ("spacetime", 54)])
def test_levels(mode, count):
    levels = report("levels", SITES, "--mode", mode)["levels"]
    assert len(levels) == count
    assert [level["p_to"] for level in levels] == [1] + [level["p_from"] for level in levels[:-1]]
    assert report("levels", SITES, "--mode", mode, "--max-levels", 3)["levels"] == levels[:3]
    middle = levels[count // 2]
    result = report(
        "aggregate", SITES, "--mode", mode, "-p", (middle["p_from"] + middle["p_to"]) / 2
    )
    assert (len(result["parts"]), result["loss"]) == (middle["parts"], middle["loss"])


def test_sample_shows_its_perturbation():
    result = report("aggregate", SAMPLE, "--shares")
    assert (len(result["parts"]), round(result["gain"], 3), round(result["loss"], 3)) == (
        297,
        0.725,
        0.055,
    )
    during = [part for part in result["parts"] if part["start_ns"] <= 170e6 < part["end_ns"]]
    assert [part["resource"] for part in during if part["dominant"] == "computing"] == [
        "/alpha/alpha-3",
        "/alpha/alpha-4",
    ]
    assert all(part["shares"][part["dominant"]] == part["share"] for part in during)


def test_same_output_on_any_threads_and_instructions():
    assert (
        run("aggregate", SAMPLE, "-p", 0.1, "--json", "--threads", 5).stdout
        == run(
            "aggregate",
            SAMPLE,
            "-p",
            0.1,
            "--json",
            "--threads",
            1,
            env={"MARGAY_SIMD": "portable"},
        ).stdout
    )


def test_range_does_not_move_the_origin(tmp_path):
    trace = write(tmp_path, TWO_RANKS + "set 0 S a x\nset 2 S a y\nset 4 S a z\ndestroy 8 R a\n")
    window = ["--from", "2s", "--to", "5000ms"]
    assert spans("state", trace, *window, unit=SECOND) == [
        ("/rank-a", "y", 2, 4),
        ("/rank-a", "z", 4, 8),
    ]
    assert report("info", trace, *window)["states"] == 2
    parts = report("aggregate", trace, *window, "--slices", 3, "-p", 0)["parts"]
    assert [(part["start_ns"], part["end_ns"], part["dominant"]) for part in parts] == [
        (2 * SECOND, 4 * SECOND, "y"),
        (4 * SECOND, 5 * SECOND, "z"),
    ]
    assert "lasts 8 s" in refusal("model", trace, "--from", "9s")


def test_text_is_short_and_aligned():
    lines = run("aggregate", SITES, "-p", 0).stdout.splitlines()
    assert len(lines) < 50 and "78 more rows" in lines[-1]
    assert len({len(line) for line in lines[-32:-1]}) == 1
    assert len(rows("aggregate", SITES, "-p", 0, "--csv")) == 108


@pytest.mark.parametrize(
    "arguments",
    [
        ["aggregate"],
        ["aggregate", SITES, "-p", "1.5"],
        ["aggregate", SITES, "--mode", "fast"],
        ["aggregate", SITES, "--slices", "0"],
        ["info", SITES, "--from", "5"],
        ["info", SITES, "--raw"],
        ["info", SITES, "--from", "2s", "--to", "1s"],
        ["info", SITES, "--format", "xyz"],
        ["render", SITES],
        ["render", SITES, "-o", "x.bmp"],
        ["frobnicate"],
    ],
    ids=lambda arguments: " ".join(word for word in arguments if isinstance(word, str)),
)
def test_wrong_usage(arguments):
    assert "--help" in refusal(*arguments, status=2)


def test_help_names_every_command():
    for command in ("info", "dump", "model", "aggregate", "levels", "render"):
        assert command in run("--help").stdout
        assert "--time-unit" in run(command, "--help").stdout


def test_trace_is_never_overwritten(tmp_path):
    trace = write(tmp_path, SITES.read_bytes())
    assert "itself" in refusal("model", trace, "-o", trace, status=2)
    assert trace.read_bytes() == SITES.read_bytes()


def test_failed_write_is_reported(tmp_path):
    assert "cannot write" in refusal("model", SITES, "-o", tmp_path / "absent" / "model.csv")
    assert "No space" in refusal("model", SITES, "-o", "/dev/full")


@pytest.mark.parametrize("ending, tool", [("zst", "zstd"), ("gz", "gzip"), ("xz", "xz")])
def test_output_is_compressed_as_it_is_named(tmp_path, ending, tool):
    run("model", SITES, "-o", tmp_path / f"model.csv.{ending}")
    text = subprocess.check_output([tool, "-dc", tmp_path / f"model.csv.{ending}"], text=True)
    assert text == run("model", SITES).stdout


def test_names_stay_text(tmp_path):
    trace = write(
        tmp_path,
        TWO_RANKS + f"create 0 c R 0 {HOSTILE}\nset 0 S c {HOSTILE}\n"
        "set 1 S c =1+1\ndestroy 2 R c\n",
    )
    assert report("dump", trace)["records"][0]["name"] == HOSTILE
    assert [row["name"] for row in rows("dump", trace)] == [
        HOSTILE.replace("\x1b", "\\x1b"),
        "'=1+1",
    ]
    for command in ("aggregate", "dump", "model"):
        assert "\x1b" not in run(command, trace).stdout
    run("render", trace, "-o", tmp_path / "out.svg")
    assert xml.etree.ElementTree.parse(tmp_path / "out.svg").getroot().tag.endswith("svg")


def test_machine_output_ignores_a_decimal_comma_locale(comma_locale):
    assert "0,5" in run("aggregate", SITES, env=comma_locale).stdout
    for arguments in (["aggregate", SITES, "-p", "0.3", "--json"], ["model", SITES]):
        assert run(*arguments, env=comma_locale).stdout == run(*arguments).stdout


def test_render_honours_the_traces_colours(tmp_path):
    trace = write(
        tmp_path,
        TWO_RANKS + 'value x S x "0.231 0.49 0.722"\nset 0 S a x\n'
        'value y S y "0.8 0.45 0.3"\nset 1 S a y\ndestroy 2 R a\n',
    )
    run("render", trace, "-o", tmp_path / "out.png", "--width", 800, "--height", 400)
    image = Image.open(tmp_path / "out.png").convert("RGB")
    assert image.size == (800, 400)
    assert [image.getpixel((x, 100)) for x in (200, 700)] == [(59, 125, 184), (204, 115, 77)]


@pytest.mark.parametrize(
    "options", [["--mode", "time"], ["--mode", "space"], ["--view", "curves"]], ids=" ".join
)
def test_render_formats(tmp_path, options):
    for extension, magic in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        run("render", SITES, *options, "--dark", "-o", tmp_path / f"out.{extension}")
        assert (tmp_path / f"out.{extension}").read_bytes().startswith(magic)
    colours = Image.open(tmp_path / "out.png").convert("RGB").getcolors(10**6)
    assert sum(count for count, colour in colours if max(colour) - min(colour) > 60) > 2000
