"""The real tracers: recording, probes, and detail that follows a model's predictions."""

import collections
import json
import os
import pathlib
import re
import signal

import pytest

from margay import records, report
from phased import allow_training
from tracing import new_user
from waiting import PATIENCE, wait_for

LEARNING = ("--window", "40ms", "--detail", "phased:detail")
BASE = "phased:fetch,phased:parse,phased:store,phased:warning,phased:retry"


@pytest.fixture
def user():
    with new_user() as user:
        yield user


@pytest.fixture(scope="module")
def model():
    allow_training()
    with new_user() as user:
        user.step_clock()
        assert user.margay("record", "-o", "t", "--", "./phased", 16000, 1)["preset"] == "events"
        assert user.margay("train", "t", *LEARNING, "-o", "model.json")["phase_count"] >= 2
        return (user.home / "model.json").read_text()


def count_calls(trace):
    return collections.Counter(row["name"] for row in records("state", trace))


def assert_tidy(user):
    assert not user.has_daemon() and not list(user.home.glob("*.partial-*"))


def ask(program, count):
    print(count, file=program.stdin, flush=True)
    assert float(program.stdout.readline()) > 0


@pytest.mark.parametrize(
    "program, options, tracer, call, count",
    [
        ("hooks", [], "lttng-ust", "beta", 50),
        ("hooks", ["--tracer", "uftrace"], "uftrace", "beta", 50),
        ("placeholders", [], "uftrace", "beta", 50),
        ("plain", ["--preset", "libcalls"], "uftrace", "fflush", 2),
        ("plain", ["--tracer", "strace"], "strace", "write", 2),
    ],
)
def test_records_what_the_program_did(user, program, options, tracer, call, count):
    made = user.margay("record", *options, "--", f"./calling-{program}", stdin="20\n30\n")
    assert (made["tracer"], made["status"], made["gaps"]) == (tracer, 0, 0)
    assert count_calls(user.home / made["output"])[call] == count
    assert_tidy(user)


def test_libc_and_a_failing_command(user):
    made = user.margay("record", "--preset", "libc", "-o", "t", "--", "ls", "-d", "/nonexistent")
    assert made["status"] == 2
    assert "lttng_ust_libc:malloc" in {row["name"] for row in records("event", user.home / "t")}


@pytest.mark.parametrize("tracer", ["lttng-ust", "uftrace", "strace"])
@pytest.mark.parametrize(
    "stop", [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGTERM)]
)
def test_stopping_keeps_the_trace(user, tracer, stop):
    recorder = user.start(
        "./margay-cli", "record", "--tracer", tracer, "-o", "t", "./calling-hooks"
    )
    ask(recorder, 7)
    if tracer == "uftrace":
        # Once interrupted, it no longer hears of buffers that the program has just begun.
        lists = "t.partial-*/uftrace.data/task.txt"
        wait_for(lambda: any("TASK" in f.read_text() for f in user.home.glob(lists)), "uftrace")
    stop(recorder.pid)
    assert recorder.wait(PATIENCE) == 0, recorder.stderr.read()
    calls = count_calls(user.home / "t")
    assert calls["write"] == 1 if tracer == "strace" else calls["alpha"] == 7
    assert_tidy(user)


def is_traced(process):
    return "TracerPid:\t0" not in pathlib.Path(f"/proc/{process.pid}/status").read_text()


def test_a_running_process_is_recorded_and_goes_on(user):
    program = user.start("./calling-plain")
    ask(program, 1)
    recorder = user.start("./margay-cli", "record", "--pid", program.pid, "-o", "t")
    wait_for(lambda: is_traced(program), "strace")
    for _ in range(4):
        ask(program, 1)
    assert "ptrace_scope" in user.margay("record", "--pid", program.pid, "-o", "u", status=1)
    recorder.terminate()
    assert recorder.wait(PATIENCE) == 0, recorder.stderr.read()
    # The first answer may slip out while strace is still taking hold.
    assert count_calls(user.home / "t")["write"] in (3, 4)
    ask(program, 1)
    assert not is_traced(program)
    assert_tidy(user)


def test_a_duration_ends_the_sampling_of_a_process(user):
    program = user.start("./calling-plain")
    print(10**15, file=program.stdin, flush=True)
    options = "--tracer", "perf", "--duration", "1s", "--pid", program.pid, "-o", "t"
    recorder = user.start("./margay-cli", "record", *options)
    errors = recorder.communicate(timeout=PATIENCE)[1]
    if "perf_event_paranoid" in errors:
        pytest.skip("this kernel lets no user sample")
    assert recorder.returncode == 0 and program.poll() is None, errors
    assert report("info", user.home / "t")["format"].startswith("perf")
    assert_tidy(user)


