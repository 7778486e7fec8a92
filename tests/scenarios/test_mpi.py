"""margay-mpi must write, byte for byte, what margay-cli does."""

import os
import shutil
import subprocess

import pytest

import kernel
from margay import BUILD, DATA, SITES, report, run, unpack, write
from paje import TWO_RANKS

pytestmark = pytest.mark.skipif(
    not (BUILD / "margay-mpi").exists() or not shutil.which("mpirun"), reason="built without MPI"
)
# Open MPI's, for containers: the ranks may outnumber the cores, and talk through memory alone.
LAUNCHER = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_pml": "ob1",
    "ASAN_OPTIONS": "detect_leaks=0",
}


def launch(ranks, *arguments, status=0):
    done = subprocess.run(
        ["mpirun", "-n", str(ranks), BUILD / "margay-mpi", "model", *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env={**os.environ, **LAUNCHER},
        timeout=300,
    )
    assert done.returncode == status, done.stderr
    return done


def check_equal(*arguments, teams=(1, 2, 4)):
    expected = run("model", *arguments, "--keep-clocks").stdout
    assert expected.count("\n") > 2
    for ranks in teams:
        assert launch(ranks, *arguments).stdout.splitlines() == expected.splitlines()


@pytest.fixture
def files(tmp_path):
    """They start and end apart, have kinds of their own, and leave a state open."""
    for i in range(5):
        (tmp_path / f"node-{i}").mkdir()
        text = f"push {i + 1} S a own-{i}\npop {i + 3} S a\npush {2 * i + 4} S b shared\n"
        write(tmp_path / f"node-{i}", TWO_RANKS + text, "rank.paje")
    return tmp_path


def test_otf2_locations(tmp_path):
    trace = unpack(DATA / "otf2/eztrace-stencil-6.tar.xz", tmp_path)
    check_equal(trace)
    check_equal(trace, "--measure", "events", "--hierarchy", "behaviour", teams=[4])
    subprocess.run([BUILD / "tests/write-otf2", tmp_path / "ring", "7", "40"], check=True)
    check_equal(tmp_path / "ring", "--measure", "variable", "--strict", teams=[4])


def test_files_with_range_and_filters(files):
    check_equal(files)
    options = ["--from", "2s", "--to", "9s", "--slices", 7, "--measure", "mean-state"]
    check_equal(files, *options, "--group", "own=own-*", "--hide-resource", "*#3", teams=[2, 4])


def test_ctf_traces_stay_with_their_host(tmp_path):
    clock = kernel.Clock()
    for folder, name in enumerate(["zeta", "alpha", "zeta", "mid", "omega"]):
        host = kernel.Host(clock, name)
        for _ in range(20 + folder):
            host.thread("server", 100 + folder % 2).call("read", fd=3)
        host.write(tmp_path / str(folder))
    check_equal(tmp_path)


def test_what_cannot_be_shared_goes_to_one_rank():
    check_equal(SITES, teams=[2])
    check_equal(DATA / "paje/lu-32-flat.paje.gz", teams=[2])


def test_compressed_table_opens(files, tmp_path_factory):
    table = tmp_path_factory.mktemp("out") / "model.csv.zst"
    done = launch(4, files, "-o", table)
    assert done.stderr.count("A state never ends") == 1 and "5 times" in done.stderr
    assert subprocess.check_output(["zstd", "-dc", table], text=True) == run("model", files).stdout
    assert report("aggregate", table)["gain"] == pytest.approx(report("aggregate", files)["gain"])


def test_failing_rank_ends_the_job(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    write(files / "node-2", TWO_RANKS + "push 1e30 S a late\n", "rank.paje")
    done = launch(4, files, "-o", folder / "model.csv.zst", status=1)
    assert done.stderr.count("margay-mpi: ") == 1
    assert "rank 2: " in done.stderr and "node-2/rank.paje, line" in done.stderr
    assert list(folder.iterdir()) == []
    assert launch(2, files, "--slices", "x", status=2).stderr.count("--slices") == 1
    assert "no records" in launch(2, SITES, "--resource", "absent", status=1).stderr
