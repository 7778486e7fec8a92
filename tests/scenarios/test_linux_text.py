"""What ftrace, perf and strace can print beyond the usual, and what a recording does not show."""

import json

import pytest

from margay import records, refusal, repairs, report, spans, write


def states(trace, thread=""):
    """In microseconds, without those of no length."""
    return [
        span[1:]
        for span in spans("state", trace, unit=1000)
        if thread in span[0] and span[2] < span[3]
    ]


def fields(row):
    return json.loads(row["fields"] or "{}")


def wake_ups(trace):
    return [(row["resource"].split("/")[-1], fields(row)) for row in records("link", trace)]


def switch(old, state, new):
    return (
        f"sched_switch: prev_comm=t{old} prev_pid={old} prev_prio=120 prev_state={state} ==> "
        f"next_comm=t{new} next_pid={new} next_prio=120"
    )


def waking(tid, event="sched_waking"):
    return f"{event}: comm=t{tid} pid={tid} prio=120 target_cpu=001"


def ftrace(folder, *lines, head=""):
    """A line is its thread, CPU, microsecond, text and perhaps flags; or else bare text."""
    text = [
        line
        if isinstance(line, str)
        else f"t{line[0]}-{line[0]} [{line[1]:03}] {''.join(line[4:])} 5.{line[2]:06}: {line[3]}"
        for line in lines
    ]
    return write(folder, "# tracer: nop\n" + head + "\n".join(text) + "\n")


ASLEEP = [(1, 1, 0, switch(1, "S", 0)), (0, 0, 1, switch(0, "R", 2))]
AWAKE = (0, 1, 90, switch(0, "R", 1))
DISK = "irq_handler_entry: irq=9 name=nvme0"


@pytest.mark.parametrize(
    "before, flags, source, found",
    [
        ([], "d..3.", "t2 (2)", {}),
        ([], "", "t2 (2)", {}),
        ([], "d.h3.", "CPU 0", {"cause": "interrupt"}),
        ([], "dNs3", "CPU 0", {"cause": "interrupt"}),
        ([], "d..h3..", "CPU 0", {"cause": "interrupt"}),
        (["hrtimer_expire_entry: hrtimer=1"], "", "CPU 0", {"cause": "timer"}),
        (["softirq_entry: vec=1 [action=TIMER]"], "", "CPU 0", {"cause": "timer"}),
        ([DISK], "", "CPU 0", {"cause": "device", "device": "nvme0"}),
        (["softirq_entry: vec=3"], "", "CPU 0", {"cause": "device", "device": "network"}),
        ([DISK, "irq_handler_exit: irq=9"], "", "t2 (2)", {}),
        (["sys_enter: NR 0 (0)", "sys_exit: NR 0 = 1"], "", "CPU 0", {"cause": "interrupt"}),
    ],
)
def test_who_woke(tmp_path, before, flags, source, found):
    lines = [(2, 0, 10 + i, text) for i, text in enumerate(before)]
    trace = ftrace(tmp_path, *ASLEEP, *lines, (2, 0, 50, waking(1), flags), AWAKE)
    assert wake_ups(trace) == [(source, found)]


@pytest.mark.parametrize(
    "call, found", [("write", ("CPU 0", {"cause": "timer"})), ("kill", ("t2 (2)", {}))]
)
def test_only_a_signal_lets_a_thread_end_a_sleep(tmp_path, call, found):
    sleep, other = (1, 1, 0, "sys_nanosleep(a: 1)"), (2, 0, 9, f"sys_{call}(a: 1)")
    trace = ftrace(tmp_path, sleep, *ASLEEP, other, (2, 0, 50, waking(1)), AWAKE)
    assert wake_ups(trace) == [found]


@pytest.mark.parametrize(
    "function, found",
    [("hrtimer_wakeup", ("CPU 0", {"cause": "timer"})), ("pipe_write", ("t2 (2)", {}))],
)
def test_a_stack_tells_who_woke(tmp_path, function, found):
    stack = [(2, 0, 51, "<stack trace>"), " => try_to_wake_up", f" => {function}+0x1e/0x30"]
    trace = ftrace(tmp_path, *ASLEEP, (2, 0, 50, waking(1)), *stack, AWAKE)
    assert (wake_ups(trace), repairs(trace)) == ([found], {})
    perf = (
        f"t1 1 [001] 5.0: sched:{switch(1, 'S', 0)}\nt2 2 [000] 5.1: sched:{waking(1)}\n"
        f"\tffffffff81133030 {function}+0x1e ([kernel.kallsyms])\n\n"
        f"swapper 0 [001] 5.2: sched:{switch(0, 'R', 1)}\n"
    )
    assert wake_ups(write(tmp_path, perf)) == [found]


