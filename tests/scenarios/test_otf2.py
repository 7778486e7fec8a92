import collections
import random
import subprocess

import pytest

from margay import BUILD, DATA, records, refusal, repairs, report, run, spans, unpack


@pytest.fixture
def ring(tmp_path):
    subprocess.run([BUILD / "tests/write-otf2", tmp_path / "ring", "3", "40"], check=True)
    return tmp_path / "ring"


def rank(number):
    return f"/node/rank {number}/rank {number}"


def test_regions_messages_and_metrics(ring):
    info = report("info", ring / "traces.otf2", "--strict")
    assert [info[key] for key in ("origin_ns", "duration_ns", "records")] == [
        35 * 10**14,
        4000,
        840,
    ]
    assert spans("state", ring)[2:4] == [
        (rank(0), "compute", 100, 160),
        (rank(0), "MPI_Sendrecv", 160, 200),
    ]
    links = collections.Counter(
        (row["resource"], row["target"], int(row["end_ns"]) - int(row["start_ns"]))
        for row in records("link", ring)
    )
    assert links == {(rank(i), rank((i - 1) % 3), 30): 40 for i in range(3)}
    assert [row["value"] for row in records("variable", ring)[:3]] == ["0", "10", "20"]


def test_calling_contexts_and_zero_offset():
    trace = DATA / "otf2/otf2-zero-offset"
    assert [span[1:] for span in spans("state", trace)] == [
        ("outer", 0, 10000),
        ("inner", 2000, 5000),
    ]


def test_eztrace(tmp_path):
    trace = unpack(DATA / "otf2/eztrace-stencil-6.tar.xz", tmp_path)
    assert report("info", trace)["records"] == 9006
    assert collections.Counter(row["track"] for row in records("state", trace)) == {
        "Regions": 3160,
        "Collectives": 132,
    }
    assert repairs(trace)["link-by-order"] == 1200 and "link-without-end" not in repairs(trace)


def test_missing_and_cut_files(ring):
    (ring / "traces/1.evt").unlink()
    events = ring / "traces/2.evt"
    events.write_bytes(events.read_bytes()[:1000])
    assert repairs(ring)["cut-stream"] == 2
    states = collections.Counter(span[0] for span in spans("state", ring))
    assert states[rank(0)] == 80 and 10 < states[rank(2)] < 40
    assert {span[1] for span in spans("state", ring)} == {"compute", "MPI_Sendrecv"}
    (ring / "traces.def").unlink()
    assert "“.def” file" in refusal("info", ring / "traces.otf2")


def test_cut_file_yields_nothing_made_up(tmp_path):
    subprocess.run([BUILD / "tests/write-otf2", tmp_path / "long", "2", "9000"], check=True)
    events = tmp_path / "long/traces/1.evt"
    data = events.read_bytes()
    for size in (len(data) - 1001, 300000, 77):
        events.write_bytes(data[:size])
        n_read = report("info", tmp_path / "long")["records"] - 63000
        assert 63000 * (size - 100) / len(data) * 0.99 < n_read <= 63000 * size / len(data) * 1.01


def test_mutations_never_crash(ring):
    chance = random.Random(2)
    statuses = set()
    for name in ["traces.def", "traces/0.evt", "traces.otf2"] * 15:
        original = (ring / name).read_bytes()
        data = bytearray(original[: chance.randrange(len(original) // 2, 2 * len(original))])
        data[chance.randrange(len(data))] = chance.randrange(256)
        (ring / name).write_bytes(data)
        statuses.add(
            run(
                "info",
                ring / "traces.otf2",
                status=(0, 1),
                env={"ASAN_OPTIONS": "detect_leaks=0:exitcode=99"},
            ).returncode
        )
        (ring / name).write_bytes(original)
    assert statuses == {0, 1}
