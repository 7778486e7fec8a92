"""Requests: the recorded stacks against their truth, and imagined ones for each way of passing work
on."""

import json
import lzma
import os
import pathlib
import random

import pytest
from PIL import Image

import truth
from kernel import STEP, Clock, Host, Strace, connect, serve
from margay import DATA, ROOT, SAMPLE, refusal, report, rows, run, unpack, write

WEB = ROOT / "data/samples/web-3tier-smp.tar.xz"
ECHO = DATA / "strace/echo.strace.xz"
RULES = DATA / "formats/rules-1.json"
LARGE = pathlib.Path(os.environ.get("MARGAY_TRACES") or "/nonexistent")
needs_large = pytest.mark.skipif(not LARGE.exists(), reason="MARGAY_TRACES is not set")
MS = 10**6


def in_order(*arguments):
    return sorted(report("requests", *arguments)["requests"], key=lambda request: request["id"])


def threads(*arguments):
    """The threads of each whole request, in the order in which they joined it."""
    return [
        list(dict.fromkeys(part["tid"] for part in request["slices"]))
        for request in in_order(*arguments)
        if not request["partial"]
    ]


def check_targets(folder, ranked, named):
    figures = truth.judge(folder)
    assert figures["mapped"] >= 0.98 and figures["tasks"] >= 0.95, figures
    assert figures["ranked"] >= ranked and figures["named"] >= named, figures
    assert figures["pure"] >= 0.95 and figures["clusters"] <= 20, figures


def test_sample_agrees_with_its_truth(tmp_path):
    folder = unpack(WEB, tmp_path)
    write(folder, lzma.open(DATA / "ctf/web-3tier-smp-truth.csv.xz").read(), "truth.csv")
    check_targets(folder, 0.8, 0.8)


def test_odd_requests_of_a_kernel_trace_lead_the_findings():
    findings = report("findings", WEB)["findings"]
    assert [each["sort"] == "odd-requests" for each in findings[:4]] == [True] * 3 + [False]
    for each, fault in zip(findings, ["on a CPU", "for mariadbd", "more newfstatat calls"]):
        assert fault in each["summary"]


def test_no_finding_sets_two_invisible_shares_against_each_other():
    for each in report("findings", ROOT / "data/samples/web-phases.tar.xz")["findings"]:
        assert each["summary"].count("< 0.1 %") < 2


@needs_large
@pytest.mark.parametrize("name, ranked, named", [("3tier", 0.9, 0.85), ("3tier-subtle", 0.8, 0.8)])
def test_large_stacks_agree_with_their_truth(name, ranked, named):
    check_targets(LARGE / "kernel" / f"web-{name}", ranked, named)


@needs_large
def test_keep_alive_requests_of_a_server_alone():
    assert len(rows("requests", LARGE / "kernel/web-phases", "--csv")) == 19239


@needs_large
def test_recorded_hosts_get_an_offset():
    result = report("requests", LARGE / "public/tracecompass-test-traces/synctraces")
    first, second = result["hosts"]
    assert (first["offset_ns"], second["packets"], result["requests"]) == (0, 46, [])
    assert 0 < second["error_ns"] < MS < abs(second["offset_ns"])


def test_slices_and_paths_are_sound():
    requests = in_order(WEB)
    busy = {}
    for request in requests:
        assert sum(request["path_ns"].values()) == request["latency_ns"]
        assert sum(request["calls_by_class"].values()) == request["calls"]
        assert (request["cluster"] == 0) == request["partial"]
        for part in request["slices"]:
            assert request["start_ns"] <= part["start_ns"] <= part["end_ns"] <= request["end_ns"]
            busy.setdefault(part["resource"], []).append((part["start_ns"], part["end_ns"]))
    for spans in map(sorted, busy.values()):
        assert all(first[1] <= second[0] for first, second in zip(spans, spans[1:]))
    worst = max(requests, key=lambda request: request["score"])
    path = report("requests", WEB, "--request", worst["id"])["path"]
    assert path[0]["start_ns"] == worst["start_ns"]
    assert all(a["start_ns"] + a["duration_ns"] == b["start_ns"] for a, b in zip(path, path[1:]))
    assert worst["summary"].startswith("waited 395 ms for mariadbd, usually 4")


@pytest.mark.parametrize("trace", [ECHO, DATA / "strace/echo-ff.tar.xz"])
def test_those_that_sleep_with_the_lock_come_before_those_that_wait_for_it(trace):
    requests = report("requests", trace)["requests"]
    assert len(requests) == 120
    assert [(each["cause"], each["call"]) for each in requests[:13]] == [
        ("slow-call", "clock_nanosleep")
    ] * 12 + [("slow-call", "futex")]


