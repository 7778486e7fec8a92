"""The rules that keep the source in order."""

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
