"""No output replaces an input. Limits end in a message, and signals leave nothing behind."""

import os
import resource
import signal
import struct
import subprocess
import tarfile

import pytest

from margay import BUILD, refusal, run, write
from paje import HEADER, TWO_RANKS
from waiting import wait_for

TRACE = TWO_RANKS + "push 0 S a own\npop 1 S a\n"
LONG_TRACE = TWO_RANKS + "".join(f"set {i} S a k{i % 7}\n" for i in range(20000))
CACHE_ALL = {"MARGAY_CACHE_AFTER_MS": "0", "MARGAY_CACHE_MB": "100"}
METADATA = """/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
clock { name = c; };
stream { event.header := struct { integer { size = 64; map = clock.c.value; } timestamp; }; };
event { name = "tick"; };
"""
caps_memory = pytest.mark.skipif("MARGAY_SANITIZED" in os.environ, reason="ASan needs addresses")


def start(*arguments, limits=(), env=(), **options):
    def prepare():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        for limit, value in limits:
            resource.setrlimit(limit, (value, value))

    return subprocess.Popen(
        [BUILD / "margay-cli", *map(str, arguments)],
        env={**os.environ, **dict(env)},
        preexec_fn=prepare,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        **options,
    )


def finish(process):
    said = process.communicate(timeout=600)[1].decode()
    return process.returncode, said


def assert_spared(victim, *arguments):
    before = victim.read_bytes()
    assert "an input" in refusal(*arguments, "-o", victim, status=2)
    assert victim.read_bytes() == before


def test_traces_of_a_folder_are_spared_but_results_are_not(tmp_path):
    write(tmp_path, TRACE, "a")
    assert_spared(write(tmp_path, TRACE, "b"), "model", tmp_path)
    for _ in range(2):
        run("model", tmp_path, "-o", tmp_path / "model.csv")


def test_parts_of_a_trace_are_spared(tmp_path):
    metadata = write(tmp_path, METADATA, "metadata")
    stream = write(tmp_path, struct.pack("<2Q", 1, 2), "stream")
    assert_spared(metadata, "dump", tmp_path)
    assert_spared(stream, "dump", metadata)
    (tmp_path / "otf2/run").mkdir(parents=True)
    anchor = write(tmp_path, "", "otf2/run.otf2")
    for part in ("otf2/run.def", "otf2/run/0.evt"):
        assert_spared(write(tmp_path, "records", part), "dump", anchor)
        assert_spared(tmp_path / part, "dump", anchor.parent)


def test_other_inputs_are_spared(tmp_path):
    trace = write(tmp_path, TRACE + "include b R part\n")
    assert_spared(write(tmp_path, HEADER, "part"), "dump", trace)
    rules = write(tmp_path, '{"margay_rules": 1}', "rules.json")
    assert_spared(rules, "requests", trace, "--rules", rules)
    assert_spared(write(tmp_path, b"\x7fELF", "program"), "dump", trace, "--symbols", tmp_path)
    with trace.open() as redirected:
        assert finish(start("dump", "-", "-o", trace, stdin=redirected))[0] == 2


def fill_cache(tmp_path, trace):
    env = {**CACHE_ALL, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    wait_for(lambda: run("info", trace, env=env) and list(tmp_path.glob("cache/*/*.trace")))
    return env


def test_included_file_is_never_stale(tmp_path):
    main = write(tmp_path, TRACE + "include b R part\n", "main")
    env = fill_cache(tmp_path, write(tmp_path, TRACE))  # by then, main is old enough too
    for name in ("before", "afterwards"):
        write(tmp_path, HEADER + f"push 0 S b {name}\npop 1 S b\n", "part")
        assert name in run("dump", main, env=env).stdout


def test_cached_copy_cut_in_use(tmp_path):
    trace = write(tmp_path, LONG_TRACE)
    running = start("dump", trace, env=fill_cache(tmp_path, trace), bufsize=0)
    running.stdout.read(1)
    os.truncate(next(tmp_path.glob("cache/*/*.trace")), 0)
    status, said = finish(running)
    assert status == 1 and "cut short" in said


def test_file_size_limit(tmp_path):
    trace, limits = write(tmp_path, LONG_TRACE), [(resource.RLIMIT_FSIZE, 9000)]
    with tarfile.open(tmp_path / "run.tar", "w") as archive:
        archive.add(trace, "trace")
    for arguments in (("dump", trace, "-o", tmp_path / "out"), ("info", tmp_path / "run.tar")):
        status, said = finish(start(*arguments, limits=limits, env={"TMPDIR": str(tmp_path)}))
        assert status == 1 and "ulimit -f" in said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run.tar", "trace"]
    env = fill_cache(tmp_path, trace)
    assert finish(start("info", trace, "--time-unit", "ms", limits=limits, env=env))[0] == 0


@caps_memory
def test_memory_runs_out(tmp_path):
    text = TWO_RANKS + "".join(f"set {i} S a {i}{'x' * 10**6}\n" for i in range(150))
    trace = write(tmp_path, text)
    status, said = finish(start("info", trace, limits=[(resource.RLIMIT_AS, 200 << 20)]))
    trace.unlink()
    assert status == 1 and "memory" in said


@caps_memory
def test_budget_heeds_the_limit_on_addresses(tmp_path):
    ranks = "".join(f"create 0 r{i} R 0 r{i}\nset {i} S r{i} k{i % 7}\n" for i in range(400))
    arguments = "aggregate", write(tmp_path, TWO_RANKS + ranks), "--slices", 1000
    assert finish(start(*arguments, limits=[(resource.RLIMIT_AS, 400 << 20)]))[0] == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_signal_while_unpacking(tmp_path, number):
    member = tarfile.TarInfo("a/b/long")
    member.size = 10**7
    with start("info", "-", env={"TMPDIR": str(tmp_path)}, stdin=subprocess.PIPE) as running:
        running.stdin.write(member.tobuf() + bytes(10**6))
        running.stdin.flush()
        wait_for(lambda: list(tmp_path.rglob("long")))
        running.send_signal(number)
        assert running.wait(60) == -number
    assert list(tmp_path.iterdir()) == []


def test_signal_while_writing(tmp_path):
    names = "".join(f"set {i} S a {i * 2654435761 % 2**32}\n" for i in range(100000))
    running = start("dump", write(tmp_path, TWO_RANKS + names), "-o", tmp_path / "out.csv.xz")
    wait_for(lambda: list(tmp_path.glob("out*")))
    running.terminate()
    finish(running)
    assert {path.name for path in tmp_path.iterdir()} <= {"trace", "out.csv.xz"}
