import collections
import json

import pytest

from margay import DATA, SECOND, records, refusal, repairs, report, run, spans, write
from paje import FIRST_FREE_LINE, HEADER, TWO_RANKS, define


def test_states_nest_set_and_reset(tmp_path):
    trace = write(
        tmp_path,
        TWO_RANKS
        + """
        set 0 S a main
        push 1 S a "inner call"
        push 2 S a deep
        pop 3 S a
        set 4 S a next
        push 5 S a again
        reset 6 S a
        push 7 S a last
        destroy 8 R a
        destroy 9 R b""",
    )
    assert [
        (
            row["name"],
            int(row["start_ns"]) // SECOND,
            int(row["end_ns"]) // SECOND,
            int(row["depth"]),
        )
        for row in records("state", trace)
    ] == [
        ("main", 0, 4, 0),
        ("inner call", 1, 4, 1),
        ("deep", 2, 3, 2),
        ("next", 4, 6, 0),
        ("again", 5, 6, 1),
        ("last", 7, 8, 0),
    ]
    assert repairs(trace) == {}


def test_events_variables_and_links(tmp_path):
    trace = write(
        tmp_path,
        TWO_RANKS
        + """
        event 1 E b boom
        var 1 V a 0.5
        add 2 V a 2
        sub 3 V a 0.25
        recv 4 L 0 ping b k
        send 2 L 0 ping a k\n""",
    )
    assert spans("event", trace, unit=SECOND) == [("/rank-b", "boom", 1, 1)]
    assert [row["value"] for row in records("variable", trace)] == ["0.5", "2.5", "2.25"]
    assert spans("link", trace, unit=SECOND) == [("/rank-a", "ping", 2, 4)]
    assert records("link", trace)[0]["target"] == "/rank-b"
    assert repairs(trace) == {}


def test_old_names_any_order_and_extra_fields(tmp_path):
    trace = write(
        tmp_path,
        "".join(
            [
                define(1, "DefineContainerType Name ContainerType"),
                define(2, "DefineStateType ContainerType Name"),
                define(3, "DefineEntityValue Name EntityType Alias"),
                define(4, "CreateContainer Name Container Type Time"),
                define(5, "SetState Value Size:int Container Tag Time Type"),
                define(
                    6, "DefineLinkType Name ContainerType SourceContainerType DestContainerType"
                ),
                define(7, "StartLink Key SourceContainer Time Type Container Value"),
                define(8, "EndLink Key DestContainer Time Type Container Value"),
            ]
        )
        + """1 Thread /
        2 Thread Doing
        3 "hard work" Doing w
        6 Note / Thread Thread
        4 t1 / Thread 0
        5 w 2194.000000 t1 007 1 Doing
        5\tidle\tNA\tt1\t""\t2\tDoing  # a comment
        7 k t1 1 Note / memo
        8 k t1 3 Note / memo\n""",
    )
    assert spans("state", trace, unit=SECOND) == [("/t1", "hard work", 1, 2), ("/t1", "idle", 2, 3)]
    first, second = records("state", trace)
    assert json.loads(first["fields"]) == {"Size": 2194, "Tag": "007"} and second["fields"] == ""
    assert spans("link", trace, unit=SECOND) == [("/t1", "memo", 1, 3)]
    assert repairs(trace) == {}


def test_alias_wins_over_name(tmp_path):
    trace = write(
        tmp_path,
        TWO_RANKS
        + """
        create 0 c R 0 a
        stype T R Other
        value 1 S work "0 1 0"
        value 1 T rest "0 0 1"
        set 0 S a 1
        set 0 T rank-b 1
        set 1 S c 2\n""",
    )
    assert [span[:2] for span in spans("state", trace)] == [
        ("/rank-a", "work"),
        ("/rank-b", "rest"),
        ("/a", "2"),
    ]


def test_time_unit_and_origin(tmp_path):
    trace = write(
        tmp_path,
        HEADER + "ctype R 0 R\nstype S R S\ncreate 1798176023.023698501 a R 0 a\n"
        "push 1798176023.023698503 S a x\npop 1798176024.5 S a\n",
    )
    assert report("info", trace)["origin_ns"] == 1798176023023698501
    assert spans("state", trace) == [("/a", "x", 2, 1476301499)]
    assert report("info", trace, "--time-unit", "us")["duration_ns"] == 1476


