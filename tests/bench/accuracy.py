"""Scores causes and first pictures on simulated runs whose faults are known."""

import json
import pathlib
import subprocess
import sys
from typing import Any

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "scenarios"))
from simulator import CASES, simulate  # type: ignore[import]  # noqa: E402

N_RANKS, SEED = 24, 917


def is_apart(rank: str, at_fault: set[str], parts: list[Any]) -> bool:
    """Whether it lies in an aggregate that holds only ranks at fault."""

    def holds(part: Any, path: str) -> bool:
        return f"{path}/".startswith(f"{part['resource']}/")

    return any(
        holds(part, rank) and part["leaves"] == sum(holds(part, each) for each in at_fault)
        for part in parts
    )


def accuracy(build: pathlib.Path, folder: pathlib.Path) -> None:
    def report(*words: str) -> Any:
        command = [str(build / "margay-cli"), *words, str(folder / "run.paje"), "--json", "-q"]
        return json.loads(subprocess.check_output(command))

    named, shown, errors, false_alarms = [], [], [], []
    for pattern, fault in CASES:
        run = simulate(pattern, fault, N_RANKS, SEED)
        run.write(folder / "run.paje")
        findings, parts = report("findings")["findings"], report("aggregate", "--opening")["parts"]
        at_fault = {rank for each in run.faults for rank in each.resources}
        if not at_fault:
            false_alarms.append(any(each["sort"] == "cause" for each in findings))
            print(f"  {pattern}, {fault}: opens with {len(parts)}")
            continue
        first = findings[: len(run.faults)]
        named.append({rank for each in first for rank in each["resources"]} == at_fault)
        shown.append(len(parts) <= 200 and all(is_apart(r, at_fault, parts) for r in at_fault))
        if named[-1] and len(first) == 1:
            errors.append(abs(first[0]["gain_ns"] / run.faults[0].gain_ns - 1))
    print(f"Named exactly: {sum(named)} of {len(named)}; largest error of a gain {max(errors):.1%}")
    print(f"Causes where there is no fault: {sum(false_alarms)} of {len(false_alarms)}")
    print(f"Apart in the first picture: {sum(shown)} of {len(shown)}")
