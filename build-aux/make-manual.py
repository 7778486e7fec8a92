"""make-manual.py TEMPLATE PROGRAM: prints a manual page, filled in from the program's help."""

import os
import pathlib
import re
import subprocess
import sys


def read_help(*command: str) -> str:
    environment = {
        **os.environ,
        "LC_ALL": "C.UTF-8",
        "LANGUAGE": "C",
        "ASAN_OPTIONS": "detect_leaks=0",
    }
    return subprocess.check_output([*command, "--help"], env=environment).decode()


def escape(text: str) -> str:
    plain = text.replace("\\", "\\e").replace("-", "\\-")
    return "\\&" + re.sub(r"[^ -~]", lambda match: f"\\[u{ord(match[0]):04X}]", plain)


def main(template: str, program: str) -> None:
    commands = []
    options: dict[str, str] = {}
    for name, summary in re.findall(r"^  (\w+) +(.*)", read_help(program), re.M):
        own = re.findall(r"^  ((?:-\w, )?--\S+) +(.*)", read_help(program, name), re.M)
        options.update(own)
        names = " ".join(re.findall(r"--(?!help)[\w-]+", " ".join(usage for usage, _ in own)))
        commands.append(f".TP\n.B {name}\n{escape(summary)}.\n.br\nOptions: {escape(names)}")
    described = (
        f".TP\n.B {escape(usage)}\n{escape(options[usage])}."
        for usage in sorted(options, key=lambda usage: usage.split("--")[1])
    )
    page = pathlib.Path(template).read_text()
    page = page.replace("@COMMANDS@", ".na\n.nh\n" + "\n".join(commands))
    print(page.replace("@OPTIONS@", "\n".join(described)), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
