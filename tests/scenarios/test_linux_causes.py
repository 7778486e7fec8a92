"""Who waits for whom among processes under strace, and among threads in a kernel trace."""

import re

import pytest

from margay import DATA, SEEDS, refusal, report, run, write

BUILD = DATA / "strace/make.strace.xz"
MS = 10**6


def causes(trace):
    return [each for each in report("findings", trace)["findings"] if each["sort"] == "cause"]


def waits(trace, *options):
    """In milliseconds, by thread id, call and pattern. The books must balance."""
    found = report("waits", trace, *options)
    assert sum(cause["cost_ns"] for cause in found["causes"]) == found["waiting_ns"]
    replay = report("what-if", trace, *options)
    assert replay["predicted_ns"] == replay["duration_ns"]
    return {
        (int(wait["resource"].split()[-1].strip("()")), wait["kind"], wait["pattern"]): round(
            wait["waiting_ns"] / MS
        )
        for wait in found["waits"]
        if wait["waiting_ns"] >= MS
    }


def strace(folder, *calls):
    """A call is its thread, its first and last milliseconds, and its text."""
    lines, now = [], 0
    for tid, start, end, text in sorted(calls, key=lambda call: call[1]):
        now = max(now + 0.001, start)
        length = max(end - now, 0.001)
        lines.append(f"{tid} {1700000000 + now / 1000:.6f} {text} <{length / 1000:.6f}>\n")
    return write(folder, "".join(lines))


def runs(tid, time, command):
    words = ", ".join(f'"{word}"' for word in command.split())
    return (tid, time, time, f'execve("/bin/{command.split()[0]}", [{words}], 0x7f) = 0')


def forks(tid, time, child, flags="SIGCHLD"):
    return (tid, time, time, f"clone(child_stack=NULL, flags={flags}) = {child}")


def exits(tid, time):
    return (tid, time, time, "exit_group(0) = ?")


def reaps(tid, start, end, child):
    return (tid, start, end, f"wait4(-1, NULL, 0, NULL) = {child}")


def job(parent, tid, start, end, command):
    return [forks(parent, start, tid), runs(tid, start, command), exits(tid, end)]


def test_a_build_names_its_slow_compile_and_its_sleep():
    findings = report("findings", BUILD)["findings"]
    assert [each["resources"] for each in findings] == [
        ["/cc1plus (31036)/cc1plus (31036)"],
        ["/sleep (31190)/sleep (31190)"],
    ]
    assert "“cc1plus … lexer.cpp”" in findings[0]["summary"]
    assert findings[1]["command"] == "sleep 1.5"
    # Measured by building again with each one fixed.
    assert [each["gain_ns"] for each in findings] == pytest.approx([1952e6, 1497e6], rel=0.15)
    path = report("waits", BUILD)["critical_path"]
    commands = {leg["command"] for leg in path}
    assert "sleep 1.5" in commands and "sleep 2" not in commands and len(path) < 30
    assert waits(BUILD)[31031, "pselect6", "child"] > 100


def test_the_tree_of_a_build():
    tree = report("processes", BUILD)["processes"]
    assert [(each["pid"], each["parent"], each["depth"]) for each in tree[:5]] == [
        (31031, None, 0),
        (31032, 31031, 1),
        (31033, 31031, 1),
        (31036, 31033, 2),
        (31173, 31033, 2),
    ]
    assert (len(tree), tree[2]["command"]) == (21, "g++ -O2 -c lexer.cpp -o lexer.o")
    assert tree[3]["computing_ns"] > 2000 * MS > 100 * tree[1]["computing_ns"]
    assert tree[0]["outcome"] == "exited with 0"
    assert "    sleep 1.5" in run("processes", BUILD).stdout
    assert "strace -f" in refusal("processes", SEEDS / "pj-dump" / "seed")


def test_command_lines(tmp_path):
    trace = strace(
        tmp_path,
        (1, 0, 0, 'execve("/bin/sh", ["sh", "a\\"], \\303\\251"..., ...], 0x7f) = 0'),
        forks(1, 1, 2),
        (2, 2, 2, 'execve("/bin/no", ["no"], 0x7f) = -1 ENOENT (No such file or directory)'),
        runs(1, 3, "last"),
    )
    found = [each["command"] for each in report("processes", trace)["processes"]]
    assert found == ["last", 'sh a"], é... ...']


