"""The web page, in a real browser; bundles; and figures for paper."""

import html.parser
import json
import os
import re
import shutil
import subprocess
import zipfile

import pytest
from PIL import Image

from calls import call, save
from checkout import simulate, write_otlp
from margay import DATA, SAMPLE, SEEDS, refusal, report, run, unpack, write

STENCIL = SAMPLE.with_name("stencil-slow-host.paje.xz")
HOSTILE = "<script>document.title = 'run'</script><img src=x.png>&amp;"


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def browse(path, *options):
    browser = shutil.which("chromium")
    if browser is None:
        pytest.skip("Chromium is not installed")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync" + " no-sandbox" * (os.geteuid() == 0)
    command = [browser, *(f"--{flag}" for flag in flags.split()), *options, path.as_uri()]
    command += [f"--user-data-dir={path.parent / 'profile'}", "--window-size=1200,900"]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout


def test_a_browser_shows_the_report_and_runs_nothing(tmp_path):
    trace = save(tmp_path, [call(HOSTILE, 20 * i, 19) for i in range(20)], "<b>.json")
    run("report", trace, "-o", tmp_path / "report.html")
    page = Page(browse(tmp_path / "report.html", "--dump-dom"))
    assert HOSTILE in page.text and "<b>.json" in page.text
    assert not {"script", "b", "link", "a", "iframe"} & {tag for tag, _ in page.tags}
    assert {each["src"][:14] for tag, each in page.tags if tag == "img"} == {"data:image/png"}
    browse(tmp_path / "report.html", f"--screenshot={tmp_path / 'page.png'}")
    pixels = Image.open(tmp_path / "page.png").convert("RGB").getdata()
    assert sum(max(pixel) - min(pixel) > 40 for pixel in pixels) > 100_000  # the overview


def test_a_report_holds_what_suits_its_trace(tmp_path):
    def read(*traces):
        run("report", *traces, "-o", tmp_path / "report.html")
        return Page((tmp_path / "report.html").read_text()).text

    assert report("findings", STENCIL)["findings"][0]["summary"] in read(STENCIL)
    assert "POST /checkout/*" in read(write(tmp_path, write_otlp(simulate(60))))
    assert "Changes" in read(STENCIL, SAMPLE.with_name("stencil-fixed.paje.xz"))
    assert "Flame graph" in read(next((SEEDS / "folded").iterdir()))
    assert "-o report.html" in refusal("report", STENCIL, status=2)


def test_a_bundle_shows_the_same_with_no_other_file(tmp_path):
    workspace = {
        "format": "margay-workspace",
        "version": 1,
        "traces": [{"path": shutil.copy(STENCIL, tmp_path)}],
        "settings": {"slices": "20"},
        "p": 0.3,
        "zoom": {"from_ns": 100_000_000, "to_ns": 200_000_000},
        "marks": [
            {"from_ns": 150_000_000, "to_ns": 160_000_000, "note": "here"},
            {"from_ns": 0, "to_ns": 5, "note": "outside"},
        ],
    }
    original = write(tmp_path, json.dumps(workspace), "w.margay")
    expected = report("aggregate", original)["parts"]
    run("bundle", original, "-o", tmp_path / "part.zip")
    (tmp_path / STENCIL.name).unlink()
    zipfile.ZipFile(tmp_path / "part.zip").extractall(tmp_path / "sent")
    view = tmp_path / "sent/view.margay"
    keys = ("resource", "first_slice", "last_slice", "dominant")
    assert sorted(
        [each[key] for key in keys] for each in report("aggregate", view)["parts"]
    ) == sorted([each[key] for key in keys] for each in expected)
    assert json.loads(view.read_text())["marks"] == [
        {"from_ns": 50_000_000, "to_ns": 60_000_000, "note": "here"}
    ]


def test_a_figure_has_its_size_on_paper(tmp_path):
    def render(name, *options):
        run("render", STENCIL, "-o", tmp_path / name, "--size-mm", "127x76.2", *options)
        return tmp_path / name

    size = re.search(r'width="([\d.]+)\w*" height="([\d.]+)', render("f.svg").read_text())
    assert [round(float(each), 2) for each in size.groups()] == [360, 216]
    assert Image.open(render("f.png")).width >= 5 * 300
    variants = [[], ["--no-legend"], ["--title", "Ranks"], ["--title", "none"], ["--font-size", 6]]
    assert len({render("f.png", *options).read_bytes() for options in variants}) == len(variants)
    assert "too small" in refusal(
        "render", STENCIL, "-o", tmp_path / "f.pdf", "--size-mm", "20x20", status=2
    )


def test_ranks_have_names_for_people_and_keep_their_paths(tmp_path):
    anchor = unpack(DATA / "otf2/eztrace-stencil-6.tar.xz", tmp_path) / "eztrace_log.otf2"
    found = report("query", anchor, "SELECT resource, label FROM resources WHERE name = 'P#4T#0'")
    assert found["rows"] == [["/stencil/P#4/P#4T#0", "rank 4"]]
    run("report", anchor, "-o", tmp_path / "report.html")
    assert "<title>eztrace-stencil-6</title>" in (tmp_path / "report.html").read_text()
