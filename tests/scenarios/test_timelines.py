"""Several paths, folders and archives."""

import io
import signal
import subprocess
import tarfile
import time
import zipfile

import pytest

from margay import BUILD, SECOND, SITES, refusal, repairs, report, rows, spans, write
from paje import TWO_RANKS

FILES = {
    "a.paje": TWO_RANKS + "push 1 S a simulated\npop 2 S a\n",
    "b.json": '[{"ph": "X", "name": "real", "pid": 1, "tid": 1, "ts": 5e6, "dur": 1e6}]',
}
MERGED = [("/a.paje/rank-a", "simulated", 1, 2), ("/b.json/process 1/thread 1", "real", 5, 6)]


def pack_tar(files, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def pack_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def test_paths_share_a_timeline_with_offsets(tmp_path):
    paths = [write(tmp_path, text, name) for name, text in FILES.items()]
    assert spans("state", *paths, unit=SECOND) == MERGED
    assert report("info", *paths)["format"] == "paje+trace-event-json"
    assert spans("state", *paths, "--offset", 0, "--offset=-3.5s", unit=SECOND)[1][2:] == (1.5, 2.5)
    assert "--offset" in refusal("info", paths[0], "--offset", "1s", "--offset", "1s", status=2)
    assert "no clock" in refusal("info", *paths, SITES)


def test_folder_leaves_out_what_is_no_trace(tmp_path):
    for name, text in {
        **FILES,
        "notes.txt": "Dear reader",
        "package.json": '{"name": "x"}',
        ".hidden": "x",
    }.items():
        write(tmp_path, text, name)
    assert spans("state", tmp_path, unit=SECOND) == MERGED
    assert repairs(tmp_path) == {"unread-file": 2}
    (tmp_path / "empty").mkdir()
    assert "holds no trace" in refusal("info", tmp_path / "empty")


@pytest.mark.parametrize(
    "packed",
    [
        pack_tar(FILES),
        pack_tar(FILES, "w:gz"),
        pack_zip({f"café/{name}": text for name, text in FILES.items()}),
    ],
    ids=["tar", "tgz", "zip"],
)
def test_archives(tmp_path, packed):
    assert spans("state", write(tmp_path, packed), "--strict", unit=SECOND) == MERGED
    assert rows("dump", "-", stdin=packed, env={"LC_ALL": "C"}) == rows("dump", tmp_path / "trace")


def test_members_stay_in_their_folder(tmp_path):
    (tmp_path / "tmp").mkdir()
    archive = write(tmp_path, pack_tar({"../../escaped": FILES["b.json"]}))
    assert report("info", archive, env={"TMPDIR": str(tmp_path / "tmp")})["states"] == 1
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["tmp", "trace"]


def test_interruption_leaves_nothing_behind(tmp_path):
    with subprocess.Popen(
        [BUILD / "margay-cli", "info", "-"], stdin=subprocess.PIPE, env={"TMPDIR": str(tmp_path)}
    ) as running:
        running.stdin.write(pack_tar({"long.txt": "x" * 9000000})[:5000000])
        assert list(tmp_path.iterdir())
        time.sleep(0.3)  # so that the signal finds it waiting for more
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == -signal.SIGINT
    assert list(tmp_path.iterdir()) == []


def test_cut_archive(tmp_path):
    packed = pack_tar({"b.json": FILES["b.json"], "c.txt": "x" * 9000})
    assert repairs(write(tmp_path, packed[:4000]))["cut-archive"] == 1


@pytest.mark.parametrize(
    "name, content, converter",
    [
        ("events.0.edf", b"12 dynamic_trace_events\n", "tau2otf2"),
        ("tautrace.0.0.0.trc", bytes(range(48)), "tau2otf2"),
        ("run.otf", b"1:1\n2:2\n", "otf2paje"),
    ],
    ids=["tau-edf", "tau-trc", "otf"],
)
def test_foreign_formats_name_their_converter(tmp_path, name, content, converter):
    assert converter in refusal("info", write(tmp_path, content, name))
    assert converter in refusal("info", tmp_path)