def test_other_sessions_are_left_alone(user):
    user.start_daemon()
    user.lttng("create", "theirs", "--no-output")
    before = user.lttng("list")
    user.margay("record", "-o", "t", "--", "./calling-hooks", stdin="1\n")
    failure = user.margay("record", "--session", "theirs", "--", "./calling-hooks", status=1)
    assert "already" in failure and user.lttng("list") == before


def test_what_is_missing_is_named(user):
    def explain(*arguments, status=1, **options):
        return user.margay("record", *arguments, status=status, **options)

    missing = explain("./calling-hooks", env={"PATH": "/nonexistent"})
    assert all(f"package {name}" in missing for name in ("lttng-tools", "uftrace", "strace"))
    assert "not a program" in explain("./nonexistent")
    assert "exists already" in explain("-o", "phased", "./calling-hooks")
    assert "cannot be written" in explain("-o", "/nonexistent/t", "./calling-hooks")
    assert "-finstrument-functions" in explain("--tracer", "ust", "--preset", "functions", "true")
    assert "one of calls" in explain("--tracer", "strace", "--preset", "libc", "true", status=2)
    assert "no process 4194304" in explain("--pid", 2**22)
    assert "can attach" in explain("--pid", 1, "--tracer", "uftrace", status=2)
    assert "Name a command" in explain(status=2)
    if not os.path.exists("/var/run/lttng/client-lttng-sessiond"):
        assert re.search(
            "lttng-modules-dkms|group “tracing”", explain("--tracer", "kernel", "true")
        )
    assert_tidy(user)


def test_probes_switch_while_it_runs(user):
    def probe(*arguments):
        listed = user.margay("probe", "--session", "s", *arguments)["probes"]
        return {each["function"] for each in listed if each["on"]}

    options = ("--preset", "probes", "--session", "s", "-o", "t")
    program = user.start("./margay-cli", "record", *options, "./calling-hooks")
    ask(program, 1)
    assert probe("--on", "alpha") == {"alpha"}
    ask(program, 2)
    assert probe("--on", "gamma*") == probe() == {"alpha", "gamma_ray"}
    ask(program, 4)
    assert probe("--off", "alpha") == {"gamma_ray"}
    ask(program, 8)
    assert probe("--on", "*", "--off", "gamma_ray") == probe() == {"alpha", "beta", "main"}
    ask(program, 16)
    assert probe("--off", "*") == set()
    ask(program, 32)
    assert "“malloc”" in user.margay("probe", "--session", "s", "--on", "malloc", status=1)
    assert "no LTTng session" in user.margay("probe", "--session", "u", "--on", "beta", status=1)
    program.communicate()
    assert count_calls(user.home / "t") == {"alpha": 22, "beta": 16, "gamma_ray": 12}


def assert_detail_follows_bursts(trace):
    ticks = collections.defaultdict(set)
    for row in records("event", trace):
        ticks[row["name"]].add(json.loads(row["fields"] or "{}").get("tick"))
    bursts, details = ticks["phased:retry"], ticks["phased:detail"]
    assert len(bursts) >= 200 and len(bursts & details) >= 0.7 * len(bursts)
    assert len(details) <= 0.3 * len(ticks["phased:fetch"])


def steer_without_a_break(user):
    """A stream breaks if a packet overtakes its metadata, and then lacks recorded events."""
    command = "./phased", 9000, 2, "steered"
    for trace in ("t1", "t2", "t3"):
        found = user.margay("adapt", "--model", "m", "--trace", trace, "--", *command)
        if found["breaks"] == 0:
            return found, user.home / trace
    pytest.fail("three streams in a row broke off")


def list_verdicts(found):
    return [(each["phase"], each["outlier"], each["outcome"]) for each in found["windows"]]