@pytest.mark.parametrize(
    "trace", [DATA / "strace/pipeline-stderr.strace.xz", DATA / "json/pipeline-libcalls.json.xz"]
)
def test_slow_messages_of_a_pipeline(trace):
    requests = report("requests", trace)["requests"]
    assert sorted(request["id"] for request in requests[:10]) == list(range(10, 101, 10))
    assert [len(each) for each in threads(trace)] == [3] * 100


def test_causes_and_bystanders(tmp_path):
    host = Host(Clock())
    holder = host.thread("holder", 9)

    def work(number, server):
        for _ in range(300 if number == 5 else 3):
            server.call("newfstatat")
        server.enter("flock", fd=7)
        if number in (10, 25):
            if number == 25:
                holder.switch_out(is_runnable=True)
            server.switch_out()
            host.clock.tick(8 * MS)
            holder.wake(server)
        server.leave()
        if number == 20:
            server.switch_out(is_runnable=True)
        host.clock.tick({15: 4 * MS, 20: 40 * MS}.get(number, 0))

    serve(host, 40, work)
    requests = report("requests", host.write(tmp_path / "t"))["requests"]
    found = {each["id"] - 1: each for each in requests if each["cause"]}
    assert {number: each["cause"] for number, each in found.items()} == {
        5: "more-calls",
        10: "slow-call",
        15: "cpu",
        20: "waiting-for-cpu",
        25: "waiting-for-cpu",
    }
    assert {each["id"] - 1 for each in requests[:3]} == {5, 10, 15}
    assert found[5]["summary"] == "297 more newfstatat calls in server, on top of the usual 3"
    assert found[10]["summary"].endswith("8.01 ms in flock, usually 0, until holder (9) woke it")
    assert found[20]["path_ns"]["waiting_for_cpu"] > 40 * MS


def test_kinds_that_differ_in_counts_alone_are_clusters(tmp_path):
    host = Host(Clock())
    serve(host, 60, lambda n, server: [server.call("getdents64") for _ in range(1 + n % 2 * 30)])
    result = report("requests", host.write(tmp_path / "t"))
    assert [(each["name"], each["count"], each["anomalous"]) for each in result["clusters"]] == [
        ("server", 30, 0),
        ("server (getdents64 ×31)", 30, 0),
    ]


def test_at_most_twenty_clusters(tmp_path):
    host = Host(Clock())
    serve(host, 300, lambda n, server: [server.call(f"call{n % 30}x{i}") for i in range(9)])
    assert 10 < len(report("requests", host.write(tmp_path / "t"))["clusters"]) <= 20


def tcp(fd, own, peer):
    return f"{fd}<TCP:[127.0.0.1:{own}->127.0.0.1:{peer}]>"


def test_event_loop_with_answers_out_of_order_on_old_connections(tmp_path):
    trace = Strace()
    for _ in range(5):
        for client in (1, 2):
            trace.call(client, f"write({tcp(3, 40000 + client, 80)})", 9)
        trace.call(10, "epoll_wait(3)", 2, waits=True)
        for client in (1, 2):
            trace.call(10, f"read({tcp(4 + client, 80, 40000 + client)})", 9)
            trace.call(10, f"write({tcp(7 + client, 50000 + client, 81)})", 5)
        for client in (2, 1):
            trace.call(20 + client, f"read({tcp(3, 81, 50000 + client)})", 5, waits=True)
            trace.call(20 + client, f"write({tcp(3, 81, 50000 + client)})", 7)
            trace.call(10, "epoll_wait(3)", 1, waits=True)
            trace.call(10, f"read({tcp(7 + client, 50000 + client, 81)})", 7)
        for client in (1, 2):
            trace.call(10, f"write({tcp(4 + client, 80, 40000 + client)})", 3)
            trace.call(client, f"read({tcp(3, 40000 + client, 80)})", 3, waits=True)
    assert threads(trace.write(tmp_path / "t")) == [[1, 10, 21], [2, 10, 22]] * 5


