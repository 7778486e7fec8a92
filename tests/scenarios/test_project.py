"""The rules that keep the source in order."""

import collections
import graphlib
import re
import subprocess

from margay import BUILD, ROOT

SRC = ROOT / "src"
SOURCES = sorted(SRC.rglob("*.[ch]"))
FOLDERS = re.findall(r"subdir\('(\w+)'\)", (SRC / "meson.build").read_text())
MOST_FILES_IN_A_FOLDER = 52


def get_layer(path):
    return path.relative_to(SRC).parts[0]


def list_includes(path):
    return [SRC / name for name in re.findall(r'#include "(\w+/.+)"', path.read_text())]


def find_module(path):
    """A module is a header, its -private.h, and the sources whose names continue its name."""
    stem = path.stem.removesuffix("-private")
    while "-" in stem:
        if path.with_name(stem + ".h").exists():
            return path.with_name(stem)
        stem = stem.rpartition("-")[0]
    return path.with_suffix("")


def test_folders_include_only_those_above():
    assert any(len(path.relative_to(SRC).parts) > 2 for path in SOURCES)
    for path in SOURCES:
        for header in list_includes(path):
            assert FOLDERS.index(get_layer(header)) <= FOLDERS.index(get_layer(path)), path


def test_modules_form_no_circle():
    graph = collections.defaultdict(set)
    for path in SOURCES:
        module = find_module(path)
        graph[module] |= set(map(find_module, list_includes(path))) - {module}
    assert SRC / "base/mg-error" in graphlib.TopologicalSorter(graph).static_order()


def test_no_folder_is_crowded():
    counts = collections.Counter(path.parent for path in SOURCES)
    assert [folder for folder in counts if counts[folder] > MOST_FILES_IN_A_FOLDER] == []


def test_each_type_name_is_defined_once():
    definition = r"^(?:\} |typedef [^{(\n]* |typedef MG_VECTOR\(.*\) |G_DECLARE_\w+\()(Mg\w+)[;,]"
    modules = collections.defaultdict(set)
    for path in SOURCES:
        for name in re.findall(definition, path.read_text(), re.MULTILINE):
            modules[name].add(path)
    assert "MgTrace" in modules
    assert {name: paths for name, paths in modules.items() if len(paths) > 1} == {}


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
    assert users == ["mg-text.c"]


def test_only_the_window_uses_gtk():
    users = {
        get_layer(path)
        for path in SOURCES
        if re.search(r"#include <(gtk/|gdk/|adwaita)", path.read_text())
    }
    assert users == {"app"}
    assert b"libgtk" not in subprocess.check_output(["ldd", BUILD / "margay-cli"])


def test_translators_see_every_string():
    marked = [
        str(path.relative_to(ROOT))
        for path in SOURCES + sorted((ROOT / "ui").rglob("*.ui"))
        if re.search(r'\b([NC]?_|ngettext)\(\s*"|translatable="yes"', path.read_text())
    ]
    ends = ("desktop.in", "gschema.xml", "metainfo.xml.in")
    listed = (ROOT / "po" / "POTFILES").read_text().split()
    assert sorted(listed) == sorted(marked + [f"data/org.margay.Margay.{end}" for end in ends])


def test_every_test_file_is_run():
    listed = set(re.findall(r"'(\w+)'", (ROOT / "tests" / "meson.build").read_text()))
    files = [*ROOT.glob("tests/scenarios/test_*.py"), *ROOT.glob("tests/unit/test-*.c")]
    assert [path.name for path in files if re.sub("^test.", "", path.stem) not in listed] == []
