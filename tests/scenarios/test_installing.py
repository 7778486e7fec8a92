"""What a user is given must run with the source tree gone. Builds here are not optimised."""

import os
import shutil
import subprocess

import pytest

from desktop import Window, desktop
from margay import BUILD, DATA, ROOT

QUICK = ["-Doptimization=0", "-Dtests=false"]
SAMPLE = "share/margay/samples/cg-64-perturbed.paje.zst"


def call(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def check_window(prefix, home, env=None):
    home.mkdir()
    with desktop(home):
        window = Window("--sample", program=prefix / "bin/margay", env=env)
        window.find("297 agrégats" if env else "297 aggregates", "label")
        window.close()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Made from a clone, which is then removed."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git repository")
    folder = tmp_path_factory.mktemp("dist")
    call("git", "-c", "safe.directory=*", "clone", "-q", ROOT.as_uri(), folder / "clone")
    call("meson", "setup", folder / "clone/build", folder / "clone", *QUICK)
    call("meson", "dist", "-C", folder / "clone/build", "--no-tests", "--formats", "gztar")
    (made,) = (folder / "clone/build/meson-dist").glob("*.tar.gz")
    made = made.rename(folder / made.name)
    shutil.rmtree(folder / "clone")
    return made


def unpack(archive, folder):
    call("tar", "-xf", archive, "-C", folder)
    return folder / archive.name.removesuffix(".tar.gz")


def test_an_installation_can_move(tmp_path, french):
    call("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path / "staged")
    (program,) = (tmp_path / "staged").glob("**/bin/margay")
    prefix = program.parents[1].rename(tmp_path / "my programs")
    assert "rank-12 … 19" in call(prefix / "bin/margay-cli", "findings", prefix / SAMPLE)
    check_window(prefix, tmp_path / "home", french)
    for name in [
        "applications/*.desktop",
        "metainfo/*.metainfo.xml",
        "mime/packages/*.xml",
        "glib-2.0/schemas/*.gschema.xml",
        "icons/hicolor/scalable/apps/*.svg",
        "icons/hicolor/symbolic/apps/*-symbolic.svg",
        "man/man1/margay-cli.1",
        "bash-completion/completions/margay",
    ]:
        assert list(prefix.glob(f"share/{name}")), name


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="this is not Debian")
def test_package_from_the_archive(archive, tmp_path):
    source = unpack(archive, tmp_path)
    call(source / "build-aux/deb", *QUICK, cwd=tmp_path)
    shutil.rmtree(source)
    (package,) = tmp_path.glob("margay_*.deb")
    needs = call("dpkg-deb", "--field", package, "Depends")
    assert all(name in needs for name in ("libgtk-4", "libadwaita", "libbabeltrace2", "libc6"))
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    check_window(tmp_path / "root/usr", tmp_path / "home")


def test_cluster_build_says_what_it_lacks(archive, tmp_path):
    source = unpack(archive, tmp_path)
    prefix = tmp_path / "prefix"
    lacking = ["-Dgui=false", "-Dotf2=disabled", "-Dlttng=disabled", "-Dmpi=disabled"]
    log = call("meson", "setup", source / "build", source, "--prefix", prefix, *lacking, *QUICK)
    assert "gtk4" not in log
    call("meson", "install", "-C", source / "build")
    shutil.rmtree(source)
    assert os.listdir(prefix / "bin") == ["margay-cli"]
    cli = prefix / "bin/margay-cli"
    assert "rank-12 … 19" in call(cli, "findings", prefix / SAMPLE)
    assert "-Dotf2=enabled" in call(cli, "info", DATA / "otf2/otf2-zero-offset", status=1)
    assert "liblttng-ctl" in call(cli, "probe", "--session", "any", "--on", "main", status=1)