@pytest.mark.parametrize(
    "tool, reads, gain", [("make", "x", 600), ("make", "o", 200), ("sh", "x", 200)]
)
def test_a_job_needs_only_what_set_it_off_and_what_it_reads(tmp_path, tool, reads, gain):
    trace = strace(
        tmp_path,
        runs(1, 0, tool),
        *job(1, 2, 0, 1000, "slow"),
        *job(1, 3, 0, 800, "other"),
        (3, 5, 5, 'openat(AT_FDCWD, "out/o", O_WRONLY|O_CREAT, 0666) = 3'),
        reaps(1, 0, 800, 3),
        reaps(1, 800, 1000, 2),
        *job(1, 4, 1000, 1400, "link"),
        (4, 1005, 1005, f'openat(AT_FDCWD, "{reads}", O_RDONLY) = 3'),
        reaps(1, 1000, 1400, 4),
        exits(1, 1400),
    )
    assert {each["command"]: round(each["gain_ns"] / MS) for each in causes(trace)}["slow"] == gain


def pipe(folder, *calls):
    """Thread 2 writes to thread 1."""
    return strace(folder, (1, 0, 0, "pipe([3, 4]) = 0"), forks(1, 1, 2), runs(2, 2, "w"), *calls)


@pytest.mark.parametrize(
    "calls, found",
    [
        (
            [(1, 10, 51, 'read(3, "a", 9) = 1'), (2, 50, 51, 'write(4, "a", 1) = 1')],
            {(1, "read", "late-sender"): 40},
        ),
        (
            [(1, 10, 49.9, 'read(3, "a", 9) = 1'), (2, 50, 51, 'write(4, "a", 1) = 1')],
            {(1, "read", "late-sender"): 40},
        ),
        (
            [
                (1, 10, 51, "poll([{fd=3}], 1, -1) = 1 ([{fd=3, revents=POLLIN}])"),
                (2, 50, 51, 'write(4, "a", 1) = 1'),
                (1, 52, 52, 'read(3, "a", 9) = 1'),
            ],
            {(1, "poll", "late-sender"): 40},
        ),
        (
            [
                (1, 10, 51, "poll([{fd=3}], 1, 41) = 0 (Timeout)"),
                (2, 50, 51, 'write(4, "a", 1) = 1'),
                (1, 52, 52, 'read(3, "a", 9) = 1'),
            ],
            {},
        ),
        ([(1, 10, 51, 'read(3, "", 9) = 0'), exits(2, 50)], {(1, "read", "late-sender"): 40}),
        (
            [(2, 10, 51, 'write(4, "a"..., 99999) = 99999'), (1, 50, 51, 'read(3, "a", 9) = 9')],
            {(2, "write", "late-receiver"): 40},
        ),
        (
            [
                (1, 10, 51, "rt_sigsuspend([], 8) = ? ERESTARTNOHAND (To be restarted)"),
                exits(2, 50),
                (1, 52, 52, "waitid(P_ALL, 0, {si_code=CLD_EXITED, si_pid=2}, WEXITED, NULL) = 0"),
            ],
            {(1, "rt_sigsuspend", "child"): 40},
        ),
        (
            [
                (2, 10, 51, "nanosleep({tv_sec=9}, NULL) = ? ERESTART_RESTARTBLOCK (Interrupted)"),
                (1, 50, 50, "kill(2, SIGTERM) = 0"),
            ],
            {(2, "nanosleep", "wake-up"): 40},
        ),
    ],
    ids=["read", "short-duration", "poll", "timeout", "end", "full", "sigchld", "kill"],
)
def test_what_releases_a_call(tmp_path, calls, found):
    assert waits(pipe(tmp_path, *calls)) == found


def test_futexes_and_joins(tmp_path):
    trace = strace(
        tmp_path,
        forks(1, 0, 2, "CLONE_THREAD"),
        (1, 10, 51, "futex(0x10, FUTEX_WAIT_PRIVATE, 0, NULL) = 0"),
        (2, 20, 20, "futex(0x20, FUTEX_WAKE_PRIVATE, 1) = 1"),
        (2, 50, 51, "futex(0x10, FUTEX_WAKE_PRIVATE, 1) = 1"),
        (1, 60, 91, "futex(0x30, FUTEX_WAIT_BITSET|FUTEX_CLOCK_REALTIME, 2, NULL) = 0"),
        (2, 90, 90, "exit(0) = ?"),
    )
    assert waits(trace) == {(1, "futex", "wake-up"): 40, (1, "futex", "child"): 30}


