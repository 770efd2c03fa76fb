"""What `cmake --install` and `cpack` make of the build folder that holds the binary."""

import gzip
import shutil
import sys
from pathlib import Path

import pytest

from support import dicom
from support.programs import BINARY, ROOT, gput, tool
from support.samples import noise

BUILD = BINARY.parent
LAZY_LIBRARIES = [
    f"lib{name}"
    for name in ("charls", "dcmtk", "gif", "isal", "nifti", "openjp2", "raqm", "sleef", "tiff")
]
MIP = "mip -s 40 30 -i prefix/share/gput/data/txs.nrrd"

pytestmark = pytest.mark.skipif(
    not (BUILD / "CMakeCache.txt").exists(), reason="GPUT_BINARY is not in a build folder"
)


def assert_complete(zsh_folder):
    assert [path.name for path in Path("prefix/bin").iterdir()] == ["gput"]
    assert tool(f"prefix/bin/gput {MIP}") == gput(MIP)
    dicom.write_series("dicom", noise((4, 3, 2), "int16"))
    assert tool("prefix/bin/gput copy -i dicom") == gput("copy -i dicom")
    script = "import gput; print(gput.table('head dicom')[0]['size_x'])"
    env = {"PYTHONPATH": "prefix/lib/python3/dist-packages", "GPUT_BINARY": None, "PATH": ""}
    assert tool(f'{sys.executable} -B -c "{script}"', env=env) == b"4\n"
    share = Path("prefix/share")
    pages = {path.stem: gzip.decompress(path.read_bytes()) for path in share.glob("man/man1/*")}
    assert pages == {path.name: path.read_bytes() for path in ROOT.glob("man/*")}
    for installed, source in {
        "bash-completion/completions/gput": "completions/gput.bash",
        f"zsh/{zsh_folder}/_gput": "completions/_gput",
        "doc/gput/copyright": "LICENSE",
        "doc/gput/docs/recipes/ct.md": "docs/recipes/ct.md",
        "doc/gput/examples/slurm.sh": "examples/slurm.sh",
    }.items():
        assert (share / installed).read_bytes() == (ROOT / source).read_bytes()


def assert_scripts_warm_and_never_fail(package):
    tool(f"dpkg-deb --control {package} control")
    binary, cache = Path("stand-in/usr/bin/gput"), Path("stand-in/var/cache/gput").resolve()
    binary.parent.mkdir(parents=True)
    env = {"DPKG_ROOT": Path("stand-in").resolve()}
    for status in (0, 1):
        script = 'mkdir -p "$GPUT_SYSTEM_CACHE_DIR"; echo "$@" >>"$GPUT_SYSTEM_CACHE_DIR/words"'
        binary.write_text(f"#!/bin/sh\n{script}\nexit {status}\n")
        binary.chmod(0o755)
        tool("control/postinst configure", env=env)
        assert (cache / "words").read_text() == "warm --system\n"
    tool("control/postrm remove", env=env)
    assert not cache.exists()


def test_install_into_a_prefix():
    tool(f"cmake --install '{BUILD}' --prefix '{Path.cwd()}/prefix'")
    assert_complete("site-functions")


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_debian_package():
    tool(f"cpack --config '{BUILD}/CPackConfig.cmake' -B '{Path.cwd()}'")
    (package,) = Path().glob("gput_*.deb")
    assert tool(f"dpkg-deb --field {package} Version").split() == gput("--version").split()[1:]
    summary = tool(f"dpkg-deb --field {package} Description").decode().splitlines()[0]
    assert gput("--help").decode().startswith(summary)
    assert summary[1:] in (ROOT / "man/gput.1").read_text()
    depends = tool(f"dpkg-deb --field {package} Depends").decode()
    for name in ("libopencl", "libteem", "libpng", *LAZY_LIBRARIES):
        assert name in depends
    assert "pocl" not in depends
    assert "-dev" not in depends
    tool(f"dpkg-deb --extract {package} root")
    assert_scripts_warm_and_never_fail(package)
    Path("root/usr").rename("prefix")
    assert_complete("vendor-completions")
