"""Runs the commands that the manual shows, as they stand, and follows its links."""

import os
import re
import shutil
import subprocess

import pytest

from calls import call, save
from desktop import desktop
from margay import BUILD, DATA, ROOT, unpack, write
from profiles import write_runs
from test_mpi import LAUNCHER
from tracing import new_user

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [
    pytest.param(sort, text, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (sort, text) in enumerate(
        re.findall(r"^```sh ?(\w*)\n(.*?)^```", page.read_text(), re.M | re.S)
    )
]
# The window is quit once it has a trace; srun stands for any launcher.
STAND_INS = {
    "margay": f"""'{BUILD}/margay' "$@" & window=$!
        until xdotool search --onlyvisible --name json >/dev/null
        do sleep 0.1; kill -0 $window; done
        [ -n "${{KEEP:-}}" ] || {{ gapplication action org.margay.Margay quit; wait $window; }}""",
    "your-command": "exec ls /",
    "srun": 'exec mpirun -n 2 "$@"',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Like the top of the source, with the files that the examples name."""
    folder = tmp_path_factory.mktemp("manual")
    for name, target in [
        ("data", ROOT / "data"),
        ("build", BUILD),
        ("build-aux", ROOT / "build-aux"),
    ]:
        (folder / name).symlink_to(target)
    calls = [call("handle_request", 20 * i, 10) for i in range(20)]
    for name in ("before", "after", "main", "branch", "a", "b"):
        save(folder, calls, f"{name}.json")
    for seed, name in enumerate(["runs-before", "runs-after"]):
        write_runs(folder / name, 4, seed)
    unpack(DATA / "ctf/stacks.tar.xz", folder).rename(folder / "session")
    run = unpack(DATA / "otf2/eztrace-stencil-6.tar.xz", folder).rename(folder / "run")
    for part in list(run.glob("eztrace_log*")):
        part.rename(run / part.name.replace("eztrace_log", "traces"))
    (folder / "bin").mkdir()
    for name, script in STAND_INS.items():
        write(folder / "bin", f"#!/bin/sh -e\n{script}\n", name).chmod(0o755)
    with desktop(tmp_path_factory.mktemp("home")):
        yield folder


def run_script(text, folder, **variables):
    environment = {
        **os.environ,
        **LAUNCHER,
        "SCRATCH": str(folder),
        "TMPDIR": str(folder),
        **variables,
    }
    environment["PATH"] = f"{folder}/bin:{BUILD}:{environment['PATH']}"
    with open(folder / "log", "w+") as log:
        status = subprocess.call(
            ["sh", "-e", "-c", text],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
            stdin=subprocess.DEVNULL,
            timeout=600,
        )
        assert status == 0, (folder / "log").read_text()


@pytest.mark.parametrize("sort, text", BLOCKS)
def test_command(folder, sort, text):
    if sort == "kernel":
        pytest.skip("it traces the kernel, which takes root and may load modules")
    elif "margay-mpi" in text and not (BUILD / "margay-mpi").exists():
        pytest.skip("built without MPI")
    elif sort == "install":
        source = shutil.copytree(
            ROOT,
            folder / "source",
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns(".git", "build", "build-[b-z]*"),
        )
        # Building it all once more is left to test_installing.py.
        run_script(
            f"cd {source}\n"
            + text.replace("meson install", "meson introspect --installed").replace("-C ", ""),
            folder,
            HOME=str(folder),
        )
        assert f"{folder}/.local/bin/margay-cli" in (folder / "log").read_text()
    elif "lttng" in text:
        with new_user() as user:
            write(user.home, "int main(void) { return 0; }", "program.c")
            user.start_daemon()
            user.run("sh", "-e", "-c", text, env={"PATH": "/usr/bin:/bin"})
            assert user.margay("info", "lttng-traces")["states"] == 1
    elif "gdbus" in text:
        run_script(
            f"KEEP=1 margay a.json\n{text}gapplication action org.margay.Margay quit", folder
        )
    else:
        # This very test is part of build-aux/test.
        text = re.sub(r"^build-aux/test.*", "", text, flags=re.M)
        run_script(text, folder, **({"DISPLAY": ""} if "build-aux/run" in text else {}))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    text = re.sub(r"`[^`]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]
    assert page.name == "README.md" or f"docs/{page.name}" in (ROOT / "README.md").read_text()