def test_a_trace_of_process_calls_alone(tmp_path):
    trace = strace(tmp_path, *job(1, 2, 0, 500, "slow"), reaps(1, 501, 501, 2), exits(1, 502))
    assert [each["command"] for each in causes(trace)] == ["slow"]
    untimed = write(tmp_path, re.sub(" <.*>", "", trace.read_text()), "untimed")
    assert [each["command"] for each in causes(untimed)] == ["slow"]


def test_a_call_that_the_user_calls_a_wait(tmp_path):
    trace = pipe(tmp_path, (2, 10, 50, "flock(5, LOCK_EX) = 0"))
    assert waits(trace, "--wait-kind", "flock") == {(2, "flock", "outside"): 40}


def test_a_client_that_paces_itself_is_no_cause(tmp_path):
    naps = [(2, 10 * i, 10 * i + 9, "nanosleep({tv_nsec=9000000}, NULL) = 0") for i in range(1, 20)]
    calls = [*job(1, 2, 0, 200, "load"), *naps, reaps(1, 0, 200, 2)]
    assert len(causes(strace(tmp_path, *calls))) == 1
    assert causes(strace(tmp_path, *calls, (2, 1, 1, "connect(3, {}, 16) = 0"))) == []


def switch(old, state, new):
    return (
        f"sched_switch: prev_comm=t{old} prev_pid={old} prev_prio=120 prev_state={state} ==> "
        f"next_comm=t{new} next_pid={new} next_prio=120"
    )


def kernel(folder, *wake_up):
    """Thread 1 waits for 2, which sleeps first. Thread 3 comes and goes with a timer."""
    lines = [
        (3, 2, 0, switch(3, "S", 0)),
        (1, 0, 0, "sys_read(fd: 3)"),
        (1, 0, 0, switch(1, "S", 0)),
        (2, 1, 0, "sys_nanosleep(time: 1)"),
        (2, 1, 0, switch(2, "S", 0)),
        (0, 1, 60, "sched_waking: comm=t2 pid=2"),
        (0, 1, 65, switch(0, "R", 2)),
        (2, 1, 65, "sys_nanosleep -> 0x0"),
        (2, 1, 89, "sys_write(fd: 4)"),
        *[(2, 1, 90, text) for text in wake_up],
        (0, 0, 90, switch(0, "R", 1)),
        (1, 0, 90, "sys_read -> 0x1"),
        (2, 1, 91, "sys_write -> 0x1"),
        (2, 1, 91, switch(2, "X", 0)),
        (0, 2, 98, "sched_waking: comm=t3 pid=3"),
        (0, 2, 98, switch(0, "R", 3)),
        (3, 2, 99, switch(3, "S", 0)),
        (1, 0, 100, switch(1, "X", 0)),
    ]
    return write(
        folder, "".join(f"t{t}-{t} [00{cpu}] 5.{ms:03}: {text}\n" for t, cpu, ms, text in lines)
    )


WAKES = "sched_waking: comm=t1 pid=1"


@pytest.mark.parametrize(
    "wake_up, pattern",
    [
        ([WAKES], "wake-up"),
        (["softirq_entry: vec=3", WAKES, "softirq_exit: vec=3"], "wake-up"),
        (["irq_handler_entry: irq=9 name=sda", WAKES, "irq_handler_exit: irq=9"], "outside"),
    ],
    ids=["thread", "loopback", "device"],
)
def test_wake_ups(tmp_path, wake_up, pattern):
    assert waits(kernel(tmp_path, *wake_up)) == {
        (1, "read", pattern): 90,
        (2, "nanosleep", "outside"): 60,
        (2, "Waiting for a CPU", "outside"): 5,
        (3, "Blocked", "outside"): 98,
    }


def test_a_sleep_behind_a_wake_up_is_the_cause(tmp_path):
    found = causes(kernel(tmp_path, WAKES))
    assert [(each["resources"], each["kind"], each["gain_ns"]) for each in found] == [
        (["/t2 (2)/t2 (2)"], "nanosleep", 90 * MS)
    ]