def test_a_stack_parted_from_its_event(tmp_path):
    lines = (2, 0, 50, "first: a=1"), (1, 1, 51, "second: a=1"), (2, 0, 52, "<stack trace>")
    trace = ftrace(tmp_path, *lines, " => f")
    found = {row["name"]: fields(row) for row in records("event", trace)}
    assert found == {"first": {"a": 1}, "second": {"a": 1}, "<stack trace>": {"stack": ["f"]}}


def test_numbers_printed_twice(tmp_path):
    """As ftrace's option "fields" prints them."""
    body = "prev_comm=t17 prev_pid=0x11 (17) prev_state=0x1 (1) next_comm=t2 next_pid=0x2 (2)"
    leaves = "sys_exit: id=0x15 (21) ret=0xfffffffffffffffe (-2)"
    trace = ftrace(tmp_path, (17, 0, 0, f"sched_switch: {body}"), (2, 0, 9, leaves), AWAKE)
    found = {row["name"]: fields(row) for row in records("event", trace)}
    assert found["sys_exit"] == {"id": 21, "ret": -2}
    assert states(trace, "t17") == [("Blocked", 0, 90)]
    assert "incomplete-event" not in repairs(trace)


def test_woken_while_leaving_the_cpu(tmp_path):
    early = [(0, 0, 0, switch(0, "R", 1)), (0, 1, 1, switch(0, "R", 2)), (1, 0, 10, waking(2))]
    leaves, back = (2, 1, 12, switch(2, "S", 3)), (3, 1, 50, switch(3, "R", 2))
    ends = (3, 1, 16, waking(2, "sched_wakeup"), "dNh2.")
    assert wake_ups(ftrace(tmp_path, *early, leaves, ends, back)) == [("t1 (1)", {})]
    never_slept = (1, 0, 11, waking(2, "sched_wakeup"))
    assert wake_ups(ftrace(tmp_path, *early, never_slept, leaves, back)) == []


@pytest.mark.parametrize("last", ["sys_exit_group(code: 0)", "sched_process_exit: comm=t2 pid=2"])
def test_no_state_after_an_exit(tmp_path, last):
    trace = ftrace(
        tmp_path,
        (2, 1, 0, "sys_read(fd: 0)"),
        (2, 1, 4, "sys_read -> 0x1"),
        (2, 1, 6, last),
        (1, 0, 900, "sys_close(fd: 0)"),
    )
    assert states(trace, "t2") == [("read", 0, 4), ("Running", 4, 6)]
    assert states(trace, "CPU 1") == [("t2", 0, 6)]


@pytest.mark.parametrize("cpu", [0, 1])
def test_no_state_for_a_thread_seen_in_passing(tmp_path, cpu):
    trace = ftrace(
        tmp_path,
        (1, 0, 0, "sys_read(fd: 0)"),
        (1, 0, 1, waking(8)),
        (1, 0, 2, switch(1, "S", 7)),
        (1, cpu, 50, "sys_read -> 0x1"),
        (1, cpu, 900, "sys_close(fd: 0)"),
    )
    assert states(trace, "t7") == states(trace, "t8") == []
    assert states(trace, "t1") == [("read", 0, 50), ("Blocked", 2, 50), ("Running", 50, 900)]
    assert states(trace, "CPU") == [("t1", 0, 2), ("t1", 50, 900)]


def test_overwritten_and_dropped_events(tmp_path):
    trace = ftrace(
        tmp_path,
        (1, 0, 0, switch(1, "S", 0)),
        "##### CPU 1 buffer started ####",
        (2, 1, 500, switch(2, "S", 0)),
        "CPU:0 [LOST 5 EVENTS]",
        "CPU:1 [7 EVENTS DROPPED]",
        head="# entries-in-buffer/entries-written: 2/102   #P:2\n",
    )
    assert repairs(trace) == {"lost-events": 112, "lost-data": 1}
    assert ("/CPUs/CPU 1", "Lost events", 0, 500) in spans("gap", trace, unit=1000)


