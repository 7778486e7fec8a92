"""SQL, against what `dump` prints and against SQLite on a table of its own."""

import collections
import json
import random
import re
import sqlite3

import pytest

from margay import DATA, ROOT, SAMPLE, SEEDS, refusal, report, rows, run

STENCIL = SAMPLE.with_name("stencil-slow-host.paje.xz")
CLANG = SAMPLE.with_name("clang-words-regex.json.xz")
ECHO = DATA / "strace/echo.strace.xz"
MANUAL = (ROOT / "docs/queries.md").read_text()
TABLES = {"state": "states", "event": "events", "variable": "variables", "link": "links"}


def ask(trace, sql, *options):
    return report("query", trace, sql, *options)["rows"]


def assert_query_agrees_with_dump(trace, *options):
    shared = ["resource", "name", "start_ns", "end_ns", "track"]
    parts = [
        f"SELECT '{record}' AS record, {', '.join(shared)}, fields,"
        f" {'depth' if record == 'state' else 'NULL'} AS depth,"
        f" {'target' if record == 'link' else 'NULL'} AS target FROM {table}"
        for record, table in TABLES.items()
    ]
    keys = ["record", *shared, "fields", "depth", "target"]
    ours, theirs = (
        collections.Counter(
            tuple(row[key] for key in keys) for row in table if row["record"] != "gap"
        )
        for table in (
            rows("query", trace, " UNION ALL ".join(parts), "--csv", *options),
            rows("dump", trace, *options),
        )
    )
    assert ours == theirs


@pytest.mark.parametrize(
    "seed",
    sorted(path for path in SEEDS.glob("*/*") if path.parent.name != "ctf-metadata"),
    ids=lambda path: f"{path.parent.name}-{path.name}",
)
def test_records_are_those_of_dump(seed):
    assert_query_agrees_with_dump(seed)


def test_a_range_keeps_the_records_that_touch_it():
    assert_query_agrees_with_dump(STENCIL, "--from", "100ms", "--to", "110ms")


@pytest.mark.parametrize("trace, table", [(ECHO, "states"), (CLANG, "states"), (STENCIL, "links")])
def test_conditions_that_use_the_index_lose_no_row(trace, table):
    columns = "resource, name, start_ns, end_ns"
    everything = ask(trace, f"SELECT {columns} FROM {table}")
    own = sqlite3.connect(":memory:")
    own.execute(f"CREATE TABLE {table}(resource TEXT, name TEXT, start_ns INT, end_ns INT)")
    own.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", everything)
    chance = random.Random(1)
    queries = []
    for _ in range(60):
        resource, name, start, end = chance.choice(everything)
        name = name.replace("'", "''")
        choices = [f"resource = '{resource}'", f"name = '{name}'", "name = 'none'", "resource = 5"]
        choices += [f"name = '{name.upper()}' COLLATE NOCASE", f"start_ns > '{start}'"]
        choices += [
            f"{key} {sign} {time + shift}"
            for shift in (0, 0.5)
            for sign in "< <= = >= >".split()
            for key, time in (("start_ns", start), ("end_ns", end))
        ]
        conditions = " AND ".join(chance.sample(choices, 2) + choices[:1] * chance.randrange(2))
        queries.append(f"SELECT count(*), sum(end_ns) FROM {table} WHERE {conditions}")
    sql = " UNION ALL ".join(queries)
    assert ask(trace, sql) == [list(row) for row in own.execute(sql)]
    totals = "name, min(resource), count(*), sum(end_ns)"
    sql = f"SELECT {totals} FROM {table} GROUP BY name ORDER BY name"
    assert ask(trace, sql) == [list(row) for row in own.execute(sql)]


def test_self_times_are_those_of_stats():
    main = ask(CLANG, "SELECT resource FROM states WHERE name = 'ExecuteCompiler'")[0][0]
    sql = f"SELECT name, sum(self_ns) FROM states WHERE resource = '{main}' GROUP BY name"
    assert dict(ask(CLANG, sql)) == {
        each["name"]: each["self_ns"] for each in report("stats", CLANG)["kinds"]
    }


def test_the_tables_of_analyses_are_those_of_their_commands():
    waits = report("waits", STENCIL)
    assert ask(STENCIL, "SELECT sum(waiting_ns) FROM waits") == [[waits["waiting_ns"]]]
    parts = report("aggregate", STENCIL, "-p", 0.2, "--slices", 30)["parts"]
    assert ask(STENCIL, "SELECT resource, start_ns FROM aggregates", "-p", 0.2, "--slices", 30) == [
        [each["resource"], each["start_ns"]] for each in parts
    ]
    assert "no system calls" in refusal("query", STENCIL, "SELECT * FROM requests")


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM states",
        "CREATE TEMP TABLE t(a)",
        "ATTACH '%s' AS other",
        "VACUUM INTO '%s'",
        "PRAGMA writable_schema = 1",
        "SELECT load_extension('%s')",
        "SELECT 1; SELECT 2",
        "-- nothing",
    ],
)
def test_a_query_only_reads(tmp_path, sql):
    assert refusal("query", ECHO, sql.replace("%s", str(tmp_path / "file")), status=2)
    assert list(tmp_path.iterdir()) == []


def test_a_mistake_is_placed_and_any_text_stays_text():
    assert "at character 8" in refusal("query", ECHO, "SELECT nothing_ FROM states", status=2)
    assert "query" in refusal("query", ECHO, status=2)
    sql = 'SELECT char(27) || \'"\' AS "a,""b", CAST(x\'ff\' AS TEXT) AS bad'
    sql += ", 1.5 AS real, NULL AS none"
    result = json.loads(run("query", ECHO, sql, "--json").stdout)
    assert result == {
        "columns": ['a,"b', "bad", "real", "none"],
        "rows": [['\x1b"', "\ufffd", 1.5, None]],
    }
    assert "\x1b" not in run("query", ECHO, sql).stdout
    assert list(rows("query", ECHO, sql, "--csv")[0]) == result["columns"]


@pytest.mark.parametrize(
    "sample, sql",
    re.findall(r"^-- (\S+):.*\n((?:.+\n)*?.*;)$", MANUAL, re.M),
    ids=lambda text: text[:20],
)
def test_the_manual_s_queries_give_rows(sample, sql):
    assert ask(SAMPLE.with_name(sample), sql) != []


def test_the_manual_lists_every_table():
    assert MANUAL.count(";\n") >= 10
    for (name,) in ask(ECHO, "SELECT name FROM tables"):
        assert f"`{name}`" in MANUAL
