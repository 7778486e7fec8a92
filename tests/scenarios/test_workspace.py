"""Workspace files, as the command line reads them. The window's tests write them."""

import json

import pytest

from calls import SERVERS
from margay import DATA, SAMPLE, SITES, refusal, report, write

VERSION_1 = DATA / "workspaces" / "version-1.margay"
VERSION_2 = DATA / "workspaces" / "version-2.margay"
PLAIN = {"format": "margay-workspace", "version": 1, "traces": [{"path": "sites.csv"}], "p": 0.2}


def test_version_1_means_what_its_options_do():
    options = (
        "--slices 40 --group communication=PMPI_* " "--from 120ms --to 220ms --resource rank-1[124]"
    ).split()
    assert report("aggregate", VERSION_1) == report("aggregate", SAMPLE, *options, "-p", 0.25)
    assert report("aggregate", VERSION_1, "-p", 0.6, "--slices", 9) == report(
        "aggregate", SAMPLE, *options, "-p", 0.6, "--slices", 9
    )


def test_version_2_holds_a_third_run():
    assert report("diff", VERSION_2) == report("diff", *SERVERS, "--function", "run_query")
    again = report("diff", VERSION_2, "--b", "run=c")
    assert again["a_count"] == again["b_count"] > 0 and again["a_mean_ns"] == again["b_mean_ns"]


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, SITES.read_bytes(), "sites.csv")
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_saved_by_an_editor(folder, encoding):
    text = json.dumps(
        {**PLAIN, "marks": [{"note": "é"}], "later": {"x": []}}, indent=1, ensure_ascii=False
    )
    path = write(folder, text.replace("\n", "\r\n").encode(encoding), "notes.txt")
    assert report("aggregate", path) == report("aggregate", SITES, "-p", 0.2)


@pytest.mark.parametrize(
    "content, words",
    [
        (json.dumps({**PLAIN, "version": 3}), "later Margay"),
        (json.dumps({**PLAIN, "p": "high"}), "“p” must be a number"),
        (json.dumps({**PLAIN, "marks": [3]}), "“marks” must be a list of objects"),
        (json.dumps({**PLAIN, "settings": {"mode": "fast"}}), "--mode takes"),
        (json.dumps({**PLAIN, "traces": [{"path": "gone.paje"}]}), "gone.paje, which is not there"),
        (json.dumps({**PLAIN, "traces": []}), "“traces” must be"),
        (json.dumps(PLAIN)[:-9], "not valid JSON"),
        ("[" * 200000, "more than 64 deep"),
        ("", "not a Margay workspace"),
    ],
    ids=lambda value: value[-24:],
)
def test_bad_workspace_is_explained(folder, content, words):
    message = refusal("aggregate", write(folder, content, "bad.margay"))
    assert "bad.margay" in message and words in message


def test_output_spares_the_workspace_and_its_trace(folder):
    path = write(folder, json.dumps(PLAIN), "w.margay")
    for victim in (path, folder / "sites.csv"):
        before = victim.read_bytes()
        refusal("model", path, "-o", victim, status=2)
        assert victim.read_bytes() == before