@pytest.mark.parametrize(
    "first, second, length, found",
    [
        ("io [3] pool-7 [000] d..2. 1.000000:", "a-1 2-7 (  7) [000] 1.000004:", 4000, {}),
        ("sh-7 [000] d..2. 6330555628:", "sh-7 [000] d..2. 6330555632:", 4, {"no-clock": 2}),
        ("sh-7   0d..2.   10us+:", "sh-7   0d..2.   14us :", 4000, {}),
        ("sh-7   0d..2. 1.000000:", "sh-7   0d..2. 1.000004: (+4)", 4000, {}),
    ],
    ids=["names", "ticks", "latency", "report-l"],
)
def test_ftrace_columns(tmp_path, first, second, length, found):
    trace = write(tmp_path, f"{first} tick: n=1\n{second} tick: n=2\n")
    assert [span[1:3] for span in spans("event", trace)] == [("tick", 0), ("tick", length)]
    assert repairs(trace) == found


def test_records_dated_zero(tmp_path):
    sync = "<...>-9 (-----) [000] ...1 0.000000: tracing_mark_write: trace_event_clock_sync: t=0"
    trace = ftrace(tmp_path, sync, *ASLEEP, sync, "sh-7 [000] 0.000000: tick: n=1")
    assert (report("info", trace)["duration_ns"], repairs(trace)) == (1000, {"undated-record": 1})


@pytest.mark.parametrize("event", ["tracing_mark_write", "print:   tracing_mark_write"])
def test_atrace_markers(tmp_path, event):
    marks = [
        (1, "B|1|draw a|b"),
        (1, "S|1|fetch|7"),
        (1, "G|1|net|get|7"),
        (2, "C|1|queued|3"),
        (1, "B|1|inner"),
        (1, "E"),
        (2, "F|1|fetch|7"),
        (2, "H|1|net|7"),
        (1, "E|1"),
        (2, "E|1"),
        (2, "C|1|queued|many"),
    ]
    trace = ftrace(tmp_path, *[(t, 0, i, f"{event}: {mark}") for i, (t, mark) in enumerate(marks)])
    expected = {("draw a|b", 0, 8), ("inner", 4, 5), ("fetch", 1, 6), ("get", 2, 7)}
    assert set(states(trace, "t1")) == expected
    assert [(row["name"], row["value"]) for row in records("variable", trace)] == [("queued", "3")]
    assert repairs(trace) == {"end-without-start": 1, "bad-value": 1}


def test_a_slice_ends_with_its_thread(tmp_path):
    begins, exits = "tracing_mark_write: B|1|work", "sched_process_exit: comm=t1 pid=1"
    trace = ftrace(tmp_path, (1, 0, 0, begins), (1, 0, 5, exits), (2, 0, 900, "tick: n=1"))
    assert (states(trace), repairs(trace)) == ([("work", 0, 5)], {"start-without-end": 1})


GRAPHS = {
    "report": """sh-7 [000] 3.000000: funcgraph_entry:              |  outer() {
sh-7 [000] 3.000002: funcgraph_entry:   3.000 us   |    inner();
sh-7 [000] 3.000009: funcgraph_exit:    9.000 us   |  }
""",
    "kernel": """3.000000 |   0)   sh-7    |  d..1 |               |  outer(a=1) {
3.000002 |   0)   sh-7    |  d..1 |   3.000 us    |    inner(); /* = 0x0 */
3.000006 |   0)   sh-7    |  d..1 |               |    /* a|b */
3.000009 |   0)   sh-7    |  d..1 | + 9.000 us    |  } /* outer */
""",
}


@pytest.mark.parametrize("text", GRAPHS.values(), ids=GRAPHS.keys())
def test_function_graph(tmp_path, text):
    trace = write(tmp_path, text)
    assert (states(trace, "sh (7)"), repairs(trace)) == ([("outer", 0, 9), ("inner", 2, 5)], {})


