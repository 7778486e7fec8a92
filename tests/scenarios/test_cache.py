"""The cache: a second reading is the same as the first, whatever has become of the copy."""

import concurrent.futures
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest

from margay import BUILD, DATA, ROOT, SEEDS, refusal, report, run, unpack, write

TRACES = [
    SEEDS / "paje/seed",
    SEEDS / "perf-script/seed",
    SEEDS / "trace-event-json/seed",
    DATA / "ctf/lost-events.tar.xz",
    DATA / "strace/echo-ff.tar.xz",
    DATA / "otf2/eztrace-stencil-6.tar.xz",
]
CALLS = "1 1700000000.0 {}() = 0 <0.5>\n1 1700000001.0 close() = 0 <0.5>\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("MARGAY_CACHE_AFTER_MS", "0")
    return tmp_path / "cache/margay"


def settle(path):
    """A file that has only just changed is not cached."""
    time.sleep(0.05 if path.stat().st_ctime_ns % 10**9 else 2.1)
    return path


def read(*arguments):
    done = run("dump", *arguments)
    return done.stdout, done.stderr, run("info", *arguments, "--json").stdout


def list_inodes(cache):
    return sorted(entry.stat().st_ino for entry in cache.glob("*"))


@pytest.mark.parametrize("trace", TRACES, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_the_copy_reads_the_same(cache, trace):
    expected = read(trace, "--no-cache")
    assert not cache.exists()
    run("info", trace)
    entries = list_inodes(cache)
    assert len(entries) == 1 and read(trace) == expected
    assert list_inodes(cache) == entries, "it was written again, so it was not used"


def test_analyses_of_the_copy(cache):
    trace = ROOT / "data/samples/web-3tier-smp.tar.xz"
    for command in ("requests", "executions", "aggregate"):
        assert report(command, trace) == report(command, trace, "--no-cache")
    assert len(list_inodes(cache)) == 1


def test_a_change_that_keeps_size_and_date_is_seen(tmp_path):
    (tmp_path / "folder").mkdir()
    trace = settle(write(tmp_path / "folder", CALLS.format("read")))
    before = trace.stat()
    assert all("read" in run("dump", path).stdout for path in (trace, trace.parent))
    trace.write_text(CALLS.format("poll"))
    os.utime(trace, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert all("poll" in run("dump", path).stdout for path in (trace, trace.parent))
    settle(trace)
    assert all("poll" in run("dump", path).stdout for path in (trace, trace.parent))


def test_options_count():
    trace = SEEDS / "paje/seed"
    for options in ([], ["--time-unit", "ms"], ["--offset", "1s"]):
        assert report("info", trace, *options) == report("info", trace, *options, "--no-cache")
    assert report("info", DATA / "ctf/lost-events.tar.xz")["warnings"]
    assert "needs a repair" in refusal("info", DATA / "ctf/lost-events.tar.xz", "--strict")


def test_what_rests_on_other_files_is_not_kept(tmp_path, cache):
    stacks = settle(unpack(DATA / "ctf/stacks.tar.xz", tmp_path))
    otf2 = settle(unpack(DATA / "otf2/eztrace-stencil-6.tar.xz", tmp_path))
    lost = settle(unpack(DATA / "ctf/lost-events.tar.xz", tmp_path))
    for trace in (stacks, next(otf2.rglob("*.otf2")), next(lost.rglob("metadata"))):
        run("info", trace)
    run("info", "-", stdin=CALLS.format("read").encode())
    assert list_inodes(cache) == []


def test_damage_is_noticed(cache):
    trace = SEEDS / "paje/seed"
    expected = run("dump", trace).stdout
    (entry,) = cache.iterdir()
    whole = entry.read_bytes()
    chance = random.Random(1)
    damaged = [b"", whole[:100], whole[:-64], whole + bytes(64), bytes(len(whole))]
    for place in chance.sample(range(len(whole)), 40):
        damaged.append(whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :])
    for content in damaged:
        entry.write_bytes(content)
        assert run("dump", trace).stdout == expected
        assert entry.stat().st_size == len(whole)


def test_a_failing_write_loses_nothing(cache):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    command = [BUILD / "margay-cli", "dump", "-q", SEEDS / "paje/seed"]
    cut = subprocess.check_output(command, preexec_fn=limit_files)
    assert list_inodes(cache) == [] and cut == subprocess.check_output(command)
    shutil.rmtree(cache)
    cache.write_text("not a folder")
    assert cut == subprocess.check_output(command)


def test_processes_share_it(cache):
    def work(index):
        return run("dump", TRACES[4]).stdout if index % 4 else run("cache", "--clear") and expected

    expected = run("dump", TRACES[4], "--no-cache").stdout
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(16))) == {expected}
    assert len(list_inodes(cache)) <= 1


def test_the_least_lately_used_goes_first(tmp_path, cache, monkeypatch):
    monkeypatch.setenv("MARGAY_CACHE_MB", "2")
    text = "".join(f"1 {1700000000 + i}.0 read() = 0 <0.5>\n" for i in range(15000))
    a, b, c = (settle(write(tmp_path, text, name)) for name in "abc")
    run("info", a)
    (first,) = cache.iterdir()
    assert 2e6 / 3 < first.stat().st_size <= 1e6
    abandoned = write(cache, "x", "0.trace.draft-abcdef")
    os.utime(abandoned, (0, 0))
    for trace in (b, a, c):
        run("info", trace)
        time.sleep(0.02)
    assert first.exists() and len(list_inodes(cache)) == report("cache")["entries"] == 2
    assert report("cache", "--clear")["bytes"] == 0 and list_inodes(cache) == []


@pytest.mark.parametrize("sample", ["cg-64-perturbed.paje.zst", "web-3tier-smp.tar.xz"])
def test_a_trace_beyond_the_budget_reads_the_same(cache, sample):
    command = [BUILD / "margay-cli", "dump", "-q", "--no-cache", ROOT / "data/samples" / sample]
    environment = {**os.environ, "MARGAY_MEMORY_MB": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        first = process.stdout.readline()
        with open(f"/proc/{process.pid}/maps") as mappings:
            assert str(cache) in mappings.read()
        assert first + process.stdout.read() == subprocess.check_output(command)
    assert list_inodes(cache) == []


def test_columns_on_disk_become_the_entry(cache):
    sample = ROOT / "data/samples/cg-64-perturbed.paje.zst"
    expected = run("dump", sample, "--no-cache").stdout
    assert run("dump", sample, env={"MARGAY_MEMORY_MB": "1"}).stdout == expected
    inodes = list_inodes(cache)
    assert len(inodes) == 1
    assert run("dump", sample).stdout == expected and list_inodes(cache) == inodes


def test_the_index_is_kept_beside_its_trace(cache, tmp_path):
    def draw():
        run(
            "render",
            ROOT / "data/samples/clang-words-regex.json.xz",
            "--view",
            "gantt",
            "-o",
            tmp_path / "a.png",
        )
        return (tmp_path / "a.png").read_bytes(), sorted(list_inodes(cache))

    picture, inodes = draw()
    assert draw() == (picture, inodes) and len(inodes) == 2 and report("cache")["entries"] == 1
    (index,) = cache.glob("*-index.trace")
    index.write_bytes(index.read_bytes()[:-9000] + bytes(9000 * [7]))
    assert draw()[0] == picture
