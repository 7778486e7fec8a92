"""Spans: their three formats, their repairs, and the requests that they make."""

import dataclasses

import pytest

from checkout import EPOCH, MS, WRITERS, get_fault, simulate, write_otlp, write_zipkin
from margay import records, refusal, repairs, report, write

SPANS = simulate(300)


def list_requests(trace, *options):
    requests = report("requests", trace, *options)["requests"]
    return {int(each["trace_id"], 16) - 1: each for each in requests}


def get_path(request):
    return {step["name"] for step in request["critical_path"]}


@pytest.mark.parametrize("name", WRITERS)
def test_each_span_is_a_state_of_its_instance(tmp_path, name):
    trace = write(tmp_path, WRITERS[name](SPANS[:200]))
    info = report("info", trace)
    assert info["format"] == name.split("-")[0] and info["warnings"] == []
    origin = info["origin_ns"]
    assert sorted(
        (row["resource"], row["name"], int(row["start_ns"]) + origin, int(row["end_ns"]) + origin)
        for row in records("state", trace)
    ) == sorted(("/%s/%s" % span.host, span.name, span.start, span.end) for span in SPANS[:200])


def round_starts(span):
    return dataclasses.replace(
        span, start=span.start // MS * MS, end=span.end - span.start % MS  # as SDKs for Node do
    )


def skew(span):
    shift = {"pay": 70 * MS, "cart": -30 * MS}.get(span.host[0], 0)
    return dataclasses.replace(span, start=span.start + shift, end=span.end + shift)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("distort", [lambda span: span, round_starts, skew])
def test_planted_faults_are_named_and_paths_are_right(tmp_path, name, distort):
    requests = list_requests(write(tmp_path, WRITERS[name]([*map(distort, SPANS)])))
    assert len(requests) == 300
    for number, request in requests.items():
        fault = get_fault(number)
        assert request["name"] == "POST /checkout/*"
        assert request["anomalous"] == bool(fault) and request["error"] == (fault == "tax")
        assert fault in request["culprit"] if fault else request["culprit"] is None
        assert {"cart", "SELECT cart", "pay"} <= get_path(request) and "mail" not in get_path(
            request
        )
        assert sum(step["self_ns"] for step in request["critical_path"]) == request["latency_ns"]
    assert requests[19]["culprit"] == "14 × SELECT cart instead of 2"


def test_an_instance_is_named_with_its_service(tmp_path):
    path = report("requests", write(tmp_path, write_otlp(SPANS)), "--request", 1)["path"]
    awaited = [span for span in SPANS if span.trace == 1 and span.name in ("POST", "cart", "pay")]
    assert len(awaited) == 3
    assert {"%s (%s)" % span.host for span in awaited} <= {step["thread"] for step in path}


def test_repairs_are_counted(tmp_path):
    assert repairs(write(tmp_path, write_otlp(SPANS + SPANS[:5]))) == {"duplicate-span": 5}
    without_one = [span for span in SPANS if (span.trace, span.name) != (1, "cart")]
    assert repairs(write(tmp_path, write_otlp(without_one))) == {"orphan-span": 2}
    n_skewed = sum(span.host[0] in ("pay", "cart") for span in SPANS)
    assert repairs(write(tmp_path, write_otlp([*map(skew, SPANS)]))) == {"skewed-span": n_skewed}


def test_a_cut_file_gives_its_whole_lines_and_no_span_is_an_error(tmp_path):
    lines = write_otlp(SPANS, batch=11).splitlines(keepends=True)
    info = report("info", write(tmp_path, "".join(lines[:3]) + lines[3][:90]))
    assert info["states"] == 33 and info["warnings"] != []
    empty = write(tmp_path, '{"resourceSpans":[]}', "empty.json")
    assert "empty.json holds no whole span" in refusal("info", empty)


@pytest.mark.parametrize("batch", [11, 100_000])
def test_any_number_of_threads_reads_a_large_file_alike(tmp_path, batch):
    spans = simulate(1200)
    text = write_otlp(spans, batch=batch)
    assert len(text) > 3 << 20
    start = text.index('"spanId":"', 2 << 20) + len('"spanId":"')
    trace = write(tmp_path, text[:start] + "x" + text[start + 1 :])
    states = records("state", trace, "--threads", 1)
    assert len(states) == len(spans) - 1 and records("state", trace, "--threads", 5) == states
    (warning,) = [each for each in report("info", trace)["warnings"] if each["id"] == "bad-span"]
    item = text.rindex('{"resource":', 0, start)
    assert warning["count"] == 1 and warning["first_place"] == f"byte {item + 1}"


def test_routes_findings_and_telling_attributes(tmp_path):
    trace = write(tmp_path, write_zipkin(SPANS))
    (route,) = [each for each in report("requests", trace)["clusters"] if each["count"]]
    latencies = sorted(span.end - span.start for span in SPANS if not span.parent)
    assert (route["count"], route["errors"], route["anomalous"]) == (300, 6, 24)
    assert latencies[149] <= route["median_ns"] <= latencies[150]
    found = [
        each for each in report("findings", trace)["findings"] if each["sort"] == "odd-requests"
    ]
    assert [each["repeats"] for each in found] == [6] * 4
    assert found[0]["resources"] == ["/pay/2"] and "pay took" in found[0]["summary"]
    (stock,) = [each for each in found if "stock took" in each["summary"]]
    assert "tier=gold is in 100 % of them, and in 0 % of the normal ones" in stock["summary"]


def test_a_group_counts_its_critical_path_unless_told(tmp_path):
    trace = write(tmp_path, write_otlp(SPANS))

    def get_self_times(*options):
        result = report("diff", trace, "--each", "request", "--b", "score>=2", *options)
        return {each["path"][-1]: each["a_self_ns"] for each in result["paths"]}

    assert "mail" not in get_self_times()
    assert get_self_times("--off-path")["mail"] == pytest.approx(150 * MS, rel=0.05)
    assert report("info", trace)["origin_ns"] > EPOCH
