"""How small an anomaly the findings name. Anomalies are planted in the model table of a real run's
steady part: on some ranks, for some slices, a share of every other kind turns into computing."""

import csv
import io
import json
import pathlib
import random
import subprocess

TRIALS = 10
N_SLICES = 100

Cells = dict[tuple[str, str, int], float]


def read_model(cli: pathlib.Path, sample: pathlib.Path) -> Cells:
    # The sample is steady from 195 ms on.
    text = subprocess.check_output([cli, "model", "-q", sample, "--from", "195ms"], text=True)
    return {
        (row["resource"], row["kind"], int(row["slice"])): float(row["value"])
        for row in csv.DictReader(io.StringIO(text))
    }


def plant(cells: Cells, ranks: list[str], slices: range, share: float) -> str:
    planted = dict(cells)
    for (rank, kind, at), value in cells.items():
        if at in slices and kind != "computing" and rank in ranks:
            planted[rank, kind, at] -= share * value
            planted[rank, "computing", at] = planted.get((rank, "computing", at), 0) + share * value
    return "resource,kind,slice,value\n" + "".join(
        f"{rank},{kind},{at},{value}\n" for (rank, kind, at), value in planted.items()
    )


def find_rank(cli: pathlib.Path, table: str, ranks: list[str], slices: range) -> int | None:
    """Of the finding that overlaps the anomaly's slices by half, and names just its ranks."""
    done = subprocess.run(
        [cli, "findings", "-", "--json"], input=table, text=True, capture_output=True, check=True
    )
    for finding in json.loads(done.stdout)["findings"]:
        found = set(range(finding["first_slice"], finding["last_slice"] + 1))
        named = [path + "/" for path in finding["resources"]]
        if (
            2 * len(found & set(slices)) >= len(found | set(slices))
            and named != ["//"]
            and all(any((rank + "/").startswith(path) for path in named) for rank in ranks)
            and len(named) <= len(ranks)
        ):
            return int(finding["rank"])
    return None


def run(cli: pathlib.Path, sample: pathlib.Path) -> None:
    cells = read_model(cli, sample)
    everyone = list(dict.fromkeys(rank for rank, _, _ in cells))
    chance = random.Random(5)
    print(f"Planted anomalies, of {TRIALS} each: listed at all / among the first two")
    for n_ranks, n_slices in ((8, 10), (8, 3), (4, 10), (4, 3), (1, 20), (1, 10), (1, 3)):
        line = f"  {n_ranks} ranks x {n_slices:2} slices:"
        for share in (1, 0.5, 0.25):
            found = []
            for _ in range(TRIALS):
                first = chance.randrange(0, len(everyone), n_ranks)
                start = chance.randrange(10, N_SLICES - 10 - n_slices)
                where = everyone[first : first + n_ranks], range(start, start + n_slices)
                found.append(find_rank(cli, plant(cells, *where, share), *where))
            line += (
                f"   {share:4.0%}: {TRIALS - found.count(None):2} / "
                f"{found.count(1) + found.count(2):2}"
            )
        print(line, flush=True)