def test_pool_threads_are_handed_work_and_lock_waiters_are_not(tmp_path):
    host = Host(Clock())
    pool = [host.thread("server", tid, 2) for tid in (11, 12)]
    stranger = host.thread("server", 13, 2)

    def hand(waker, woken):
        waker.enter("futex", op=129, uaddr=8)
        waker.wake(woken)
        waker.leave(1)
        woken.leave()

    def work(number, server):
        for thread in (pool[number % 2], stranger):
            thread.block("futex", op=137, uaddr=8, val=0)
            hand(server, thread)
        server.block("futex", op=137, uaddr=16, val=0)
        host.clock.tick(5 * MS * (number == 7))
        hand(pool[number % 2], server)

    serve(host, 10, work)
    folder = host.write(tmp_path / "t")
    assert threads(folder) == [[1, 2, 11], [1, 2, 12]] * 5
    path = report("requests", folder, "--request", 8)["path"]
    assert max(path, key=lambda stretch: stretch["duration_ns"])["tid"] == 12


def test_descriptors_through_dup_fork_close_and_reuse(tmp_path):
    host = Host(Clock())

    def work(number, server):
        child = host.thread("filter", 100 + number)
        server.enter("pipe2")
        server.leave(fildes="[5, 6]")
        server.enter("clone")
        server.emit("sched_process_fork", child_tid=child.tid, child_pid=child.tid)
        server.leave(7)  # as in a container
        server.call("close", fd=6)
        server.call("openat", 6)
        server.send(6, 99)
        server.block("read", fd=5)
        child.call("dup2", 1, oldfd=6, newfd=1)
        child.call("fcntl", 9, fd=1, cmd=1030)
        host.clock.tick(MS)
        child.send(9, 20, server)
        child.enter("exit_group")
        server.leave(20)

    serve(host, 6, work)
    folder = host.write(tmp_path / "t")
    assert threads(folder) == [[1, 2, 100 + number] for number in range(6)]
    assert all(request["path_ns"]["blocked"] < MS / 10 for request in in_order(folder))


def test_old_unix_sockets_are_paired_by_whom_they_wake(tmp_path):
    host = Host(Clock())
    stores = [host.thread("store", tid) for tid in (31, 32)]

    def work(number, server):
        store, fd = stores[number % 2], 20 + number % 2
        store.block("read", fd=8)
        server.send(fd, 11, store)
        server.block("read", fd=fd)
        store.leave(11)
        store.send(8, 4, server)
        server.leave(4)

    serve(host, 6, work)
    assert threads(host.write(tmp_path / "t")) == [[1, 2, 31], [1, 2, 32]] * 3


def test_client_started_within_a_request_does_not_glue_its_own(tmp_path):
    trace = Strace()
    trace.call(5, "read(0<pipe:[1]>)", 9)
    trace.call(5, "clone(child_stack=NULL)", 6)
    for _ in range(40):
        trace.call(6, f"write({tcp(3, 40000, 80)})", 9)
        trace.call(7, f"read({tcp(3, 80, 40000)})", 9, waits=True)
        trace.call(7, f"write({tcp(3, 80, 40000)})", 9)
        trace.call(6, f"read({tcp(3, 40000, 80)})", 9, waits=True)
    assert threads(trace.write(tmp_path / "t")).count([6, 7]) == 40


def test_accept_does_not_take_a_connect_that_left_the_trace(tmp_path):
    host = Host(Clock())
    workers = [host.thread("web", tid) for tid in (1, 2)]
    for _ in range(4):
        for worker in workers:
            worker.enter("accept4", fd=3)
            worker.leave(4, family=2, sport=40000)
            worker.call("read", 9, fd=4)
            worker.call("connect", fd=5, family=2, dport=3306)
        for worker in workers:
            worker.call("close", fd=5)
            worker.send(4, 9)
            worker.call("close", fd=4)
    assert threads(host.write(tmp_path / "t")) == [[1], [2]] * 4


def test_hosts_are_joined_and_their_clocks_set(tmp_path):
    clock = Clock()
    near, far = Host(clock, "near"), Host(clock, "far", offset=-700 * MS)
    client, server = near.thread("client", 1), far.thread("server", 2)
    client.call("nanosleep")
    for number in range(8):
        client.enter("connect", fd=3, family=2, dport=80)
        client.packet("net_dev_queue", 40000 + number, 80, 100 + number)
        server.packet("net_if_receive_skb", 40000 + number, 80, 100 + number, 3 * STEP)
        server.packet("net_dev_queue", 80, 40000 + number, 200 + number)
        client.packet("net_if_receive_skb", 80, 40000 + number, 200 + number, 3 * STEP)
        client.leave()
        client.send(3, 9)
        server.enter("accept4", fd=3)
        server.leave(4, family=2, sport=40000 + number)
        server.call("read", 9, fd=4)
        server.send(4, 9)
        client.call("read", 9, fd=3)
        client.call("close", fd=3)
    traces = near.write(tmp_path / "near"), far.write(tmp_path / "far"), "--merge"
    first, second = report("requests", *traces)["hosts"]
    sign = 1 if first["host"] == "near" else -1
    assert (sign * second["offset_ns"], second["error_ns"]) == (700 * MS, 3 * STEP)
    assert threads(*traces) == [[1, 2]] * 8


