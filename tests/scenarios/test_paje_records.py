"""Each sort of record of Pajé and of pj_dump's CSV is used, or counted."""

import json

from margay import records, repairs, report, spans, write
from paje import RECORD, TWO_RANKS, define

CONTAINERS = "Container, 0, Rank, 0, 9, 9, east\nContainer, 0, Rank, 0, 9, 9, west, far\n"


def describe(sort, trace):
    return [(row["name"], json.loads(row["fields"] or "{}")) for row in records(sort, trace)]


def test_starpu_s_twins_are_one_state(tmp_path):
    lines = "set 1 S a Overhead\nset 1 S a gemm\ntask 1 S a gemm 7\n" + "set 4 S a Idle\n" * 2
    trace = write(tmp_path, define("task", f"SetState {RECORD} Value JobId") + TWO_RANKS + lines)
    assert describe("state", trace) == [
        ("Overhead", {}),
        ("gemm", {"JobId": "7"}),
        ("Idle", {}),
        ("Idle", {}),
    ]


def test_extra_fields_are_kept_or_counted(tmp_path):
    header = (
        define("done", f"PopState {RECORD} Result")
        + define("sized", f"StartLink {RECORD} Value StartContainer Key Size")
        + define("tagged", f"EndLink {RECORD} Value EndContainer Key Tag")
        + define("noted", f"SetVariable {RECORD} Value Note")
    )
    lines = "push 1 S a read\ndone 2 S a ok\nsized 1 L 0 m a k big\ntagged 2 L 0 m b k red\n"
    trace = write(tmp_path, header + TWO_RANKS + lines + "noted 1 V a 5 high\n")
    assert describe("state", trace) == [("read", {"Result": "ok"})]
    assert describe("link", trace) == [("m", {"Size": "big", "Tag": "red"})]
    assert repairs(trace) == {"unread-fields": 1}


def test_containers_tell_where_a_link_s_cells_end(tmp_path):
    link = "Link, 0, Message, 1, 3, 2, tag=4, size=8, east, west, far, key\n"
    trace = write(tmp_path, link + CONTAINERS)
    assert [(row["resource"], row["name"], row["target"]) for row in records("link", trace)] == [
        ("/east", "tag=4, size=8", "/west, far")
    ]
    assert report("info", trace, "--strict")["resources"] == 3


def test_numbers_after_a_name_are_fields(tmp_path):
    names = ["send, 64, 1", "send, 128, 2", "f(int, 3)", "read, then write"]
    lines = [f"State, east, Call, {i}, {i + 1}, 1, 0, {name}\n" for i, name in enumerate(names)]
    assert describe("state", write(tmp_path, CONTAINERS + "".join(lines))) == [
        ("send", {"field_1": 64, "field_2": 1}),
        ("send", {"field_1": 128, "field_2": 2}),
        ("f(int, 3)", {}),
        ("read, then write", {}),
    ]


def test_twins_and_variables_in_the_csv(tmp_path):
    lines = (
        "State, east, Worker State, 1, 1, 0, 0, gemm\nState, east, Worker State, 1, 9, 8, 0, gemm\n"
        "Variable, east, load, 1, 4, 3, 0.5\n"
    )
    trace = write(tmp_path, CONTAINERS + lines)
    assert spans("state", trace, unit=10**9) == [("/east", "gemm", 0, 8)]
    assert spans("variable", trace, unit=10**9) == [("/east", "load", 0, 3)]
