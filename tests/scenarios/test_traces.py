"""The large real traces, against the counts of other readers. MARGAY_TRACES names their folder."""

import collections
import json
import os
import pathlib
import subprocess

import pytest

from margay import BUILD, records, report, run
from test_query import assert_query_agrees_with_dump

FOLDER = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent")
EXPECTED = json.loads((FOLDER / "expected.json").read_text()) if FOLDER.exists() else {}
pytestmark = pytest.mark.skipif(
    not os.environ.get("MARGAY_TRACES"), reason="MARGAY_TRACES is not set"
)

# By default pj_dump prints only up to the time on a file's last line, and so leaves out records of
# these two. The counts here are its own, with --end past the last record. It lists each of
# StarPU's 560 tasks twice, once with no length; Margay makes one state of the two.
UNCLIPPED = {
    "public/pajeng/simgrid-fg126.trace": {"links": 6},
    "recorded/paje/starpu-cholesky.paje": {
        "states": 9287 - 560,
        "events": 1330,
        "state_values": {},
    },
}


def named(*formats):
    return [name for name, entry in EXPECTED.items() if entry["format"] in formats]


@pytest.mark.parametrize("name", named("paje"))
def test_paje(name):
    expected = {**EXPECTED[name].get("repaired", EXPECTED[name]), **UNCLIPPED.get(name, {})}
    info = report("info", FOLDER / name)
    assert [info[key] for key in ("resources", "states", "links", "events")] == [
        expected[key] for key in ("containers", "states", "links", "events")
    ]
    if "error" in EXPECTED[name]:
        assert info["warnings"]
    if not expected.get("state_values"):
        return
    lengths = collections.defaultdict(list)
    for row in records("state", FOLDER / name):
        lengths[row["name"]].append(int(row["end_ns"]) - int(row["start_ns"]))
    for state, figures in expected["state_values"].items():
        assert len(lengths[state]) == figures["count"]
        # pj_dump rounds each length to a microsecond.
        assert sum(lengths[state]) / 1e9 == pytest.approx(
            figures["duration"], abs=5.1e-7 * (1 + figures["count"])
        )


@pytest.mark.parametrize(
    "name, figures",
    [("cg-64-perturbed", (297, 0.725, 0.055)), ("lu-384-three-clusters", (787, 0.796, 0.251))],
)
def test_reference_partitions(name, figures):
    result = report("aggregate", FOLDER / "recorded" / "paje" / f"{name}.paje")
    assert (len(result["parts"]), round(result["gain"], 3), round(result["loss"], 3)) == figures


@pytest.mark.parametrize(
    "name", named("ctf", "otf2", "trace-event-json", "strace", "perf-script", "folded")
)
def test_other_formats(name):
    expected = {**EXPECTED[name].get("babeltrace_1.5", {}), **EXPECTED[name]}
    if name.endswith("meta-ctx-sequence"):  # libbabeltrace2 2.0 aborts on it
        assert "signal" not in run("info", FOLDER / name, status=(0, 1)).stderr
        return
    info = report("info", FOLDER / name)
    found = {
        "format": info["format"],
        "events": info["records"],
        "syscalls": info["states"],
        "samples": info["samples"],
        "first_event_s": "{}.{:09}".format(*divmod(info["origin_ns"], 10**9)),
        "discarded_events": sum(
            each["count"] for each in info["warnings"] if each["id"] == "lost-events"
        ),
    }
    if "total_weight" in expected:
        found["total_weight"] = sum(int(row["value"]) for row in records("event", FOLDER / name))
    assert found == {key: expected.get(key, value) for key, value in found.items()}


@pytest.mark.parametrize("name", named("ctf2"))
def test_ctf_2(name):
    if subprocess.run(["pkg-config", "--atleast-version=2.1", "babeltrace2"]).returncode != 0:
        assert "babeltrace 2.1" in run("info", FOLDER / name, status=1).stderr
        return
    info = report("info", FOLDER / name)
    assert info["records"] == EXPECTED[name].get(
        "events_published_by_trace_compass", info["records"]
    )
    assert info["records"] == info["events"] > 0


@pytest.mark.parametrize("name", ["server-v1", "server-v2"])
def test_function_calls_equal_the_truth(name):
    truth = json.loads((FOLDER / "recorded/lttng-ust/truth.json").read_text())["measured"][name]
    calls = collections.Counter(
        row["name"] for row in records("state", FOLDER / "recorded/lttng-ust" / name)
    )
    assert {name: calls[name] for name in truth["functions"]} == {
        name: figures["calls"] for name, figures in truth["functions"].items()
    }


def test_exits_without_addresses():
    states = records("state", FOLDER / "recorded/lttng-ust/server-fast", "--strict")
    assert sum(row["name"] == "handle_request" for row in states) == 500


@pytest.mark.parametrize("name", ["node", "node16"])
def test_a_service_under_strace(name):
    service = FOLDER / "recorded/service"
    command = [service / "score", BUILD / "margay-cli"]
    command += [service / f"{name}.strace", service / f"{name}.truth.csv"]
    shares = json.loads(subprocess.check_output(command))
    assert shares.pop("false_alarms") <= 0.01 and min(shares.values()) >= 0.95


@pytest.mark.parametrize("name", ["otlp.jsonl", "jaeger.json", "zipkin.json"])
def test_the_spans_of_a_shop(name):
    trace = FOLDER / f"recorded/spans/shop.{name}"
    requests = {each["trace_id"]: each for each in report("requests", trace)["requests"]}
    sql = """SELECT fields ->> 'trace_id', fields ->> '$."request.index"' FROM states
             WHERE name = 'GET /product'"""
    rights = []
    for trace_id, index in report("query", trace, sql)["rows"]:
        request, i = requests[trace_id], int(index)
        path = {step["name"] for step in request["critical_path"]}
        assert "auth" in path and "audit" not in path
        faults = ["auth"] * (i % 20 == 3) + ["db.query"] * (i % 25 == 7)
        faults += ["pricing"] * (200 <= i < 240 or i % 50 == 11)
        if faults:
            rights.append(request["anomalous"] and any(f in request["culprit"] for f in faults))
    assert len(requests) == 400 and len(rights) > 70 and all(rights)


@pytest.mark.parametrize("name", ["causes/healthy.paje", "spans/shop.zipkin.json"])
def test_query(name):
    assert_query_agrees_with_dump(FOLDER / "recorded" / name)