def test_requests_at_the_edges_and_across_losses_are_partial(tmp_path):
    host = Host(Clock())
    late = host.thread("server", 3)
    late.enter("write", fd=9)
    late.packet("net_dev_queue", 80, 39999, 1)
    late.leave(5)
    serve(host, 8, lambda *_: None)
    client, server = host.thread("client", 1), host.thread("server", 2)
    server.block("accept4", fd=3)
    connect(client, server, 50000)
    client.send(3, 5)
    requests = in_order(host.write(tmp_path / "t"))
    assert [request["partial"] for request in requests] == [True] + [False] * 8 + [True]
    assert [(each["score"], each["cause"]) for each in requests[::9]] == [(0, None)] * 2
    lossy = report("requests", DATA / "ctf/lost-events.tar.xz")
    assert {request["partial"] for request in lossy["requests"]} == {True}
    assert "sched_waking" in lossy["notes"][0] and "lost events" in lossy["notes"][1]


def test_range_takes_those_that_start_in_it():
    wanted = [each["start_ns"] for each in in_order(ECHO) if 50 * MS <= each["start_ns"] < 200 * MS]
    assert [r["start_ns"] for r in in_order(ECHO, "--from", "50ms", "--to", "200ms")] == wanted


def test_two_runs_are_matched_by_cluster(tmp_path):
    def record(name, n_stats, extra_kind):
        host = Host(Clock())

        def work(number, server):
            kind = ["newfstatat", "getdents64", extra_kind][number % 3]
            for index in range(n_stats if kind == "newfstatat" else 12):
                server.call(kind + ("" if index > 6 else f"_{index}") * (kind != "newfstatat"))

        serve(host, 30, work)
        return host.write(tmp_path / name)

    changes = report("requests", record("a", 2, "gone"), record("b", 52, "new"))["changes"]
    assert changes[0]["b_mean_ns"] - changes[0]["a_mean_ns"] == 50 * 2 * STEP
    assert changes[0]["summary"].endswith("newfstatat calls in server: 2.0 → 52.0")
    assert {each["summary"] for each in changes[1:]} == {"only in A", "only in B", "no change"}


def test_requests_as_groups():
    requests = [each for each in in_order(WEB) if each["cluster"] == 2]
    odd = [each for each in requests if each["score"] >= 5]
    groups = "--a", "rest, cluster=2", "--b", "cluster=2, score>=5"
    result = report("diff", WEB, "--each", "request", *groups)
    assert (result["a_count"], result["b_count"]) == (len(requests) - len(odd), len(odd))
    assert result["b_mean_ns"] == round(sum(each["latency_ns"] for each in odd) / len(odd))
    assert ["mariadbd", "futex", "Blocked"] in [each["path"] for each in result["paths"][:3]]


def write_jobs(folder):
    host = Host(Clock())
    boss, workers = host.thread("boss", 1), [host.thread("worker", tid) for tid in (2, 3)]
    for job in (1, 3, 5):
        boss.emit("push", item=job)
        boss.emit("push", item=job + 1)
        host.clock.tick(2 * MS * (job == 5))
        for worker, own in zip(workers, (job + 1, job)):
            worker.emit("job_start", job=own)
            worker.emit("job_done", job=own)
    boss.emit("job_start", job=8)
    workers[0].emit("job_start", job=0)
    return host.write(folder / "jobs")


def test_rules_of_ones_own(tmp_path):
    jobs = write_jobs(tmp_path)
    assert "rules of your own" in refusal("requests", jobs)
    assert threads(jobs, "--rules", RULES) == [[1, 3], [1, 2]] * 2 + [[2], [3]]
    saved = write(tmp_path, RULES.read_text().replace("\n", "\r\n").encode("utf-16"), "rules")
    assert threads(jobs, "--rules", saved) == threads(jobs, "--rules", RULES)


