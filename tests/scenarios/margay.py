"""Runs margay-cli as a script would."""

import csv
import io
import json
import os
import pathlib
import subprocess

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("MARGAY_BUILD", ROOT / "build"))
DATA = ROOT / "tests" / "data"
SAMPLE = ROOT / "data" / "samples" / "cg-64-perturbed.paje.zst"
SITES = DATA / "aggregation" / "sites.csv"
SEEDS = ROOT / "tests" / "fuzz" / "seeds"
SECOND = 10**9


def run(*arguments, status=0, stdin=None, env=None):
    done = subprocess.run(
        [BUILD / "margay-cli", *map(str, arguments)],
        input=stdin or b"",
        capture_output=True,
        env={**os.environ, **(env or {})},
        timeout=600,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode in (status if isinstance(status, tuple) else [status]), done.stderr
    return done


def report(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def rows(*arguments, **options):
    return list(csv.DictReader(io.StringIO(run(*arguments, **options).stdout, newline="")))


def refusal(*arguments, status=1, **options):
    """The one line that explains a failure."""
    done = run(*arguments, "--quiet", status=status, **options)
    assert done.stdout == "" and done.stderr.count("\n") == 1
    return done.stderr


def repairs(*arguments):
    return {each["id"]: each["count"] for each in report("info", *arguments)["warnings"]}


def records(sort, *arguments):
    return [row for row in rows("dump", *arguments) if row["record"] == sort]


def spans(sort, *arguments, unit=1):
    return [
        (row["resource"], row["name"], int(row["start_ns"]) / unit, int(row["end_ns"]) / unit)
        for row in records(sort, *arguments)
    ]


def write(folder, content, name="trace"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def unpack(archive, folder):
    subprocess.run(["tar", "-xf", archive, "-C", folder, "--no-same-owner"], check=True)
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    return folder / archive.name.split(".")[0]