@pytest.mark.parametrize(
    "repair, lines, n_states",
    [
        ("unsorted", "pop 2 S a\npush 1 S a x\n", 1),
        ("end-without-start", "pop 1 S a\n", 0),
        ("start-without-end", "push 1 S a x\n", 1),
        ("after-destruction", "destroy 1 R a\nset 2 S a x\n", 1),
        ("unknown-event", "99 1 S a\n", 0),
        ("missing-fields", "set 1 S a\n", 0),
        ("surplus-fields", "set 1 S a two words\n", 1),
        ("open-quote", 'set 1 S a "x y\n', 1),
        ("bad-time", "set soon S a x\n", 0),
        ("bad-value", "var 1 V a much\n", 0),
        ("undefined-type", "set 1 Z a x\n", 1),
        ("undefined-container", "set 1 S z x\ncreate 0 z R 0 late\nset 2 S z y\n", 2),
        ("repeated-name", "create 0 c R 0 rank-a\n", 0),
        ("link-without-end", "send 1 L 0 m a k\n", 0),
        ("link-without-start", "recv 1 L 0 m a k\n", 0),
        ("link-backwards", "send 2 L 0 m a k\nrecv 1 L 0 m b k\n", 0),
        (
            "redefined-event",
            define("pop", "SetState Time Type Container Value") + "pop 1 S a x\n",
            1,
        ),
        ("missing-file", "include 0 0 nowhere\n", 0),
        ("repeated-file", "include 0 0 trace\n", 0),
        ("cut-record", "set 1 S a x\nset 2 S", 1),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_each_repair_is_counted(tmp_path, repair, lines, n_states):
    trace = write(tmp_path, TWO_RANKS + lines)
    assert repairs(trace, "--keep-clocks") == {repair: 1}
    assert report("info", trace)["states"] == n_states
    assert "warning" in run("dump", trace).stderr
    assert "--strict" in refusal("info", trace, "--strict")


def test_repair_names_its_line(tmp_path):
    (warning,) = report("info", write(tmp_path, TWO_RANKS + "\n99\n99\n"))["warnings"]
    assert (warning["first_place"], warning["count"]) == (f"line {FIRST_FREE_LINE + 1}", 2)


def test_container_inside_itself(tmp_path):
    trace = write(tmp_path, TWO_RANKS + "create 0 c R d c\ncreate 0 d R c d\nset 1 S c x\n")
    assert repairs(trace) == {"undefined-container": 1, "circular-container": 1}
    assert spans("state", trace)[0][0] == "/d/c"


def test_included_file_has_its_own_header(tmp_path):
    write(
        tmp_path,
        define("push", "SetState Container Time Type Value") + "push b 1 S there\n",
        "part",
    )
    trace = write(tmp_path, TWO_RANKS + "include 0 0 part\npush 1 S a here\npop 2 S a\n")
    assert sorted(spans("state", trace, unit=SECOND)) == [
        ("/rank-a", "here", 1, 2),
        ("/rank-b", "there", 1, 2),
    ]


def test_lines_of_every_length(tmp_path):
    names = ["n" * length for length in [*range(1, 80), 5000, 300000, 3]]
    trace = write(tmp_path, TWO_RANKS + "".join(f"set 1 S a {name}\n" for name in names))
    assert [each["name"] for each in report("dump", trace)["records"]] == names


@pytest.mark.parametrize(
    "content, words",
    [
        (define(1, "SetState Time Type Value"), ["line 5", "PajeSetState", "Container"]),
        (HEADER[:60], ["stops inside its header"]),
        (TWO_RANKS + "set 1798176023023698 S a x\n", [f"line {FIRST_FREE_LINE}", "--time-unit"]),
    ],
    ids=["lacking-field", "cut-header", "huge-time"],
)
def test_errors_name_file_place_and_remedy(tmp_path, content, words):
    message = refusal("info", write(tmp_path, content, "bad.paje"))
    assert all(word in message for word in ["bad.paje", *words])


@pytest.mark.parametrize(
    "name, durations, links, found",
    [
        ("open-link", [4 * SECOND, 5 * SECOND], 1, {"link-without-end": 1}),
        ("link-wrong-type", [4 * SECOND], 1, {"link-type-mismatch": 1}),
        ("zero-length-at-end", [0, 0, 2 * SECOND, 3 * SECOND], 0, {}),
        ("nanoseconds", [30, 70], 0, {}),
    ],
)
def test_reported_oddities(name, durations, links, found):
    trace = DATA / "paje" / f"paje-{name}.paje"
    assert sorted(end - start for _, _, start, end in spans("state", trace)) == durations
    assert report("info", trace)["links"] == links
    assert repairs(trace) == found


@pytest.mark.parametrize("name", ["same-time", "add-first"])
def test_variable_changes_at_one_instant(name):
    values = records("variable", DATA / "paje" / f"paje-variable-{name}.paje")
    assert [(int(row["end_ns"]), row["value"]) for row in values] == [
        (2 * SECOND, "8"),
        (4 * SECOND, "0"),
    ]


def test_starpu():
    trace = DATA / "paje" / "starpu-cholesky.paje.xz"
    assert "--time-unit ms" in run("info", trace).stderr
    assert run("info", trace, "--time-unit", "ms").stderr == ""
    tasks = collections.Counter(row["name"] for row in records("state", trace) if row["fields"])
    assert [tasks[name] for name in ("potrf", "trsm", "syrk", "gemm")] == [14, 91, 91, 364]


def test_simgrid_with_sizes():
    trace = DATA / "paje" / "lu-32-flat.paje.gz"
    info = report("info", trace)
    assert [info[key] for key in ("resources", "states", "links", "duration_ns", "warnings")] == [
        33,
        30768,
        6936,
        27596000,
        [],
    ]
    assert json.loads(records("link", trace)[0]["fields"]) == {"Size": 44000}