def test_marker_on_a_function(tmp_path):
    rule = {"name": "request", "begin": "handle_request", "end": "handle_request"}
    rules = write(tmp_path, json.dumps({"margay_rules": 1, "markers": [rule]}))
    server = ROOT / "data/samples/server-v1.tar.xz"
    calls = report("executions", server, "--function", "handle_request")["executions"]
    assert [(r["start_ns"], r["latency_ns"]) for r in in_order(server, "--rules", rules)] == [
        (call["start_ns"], call["duration_ns"]) for call in calls
    ]


def test_built_in_rule_is_replaced_by_name(tmp_path):
    rules = write(tmp_path, '{"margay_rules": 1, "causality": [{"name": "child", "off": true}]}')
    names = [each["name"] for each in report("requests", WEB, "--rules", rules)["clusters"]]
    assert "apache2 → mariadbd" in names and "apache2 → tr" not in names


@pytest.mark.parametrize(
    "section, rule, words",
    [
        ("markers", {"begin": "a"}, "rule 1 of “markers”, field “name”"),
        ("markers", {"name": "m", "start": "a"}, "rule “m”, field “start”: there is no such"),
        ("markers", {"name": "m", "end": []}, "rule “m”, field “end”"),
        ("markers", {"name": "m", "end": "a", "closes": 1}, "field “closes”: give one of: at-once"),
        ("markers", {"name": "m", "end": {"events": "a", "where": {"fd": 1.5}}}, "field “fd”"),
        ("causality", {"name": "c", "cause": "a"}, "rule “c”, field “effect”"),
        ("causality", {"name": "c", "cause": "a", "effect": "b", "within": "5"}, "“within”"),
        ("descriptors", {"name": "\x1b", "calls": "a"}, "rule “\\x1b”, field “does”"),
        ("rules", {}, "field “rules”"),
    ],
)
def test_errors_name_the_rule_and_the_field(tmp_path, section, rule, words):
    rules = write(tmp_path, json.dumps({"margay_rules": 1, section: [rule]}), "mine.json")
    message = refusal("requests", ECHO, "--rules", rules)
    assert "mine.json" in message and words in message


@pytest.mark.parametrize(
    "text, words",
    [("", "margay_rules"), ('{"margay_rules": 3}', "later Margay"), ("{,", "not valid JSON")],
)
def test_files_that_are_no_rules(tmp_path, text, words):
    assert words in refusal("requests", ECHO, "--rules", write(tmp_path, text))


def test_what_is_missing_is_named():
    assert "enable all system calls, sched_switch" in refusal("requests", SAMPLE)
    assert "cannot be read" in refusal("requests", ECHO, "--rules", "/nonexistent")
    assert "no request 121" in refusal("requests", ECHO, "--request", 121)


def test_waterfall_of_a_sleeper_is_mostly_blocked(tmp_path):
    def count(colour, *options):
        run("render", ECHO, "-o", tmp_path / "figure.png", *options)
        return list(Image.open(tmp_path / "figure.png").convert("RGB").getdata()).count(colour)

    blocked, first_cluster = (0xCC, 0x79, 0xA7), (0x00, 0x72, 0xB2)
    typical = report("requests", ECHO)["clusters"][0]["typical"]
    usual = count(blocked, "--view", "waterfall", "--request", typical)
    assert count(blocked, "--view", "waterfall") > 1.5 * usual > 0
    assert count(first_cluster, "--view", "requests") > 120 * 6


@pytest.mark.parametrize("seed", range(6))
def test_calls_in_any_order_give_sound_requests(tmp_path, seed):
    chance = random.Random(seed)
    host = Host(Clock())
    tasks = [host.thread(f"p{tid // 2}", tid, tid // 2 * 2) for tid in range(2, 8)]
    calls = "read read write write recvfrom accept4 connect close poll futex clone wait4 pipe2 dup2"
    for _ in range(4000):
        task, other, fd = *chance.choices(tasks, k=2), chance.randrange(4)
        name = chance.choice(calls.split() + ["eventfd2", "socket", "nanosleep"])
        chance.choice(
            [
                lambda: task.enter(name, fd=fd, oldfd=fd, op=chance.choice([1, 9]), family=2),
                lambda: task.open and task.leave(chance.randrange(-1, 8), fildes=f"[{fd}, 1]"),
                lambda: task.wake(other) if fd else task.switch_out(),
            ]
        )()
    folder = host.write(tmp_path / "t")
    requests = in_order(folder)
    assert len(requests) > 5
    assert all(sum(each["path_ns"].values()) == each["latency_ns"] for each in requests)
    run("render", folder, "--view", "waterfall", "-o", tmp_path / "figure.png")
    run("diff", folder, "--each", "request")
