"""The rules that keep the source in order."""

import collections
import graphlib
import re
import subprocess

from margay import BUILD, ROOT

SOURCES = sorted((ROOT / "src").glob("*/*.[ch]"))
FOLDERS = re.findall(r"subdir\('(\w+)'\)", (ROOT / "src" / "meson.build").read_text())


def test_folders_include_only_those_above():
    assert len(SOURCES) > 50
    for path in SOURCES:
        for folder in re.findall(r'#include "(\w+)/', path.read_text()):
            assert FOLDERS.index(folder) <= FOLDERS.index(path.parent.name), path


def test_headers_include_no_cycle():
    graph = {
        f"{path.parent.name}/{path.name}": re.findall(r'#include "(.+)"', path.read_text())
        for path in SOURCES
    }
    assert "base/mg-error.h" in graphlib.TopologicalSorter(graph).static_order()


def test_every_declared_function_is_used_elsewhere():
    files = collections.defaultdict(set)
    for path in SOURCES + sorted((ROOT / "tests").glob("*/*.[ch]")):
        for name in re.findall(r"\bmg_\w+", path.read_text()):
            files[name].add(path.with_suffix(""))
    unused = [
        name
        for path in SOURCES
        for name in re.findall(r"^(?!static)\w.*?\b(mg_\w+)\(", path.read_text(), re.MULTILINE)
        if len(files[name]) == 1 and path.suffix == ".h" and path.read_text().count(name) == 1
    ]
    assert len(files) > 500 and unused == []


def test_markup_is_escaped_in_one_place():
    users = [path.name for path in SOURCES if re.search(r"g_markup_\w*escape", path.read_text())]
    assert users == ["mg-parts.c"]


def test_only_the_window_uses_gtk():
    users = {
        path.parent.name
        for path in SOURCES
        if re.search(r"#include <(gtk/|gdk/|adwaita)", path.read_text())
    }
    assert users == {"app"}
    assert b"libgtk" not in subprocess.check_output(["ldd", BUILD / "margay-cli"])


def test_translators_see_every_string():
    marked = [
        path
        for path in SOURCES + sorted((ROOT / "ui").glob("*.ui"))
        if re.search(r'\b([NC]?_|ngettext)\(\s*"|translatable="yes"', path.read_text())
    ]
    assert (ROOT / "po" / "POTFILES").read_text().split() == [
        *(
            f"data/org.margay.Margay.{end}"
            for end in ("desktop.in", "gschema.xml", "metainfo.xml.in")
        )
    ] + [str(path.relative_to(ROOT)) for path in marked]
