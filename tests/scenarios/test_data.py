"""The files that make Margay an application, each before its validator."""

import configparser
import json
import os
import re
import subprocess

import pytest

from margay import BUILD, DATA, ROOT, SAMPLE, SEEDS, report, run

ID = "org.margay.Margay"


def check(*command, env=None):
    done = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, **(env or {})}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def test_desktop_file():
    assert check("desktop-file-validate", BUILD / f"data/{ID}.desktop").stdout == ""
    assert "Comment[fr]=" in (BUILD / f"data/{ID}.desktop").read_text()


def test_metainfo():
    command = ["appstreamcli", "validate", "--no-net", BUILD / f"data/{ID}.metainfo.xml"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    # The project has no home page to name.
    assert "Validation" in output
    assert set(re.findall(r"^[EW]: \S+ (\S+)", output, re.M)) <= {"url-homepage-missing"}


def test_schema():
    check("glib-compile-schemas", "--strict", "--dry-run", ROOT / "data")


def test_traces_have_a_type_that_opens_with_margay(tmp_path):
    (tmp_path / "mime/packages").mkdir(parents=True)
    (tmp_path / "mime/packages/margay.xml").write_bytes((ROOT / f"data/{ID}.mime.xml").read_bytes())
    environment = {"XDG_DATA_HOME": str(tmp_path), "GIO_USE_VFS": "local"}
    check("update-mime-database", tmp_path / "mime", env=environment)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(BUILD / f"data/{ID}.desktop")
    for path in [
        SAMPLE,
        SEEDS / "paje/seed",
        DATA / "workspaces/version-1.margay",
        DATA / "ctf/ctf-control.ctf/metadata",
        DATA / "strace/strace-split-calls.strace",
        *(DATA / "otf2/otf2-zero-offset").glob("*.otf2"),
    ]:
        found = check("gio", "info", "-a", "standard::content-type", path, env=environment).stdout
        assert found.split()[-1] in entry["Desktop Entry"]["MimeType"].split(";"), path


def test_french_is_complete_and_current(tmp_path):
    files = (ROOT / "po/POTFILES").read_text().split()
    keywords = ["-k_", "-kN_", "-kC_:1c,2", "-kNC_:1c,2"]
    check(
        "xgettext", "--from-code=UTF-8", *keywords, "-D", ROOT, "-o", tmp_path / "all.pot", *files
    )
    check("msgcmp", ROOT / "po/fr.po", tmp_path / "all.pot")
    check("msgfmt", "--check", "--check-accelerators=_", "-o", os.devnull, ROOT / "po/fr.po")
    assert "machine" in (ROOT / "po/fr.po").read_text().split("msgid")[0]


@pytest.mark.parametrize("command", ["info", "aggregate", "findings", "stats", "levels", "model"])
def test_machine_output_in_french(french, command):
    options = [command, SAMPLE, "--to", "100ms", "--slices", 8][: 6 if command != "info" else 2]
    english, translated = report(*options), report(*options, env=french)
    for each in (english, translated):
        for row in [each, *each.get("findings", []), *each.get("warnings", [])]:
            for key in ("summary", "message", "first_place"):
                row.pop(key, None)
    assert translated == english
    if command != "findings":
        assert run(*options, "--csv", env=french).stdout.count(".") >= (command == "aggregate")


def test_people_read_french(french):
    text = run("aggregate", SAMPLE, env=french).stdout
    assert "Agrégats" in text and re.search(r"p +0,5\n", text)
    assert (
        run("aggregate", SAMPLE, "--csv", env=french).stdout
        == run("aggregate", SAMPLE, "--csv").stdout
    )
    assert "n’est pas une commande" in run("explode", status=2, env=french).stderr


def test_manual_pages():
    for page, program in [
        (BUILD / "margay-cli.1", [BUILD / "margay-cli", "render"]),
        (ROOT / "data/man/margay.1", [BUILD / "margay"]),
        (ROOT / "data/man/margay-mpi.1", None),
    ]:
        assert check("groff", "-man", "-ww", "-z", "-Tutf8", page).stderr == ""
        usage = check(*program, "--help").stdout if program else ""
        for option in re.findall(r"^  (?:-\w, )?(--(?!help)[\w-]+)", usage, re.M):
            assert option.replace("-", "\\-") in page.read_text()


@pytest.mark.parametrize(
    "words, expected",
    [
        (["margay-cli", "ag"], ["aggregate"]),
        (["margay-cli", "wha"], ["what-if"]),
        (["margay-cli", "levels", "--ma"], ["--max-levels"]),
        (["margay-cli", "render", "--view", "t"], ["treemap"]),
        (["margay", "--sa"], ["--sample"]),
    ],
)
def test_completion(words, expected):
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _margay "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    words = [BUILD / words[0], *words[1:]]
    assert check("bash", "-c", script, ROOT / "data/margay.bash", *words).stdout.split() == expected


def test_completion_offers_values_that_are_taken():
    lists = re.findall(
        r"^  (--[\w-]+)\) echo (.*) ;;", (ROOT / "data/margay.bash").read_text(), re.M
    )
    commands = {"--by": "stats", "--table": "waits", "--series": "runs", "--tracer": "record"}
    for option, values in lists:
        for value in values.split():
            rest = ["--", "/absent"] if option == "--tracer" else ["/absent"]
            run(
                commands.get(option, "render"),
                option,
                value,
                "-o",
                "/absent/a.png",
                *rest,
                status=1,
            )


def test_flatpak_manifest():
    path = ROOT / f"flatpak/{ID}.json"
    output = check(
        "flatpak-builder", "--show-manifest", path, env={"G_DEBUG": "fatal-warnings"}
    ).stdout
    manifest = json.loads(output)
    assert not [
        each for each in manifest["finish-args"] if re.search("filesystem|network|bus", each)
    ]
    options = re.findall(r"option\('(\w+)'", (ROOT / "meson_options.txt").read_text())
    assert {each[2:].split("=")[0] for each in manifest["modules"][-1]["config-opts"]} <= set(
        options
    )
