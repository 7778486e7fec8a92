"""Prints the totals of meson's testlog.json, counting each TAP result as one test."""

import json
import pathlib
import sys


def main(log: pathlib.Path) -> None:
    passed = failed = skipped = 0
    for entry in log.read_text().splitlines():
        program = json.loads(entry)
        lines: list[str] = program.get("stdout", "").splitlines()
        n_skipped = sum(line.startswith("ok ") and "# SKIP" in line for line in lines)
        n_failed = sum(line.startswith("not ok") for line in lines)
        has_broken = program["result"] not in ("OK", "SKIP")
        passed += sum(line.startswith("ok ") for line in lines) - n_skipped
        failed += max(n_failed, has_broken)
        skipped += n_skipped
    if skipped:
        print(f"{skipped} skipped, such as the tests that need MARGAY_TRACES")
    print(f"{passed} passed, {failed} failed")


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