def test_a_command_under_the_policy(user, model):
    (user.home / "m").write_text(model)
    user.step_clock()
    found, trace = steer_without_a_break(user)
    assert found["live_timer_ns"] == 4 * 10**6 and found["switches"] >= 8
    assert found["reaction_ns"] > 0 and found["lost_events"] == 0
    assert_detail_follows_bursts(trace)
    # The stream gave the same windows as its recording does, until the command ended. It cannot
    # end before window 200 is judged, since it waits for detail to go off at tick 8,600.
    live = list_verdicts(found)
    replayed = list_verdicts(report("adapt", "--model", user.home / "m", "--replay", trace))
    count = min(len(live), len(replayed))
    assert count > 200 and live[:count] == replayed[:count]
    assert_tidy(user)


def test_the_command_starts_once_its_stream_is_followed(user, model):
    (user.home / "m").write_text(model)
    command = "sh", "-c", "echo Started >&2; exec ./phased 100 1"
    steering = user.start("./margay-cli", "adapt", "--model", "m", "--trace", "t", "--", *command)
    errors = steering.communicate(timeout=200)[1]
    assert steering.returncode == 0 and errors.index("Following") < errors.index("Started"), errors


def list_rules(user):
    return re.findall(r"(\S+) .*\[(\w+abled)\](.*)", user.lttng("list", "s").split("rules:")[1])


def create_live_session(user):
    user.start_daemon()
    user.lttng("create", "s", "--live=4000", *user.start_relay())
    user.lttng("enable-event", "-u", BASE)
    user.lttng("add-context", "-u", "-t", "vtid")
    user.lttng("start")


def start_steering(user, model, *options):
    (user.home / "m").write_text(model)
    steering = user.start("./margay-cli", "adapt", "--model", "m", "--session", "s", *options)
    assert "Following" in steering.stderr.readline()
    return steering


def test_an_existing_session_is_steered_and_restored(user, model):
    user.step_clock()
    create_live_session(user)
    user.lttng(
        "enable-event", "-u", "phased:detail", "--filter", "tick >= 0", "--loglevel", "DEBUG"
    )
    user.lttng("enable-event", "-u", "phased:other")
    user.lttng("disable-event", "-u", "phased:other")
    before = list_rules(user)
    steering = start_steering(user, model, "--detail", "phased:detail", "--detail", "phased:other")
    user.run("./phased", 9000, 3, "steered")
    os.killpg(steering.pid, signal.SIGINT)
    output, errors = steering.communicate()
    assert "Reaction time" in output and steering.returncode == 0, errors
    assert list_rules(user) == before and len(before) == 7
    user.lttng("destroy")
    assert_detail_follows_bursts(user.home / "relayed")


def test_a_broken_stream_is_joined_again(user, model):
    user.step_clock()
    create_live_session(user)
    steering = start_steering(user, model, "--json")
    user.run("./phased", 300, 1)
    tasks = pathlib.Path(f"/proc/{steering.pid}/task")
    (decoder,) = " ".join(each.read_text() for each in tasks.glob("*/children")).split()
    os.kill(int(decoder), signal.SIGKILL)
    assert "joined again" in steering.stderr.readline()
    user.run("./phased", 9000, 3, "steered")
    user.lttng("destroy")
    assert json.loads(steering.communicate()[0])["breaks"] >= 1
    assert_detail_follows_bursts(user.home / "relayed")


def test_a_relay_that_has_gone_ends_the_run(user, model):
    create_live_session(user)
    steering = start_steering(user, model)
    user.run("./phased", 300, 1)
    user.relay.terminate()
    assert "lttng-relayd" in steering.communicate(timeout=PATIENCE)[1] and steering.returncode == 1


def test_sessions_that_do_not_suit(user, model):
    def explain(*options):
        return user.margay("adapt", "--model", "m", "--session", "s", *options, status=1)

    (user.home / "m").write_text(model)
    assert "no LTTng session" in explain()
    user.start_daemon()
    user.lttng("create", "s", "--no-output")
    assert "--live=4000" in explain()
    user.lttng("destroy")
    user.lttng("create", "s", "--live", *user.start_relay())
    user.lttng("enable-event", "-u", "phased:*")
    assert "all the time" in explain()
    user.lttng("disable-event", "-u", "phased:*")
    # Listing this rule crashes the daemon of lttng-tools 2.13.9.
    user.lttng("enable-event", "-u", "*", "--exclude", "phased:detail")
    user.lttng("start")
    steering = user.start("./margay-cli", "adapt", "--model", "m", "--session", "s")
    assert "will come late" in steering.stderr.readline()
    assert "Following" in steering.stderr.readline()
    user.run("./phased", 50, 1)
    user.lttng("destroy")
    assert steering.wait(PATIENCE) == 0 and user.has_daemon()
