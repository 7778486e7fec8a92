"""Paraver traces: the .prv, and the .pcf and .row beside it."""

import collections
import csv
import gzip
import json
import os
import pathlib
import tarfile

import pytest

from margay import SEEDS, records, refusal, repairs, report, rows, run, spans, write
from waiting import wait_for

PRV = (SEEDS / "paraver" / "seed").read_text()
PCF = """DEFAULT_OPTIONS

LEVEL               THREAD
UNITS               NANOSEC

STATES
0    Idle
1    Running
40   Asleep

STATES_COLOR
1    {0,0,255}

EVENT_TYPE
9   50000001    MPI Point-to-point
VALUES
2   MPI_Recv
1   MPI_Send
0   Outside MPI

EVENT_TYPE
6    40000001    Application
VALUES
0      End
1      Begin

EVENT_TYPE
7  42000050 PAPI_TOT_INS

EVENT_TYPE
0    70000001    Caller at level 1
0    70000002    Caller at level 2
0    60000019    User function
0    30000000    Sampled functions
VALUES
3 solv..step [solve_one_step]
5 main

EVENT_TYPE
0    80000001    Caller line at level 1
VALUES
4 71 (solve.c)
"""
ROW = """LEVEL CPU SIZE 1
1.left

LEVEL NODE SIZE 2
left
right

LEVEL THREAD SIZE 3
first
second
helper
"""
FIRST, SECOND = "/left/TASK 1.1/first", "/right/TASK 1.2/second"
HEADER = "#Paraver (01/02/24 at 10:30):100_ns:1(2):1:2(1:1,1:1),0\n"


def write_run(folder, text=PRV):
    write(folder, PCF, "run.pcf")
    write(folder, ROW, "run.row")
    return write(folder, text, "run.prv")


def states(path):
    return [span[1:] for span in spans("state", path)]


def test_calls_take_the_place_of_their_states(tmp_path):
    found = collections.defaultdict(list)
    for row in records("state", write_run(tmp_path), "--strict"):
        found[row["resource"], row["track"]].append(f"{row['name']} {row['end_ns']}")
    assert found == {
        (FIRST, "States"): ["Running 10", "MPI_Send 20", "Running 40", "MPI_Bcast 70"]
        + ["Running 100"],
        (SECOND, "States"): ["Running 5", "MPI_Recv 30", "Running 60", "MPI_Bcast 70"]
        + ["Running 100"],
        ("/right/TASK 1.2/helper", "States"): ["Idle 100"],
        (FIRST, "Functions"): ["solve_one_step 100"],
    }


def test_fields_events_and_messages(tmp_path):
    found = {
        (row["resource"], row["name"], row["start_ns"]): json.loads(row["fields"])
        for row in rows("dump", write_run(tmp_path))
        if row["fields"]
    }
    bcast = {"sent_bytes": 0, "received_bytes": 0, "communicator": 1}
    assert found == {
        (FIRST, "MPI_Bcast", "40"): {**bcast, "sent_bytes": 8, "is_root": 1},
        (SECOND, "MPI_Bcast", "60"): {**bcast, "received_bytes": 8},
        (SECOND, "MPI_Recv", "5"): {"stack": ["main", "solve_one_step"], "line": "71 (solve.c)"},
        (FIRST, "Application", "0"): {"value": "Begin"},
        (FIRST, "Application", "100"): {"value": "End"},
        (FIRST, "solve_one_step", "25"): {"weight": 1, "stack": ["solve_one_step"]},
        (SECOND, "Hardware counters", "100"): {"PAPI_TOT_INS": 520},
        (FIRST, "Message", "10"): {"bytes": 4096, "tag": 7},
    }
    assert spans("link", tmp_path) == [(FIRST, "Message", 10, 30)]


def test_any_of_its_files_opens_it_once(tmp_path):
    folder = tmp_path / "run"
    folder.mkdir()
    expected = run("dump", write_run(folder)).stdout
    with tarfile.open(tmp_path / "run.tar", "w") as archive:
        archive.add(folder, "run")
    for is_packed in (False, True):
        files = sorted(folder.iterdir())
        for paths in [[folder], [tmp_path / "run.tar"], files, *([file] for file in files)]:
            assert run("dump", *paths, "--strict").stdout == expected
        for file in files if not is_packed else []:
            write(folder, gzip.compress(file.read_bytes()), file.name + ".gz")
            file.unlink()


def test_files_that_are_missing(tmp_path):
    assert ".prv" in refusal("info", write(tmp_path, PCF, "other.pcf"))
    trace = write(tmp_path, PRV, "run.prv")
    assert repairs(trace) == {"no-labels": 1}
    assert ("/NODE 2/TASK 1.2/THREAD 1.2.1", "MPI_Recv", 5, 30) in spans("state", trace)


def test_its_files_are_spared(tmp_path):
    for given in (write_run(tmp_path), tmp_path / "run.row", tmp_path):
        for name in ("run.prv", "run.pcf", "run.row"):
            refusal("dump", given, "-o", tmp_path / name, status=2)


