"""gput warm, the system's cache, and what a user is told of compiling."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from support.arrays import Nrrd, save_png
from support.kernels import SYSTEM_CACHE, compiled_in
from support.programs import FAILURE, gput, refusal, start
from support.samples import noise

COLD = {"GPUT_CACHE_DIR": "cache", "GPUT_SYSTEM_CACHE_DIR": "system"}


@pytest.fixture(autouse=True)
def _through_a_driver(warmed, monkeypatch):
    """PoCL stands in for a GPU where there is none."""
    monkeypatch.setenv("GPUT_TRAVERSAL", "gpu")


def on_a_terminal(line, env):
    """What a command shows there."""
    screen, terminal = pty.openpty()
    shown = b""
    with start(line, env, stdout=subprocess.DEVNULL, stderr=terminal) as process:
        os.close(terminal)
        # Reading fails once the command has closed its end.
        with pytest.raises(OSError, match="Input/output"), open(screen, "rb", 0) as reader:  # noqa: PT012
            while True:
                shown += reader.read(4096)
    assert process.returncode == 0, shown
    return shown.decode()


def system_cache_without(name):
    """Make a cache that lacks the one program with a kernel of this name."""
    Path("system").mkdir()
    for entry in compiled_in(SYSTEM_CACHE):
        if name not in entry.read_bytes():
            Path("system", entry.name).symlink_to(entry)


def test_warm_compiles_what_is_missing_into_the_users_cache():
    system_cache_without(b"markDifferences")
    [(ready, compiled)] = re.findall(rb"(\d+) kernels are ready; (\d+) had", gput("warm", env=COLD))
    assert (int(compiled), len(compiled_in("cache"))) == (1, 1)
    assert b" 0 had" in gput("warm", env=COLD)
    # They are the set that the golden cases find complete, and each has an entry of its own.
    assert int(ready) == 96 <= len(compiled_in("system")) + 1


def test_system_cache_is_for_all_to_read_and_only_its_owner_to_write():
    system_cache_without(b"markDifferences")
    shown = on_a_terminal("warm --system", COLD)
    assert re.search(r"(\d+) of \1 kernels", shown)
    written = [path for path in compiled_in("system") if not path.is_symlink()]
    for path in written:
        path.unlink()
    gput("warm --system", env=COLD, umask=0o077)
    assert {path.stat().st_mode & 0o777 for path in written} == {0o644}
    assert not compiled_in("cache")


def test_system_cache_that_cannot_be_written_is_refused():
    message = refusal(FAILURE, "warm --system", env={"GPUT_SYSTEM_CACHE_DIR": "/proc/gput"})
    assert "/proc/gput" in message
    assert "root" in message


def test_missing_device_is_named_once():
    assert "abacus" in refusal(FAILURE, "warm --device abacus")


def test_damaged_system_entry_is_passed_over_and_left_alone(volume):
    expected = gput("flip -a 0", volume, env=COLD)
    Path("cache").rename("system")
    (entry,) = compiled_in("system")
    damaged = entry.read_bytes()[:-100]
    entry.write_bytes(damaged)
    assert gput("flip -a 0", volume, env=COLD) == expected
    assert entry.read_bytes() == damaged
    assert len(compiled_in("cache")) == 1


@pytest.mark.usefixtures("volume")
def test_compiling_is_announced_on_a_terminal():
    assert "`gput warm`" in on_a_terminal("minmax in.nrrd", COLD)
    assert "compil" not in on_a_terminal("minmax in.nrrd", COLD)


def test_pictures_of_mixed_sizes_take_one_program():
    for number in range(20):
        size = (40 + 37 * number, 700 - 31 * number)
        save_png(f"{number}.png", noise(size, "uint8" if number % 2 else "uint16"))
    names = " ".join(f"{number}.png" for number in range(20))
    gput(f"resample -s 128 128 -i {names} -o 'out/{{stem}}.png'", env=COLD)
    assert len(compiled_in("cache")) == 1


def test_odd_median_gets_a_program_only_for_a_long_job():
    line, env = "filter -k median:3 median:5", {"GPUT_CACHE_DIR": "cache"}
    array = Nrrd(noise((1000, 900), "uint32"))
    general = gput(line, array, env=env)
    assert not compiled_in("cache")
    assert gput(line, array, env=env | {"GPUT_SPECIALIZE": "1"}) == general
    assert len(compiled_in("cache")) == 1
