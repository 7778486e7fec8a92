import pytest

from margay import DATA, SAMPLE, SITES, refusal, repairs, report, rows, run, write
from paje import TWO_RANKS

HEADER = "resource,kind,slice,value\n"
CLEAN = {
    ("/eu/le monde", "war", "0"): 1234.5,
    ("/eu/le monde", "war", "2"): 2.0,
    ("/us", "café", "1"): 0.25,
}


def cells(path):
    return {
        (row["resource"], row["kind"], row["slice"]): float(row["value"])
        for row in rows("model", path)
        if float(row["value"])
    }


def with_slices(first, second, third):
    return (
        f'{HEADER}eu/le monde,war,"{third}",2\neu/le monde,war,"{first}",1234.5\n'
        f'us,café,"{second}",0.25\n'
    )


SPELLINGS = {
    "plain": with_slices(0, 1, 2),
    "spreadsheet": "News\n;;;\nValue;SLICE;Kind;Resource;Note\n1.234,5;0;war;/eu/le monde;x\n"
    "2;2;war;eu/le monde/;\n;;;;\n0,25;1;café;us;\n",
    "tabs": "resource\tkind\tslice\tvalue\neu/le monde\twar\t0\t1 234.5\n"
    "eu/le monde\twar\t2.0\t2\nus\tcafé\t1\t25 %\n",
    "quoted": '"resource", "kind", "slice", "value"\n"eu/le monde", "war", 0, "1,234.5"\n'
    " eu/le monde , war , 2 , 2e0\n# a comment\nus,café,1,.25",
    "iso-dates": with_slices("2024-02-28", "2024-02-29", "2024-03-01"),
    "day-first": with_slices("31/01/2024", "01/02/2024", "02/02/2024"),
    "month-first": with_slices("1/31/24", "2/1/24", "2/2/24"),
    "named-months": with_slices("Nov 2023", "December 2023", "Jan 2024"),
    "zones": with_slices("2024-03-01T10:00:00+02:00", "2024-03-01T09:00:00Z", "2024-03-01 10:00"),
    "clock": with_slices("11:30 AM", "12:00 PM", "12:30 PM"),
    "years": with_slices(2019, 2020, 2021),
    "seconds": with_slices(0.5, 0.75, 1.0),
    "numbered-labels": with_slices("week 9", "week 10", "week 11"),
    "labels": HEADER + "eu/le monde,war,spring,1234.5\nus,café,summer,0.25\n"
    "eu/le monde,war,autumn,2\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_read_alike(tmp_path, name):
    table = write(tmp_path, SPELLINGS[name])
    assert cells(table) == CLEAN
    assert repairs(table) == {}


def test_missing_dates_are_empty_slices(tmp_path):
    table = write(tmp_path, with_slices("2024-01-01", "2024-01-08", "2024-01-29"))
    assert report("info", table)["slices"] == 5


def test_repairs(tmp_path):
    table = write(tmp_path, HEADER + "a,k,0,1\na,k,0,2\na,k,1,NA\nSee above\nTotal,,1,3\na,k")
    assert repairs(table) == {
        "repeated-cell": 1,
        "missing-value": 1,
        "note-row": 2,
        "cut-record": 1,
    }
    assert cells(table) == {("/a", "k", "0"): 3}


@pytest.mark.parametrize(
    "content, words",
    [
        (HEADER + "a,k,0,-1\n", ["line 2", "negative"]),
        (HEADER + "a,k,0,1\na,k,1,3 ms\n", ["line 3", "3 ms"]),
        (HEADER + "a,k,0,1,5\n", ["line 2", "more cells"]),
        (HEADER + 'a,k,0,"1,234"\n', ["line 2", "1,234", "thousands"]),
        (HEADER + 'a,k,0,"1,5"\na,k,1,2.5\n', ["line 3", "one decimal mark"]),
        (HEADER + 'a,"k,0,1\n', ["line 2", "quote"]),
        (HEADER + "a,k,0,1\na,k,1,1\na,k,total,2\n", ["line 4", "total"]),
        (HEADER + "a,k,0,1\na,k,99999999,1\n", ["line 3", "limit"]),
        (HEADER + ",k,0,1\n", ["line 2", "no resource"]),
        (with_slices("01/02/2024", "02/01/2024", "03/01/2024"), ["day or with the month"]),
        ("resource,kind,time,value\na,k,0,1\n", ["line 1", "“slice”"]),
        (HEADER, ["no rows"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_refusals(tmp_path, content, words):
    message = refusal("info", write(tmp_path, content, "bad.csv"))
    assert all(word in message for word in ["bad.csv", *words])


def without_times(result):
    return [
        result["gain"],
        result["loss"],
        [
            {key: value for key, value in part.items() if not key.endswith("_ns")}
            for part in result["parts"]
        ],
    ]


def test_exported_model_aggregates_like_its_trace(tmp_path):
    run("model", SAMPLE, "-o", tmp_path / "model.csv")
    assert without_times(report("aggregate", tmp_path / "model.csv")) == without_times(
        report("aggregate", SAMPLE)
    )


def test_round_trip_keeps_empty_leaves_ends_and_odd_names(tmp_path):
    trace = write(
        tmp_path,
        TWO_RANKS
        + """
        create 0 c R a "x/y,"z";"
        push 3 S a =cmd()
        pop 4 S a
        push 3 S c " padded"
        pop 5 S c
        push 1 S b instant
        pop 1 S b
        destroy 9 R b\n""",
    )
    exported = run("model", trace, "--slices", 9).stdout
    table = write(tmp_path, exported, "model.csv")
    assert run("model", table).stdout == exported
    assert without_times(report("aggregate", table, "-p", 0)) == without_times(
        report("aggregate", trace, "--slices", 9, "-p", 0)
    )


def test_table_keeps_its_slices():
    assert report("aggregate", SITES, "--slices", 5)["slices"] == 12
    assert "no clock" in refusal("aggregate", SITES, "--from", "1ms")


def test_version_1_still_opens():
    assert cells(DATA / "formats" / "model-table-1.csv") == {
        ("/host/(self)", "idle", "0"): 2.5e9,
        ("/host/kworker%2F0:1", "'=run(a, b)", "1"): 0.125,
    }