@pytest.mark.parametrize("name, old", [("run.pcf", "MPI_Send"), ("run.row", "helper")])
def test_cache_notices_new_names(tmp_path, name, old):
    trace = write_run(tmp_path)
    env = {"MARGAY_CACHE_AFTER_MS": "0", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    wait_for(lambda: run("info", trace, env=env) and list(tmp_path.glob("cache/*/*.trace")))
    write(tmp_path, (tmp_path / name).read_text().replace(old, "renamed"), name)
    assert "renamed" in run("dump", trace, env=env).stdout


@pytest.mark.parametrize(
    "header, path, end",
    [
        ("9:0:1:1(1:0)", "/THREAD 1.1.1", 9000),
        ("9_us:1(4):1:1(1:1),0", "/NODE 1/THREAD 1.1.1", 9000),
        ("9_ms:1(4):2:1(1:1),1(1:1),0", "/APPL 1/NODE 1/THREAD 1.1.1", 9000000),
        ("9_ns:1(4):2:1(2:1),0:1(1:1),0", "/APPL 1/NODE 1/TASK 1.1/THREAD 1.1.1", 9),
    ],
)
def test_headers(tmp_path, header, path, end):
    trace = write(tmp_path, f"#Paraver (01/02/24 at 10:30):{header}\n1:0:1:1:1:0:9:77\n")
    assert spans("state", trace) == [(path, "State 77", 0, end)]


def test_bad_header(tmp_path):
    assert "no header" in refusal("info", write(tmp_path, "#Paraver (today):9_ns:1(4):1:2(1:1)\n"))


def test_states_are_cut_around_calls_in_any_order(tmp_path):
    lines = [
        "1:1:1:1:1:0:50:1",
        "2:1:1:1:1:10:50000001:3",
        "2:1:1:1:1:20:50000001:0",
        "1:1:1:1:1:50:60:8",
        "2:1:1:1:1:50:50000001:5",
        "1:1:1:1:1:60:70:12",
        "1:1:1:1:1:70:80:8",
        "2:1:1:1:1:80:50000001:0:50000003:199",
        "1:1:1:1:1:90:-1:40",
        "2:1:1:1:1:90:50000003:0",
        "2:1:1:1:1:100:7:1",
    ]
    for order in (lines, lines[::-1]):
        assert states(write_run(tmp_path, HEADER + "\n".join(order))) == [
            ("Running", 0, 10),
            ("MPI_Isend", 10, 20),
            ("Running", 20, 50),
            ("MPI_Wait", 50, 80),
            ("MPI_call_199", 80, 90),
            ("Asleep", 90, 100),
        ]
        assert repairs(tmp_path) == {}


def test_every_record_is_used_or_counted(tmp_path):
    lines = [
        "1:1:1:1:1:0:50:1",
        "1:1:1:3:1:0:50:1",
        "3:1:1:1:1:1:1:1:1:2:2:2:2:8:0",
        "4:1:1:1:1:5:1:8:8:1:0",
        "1:1:1:1:1:9:5:1",
        "2:1:1:1:1:9:5",
        "2:1:1:1:1:99999999999999999999:5:1",
        "7:1",
        "2:1:1:2:1:5:50000001:0",
        "2:1:1:2:1:9:50000001:2",
        "2:1:1:2:1:20:7:1",
        "1:1:1:1:1:5",
    ]
    trace = write_run(tmp_path, HEADER + "\n".join(lines))
    assert repairs(trace) == {
        "unknown-thread": 2,
        "global-record": 1,
        "unknown-line": 4,
        "cut-record": 1,
        "end-without-start": 1,
        "start-without-end": 1,
        "ends-early": 1,
    }
    assert states(trace) == [("Running", 0, 50), ("MPI_Recv", 9, 20)]
    assert report("info", trace)["duration_ns"] == 50


@pytest.mark.skipif(not os.environ.get("MARGAY_TRACES"), reason="MARGAY_TRACES is not set")
@pytest.mark.parametrize("n_ranks", [2, 4, 16])
def test_published_efficiencies(n_ranks):
    folder = pathlib.Path(os.environ["MARGAY_TRACES"]) / "public" / "pypop"
    lines = (folder / "modelfactors.csv").read_text().splitlines()
    table = {row[0]: row[1:] for row in csv.reader(lines, delimiter=";")}
    column = table["Number of processes"].index(str(n_ranks))
    trace = folder / f"epoch_{n_ranks}proc.prv.gz"
    useful = collections.Counter()
    for resource, name, start, end in spans("state", trace, "--strict"):
        useful[resource] += (end - start) * (name == "Running")
    most = max(useful.values())
    assert [useful.total() / n_ranks / most, most / report("info", trace)["duration_ns"]] == [
        pytest.approx(float(table[name][column]) / 100, abs=1e-8)
        for name in ("Load balance", "Communication efficiency")
    ]