def test_function_graph_as_the_kernel_prints_it_by_default(tmp_path):
    trace = write(
        tmp_path,
        """ 0)   1.000 us    |    } /* before */
 0)               |  outer() {
 0)   3.000 us    |    inner();
 ------------------------------------------
 0)   sh-7    =>   cat-8
 ------------------------------------------

 0)   2.000 us    |  other();
 0)   cat-8    =>   sh-7
 0)   9.000 us    |  }
""",
    )
    assert states(trace, "sh (7)") == [("outer", 0, 9), ("inner", 0, 3)]
    assert states(trace, "cat (8)") == [("other", 0, 2)]
    assert repairs(trace) == {"no-times": 5, "end-without-start": 1}


@pytest.mark.parametrize(
    "first, second, start",
    [
        ("21.500000", "21.500040", 40),
        ("7     21.500000", "7     21.500040", 40),
        ("[pid     7] 21.500000", "[pid     7] 21.500040", 40),
        ("7          0.500000", "7          0.000040", 40),
        ("7<a b>      0.500000", "7<a b>      0.000040", 40),
        ("0.000000", "0.000040", 40),
        ("7<pool 2] io> 10:00:00.000000 [  3]", "7<sh> 10:00:00.000040 [  3]", 40),
        ("09:30:01", "09:30:01", 10),
        ("1700000000.001", "1700000000.001", 10),
    ],
)
def test_strace_columns(tmp_path, first, second, start):
    trace = write(tmp_path, f"{first} close(3) = 0 <0.00001>\n{second} dup(4) = 3 <0.00001>\n")
    assert states(trace) == [("close", 0, 10), ("dup", start, start + 10)]
    assert repairs(trace) == ({"coarse-times": 1} if first == second else {})


def test_strace_stacks_data_and_summary(tmp_path):
    trace = write(
        tmp_path,
        """1700000000.1 [00007f00000000aa] read(3</a\\"b>, "hi", 64) = 2 <0.002000>
 | 00000  68 69                                             hi               |
 > /opt/a (old)/lib.so(Table::load(int)+0xd) [0xf81d]
 > /opt/relay() [0x10b1]
% time     seconds  usecs/call     calls    errors syscall
------ ----------- ----------- --------- --------- ----------------
100.00    0.002000        2000         1           read
------ ----------- ----------- --------- --------- ----------------
100.00    0.002000        2000         1           total
""",
    )
    found = fields(records("state", trace)[0])
    assert (found["stack"], found["data"]) == (["[unknown]", "Table::load(int)"], "6869")
    assert (found["result"], "ip" in found, repairs(trace)) == (2, True, {})


@pytest.mark.parametrize("cut", ["<unfinished ...>", "<pid changed to 4 ...>"])
def test_strace_execve_from_a_thread(tmp_path, cut):
    trace = write(
        tmp_path,
        f"""5 1.000000 execve("/opt/second", ["second"], 0x7f {cut}
4 1.000200 +++ superseded by execve in pid 5 +++
4 1.000300 <... execve resumed>) = 0 <0.000300>
4 1.900000 +++ exited with 0 +++
""",
    )
    assert (states(trace), repairs(trace)) == ([("execve", 0, 300)], {})
    assert "second (4)" in records("event", trace)[0]["resource"]


def test_strace_exits_untold_and_ids_reused(tmp_path):
    trace = write(
        tmp_path,
        """5 1.000000 exit_group(0) = ?
6 1.000010 execve("/bin/a", ["a"], 0x7f) = 0 <0.000001>
6 1.000020 +++ exited with 0 +++
6 1.000900 execve("/bin/b", ["b"], 0x7f) = 0 <0.000001>
""",
    )
    assert states(trace, "thread 5") == []
    assert (len(states(trace, "a (6)")), len(states(trace, "b (6)"))) == (1, 1)


def test_strace_files_of_threads(tmp_path):
    for tid in (51, 52):
        write(tmp_path, "     0.000000 close(3) = 0 <0.000010>\n", f"run.2031.{tid}")
    assert {span[0].split("/")[-1] for span in spans("state", tmp_path)} == {
        "thread 51",
        "thread 52",
    }
    assert repairs(tmp_path) == {"no-common-clock": 2}


@pytest.mark.parametrize(
    "text",
    [
        "f(x) = 3\ng(x) = 4\nh(f(x)) = 5\n",
        "--- notes ---\n+++ more notes +++\n--- the end ---\n",
        "1) init();\n2) loop() {\n3) }\n",
    ],
)
def test_ordinary_text_is_no_trace(tmp_path, text):
    assert "format" in refusal("info", write(tmp_path, text + "That is all.\n"))
