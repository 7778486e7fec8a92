"""However a text file was saved or sent, it reads like the clean one."""

import gzip
import lzma
import random
import subprocess

import pytest

from margay import BUILD, ROOT, SEEDS, SITES, refusal, repairs, report, run, write
from paje import TWO_RANKS

TRACE = TWO_RANKS + "".join(f'set {i}.5 S {"ab"[i % 2]} "café {i % 7}"\n' for i in range(20000))


ALL_SEEDS = sorted(path for path in SEEDS.glob("*/*") if path.parent.name != "ctf-metadata")
TEXT_SEEDS = [path for path in ALL_SEEDS if path.suffix != ".pb"]


def zstd(data):
    return subprocess.run(["zstd", "-q"], input=data, capture_output=True, check=True).stdout


PACKERS = {"gzip": gzip.compress, "xz": lzma.compress, "zstd": zstd}
SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank-lines": lambda text: text.replace("\n", "\n \n").encode(),
    "no-final-newline": lambda text: text.rstrip().encode(),
    "latin-1": lambda text: text.encode("latin-1"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be-bare": lambda text: text.encode("utf-16-be"),
    "utf-16-le-bare": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    **{name: lambda text, pack=pack: pack(text.encode()) for name, pack in PACKERS.items()},
    **{
        f"two-{name}": lambda text, pack=pack: pack(text.encode()[:999]) + pack(text.encode()[999:])
        for name, pack in PACKERS.items()
    },
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("text", [TRACE, SITES.read_text()], ids=["paje", "table"])
def test_reads_like_the_clean_file(tmp_path, text, saving):
    done = run("dump", write(tmp_path, SAVINGS[saving](text)), "--strict")
    assert done.stdout == run("dump", "-", stdin=text.encode()).stdout
    assert done.stdout.count("\n") > 300


@pytest.mark.parametrize("seed", TEXT_SEEDS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_every_format_is_detected_however_saved(seed):
    expected = run("dump", "-", "--format", seed.parent.name, stdin=seed.read_bytes()).stdout
    for saving in ("bom", "crlf", "cr", "blank-lines", "no-final-newline", "utf-16", "zstd"):
        assert run("dump", "-", stdin=SAVINGS[saving](seed.read_text())).stdout == expected, saving


def list_kinds(data):
    return {kind["name"] for kind in report("stats", "-", stdin=data)["kinds"]}


def set_states(names):
    return "".join(f'set {30000 + i} S a "{name}"\n' for i, name in enumerate([*names, names[0]]))


def test_windows_1252_far_into_an_ascii_file():
    names = ["tâche à faire", "coût €", "l’été", "Größe", "µs", "Ærø", "cafè", "café"]
    text = TRACE.replace("é", "e") + set_states(names)
    assert text.index("â") > 300_000 and set(names) <= list_kinds(text.encode("cp1252"))


def test_a_bad_name_spoils_no_other():
    text = (TWO_RANKS + set_states(["通信", "caf?", "réseau-donn!"])).encode()
    kinds = list_kinds(text.replace(b"caf?", b"caf\xe9").replace(b"donn!", b"donn\xc3"))
    assert kinds == {"通信", "café", "réseau-donn\ufffd"}


def test_utf_16_across_blocks_and_past_half_a_pair():
    # Surrogate pairs fall at both alignments, so the end of some block splits one.
    names = ["😀" * 99, "x" + "😀" * 100] * 2000 + ["half\ud83d", "last"]
    data = (TWO_RANKS + set_states(names)).encode("utf-16", "surrogatepass")
    assert list_kinds(data + b"\n") == {*names[:2], "half\ufffd", "last"}


def test_completion_offers_every_format():
    script = '. "$0"; _margay_values --format "$1"'
    offered = subprocess.check_output(
        ["bash", "-c", script, ROOT / "data/margay.bash", BUILD / "margay"], text=True
    )
    assert set(offered.split()) == {"ctf", "otf2", *(seed.parent.name for seed in ALL_SEEDS)}


def test_decimal_commas():
    assert (
        run("dump", "-", stdin=TRACE.replace(".5", ",5").encode()).stdout
        == run("dump", "-", stdin=TRACE.encode()).stdout
    )


@pytest.mark.parametrize("packer", PACKERS)
def test_cut_archive_yields_what_precedes_the_cut(tmp_path, packer):
    packed = PACKERS[packer](TRACE.encode())
    trace = write(tmp_path, packed[: len(packed) * 3 // 4])
    assert repairs(trace) == {"cut-compression": 1}
    assert 5000 < report("info", trace)["states"] < 20000


@pytest.mark.parametrize("packer", PACKERS)
def test_damaged_archive_is_refused(tmp_path, packer):
    packed = bytearray(PACKERS[packer](TRACE.encode()))
    packed[-3] ^= 0x55
    assert "damaged" in refusal("info", write(tmp_path, packed))


@pytest.mark.parametrize(
    "content, word",
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (gzip.compress(b""), "empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"Dear reader,\n", "none of the formats"),
        (TWO_RANKS.encode() + b"x" * 17_000_000, "longer than 16 MB"),
    ],
    ids=["empty", "blank", "empty-gzip", "binary", "prose", "long-line"],
)
def test_unusable_file_gets_one_sentence(tmp_path, content, word):
    message = refusal("info", write(tmp_path, content, "odd"))
    assert "odd" in message and word in message


def test_missing_file(tmp_path):
    assert "No such file" in refusal("info", tmp_path / "absent")


def test_bomb_is_refused(tmp_path):
    bomb = zstd(TWO_RANKS.encode()) + zstd((b"#" * 999 + b"\n") * 10000) * 100
    assert "expands" in refusal("info", write(tmp_path, bomb))


@pytest.mark.parametrize("seed", ALL_SEEDS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_mutations_never_crash(seed):
    text = seed.read_bytes()
    chance = random.Random(1)
    statuses = set()
    for _ in range(25):
        data = bytearray(text[: chance.randrange(1, len(text) + 200)])
        for _ in range(chance.randrange(6)):
            at = chance.randrange(len(data))
            data[at : at + chance.randrange(3)] = chance.choice(
                [b"", b'"', b"\n", b"\0", b"\xff", b"%", b"1e300", b"-", b" ", b","]
            )
        statuses.add(run("aggregate", "-", "--json", stdin=bytes(data), status=(0, 1)).returncode)
    assert 0 in statuses
