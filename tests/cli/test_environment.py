"""Choosing a device, the kernel cache, and machines that lack a driver or a home folder."""

import fcntl
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from support.arrays import decode
from support.compare import assert_samples, files_in
from support.programs import FAILURE, HANG_SECONDS, apply, gput, refusal, start

LINE = "copy -i in.nrrd"
NO_CACHE_SETTINGS = {"XDG_CACHE_HOME": None, "GPUT_CACHE_DIR": None, "POCL_CACHE_DIR": None}


def test_device_is_chosen_by_index_kind_or_name(device, volume):
    for choice in (device["index"], device["kind"], device["name"][:12]):
        line = f"{LINE} --device {shlex.quote(str(choice))}"
        assert_samples(apply(line, env={"GPUT_DEVICE": "overridden"}).data, volume.data)


@pytest.mark.usefixtures("volume")
@pytest.mark.parametrize("choice", ["abacus", "99"])
def test_unknown_device_gets_a_remedy(choice):
    for line, env in ((f"{LINE} --device {choice}", {}), (LINE, {"GPUT_DEVICE": choice})):
        message = refusal(FAILURE, line, env=env)
        assert choice in message
        assert "gput devices" in message


@pytest.mark.usefixtures("volume")
def test_missing_driver_gets_a_remedy_and_head_needs_none(tmp_path):
    Path("vendors").mkdir()
    env = {"OCL_ICD_VENDORS": tmp_path / "vendors", "OCL_ICD_FILENAMES": None}
    assert "pocl" in refusal(FAILURE, LINE, env=env).lower()
    assert b"sizes: 21 18 14" in gput("head in.nrrd", env=env)


def test_eight_processes_share_a_cold_cache(volume, tmp_path):
    env = NO_CACHE_SETTINGS | {"XDG_CACHE_HOME": tmp_path / "cache"}
    processes = [start(LINE, env, stdout=subprocess.PIPE) for _ in range(8)]
    outputs = [process.communicate(timeout=HANG_SECONDS)[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * 8
    assert files_in("cache/gput")
    for output in [*outputs, gput(LINE, env=env)]:
        assert_samples(decode(output).data, volume.data)


@pytest.mark.usefixtures("volume")
def test_build_waits_for_another_process_that_builds_the_same():
    env = {"GPUT_CACHE_DIR": Path("cache").resolve()}
    expected = gput(LINE, env=env)
    (entry,) = Path("cache").glob("*.bin")
    binary = entry.read_bytes()
    entry.unlink()
    with entry.with_suffix(".lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = start(LINE, env, stdout=subprocess.PIPE)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(3)
        entry.write_bytes(binary)
        written = entry.stat().st_ino
    assert process.communicate(timeout=HANG_SECONDS)[0] == expected
    assert entry.stat().st_ino == written


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: b"",
        lambda entry: entry[: len(entry) // 2],
        lambda entry: entry[:200] + bytes(byte ^ 0x55 for byte in entry[200:]),
    ],
    ids=["emptied", "cut short", "scrambled"],
)
def test_damaged_cache_entry_is_a_miss_and_is_replaced(damage, volume, tmp_path):
    env = {"GPUT_CACHE_DIR": tmp_path / "cache"}
    gput(LINE, env=env)
    entries = [path for path in Path("cache").iterdir() if path.is_file()]
    assert entries
    for path in entries:
        path.write_bytes(damage(path.read_bytes()))
    damaged = files_in("cache")
    assert_samples(apply(LINE, env=env).data, volume.data)
    assert files_in("cache") != damaged


@pytest.mark.parametrize("home", ["unset", "a file", "read-only"])
def test_unusable_home_folder_still_works(home, volume, tmp_path):
    Path("a file").touch()
    Path("read-only").mkdir(mode=0o555)
    Path("scratch").mkdir()
    # Root ignores permissions, but cannot make a folder in /proc either.
    read_only = "/proc" if os.geteuid() == 0 else tmp_path / "read-only"
    folder = {"unset": None, "a file": tmp_path / "a file", "read-only": read_only}[home]
    env = NO_CACHE_SETTINGS | {"HOME": folder, "TMPDIR": tmp_path / "scratch"}
    assert_samples(apply(LINE, env=env).data, volume.data)
