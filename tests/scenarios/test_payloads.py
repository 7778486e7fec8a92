"""Requests that are named, and tied to their backend calls, by what strace shows of their bytes."""

import json

import pytest

from event_loop import Loop, simulate
from margay import DATA, refusal, report, run, write


def list_by_text(trace, *options):
    return {each["text"]: each for each in report("requests", trace, *options)["requests"]}


@pytest.mark.parametrize("n_clients", [1, 4, 16])
def test_a_pool_under_an_event_loop(tmp_path, n_clients):
    text, truths = simulate(400, n_clients)
    requests = list_by_text(write(tmp_path, text))
    assert len(requests) == 400
    assert {each["name"] for each in requests.values()} == {
        "GET /item/*",
        "GET /cart",
        "GET /buy/*",
    }
    for truth in truths:
        request = requests["GET " + truth["target"]]
        assert request["backend_calls"] == len(truth["commands"])
        assert (request["cause"] if request["anomalous"] else None) == truth["fault"]
        assert truth["fault"] != "slow-call" or request["culprit"].startswith("Redis BLPOP took 9")


def count_rightly_attributed(folder, text, truths):
    requests = list_by_text(write(folder, text))
    return sum(
        requests["GET " + each["target"]]["backend_calls"] == len(each["commands"])
        for each in truths
    )


def test_pipelined_replies_that_strace_cuts_short(tmp_path):
    text, truths = simulate(400, 16, 1, pipelines=True)
    assert '"...' in text and count_rightly_attributed(tmp_path, text, truths) >= 360


def test_a_crowd_that_is_served_in_any_order(tmp_path):
    assert count_rightly_attributed(tmp_path, *simulate(400, 12, is_obscure=True)) >= 360


def test_victims_name_the_request_that_held_them_up(tmp_path):
    requests = list_by_text(write(tmp_path, simulate(400, 16)[0])).values()
    for burner in (each for each in requests if each["cause"] == "cpu"):
        victims = [
            each for each in requests if each["culprit"] == f"queued behind request {burner['id']}"
        ]
        assert len(victims) == burner["victims"] >= 10
        assert not any(each["anomalous"] for each in victims)


def serve_with(folder, question):
    loop = Loop()
    for _ in range(8):
        loop.move(
            "read", 20, "POST /login?next=1 HTTP/1.1\r\nCookie: secret\r\n\r\npassword=secret"
        )
        loop.move("write", 10, question)
        loop.now += 900
        loop.move("read", 10, "+OK\r\n")
        loop.move("write", 20, "HTTP/1.1 200 OK\r\n\r\n")
    return write(folder, "".join(loop.lines))


@pytest.mark.parametrize(
    "question, name",
    [
        (
            "Q\0\0\0\x28SELECT a FROM users WHERE id = 17\0",
            "PostgreSQL SELECT a FROM users WHERE id = ?",
        ),
        ("\x20\0\0\0\x03UPDATE t SET a = 'x' WHERE b = 2", "MySQL UPDATE t SET a = ? WHERE b = ?"),
        ("*2\r\n$4\r\nAUTH\r\n$6\r\nsecret\r\n", "Redis AUTH"),
    ],
    ids=["postgresql", "mysql", "redis"],
)
def test_calls_are_named_and_secrets_stay_out(tmp_path, question, name):
    trace = serve_with(tmp_path, question)
    (request, *_) = report("requests", trace)["requests"]
    assert request["name"] == "POST /login"
    assert name in [step["name"] for step in request["critical_path"]]
    for options in (["--json"], ["--request", 1]):
        assert "secret" not in run("requests", trace, *options).stdout


def test_recognisers_are_rules_of_version_2(tmp_path):
    trace, rules = serve_with(tmp_path, "FETCH blob-12\n"), DATA / "formats/rules-2.json"
    (request, *_) = report("requests", trace, "--rules", rules)["requests"]
    assert "Store FETCH" in [step["name"] for step in request["critical_path"]]
    older = write(
        tmp_path, json.dumps({**json.loads(rules.read_text()), "margay_rules": 1}), "r.json"
    )
    assert "version 2" in refusal("requests", trace, "--rules", older)
