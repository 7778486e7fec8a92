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


@pytest.mark.parametrize("n_clients", [12, 16])
def test_a_crowd_that_is_served_in_any_order(tmp_path, n_clients):
    assert count_rightly_attributed(tmp_path, *simulate(400, n_clients, is_obscure=True)) >= 360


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


def prepare_for_postgresql(statement, query):
    return f"P\0\0\0\x30s{statement}\0{query}\0\0\0D\0\0\0\6S\0H\0\0\0\4", "1\0\0\0\4t\0\0\0\6\0\0"


def run_for_postgresql(statement):
    return f"B\0\0\0\x10\0s{statement}\0\0\0E\0\0\0\t\0\0\0\0\0", "2\0\0\0\4C\0\0\0\rSELECT 1\0"


# Ids such as 256 begin with a zero byte.
def prepare_for_mysql(statement, query):
    return f"\x30\0\0\0\x16{query}", f"\f\0\0\1\0\0{chr(statement)}\0\0\1\0\1\0"


def run_for_mysql(statement):
    return f"\n\0\0\0\x17\0{chr(statement)}\0\0\0\1\0\0\0", "\7\0\0\1\0\1\0\2\0\0\0"


@pytest.mark.parametrize(
    "backend, prepare, execute, notice",
    [
        ("PostgreSQL", prepare_for_postgresql, run_for_postgresql, None),
        ("MySQL", prepare_for_mysql, run_for_mysql, "\5\0\0\0\x19\0\3\0\0"),
    ],
    ids=["postgresql", "mysql"],
)
def test_a_prepared_statement_is_one_query(tmp_path, backend, prepare, execute, notice):
    """The first request prepares what the others reuse, and each prepares a third for itself."""
    loop, queries = Loop(), {1: "SELECT a FROM t", 2: "SELECT b FROM t", 3: "DELETE FROM t"}
    for number in range(8):
        loop.move("read", 20, "GET /a HTTP/1.1\r\n\r\n")
        for statement, query in queries.items():
            is_new = number == 0 or statement == 3
            for question, answer in [prepare(statement, query)] * is_new + [execute(statement)]:
                loop.move("write", 10, question)
                loop.now += 900
                loop.move("read", 10, answer)
        if notice:
            loop.move("write", 10, notice)
        loop.move("write", 20, "HTTP/1.1 200 OK\r\n\r\n")
    requests = report("requests", write(tmp_path, "".join(loop.lines)))["requests"]
    assert [each["backend_calls"] for each in requests] == [3] * 8
    for request in requests:
        assert {step["name"] for step in request["critical_path"]} == {
            "GET /a",
            *(f"{backend} {query}" for query in queries.values()),
        }


def test_computing_that_a_runtime_slices_among_threads(tmp_path):
    """While one request computes on either thread in turn, those threads serve others."""
    loop = Loop()
    loop.note("clone(child_stack=0x1000, flags=CLONE_VM|CLONE_THREAD) = 10")

    def begin(fd, target):
        loop.move("read", fd, f"GET /item/{target} HTTP/1.1\r\n\r\n")
        loop.move("write", 10, "*2\r\n$3\r\nGET\r\n$1\r\nk\r\n")
        loop.now += 300
        loop.move("read", 10, ":1\r\n")

    for number in range(1000, 1060):
        loop.thread = 9 + number % 2
        if number == 1020:
            begin(21, 7777)
        begin(20, number)
        if 1020 <= number < 1032:
            loop.now += 15_000
            loop.note("rt_sigreturn({mask=[]}) = 0")
        loop.move("write", 20, "HTTP/1.1 200 OK\r\n\r\n")
        if number == 1031:
            loop.move("write", 21, "HTTP/1.1 200 OK\r\n\r\n")
    requests = list_by_text(write(tmp_path, "".join(loop.lines)))
    causes = {text: each["cause"] for text, each in requests.items() if each["anomalous"]}
    assert causes == {"GET /item/7777": "cpu"}


def test_recognisers_are_rules_of_version_2(tmp_path):
    trace, rules = serve_with(tmp_path, "FETCH blob-12\n"), DATA / "formats/rules-2.json"
    (request, *_) = report("requests", trace, "--rules", rules)["requests"]
    assert "Store FETCH" in [step["name"] for step in request["critical_path"]]
    older = write(
        tmp_path, json.dumps({**json.loads(rules.read_text()), "margay_rules": 1}), "r.json"
    )
    assert "version 2" in refusal("requests", trace, "--rules", older)
