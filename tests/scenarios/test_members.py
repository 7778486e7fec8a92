"""Every member of a folder or archive is read or counted, and nothing outside an archive is."""

import io
import lzma
import os
import tarfile

import pytest

from margay import records, refusal, repairs, write
from paje import HEADER, TWO_RANKS


def one_state(name):
    return f'[{{"ph": "X", "name": "{name}", "pid": 1, "tid": 1, "ts": 0, "dur": 1}}]'


def including(path):
    return TWO_RANKS + f'push 0 S a own\npop 1 S a\ninclude b R "{path}"\n'


PART = HEADER + "push 0 S b included\npop 1 S b\n"


def pack(folder, *members):
    """Each member is a name and a text, or a name, a type and a target."""
    with tarfile.open(folder / "run.tar", "w") as archive:
        for name, *rest in members:
            member, text = tarfile.TarInfo(name), b""
            if len(rest) == 2:
                member.type, member.linkname = rest
            else:
                text = rest[0].encode()
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    return folder / "run.tar"


def names(*arguments):
    return sorted(row["name"] for row in records("state", *arguments))


def test_links_between_members_are_read(tmp_path):
    archive = pack(
        tmp_path,
        ("chain", tarfile.SYMTYPE, "d/soft"),
        ("d/soft", tarfile.SYMTYPE, "../a"),
        ("a", one_state("a")),
        ("hard", tarfile.LNKTYPE, "a"),
        ("a", tarfile.LNKTYPE, "a"),
    )
    assert names(archive, "--strict") == ["a"] * 4


def test_links_never_leave_the_archive(tmp_path):
    outside = write(tmp_path, one_state("private"), "outside")
    archive = pack(
        tmp_path,
        ("a", one_state("a")),
        ("absolute", tarfile.SYMTYPE, str(outside)),
        ("relative", tarfile.SYMTYPE, "../" * 20 + str(outside)),
        ("hard", tarfile.LNKTYPE, str(outside)),
        ("folder", tarfile.SYMTYPE, str(tmp_path)),
    )
    assert names(archive) == ["a"] and repairs(archive) == {"archive-link": 4}


@pytest.mark.parametrize(
    "member, repair, read",
    [
        (("a", one_state("later")), "repeated-member", "later"),
        (("a/b", one_state("b")), "misnamed-member", "a"),
        (("x" * 300, one_state("b")), "misnamed-member", "a"),
        (("pipe", tarfile.FIFOTYPE, ""), "special-file", "a"),
        (("d/" * 20 + "b", one_state("b")), "deep-folder", "a"),
        (("d/" * 900 + "b", one_state("b")), "deep-folder", "a"),
        ((".d/b", one_state("b")), "hidden-file", "a"),
    ],
)
def test_members_that_are_left_out_are_counted(tmp_path, member, repair, read):
    archive = pack(tmp_path, ("a", one_state("a")), member)
    assert names(archive) == [read] and repairs(archive) == {repair: 1}
    assert "run.tar/" in refusal("info", archive, "--strict")


def test_links_in_a_folder(tmp_path):
    (tmp_path / "run/host").mkdir(parents=True)
    (tmp_path / "other").mkdir()
    write(tmp_path, one_state("a"), "run/host/a")
    write(tmp_path, one_state("b"), "other/b")
    links = {"far": "../other", "latest": "host", "up": "..", "host/loop": ".", "broken": "gone"}
    for name, target in links.items():
        (tmp_path / "run" / name).symlink_to(target)
    assert names(tmp_path / "run") == ["a", "b"]
    assert repairs(tmp_path / "run") == {"folder-link": 3, "broken-link": 1}


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read any file")
def test_locked_members(tmp_path):
    write(tmp_path, one_state("a"), "a").chmod(0)
    (tmp_path / "host").mkdir(0)
    assert "permissions" in refusal("info", tmp_path)
    assert "permissions" in refusal("info", tmp_path / "host")
    write(tmp_path, one_state("b"), "b")
    assert repairs(tmp_path) == {"unreadable-file": 2}
    (tmp_path / "host").chmod(0o700)


def test_file_cut_before_its_first_text(tmp_path):
    path = write(tmp_path, lzma.compress(one_state("a").encode())[:28])
    assert "cut short" in refusal("info", path) and "cut short" in refusal("info", tmp_path)


@pytest.mark.parametrize("part", ["a-part", "z-part"])
def test_included_member_counts_once(tmp_path, part):
    archive = pack(tmp_path, ("main", including(part)), (part, PART))
    assert names(archive, "--strict") == ["included", "own"]


@pytest.mark.parametrize("prefix", ["", "../" * 20])
def test_includes_never_leave_the_archive(tmp_path, prefix):
    archive = pack(tmp_path, ("main", including(prefix + str(write(tmp_path, PART)))))
    assert names(archive) == ["own"] and repairs(archive) == {"outside-file": 1}
